"""`guandan agent`: one of the computer players, seated in another program's arena."""

from collections import Counter
from random import Random
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from guandan_bot import protocols
from guandan_bot.computer.local import player_of
from guandan_bot.protocols import Malformed, WirePlay, read_card, read_cards, read_level, read_play
from guandan_engine.cards import DECK, HAND_SIZE, LEVELS, SEATS, Level, Seat, partner_of, team_of
from guandan_engine.combos import LONGEST_PLAY, RUN_SPANS, Play, beats
from guandan_engine.computer.strengths import Chooser, Strength
from guandan_engine.events import Gift, Passed, Phase, Played, Standing
from guandan_engine.moves import Move, Pass
from guandan_engine.rules import Rules
from guandan_engine.state import Deal, Trick
from guandan_engine.view import SeatView

_Position = Annotated[int, Meta(ge=0, le=3)]
_PHASES = {"play": Phase.PLAY, "tribute": Phase.TRIBUTE, "back": Phase.RETURN}
_PASS = "PASS"


class _Message(Struct):
    type: str
    stage: str


class _Beginning(Struct, rename="camel"):
    my_pos: _Position


class _Order(Struct, rename="camel"):
    """The last deal's finishing order. Some arenas give it at that deal's end, and some as the next begins."""

    order: Any = None
    prev_order: Any = None


class _Gifts(Struct):
    result: Annotated[list[tuple[_Position, _Position, str]], Meta(max_length=2)]


class _Refusal(Struct, rename="camel"):
    anti_pos: Annotated[list[_Position], Meta(max_length=2)]


class _Turn(Struct, rename="camel"):
    cur_pos: _Position
    cur_action: Any


class _Public(Struct):
    rest: Annotated[int, Meta(ge=0, le=HAND_SIZE + 1)]


class _Act(Struct, rename="camel"):
    cur_rank: str
    hand_cards: Annotated[list[str], Meta(min_length=1, max_length=HAND_SIZE + 1)]
    action_list: Annotated[list[tuple[str, str, list[str] | str]], Meta(min_length=1)]
    public_info: Annotated[list[_Public], Meta(min_length=4, max_length=4)] | None = None
    greater_pos: Annotated[int, Meta(ge=-1, le=3)] | None = None
    greater_action: Any = None
    self_rank: str | None = None
    oppo_rank: str | None = None


class Agent:
    """Keeps one seat's view from the arena's messages. A refused line changes nothing."""

    def __init__(self, player: Chooser) -> None:
        self._player, self._rng = player, Random(0)
        self._seat, self._deal, self._counts, self._played = SEATS[0], Deal(), [HAND_SIZE] * 4, 0
        self._previous: tuple[Seat, ...] = ()

    def answer(self, line: bytes) -> dict[str, int] | None:
        message = msgspec.json.decode(line, type=_Message)
        match message.type, message.stage:
            case "act", stage if stage in _PHASES:
                question = msgspec.json.decode(line, type=_Act)
                view = self._view(question, _PHASES[stage])
                if len(question.action_list) == 1:
                    return {"actIndex": 0}
                return {"actIndex": _nearest(self._player(view, self._rng), question.action_list)}
            case "notify", "beginning":
                self._begin(SEATS[msgspec.json.decode(line, type=_Beginning).my_pos])
                self._previous = _went_out(msgspec.json.decode(line, type=_Order).prev_order) or self._previous
            case "notify", "episodeOver":
                self._previous = _went_out(msgspec.json.decode(line, type=_Order).order)
            case "notify", "tribute":
                self._deal = replace(self._deal, tribute=_read_gifts(line))
            case "notify", "back":
                self._deal = replace(self._deal, returns=_read_gifts(line))
            case "notify", "anti-tribute":
                holders = msgspec.json.decode(line, type=_Refusal).anti_pos
                self._deal = replace(self._deal, refused_by=tuple(SEATS[seat] for seat in holders))
            case "notify", "play":
                turn = msgspec.json.decode(line, type=_Turn)
                self._note(SEATS[turn.cur_pos], _read_action(turn.cur_action))
        return None

    def _begin(self, seat: Seat) -> None:
        self._seat, self._deal, self._counts, self._played = seat, Deal(self._deal.number + 1), [HAND_SIZE] * 4, 0

    def _note(self, seat: Seat, play: Play | None) -> None:
        deal, top = self._deal, self._deal.top
        if play is None:
            if top:
                self._deal = deal = replace(deal, trick=(*deal.trick, Passed(seat)))
                waiting = sum(count > 0 for other, count in enumerate(self._counts) if other != top.seat)
                if all(isinstance(turn, Passed) for turn in deal.trick[-waiting:] if waiting):
                    self._end_trick()
            return
        if self._played + len(play.cards) > len(DECK):
            raise Malformed(f"a deal has only {len(DECK)} cards")
        # Some arenas leave out passes, so a play that does not follow the last one is a lead.
        if top and (top.seat == seat or (play.kind is not top.play.kind and not play.is_bomb)):
            self._end_trick()
        self._played += len(play.cards)
        self._counts[seat] = left = max(0, self._counts[seat] - len(play.cards))
        deal = self._deal
        out = deal.out if left or seat in deal.out else (*deal.out, seat)
        played = Played(seat, play, left, place=0 if left else len(out))
        self._deal = replace(deal, trick=(*deal.trick, played), out=out)

    def _end_trick(self) -> None:
        deal = self._deal
        if top := deal.top:
            leader = top.seat if self._counts[top.seat] else partner_of(top.seat)
            self._deal = replace(deal, tricks=(*deal.tricks, Trick(deal.trick, top.seat, leader)), trick=())

    def _view(self, question: _Act, phase: Phase) -> SeatView:
        """Return the view from memory, corrected by the question wherever the two differ."""
        level, hand = read_level(question.cur_rank), tuple(sorted(read_cards(question.hand_cards)))
        if Counter(hand) - Counter(DECK):
            raise Malformed("handCards has a card more than twice")
        if phase is not Phase.PLAY and len(hand) < HAND_SIZE:
            raise Malformed(f"tribute is paid and returned from a whole hand of {HAND_SIZE} cards")
        standing = _standing(question, level, team_of(self._seat))
        counts = [public.rest for public in question.public_info] if question.public_info else list(self._counts)
        counts[self._seat] = len(hand)
        holder, deal = question.greater_pos, self._deal
        following = phase is Phase.PLAY and holder not in (None, -1, self._seat)
        over = _read_action(question.greater_action) if following else None
        top = deal.top
        if top and (top.seat, top.play) != (holder, over) and not (over and beats(over, top.play, level)):
            deal = replace(deal, tricks=(*deal.tricks, Trick(deal.trick, top.seat, top.seat)), trick=())
        if over and holder is not None and not (deal.top and (deal.top.seat, deal.top.play) == (holder, over)):
            deal = replace(deal, trick=(*deal.trick, Played(SEATS[holder], over, counts[holder])))
        has_tribute = phase is not Phase.PLAY or deal.tribute or deal.refused_by
        previous = self._previous if has_tribute else ()
        deal = replace(deal, level=level, phase=phase, due=(self._seat,), previous=previous)
        return SeatView(Rules(), standing, deal, 0, None, tuple(counts), self._seat, hand)


def _standing(question: _Act, level: Level, team: int) -> Standing:
    ours, theirs = (read_level(word) if word else level for word in (question.self_rank, question.oppo_rank))
    if ours == theirs:
        # Nothing says whose deal it is, so even at A it is played for levels.
        return Standing((min(level, LEVELS[-2]),) * 2)
    return Standing((theirs, ours) if team else (ours, theirs), owner=team if ours == level else 1 - team)


def _went_out(order: Any) -> tuple[Seat, ...]:
    """Return those who owe no tribute, from all four in finishing order. An unreadable order is ignored."""
    if not (isinstance(order, list) and len(order) == len(SEATS) and all(seat in order for seat in SEATS)):
        return ()
    seats = tuple(sorted(SEATS, key=order.index))
    return seats[: 2 if seats[1] == partner_of(seats[0]) else 3]


def _read_gifts(line: bytes) -> tuple[Gift, ...]:
    gifts = msgspec.json.decode(line, type=_Gifts).result
    return tuple(Gift(SEATS[giver], SEATS[receiver], read_card(card)) for giver, receiver, card in gifts)


def _read_action(action: Any) -> Play | None:
    if isinstance(action, list) and action[:1] == [_PASS]:
        return None
    play = read_play(msgspec.convert(action, WirePlay))
    if not 0 < len(play.cards) <= LONGEST_PLAY:
        raise Malformed(f"a play has 1 to {LONGEST_PLAY} cards")
    if play.kind in RUN_SPANS and play.rank not in dict(RUN_SPANS[play.kind]):
        raise Malformed(f"no {action[0]} starts at {action[1]}")
    return play


def _nearest(move: Move, actions: list[tuple[str, str, list[str] | str]]) -> int:
    """Return the move's index, or that of the most alike action where the arena's rules do not offer it."""
    if isinstance(move, Pass):
        return next((index for index, action in enumerate(actions) if action[0] == _PASS), 0)
    kind, rank, cards = (
        protocols.write_play(move) if isinstance(move, Play) else ("", "", protocols.write_cards((move.card,)))
    )
    wanted, ranks = sorted(cards), sorted(card[1:] for card in cards)

    def likeness(index: int) -> tuple[bool, bool, bool, int]:
        their_kind, their_rank, theirs = actions[index]
        if len(theirs) != len(wanted) or isinstance(theirs, str):
            return False, False, False, -1
        same_ranks = sorted(card[1:] for card in theirs) == ranks
        return (
            their_kind == kind and their_rank == rank,
            sorted(theirs) == wanted,
            same_ranks,
            len({*theirs} & {*cards}),
        )

    return max(range(len(actions)), key=likeness)


def serve(strength: Strength) -> None:
    """Answer on standard output until standard input ends."""
    protocols.serve_lines(Agent(player_of(strength)).answer)
