"""Listing what a hand can play."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from guandan_engine.cards import ACE, BIG, RANKS, SMALL, Card, Level, Rank, power, suit_of, wild_of
from guandan_engine.combos import BOMBS, RUN_SPANS, RUNS, SETS, Kind, Play, strength

_ORDINARY = tuple(kind for kind in Kind if kind not in BOMBS)
_SIZES = {kind: size for size, kind in SETS.items()}
_NO_JOKERS = (1 << SMALL) - 1
_WITH_JOKERS = (*RANKS, SMALL, BIG)
# By level and power, the ranks that are higher.
_ABOVE = {
    (level, least): tuple(rank for rank in _WITH_JOKERS if power(rank, Level(level)) > least)
    for level in RANKS
    for least in range(BIG + 2)
}


def legal_plays(hand: Iterable[Card], level: Level, over: Play | None = None) -> list[Play]:
    """List one play for each legal (kind, rank, size), spending as few wilds as it can. A pass is not listed.

    >>> from guandan_engine.notation import read_cards, read_level, write_cards
    >>> [write_cards(play.cards) for play in legal_plays(read_cards("♠7 ♣7 ♦K"), read_level("2"))]
    ['♠7', '♦K', '♠7 ♣7']
    """
    held = _Held(hand, level)
    if over is None:
        return [play for kind in _ORDINARY for play in held.plays(kind, 0)] + held.bombs()
    to_beat = strength(over, level)
    if over.kind in BOMBS:
        return [play for play in held.bombs() if strength(play, level) > to_beat]
    return [*held.plays(over.kind, to_beat[1]), *held.bombs()]


# A hand is asked about at each of its turns, at each of a thousand tables.
@lru_cache(maxsize=8192)
def flushes(hand: tuple[Card, ...], level: Level) -> tuple[Play, ...]:
    """List a straight flush for each suit and run that the hand can make, with the fewest wilds, which come last."""
    wild = wild_of(level)
    wilds, rows, found = hand.count(wild), [0, 0, 0, 0], []
    for card in hand:
        if card != wild:
            rows[card & 3] |= 1 << (card >> 2)
    for suit, row in enumerate(rows):
        for low, ranks in _runs_within(row & _NO_JOKERS, wilds):
            cards = (*[Card(rank * 4 + suit) for rank in ranks], *[wild] * (5 - len(ranks)))
            found.append(Play(Kind.STRAIGHT_FLUSH, low, cards))
    return tuple(found)


@cache
def _runs_within(row: int, wilds: int) -> tuple[tuple[Rank, tuple[Rank, ...]], ...]:
    """Return each run of five that wilds can complete, with the ranks held. `row` has a bit for each of those."""
    both_aces = row | (row >> 13 & 2)
    return tuple(
        (low, tuple(rank for rank in ranks if row >> rank & 1))
        for low, ranks in RUN_SPANS[Kind.STRAIGHT_FLUSH]
        if (both_aces >> low & 31).bit_count() + wilds >= 5
    )


class _Held:
    def __init__(self, hand: Iterable[Card], level: Level) -> None:
        self.hand, self.level, self.wild = tuple(sorted(hand)), level, wild_of(level)
        self.wilds = self.hand.count(wild := self.wild)
        self.by_rank: list[list[Card]] = [[] for _ in range(BIG + 1)]
        for card in self.hand:
            if card != wild:
                self.by_rank[card >> 2].append(card)

    def plays(self, kind: Kind, above: int) -> Iterable[Play]:
        """Return the plays of an ordinary kind whose order, as `strength` gives it, is above this one."""
        if kind in RUNS:
            return self.runs(kind, above)
        ranks = _ABOVE[self.level, above]
        if (size := _SIZES.get(kind)) is None:
            return self.full_houses(ranks)
        return [Play(kind, rank, cards) for rank in ranks if (cards := self.same_rank(rank, size, self.wilds))]

    def bombs(self) -> list[Play]:
        by_rank, wilds = self.by_rank, self.wilds
        found = [
            Play(Kind.BOMB, rank, self.same_rank(rank, size, wilds))
            for rank in RANKS
            if (most := len(by_rank[rank]) + wilds) >= 4
            for size in range(4, most + 1)
        ]
        best: dict[Rank, Play] = {}
        for play in flushes(self.hand, self.level):
            if play.rank not in best or play.cards.count(self.wild) < best[play.rank].cards.count(self.wild):
                best[play.rank] = play
        found += [best[low] for low in sorted(best)]
        if len(jokers := (*by_rank[SMALL], *by_rank[BIG])) == 4:
            found.append(Play(Kind.FOUR_JOKERS, SMALL, jokers))
        return found

    def same_rank(self, rank: Rank, size: int, wilds: int) -> tuple[Card, ...]:
        natural = self.by_rank[rank][:size]
        short = size - len(natural)
        if short and (short > wilds or rank > ACE or (not natural and rank != self.level)):
            return ()
        return (*natural, *[self.wild] * short)

    def full_houses(self, ranks: Iterable[Rank]) -> Iterator[Play]:
        # A true pair before one cut from a larger set, and either before one that needs a wild.
        def cost(rank: Rank) -> tuple[int, int, int]:
            count = len(self.by_rank[rank])
            return max(0, 2 - count), count, power(rank, self.level)

        pair_ranks: list[Rank] = []
        for rank in ranks:
            if triple := self.same_rank(rank, 3, self.wilds):
                pair_ranks = pair_ranks or sorted(_WITH_JOKERS, key=cost)
                spare = self.wilds - triple.count(self.wild)
                pairs = (self.same_rank(other, 2, spare) for other in pair_ranks if other != rank)
                if pair := next(filter(None, pairs), (self.wild,) * 2 if spare == 2 else ()):
                    yield Play(Kind.FULL_HOUSE, rank, triple + pair)

    def runs(self, kind: Kind, above: int) -> Iterator[Play]:
        length, width = RUNS[kind]
        # For each rank from the low ace up, how many cards it lacks.
        lacks = [max(0, width - len(cards)) for cards in (self.by_rank[ACE], *self.by_rank[2:])]
        for low, ranks in RUN_SPANS[kind][above:]:
            if (short := sum(lacks[low - 1 : low - 1 + length])) > self.wilds:
                continue
            cards = [card for rank in ranks for card in self.by_rank[rank][:width]]
            if kind is Kind.STRAIGHT and not short and len({suit_of(card) for card in cards}) == 1:
                # Five natural cards of one suit would be a straight flush, so one of them must change.
                swaps = [(i, c) for i, rank in enumerate(ranks) for c in self.by_rank[rank] if c != cards[i]]
                if not swaps and not self.wilds:
                    continue
                place, card = swaps[0] if swaps else (0, self.wild)
                cards[place] = card
            yield Play(kind, low, (*cards, *[self.wild] * short))
