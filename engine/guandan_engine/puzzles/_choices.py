"""Every play of a hand. Choices of cards count as one only where no straight flush could tell them apart."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from guandan_engine.cards import BIG, SMALL, SUITS, Card, Level, card_of, rank_of, wild_of
from guandan_engine.combos import RUN_SPANS, RUNS, Kind, Play, readings

_Cards = tuple[Card, ...]
_Piles = dict[int, list[Card]]


def stand_ins(hand: Sequence[Card], level: Level) -> dict[Card, Card]:
    """For each card, the one that stands for all those that play exactly as it does."""
    wild, held = wild_of(level), set(hand)
    wilds = hand.count(wild)
    distinct = {wild}
    for suit in SUITS:
        suited = {card for card in held if card != wild and card == card_of(rank_of(card), suit)}
        if len(suited) + wilds >= 5:
            for _, ranks in RUN_SPANS[Kind.STRAIGHT_FLUSH]:
                if len(run := {card for card in suited if rank_of(card) in ranks}) + wilds >= 5:
                    distinct |= run
    first: dict[int, Card] = {}
    return {card: card if card in distinct else first.setdefault(rank_of(card), card) for card in sorted(held)}


def every_play(hand: Sequence[Card], level: Level) -> list[Play]:
    """Each reading of each choice of cards, in the suits of their stand-ins."""
    wild, stand_in = wild_of(level), stand_ins(hand, level)
    piles: _Piles = {}
    for card in sorted(stand_in[card] for card in hand if card != wild):
        piles.setdefault(rank_of(card), []).append(card)
    choices = {
        tuple(sorted((*natural, *[wild] * wilds)))
        for wilds in range(hand.count(wild) + 1)
        for natural in _natural_parts(piles, wilds)
    }
    return [play for cards in sorted(choices) for play in readings(cards, level)]


def _natural_parts(piles: _Piles, wilds: int) -> Iterator[_Cards]:
    """All the cards that might make a play with so many wilds, and some that do not."""
    for pile in piles.values():
        for size in range(1, len(pile) + 1):
            yield from combinations(pile, size)
    yield ()
    yield (*piles.get(SMALL, ()), *piles.get(BIG, ()))
    for two in combinations(piles.values(), 2):
        yield from _drawn(two, 5 - wilds, 3)
    for kind in Kind.STRAIGHT, Kind.TUBE, Kind.PLATE:
        length, width = RUNS[kind]
        for _, ranks in RUN_SPANS[kind]:
            yield from _drawn([piles[rank] for rank in ranks if rank in piles], length * width - wilds, width)


def _drawn(piles: Sequence[list[Card]], size: int, most: int) -> Iterator[_Cards]:
    """Each way to take `size` cards, with at most `most` from a pile."""
    if not size:
        yield ()
    elif len(piles) * most >= size and sum(map(len, piles)) >= size:
        heads = chain.from_iterable(combinations(piles[0], count) for count in range(min(most, size) + 1))
        for head in set(heads):
            for tail in _drawn(piles[1:], size - len(head), most):
                yield head + tail
