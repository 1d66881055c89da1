"""Listing what a hand can play."""

from collections.abc import Iterable, Iterator

from guandan_engine.cards import (
    ACE,
    BIG,
    LOW_ACE,
    RANKS,
    SMALL,
    SUITS,
    Card,
    Level,
    Rank,
    power,
    rank_of,
    suit_of,
    wild_of,
)
from guandan_engine.combos import RUN_SPANS, RUNS, Kind, Play, beats


def legal_plays(hand: Iterable[Card], level: Level, over: Play | None = None) -> list[Play]:
    """List one play for each legal (kind, rank, size), spending as few wilds as it can. A pass is not listed.

    >>> from guandan_engine.notation import read_cards, read_level, write_cards
    >>> [write_cards(play.cards) for play in legal_plays(read_cards("♠7 ♣7 ♦K"), read_level("2"))]
    ['♠7', '♦K', '♠7 ♣7']
    """
    held = _Held(hand, level)
    found: list[Play] = []
    for kind in Kind:
        if over is None or kind is over.kind or kind in (Kind.BOMB, Kind.STRAIGHT_FLUSH, Kind.FOUR_JOKERS):
            found += held.plays(kind)
    return found if over is None else [play for play in found if beats(play, over, level)]


class _Held:
    def __init__(self, hand: Iterable[Card], level: Level) -> None:
        self.level, self.wild, self.wilds = level, wild_of(level), 0
        self.by_rank: list[list[Card]] = [[] for _ in range(BIG + 1)]
        for card in sorted(hand):
            if card == self.wild:
                self.wilds += 1
            else:
                self.by_rank[rank_of(card)].append(card)

    def plays(self, kind: Kind) -> Iterator[Play]:
        match kind:
            case Kind.SINGLE | Kind.PAIR | Kind.TRIPLE:
                size = 1 if kind is Kind.SINGLE else 2 if kind is Kind.PAIR else 3
                for rank in (*RANKS, SMALL, BIG):
                    if cards := self.same_rank(rank, size, self.wilds):
                        yield Play(kind, rank, cards)
            case Kind.BOMB:
                for rank in RANKS:
                    for size in range(4, len(self.by_rank[rank]) + self.wilds + 1):
                        yield Play(kind, rank, self.same_rank(rank, size, self.wilds))
            case Kind.FULL_HOUSE:
                yield from self.full_houses()
            case Kind.STRAIGHT_FLUSH:
                yield from self.straight_flushes()
            case Kind.FOUR_JOKERS:
                if len(jokers := (*self.by_rank[SMALL], *self.by_rank[BIG])) == 4:
                    yield Play(kind, SMALL, jokers)
            case _:
                yield from self.runs(kind)

    def same_rank(self, rank: Rank, size: int, wilds: int) -> tuple[Card, ...]:
        natural = self.by_rank[rank][:size]
        short = size - len(natural)
        if short and (short > wilds or rank > ACE or (not natural and rank != self.level)):
            return ()
        return (*natural, *[self.wild] * short)

    def full_houses(self) -> Iterator[Play]:
        # A true pair before one cut from a larger set, and either before one that needs a wild.
        def cost(rank: Rank) -> tuple[int, int, int]:
            count = len(self.by_rank[rank])
            return max(0, 2 - count), count, power(rank, self.level)

        pair_ranks = sorted((*RANKS, SMALL, BIG), key=cost)
        for rank in RANKS:
            if triple := self.same_rank(rank, 3, self.wilds):
                spare = self.wilds - triple.count(self.wild)
                pairs = (self.same_rank(other, 2, spare) for other in pair_ranks if other != rank)
                if pair := next(filter(None, pairs), (self.wild,) * 2 if spare == 2 else ()):
                    yield Play(Kind.FULL_HOUSE, rank, triple + pair)

    def runs(self, kind: Kind) -> Iterator[Play]:
        length, width = RUNS[kind]
        for low, ranks in RUN_SPANS[kind]:
            cards = [card for rank in ranks for card in self.by_rank[rank][:width]]
            short = length * width - len(cards)
            if short > self.wilds:
                continue
            if kind is Kind.STRAIGHT and not short and len({suit_of(card) for card in cards}) == 1:
                # Five natural cards of one suit would be a straight flush, so one of them must change.
                swaps = [(i, c) for i, rank in enumerate(ranks) for c in self.by_rank[rank] if c != cards[i]]
                if not swaps and not self.wilds:
                    continue
                place, card = swaps[0] if swaps else (0, self.wild)
                cards[place] = card
            yield Play(kind, low, (*cards, *[self.wild] * short))

    def straight_flushes(self) -> Iterator[Play]:
        rows = [0 for _ in SUITS]
        for rank in RANKS:
            for card in self.by_rank[rank]:
                rows[suit_of(card)] |= 1 << rank | (rank == ACE) << LOW_ACE
        for low, ranks in RUN_SPANS[Kind.STRAIGHT_FLUSH]:
            held = [(row >> low & 31).bit_count() for row in rows]
            if (most := max(held)) + self.wilds >= 5:
                suit = held.index(most)
                cards = [Card(rank * 4 + suit) for rank in ranks if rows[suit] >> rank & 1]
                yield Play(Kind.STRAIGHT_FLUSH, low, (*cards, *[self.wild] * (5 - most)))
