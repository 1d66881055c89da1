"""Combinations: what some cards can be read as, and what beats what."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct

from guandan_engine.cards import ACE, BIG, LOW_ACE, SMALL, Card, Level, Rank, power, rank_of, suit_of, wild_of


class Kind(StrEnum):
    SINGLE = "single"
    PAIR = "pair"
    TRIPLE = "triple"
    FULL_HOUSE = "full_house"
    STRAIGHT = "straight"
    TUBE = "tube"
    PLATE = "plate"
    BOMB = "bomb"
    STRAIGHT_FLUSH = "straight_flush"
    FOUR_JOKERS = "four_jokers"


BOMBS = frozenset({Kind.BOMB, Kind.STRAIGHT_FLUSH, Kind.FOUR_JOKERS})
# (ranks in a row, cards of each)
RUNS = {Kind.STRAIGHT: (5, 1), Kind.TUBE: (3, 2), Kind.PLATE: (2, 3), Kind.STRAIGHT_FLUSH: (5, 1)}
SETS = {1: Kind.SINGLE, 2: Kind.PAIR, 3: Kind.TRIPLE}
LONGEST_PLAY = 10
# Any other bomb's tier is twice its size.
_TIERS = {Kind.STRAIGHT_FLUSH: 11, Kind.FOUR_JOKERS: 99}


class Play(Struct, frozen=True, array_like=True, gc=False):
    """Cards with their declared reading. A run's rank is its lowest card, a full house's its triple."""

    kind: Kind
    rank: Rank
    cards: tuple[Card, ...]

    @property
    def is_bomb(self) -> bool:
        return self.kind in BOMBS


def run_ranks(kind: Kind, low: int) -> tuple[Rank, ...]:
    """The ranks of the cards in a run, lowest first."""
    return tuple(ACE if rank == LOW_ACE else Rank(rank) for rank in range(low, low + RUNS[kind][0]))


# Every run of each kind, as (lowest rank, its ranks).
RUN_SPANS = {
    kind: tuple((Rank(low), run_ranks(kind, low)) for low in range(LOW_ACE, ACE - length + 2))
    for kind, (length, _) in RUNS.items()
}
_SPANNED = {kind: [(low, frozenset(ranks)) for low, ranks in spans] for kind, spans in RUN_SPANS.items()}


def strength(play: Play, level: Level) -> tuple[int, int]:
    """(tier, order within it). Ordinary plays are tier 0; a straight flush sits between five and six of a kind."""
    kind = play.kind
    order = play.rank if kind in RUNS else power(play.rank, level)
    return (_TIERS.get(kind, 2 * len(play.cards)) if kind in BOMBS else 0), order


def beats(play: Play, over: Play, level: Level) -> bool:
    """Say whether a play may go on top of another.

    >>> from guandan_engine.notation import read_cards, read_level
    >>> five = read_level("5")
    >>> (fives,), (aces,) = readings(read_cards("♠5 ♣5"), five), readings(read_cards("♠A ♣A"), five)
    >>> beats(fives, aces, five)
    True
    """
    return (play.is_bomb or play.kind is over.kind) and strength(play, level) > strength(over, level)


def readings(cards: Sequence[Card], level: Level, over: Play | None = None) -> list[Play]:
    """List every way to declare exactly these cards, strongest first; given `over`, only those that beat it.

    >>> from guandan_engine.notation import read_cards, read_level, write_rank
    >>> ways = readings(read_cards("♠8 ♣8 ♠9 ♣9 ♥2"), read_level("2"))
    >>> [f"{play.kind} of {write_rank(play.rank)}" for play in ways]
    ['full_house of 9', 'full_house of 8']
    """
    if not 0 < len(cards) <= LONGEST_PLAY:
        return []
    ordered = tuple(sorted(cards))
    found = [Play(kind, rank, ordered) for kind, rank in _shapes(cards, level)]
    if over is not None:
        found = [play for play in found if beats(play, over, level)]
    return sorted(found, key=lambda play: strength(play, level), reverse=True) if len(found) > 1 else found


@lru_cache(maxsize=8192)
def laid_out(play: Play, level: Level) -> tuple[Card, ...]:
    """The cards as a player puts them down: a triple before its pair, a wild where it stands in."""
    wild = wild_of(level)
    natural = sorted(card for card in play.cards if card != wild)
    if play.kind in RUNS:
        slots = [(rank, RUNS[play.kind][1]) for rank in run_ranks(play.kind, play.rank)]
    elif play.kind is Kind.FULL_HOUSE:
        slots = [(play.rank, 3), (next((rank_of(c) for c in natural if rank_of(c) != play.rank), LOW_ACE), 2)]
    else:
        return (*natural, *[wild] * (len(play.cards) - len(natural)))
    return tuple(
        card for rank, width in slots for card in ([c for c in natural if rank_of(c) == rank] + [wild] * width)[:width]
    )


def _shapes(cards: Sequence[Card], level: Level) -> Iterator[tuple[Kind, Rank]]:
    wild = wild_of(level)
    natural = [card for card in cards if card != wild]
    size, wilds = len(cards), len(cards) - len(natural)
    if not natural:
        if size <= 2:
            yield SETS[size], level
        return
    ranks = list(map(rank_of, natural))
    held = {rank: ranks.count(rank) for rank in ranks}
    if len(held) == 1 and not (wilds and ranks[0] > ACE):
        yield SETS.get(size, Kind.BOMB), ranks[0]
    if size == 4 and held.get(SMALL) == held.get(BIG) == 2:
        yield Kind.FOUR_JOKERS, SMALL
    if size not in (5, 6):
        return
    if size == 5 and len(held) <= 2:
        for rank, count in held.items():
            pair = [other for other in held if other != rank]
            if rank <= ACE and count <= 3 and all(held[p] == 2 or (held[p] == 1 and p <= ACE) for p in pair):
                yield Kind.FULL_HOUSE, rank
    most, one_suit = max(held.values()), len(set(map(suit_of, natural))) == 1
    for kind, (length, width) in RUNS.items():
        if size != length * width or most > width or len(held) > length:
            continue
        if (kind is Kind.STRAIGHT_FLUSH and not one_suit) or (kind is Kind.STRAIGHT and one_suit and not wilds):
            continue
        yield from [(kind, low) for low, ranks in _SPANNED[kind] if ranks.issuperset(held)]
