"""Choosing suits: which of a rank's cards to part with first."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from guandan_engine._split import flushes
from guandan_engine.arrange import Arrangement, Locked
from guandan_engine.cards import ACE, BIG, Card, Level, rank_of, suit_of, wild_of
from guandan_engine.combos import Kind, Play
from guandan_engine.plays import legal_plays

# How much a copy of a card is missed when it is locked, or in one of the arrangement's straight flushes.
_LOCKED, _IN_FLUSH = 1000, 100


def ranks_and_wilds(play: Play, level: Level) -> tuple[int, ...]:
    """What tells plays apart for someone who does not care about suits; a wild counts as 0."""
    wild = wild_of(level)
    return tuple(sorted([0 if card == wild else rank_of(card) for card in play.cards]))


class SuitChooser:
    def __init__(self, hand: Iterable[Card], level: Level, arrangement: Arrangement, locked: Locked = ()) -> None:
        self.hand, self.level, self.wild = tuple(hand), level, wild_of(level)
        self.flushes = list(flushes(self.hand, level))
        held = Counter(self.hand)
        self.wilds = held.pop(self.wild, 0)
        promise: dict[Card, int] = {}
        for play in self.flushes:
            for card in play.cards:
                promise[card] = promise.get(card, 0) + (9, 3, 1)[play.cards.count(self.wild)]
        bound = list(chain(*locked))
        suited = [card for play in arrangement if play.kind is Kind.STRAIGHT_FLUSH for card in play.cards]
        # The spare copy of a face goes first: only the last one is missed.
        ranked = sorted(
            (
                _LOCKED * (bound.count(card) > copy)
                + _IN_FLUSH * (suited.count(card) > copy)
                + (0 if copy else promise.get(card, 0)),
                card,
            )
            for card, copies in held.items()
            for copy in range(copies)
        )
        self.loss = {card: loss for loss, card in reversed(ranked)}
        # Each rank's natural cards, the most readily given first.
        self.piles: list[list[Card]] = [[] for _ in range(BIG + 1)]
        for _, card in ranked:
            self.piles[rank_of(card)].append(card)

    def plays(self, over: Play | None, pairs: Iterable[int] | None = None) -> list[Play]:
        """A play for each legal kind, rank and size, and a full house with each of `pairs` (default: all)."""
        found = []
        pair_ranks = [rank for rank, pile in enumerate(self.piles) if pile] if pairs is None else list(pairs)
        for play in legal_plays(self.hand, self.level, over):
            if play.kind is Kind.FULL_HOUSE:
                found += self._full_houses(play, pair_ranks) or [self._suited(play)]
            else:
                found.append(self._suited(play))
        return found

    def plain(self, cards: list[Card], fixed: Iterable[Card] = ()) -> list[Card] | None:
        """A straight's natural cards, one of them swapped if they are all of a suit; None if none can be."""
        if len({suit_of(card) for card in cards}) > 1:
            return cards
        swaps = [
            (self.loss[other], place, other)
            for place, card in enumerate(cards)
            for other in self.piles[rank_of(card)]
            if other != card and card not in fixed
        ]
        if not swaps:
            return None
        _, place, other = min(swaps)
        return [*cards[:place], other, *cards[place + 1 :]]

    def best_flush(self, plays: Iterable[Play]) -> Play:
        def loss(play: Play) -> tuple[int, int, int]:
            losses = [self.loss[card] for card in play.cards if card != self.wild]
            # One that is wholly a kept group breaks nothing.
            return -len(losses), 0 if min(losses) >= _IN_FLUSH else sum(losses), sum(losses)

        return min(plays, key=loss)

    def _suited(self, play: Play) -> Play:
        if play.kind is Kind.STRAIGHT_FLUSH:
            return self.best_flush(flush for flush in self.flushes if flush.rank == play.rank)
        cards: list[Card] = []
        last = place = 0
        for card in sorted(play.cards):
            if card != self.wild:
                place = place + 1 if rank_of(card) == last else 0
                last = rank_of(card)
                cards.append(self.piles[last][place])
        if play.kind is Kind.STRAIGHT:
            cards = self.plain(cards) or cards
        return Play(play.kind, play.rank, tuple(sorted(cards + [self.wild] * (len(play.cards) - len(cards)))))

    def _full_houses(self, play: Play, pair_ranks: list[int]) -> list[Play]:
        triple, found = self.piles[play.rank][:3], []
        for rank in pair_ranks:
            pair = self.piles[rank][:2]
            short = 5 - len(triple) - len(pair)
            if rank != play.rank and short <= self.wilds and (rank <= ACE or len(pair) == 2):
                found.append(Play(play.kind, play.rank, tuple(sorted(triple + pair + [self.wild] * short))))
        return found
