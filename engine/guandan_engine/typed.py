"""Moves typed as text: `33344`, `10 j q k a`, `♠5 ♠6`, `三个8带对4`, `过`."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct

from guandan_engine._suits import SuitChooser, ranks_and_wilds
from guandan_engine._words import ANY_JOKER, WILD, Said, read_words
from guandan_engine.arrange import Arrangement, Locked
from guandan_engine.cards import ACE, BIG, HEARTS, SMALL, SPADES, Card, card_of, rank_of
from guandan_engine.combos import Kind, Play, readings, strength
from guandan_engine.deal import fault_in
from guandan_engine.events import Phase
from guandan_engine.moves import Fault, IllegalMove, Move, Pass, PayTribute, ReturnCard
from guandan_engine.view import SeatView

LONGEST_TEXT = 100

_Wanted = list[tuple[int, int | None]]
# Each move that a text could mean, and whether the text named every wild in it. None is held cards that make no play.
_Meant = dict[Move | None, bool]


class Why(Enum):
    TOO_LONG = auto()
    NOT_CARDS = auto()
    NOT_HELD = auto()


class Unreadable(Exception):
    def __init__(self, why: Why) -> None:
        super().__init__(why)
        self.why = why


class Typed(Struct, frozen=True):
    """The legal moves that a text can mean, strongest first. Unless `sure`, ask before making one."""

    moves: tuple[Move, ...]
    sure: bool


def read_typed(text: str, view: SeatView, arrangement: Arrangement, locked: Locked = ()) -> Typed:
    """Raises Unreadable, or IllegalMove when the cards are held but may not be played now."""
    if len(text) > LONGEST_TEXT:
        raise Unreadable(Why.TOO_LONG)
    if (said := read_words(text)) is None:
        raise Unreadable(Why.NOT_CARDS)
    if not view.is_due:
        raise IllegalMove(Fault.NOT_DUE)
    chooser = SuitChooser(view.hand, view.level, arrangement, locked)
    meant: _Meant = {} if said.cards else {Pass(): True}
    for wanted in _spelled_out(said, chooser) if said.cards else ():
        if view.deal.phase is Phase.PLAY:
            meant |= _plays(wanted, said.kind, view, chooser)
        else:
            meant |= _gift(wanted, view, chooser)
    if not meant:
        raise Unreadable(Why.NOT_HELD)
    faults = {move: fault_in(view, move) for move in meant if move is not None}
    moves = [move for move, fault in faults.items() if fault is None]
    if not moves:
        found = [fault for fault in faults.values() if fault]
        # "Too low" is nearest to a legal move, so it says most.
        raise IllegalMove(Fault.TOO_LOW if Fault.TOO_LOW in found else found[0] if found else Fault.NO_COMBINATION)
    moves.sort(key=lambda move: strength(move, view.level) if isinstance(move, Play) else (0, 0), reverse=True)
    sure = len(moves) == 1 and meant[moves[0]] and not said.doubtful
    if all(suit is None for _, suit in said.cards):
        moves = [_as_group(move, arrangement, chooser) for move in moves]
    return Typed(tuple(moves), sure)


def _as_group(move: Move, arrangement: Arrangement, chooser: SuitChooser) -> Move:
    """The same play in the suits of a group, if the arrangement has it as one."""
    if not isinstance(move, Play) or move in arrangement:
        return move
    key = move.kind, move.rank, ranks_and_wilds(move, chooser.level)
    return next(
        (play for play in arrangement if (play.kind, play.rank, ranks_and_wilds(play, chooser.level)) == key), move
    )


def _spelled_out(said: Said, chooser: SuitChooser) -> Iterator[_Wanted]:
    """The cards meant, with 王 as each joker in turn and 炸9 as every 9 held."""
    wild = (chooser.level, HEARTS)
    cards: _Wanted = [
        (WILD, None) if card == wild else card if 0 < card[0] <= ACE else (card[0], None) for card in said.cards
    ]
    jokers = cards.count((ANY_JOKER, None))
    if said.kind is Kind.BOMB and len(cards) == 1 and cards[0][0] != WILD:
        if jokers:
            jokers, cards = 4, cards * 4
        else:
            cards = [(cards[0][0], None)] * max(4, len(chooser.piles[cards[0][0]]))
    rest = [card for card in cards if card[0] != ANY_JOKER]
    if jokers == 4:
        yield [*rest, (SMALL, None), (SMALL, None), (BIG, None), (BIG, None)]
    elif jokers:
        yield from ([*rest, *[(rank, None)] * jokers] for rank in (BIG, SMALL))
    else:
        yield cards


def _take(wanted: _Wanted, chooser: SuitChooser) -> tuple[list[Card], _Wanted]:
    """The natural cards that the hand has for what is wanted, and the wants left over."""
    piles = [list(pile) for pile in chooser.piles]
    cards, missing = [], []
    for rank, suit in sorted(wanted, key=lambda want: want[1] is None):
        card = next((card for card in piles[rank] if suit in (None, card & 3)), None)
        if card is None:
            missing.append((rank, suit))
        else:
            piles[rank].remove(card)
            cards.append(card)
    return cards, missing


def _gift(wanted: _Wanted, view: SeatView, chooser: SuitChooser) -> _Meant:
    if len(wanted) > 1:
        raise IllegalMove(Fault.WRONG_PHASE)
    cards, missing = _take(wanted, chooser)
    if chooser.wilds and missing in ([(WILD, None)], [(view.level, None)]):
        cards = [chooser.wild]
    return {(PayTribute if view.deal.phase is Phase.TRIBUTE else ReturnCard)(card): True for card in cards}


def _plays(wanted: _Wanted, kind: Kind | None, view: SeatView, chooser: SuitChooser) -> _Meant:
    found = _as_typed(wanted, kind, view, chooser)
    # A wild is also typed as the level card that it is: 8882 at level 2.
    for _ in range(chooser.wilds):
        if (view.level, None) not in wanted or any(play and not fault_in(view, play) for play in found):
            break
        wanted = list(wanted)
        wanted[wanted.index((view.level, None))] = (WILD, None)
        named = not chooser.piles[view.level]
        found |= {play: sure and named for play, sure in _as_typed(wanted, kind, view, chooser).items()}
    return found


def _as_typed(wanted: _Wanted, kind: Kind | None, view: SeatView, chooser: SuitChooser) -> _Meant:
    level, wild = view.level, chooser.wild
    cards, missing = _take(wanted, chooser)
    # Wilds that the text names, as wilds or by their own rank.
    named = missing.count((WILD, None)) + missing.count((level, None))
    suits = {suit for rank, suit in wanted if rank != WILD}
    flush_named = len(wanted) == 5 and len(suits) == 1 and None not in suits
    if len(missing) > chooser.wilds or any(
        rank > ACE or (suit is not None and not flush_named) for rank, suit in missing
    ):
        return {}
    # What the text spells, whichever cards stand in. A run of spades reads as a straight flush.
    spelled = readings([wild if rank == WILD else card_of(rank, SPADES) for rank, _ in wanted], level)
    shapes = {(_unsuited(play.kind), play.rank) for play in spelled}
    wilds = [wild] * len(missing)
    choices = [cards + wilds]
    if any(shape is Kind.STRAIGHT for shape, _ in shapes):
        fixed = [card_of(rank, suit) for rank, suit in wanted if suit is not None]
        choices = [(chooser.plain(cards, fixed) or cards) + wilds]
        # A straight flush that costs more wilds is meant only when a plain straight will not do.
        needed = kind is Kind.STRAIGHT_FLUSH or (view.over is not None and view.over.is_bomb)
        choices += _flushes(wanted, fixed, chooser, chooser.wilds if needed else len(missing))
    plays = [
        play
        for choice in choices
        for play in readings(choice, level)
        if (_unsuited(play.kind), play.rank) in shapes and _is_kind(play, kind)
    ]
    if not plays and len(missing) == named:
        return {None: False}
    return {play: play.cards.count(wild) <= named for play in plays}


def _flushes(wanted: _Wanted, fixed: list[Card], chooser: SuitChooser, most_wilds: int) -> list[list[Card]]:
    """The cards of the best straight flush in the ranks typed, if there is one."""
    ranks = [rank for rank, _ in wanted if rank != WILD]
    found = []
    for suit in {card & 3 for card in fixed} or range(4):
        cards = [card for rank in ranks if (card := card_of(rank, suit)) in chooser.piles[rank]]
        if 5 - len(cards) <= most_wilds and all(card & 3 == suit for card in fixed):
            found.append(Play(Kind.STRAIGHT_FLUSH, rank_of(cards[0]), (*cards, *[chooser.wild] * (5 - len(cards)))))
    return [list(chooser.best_flush(found).cards)] if found else []


def _unsuited(kind: Kind) -> Kind:
    return Kind.STRAIGHT if kind is Kind.STRAIGHT_FLUSH else kind


def _is_kind(play: Play, kind: Kind | None) -> bool:
    return kind is None or play.kind is kind or (kind is Kind.BOMB and play.is_bomb)
