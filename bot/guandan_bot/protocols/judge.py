"""`guandan judge`: answers questions on the rules with the engine that the bot plays by."""

from collections import Counter
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from guandan_bot import protocols
from guandan_bot.protocols import Malformed, WirePlay, read_card, read_cards, read_level, read_play
from guandan_engine.cards import SEATS, Card, Level, Seat, partner_of
from guandan_engine.combos import Play, readings
from guandan_engine.deal import decide
from guandan_engine.events import Phase, Standing
from guandan_engine.match import open_deal
from guandan_engine.moves import IllegalMove, Move, Pass, PayTribute, ReturnCard
from guandan_engine.plays import legal_plays
from guandan_engine.rules import PRESETS
from guandan_engine.scoring import score
from guandan_engine.state import Match, fold

_Seat = Literal[0, 1, 2, 3]
_Preset = Literal["standard", "doubling", "huaian"]
_Cards = Annotated[list[str], Meta(max_length=108)]


class _Question(Struct, tag_field="ask"):
    pass


class _Read(_Question, tag="read"):
    level: str
    cards: _Cards


class _Plays(_Question, tag="plays"):
    level: str
    hand: _Cards
    over: WirePlay | None = None


class _Deal(_Question, tag="deal"):
    rules: _Preset
    level: str
    hands: tuple[_Cards, _Cards, _Cards, _Cards]
    moves: Annotated[list[list[Any]], Meta(max_length=1000)]
    leader: _Seat | None = None
    previous: list[_Seat] | None = None


class _Advance(_Question, tag="advance"):
    rules: _Preset
    levels: tuple[str, str]
    owner: Literal[0, 1] | None
    out: list[_Seat]


_QUESTIONS: msgspec.json.Decoder[_Read | _Plays | _Deal | _Advance]
_QUESTIONS = msgspec.json.Decoder(_Read | _Plays | _Deal | _Advance)


def serve() -> None:
    protocols.serve_lines(answer)


def answer(line: bytes) -> dict[str, object]:
    match question := _QUESTIONS.decode(line):
        case _Read():
            found = readings(_hand(question.cards), read_level(question.level))
            return {"readings": [protocols.write_play(play)[:2] for play in found]}
        case _Plays():
            level = read_level(question.level)
            found = legal_plays(_hand(question.hand), level, _over(question.over, level) if question.over else None)
            return {"plays": [protocols.write_play(play) for play in found]}
        case _Deal():
            return _deal(question)
        case _Advance():
            standing = Standing((read_level(question.levels[0]), read_level(question.levels[1])), question.owner)
            result = score(PRESETS[question.rules], standing, _finish(question.out))
            return {
                "levels": [protocols.write_level(level) for level in result.after.levels],
                "owner": result.after.owner,
                "winner": result.winner if result.passed_ace else None,
            }


def _over(words: WirePlay, level: Level) -> Play:
    play = read_play(words)
    if not any((play.kind, play.rank) == (way.kind, way.rank) for way in readings(play.cards, level)):
        raise Malformed(f"the cards of `over` do not make {words[0]} {words[1][:20]}")
    return play


def _deal(question: _Deal) -> dict[str, object]:
    level, hands = read_level(question.level), tuple(map(_hand, question.hands))
    if not all(hands):
        raise Malformed("every seat needs a card")
    previous = _finish(question.previous) if question.previous else ()
    opening = open_deal(1, Standing((level, level)), hands, previous=previous, leader=SEATS[question.leader or 0])
    match, refused = fold(Match(PRESETS[question.rules]), opening), None
    for index, words in enumerate(question.moves):
        try:
            match = fold(match, decide(match, *_move(words)))
        except IllegalMove:
            refused = index
            break
    deal = match.deal
    said: dict[str, object] = {
        "refused": refused,
        "phase": deal.phase,
        "due": deal.due,
        "out": deal.out,
        "announced": deal.announced,
        "points": [deal.result.points_of(seat) for seat in SEATS] if deal.result else None,
    }
    if deal.phase in (Phase.PLAY, Phase.OVER):
        said["hands"] = [protocols.write_cards(hand) for hand in match.hands]
    return said


def _move(words: list[Any]) -> tuple[Seat, Move]:
    match words:
        case [int(seat), *_] if isinstance(seat, bool) or not 0 <= seat < 4:
            raise Malformed("seats are 0 to 3")
        case [int(seat), "pass"]:
            return SEATS[seat], Pass()
        case [int(seat), "play", play]:
            return SEATS[seat], read_play(msgspec.convert(play, WirePlay))
        case [int(seat), "tribute", str(card)]:
            return SEATS[seat], PayTribute(read_card(card))
        case [int(seat), "return", str(card)]:
            return SEATS[seat], ReturnCard(read_card(card))
    raise Malformed(f"{str(words)[:60]} is not a move")


def _hand(words: list[str]) -> tuple[Card, ...]:
    cards = read_cards(words)
    for word, copies in Counter(words).items():
        if copies > 2:
            raise Malformed(f"two decks hold only two of {word}")
    return cards


def _finish(order: list[_Seat]) -> tuple[Seat, ...]:
    """Return those who went out, without any seats listed after the deal was over."""
    out = tuple(SEATS[seat] for seat in order)
    needed = 2 if len(out) >= 2 and out[1] == partner_of(out[0]) else 3
    if len(set(out)) != len(out) or len(out) < needed:
        raise Malformed(f"{order[:8]} is not a finishing order")
    return out[:needed]
