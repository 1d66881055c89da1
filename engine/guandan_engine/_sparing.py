"""Making a typed move without breaking the groups that the player has locked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product

from guandan_engine._suits import SuitChooser
from guandan_engine.arrange import Locked
from guandan_engine.cards import Card, holds, rank_of, without


def breaks_lock(cards: Sequence[Card], hand: Sequence[Card], locked: Locked) -> bool:
    """Whether the cards take part of a group. One that is played whole, alone or with others, is not broken."""
    free = without(hand, chain(*locked))
    inside = [group for group in locked if holds(cards, group)]
    for number in range(len(inside) + 1):
        for groups in combinations(inside, number):
            whole = list(chain(*groups))
            if holds(cards, whole) and holds(free, without(cards, whole)):
                return False
    return True


def in_other_suits(cards: Sequence[Card], fixed: Sequence[Card], chooser: SuitChooser) -> Iterator[tuple[Card, ...]]:
    """Every choice of the same ranks and wilds that includes `fixed`, those most readily given first."""
    wilds = [card for card in cards if card == chooser.wild]
    counts = Counter(rank_of(card) for card in cards if card != chooser.wild)
    by_rank = [dict.fromkeys(combinations(chooser.piles[rank], count)) for rank, count in counts.items()]
    choices = (tuple(sorted(chain(wilds, *choice))) for choice in product(*by_rank))
    return (choice for choice in choices if holds(choice, fixed))
