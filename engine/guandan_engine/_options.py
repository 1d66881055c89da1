"""The plays worth weighing, each with what it does to the rest of the hand."""

from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from guandan_engine._costs import play_cost
from guandan_engine._split import best_plans, cost_without
from guandan_engine._suits import SuitChooser
from guandan_engine.arrange import Arrangement, Locked, locked_play
from guandan_engine.cards import Card, Level, power, rank_of, wild_of, without
from guandan_engine.combos import Kind, Play, beats

# A full house is tried with only the few pairs that are easiest to spare.
_SPARE_PAIRS = 3


class CandidatePlay(Struct, frozen=True, gc=False):
    play: Play
    # The turns by which the hand is better off without these cards.
    gain: float
    # The turns lost by cutting this play from the hand; 0 for a group of the best split.
    harm: float
    grouped: bool


def options(
    hand: tuple[Card, ...], level: Level, over: Play | None, arrangement: Arrangement, locked: Locked = ()
) -> Iterator[CandidatePlay]:
    """Yield the arrangement's legal groups, then other legal plays that break no locked group."""
    free = tuple(sorted(without(hand, chain(*locked))))
    plans = best_plans(free, level)
    groups = dict.fromkeys(play for play in arrangement if over is None or beats(play, over, level))
    kept = [locked_play(group, level) for group in locked]

    def weighed(play: Play, *, grouped: bool) -> CandidatePlay:
        cost = play_cost(play, level)
        gain = cost if play in kept else plans[0].cost - cost_without(plans, play.cards, level)
        return CandidatePlay(play, gain, max(0.0, cost - gain), grouped)

    for play in groups:
        yield weighed(play, grouped=True)
    chooser = SuitChooser(free, level, arrangement)
    for play in dict.fromkeys(chooser.plays(over, _spare_pairs(chooser, arrangement))):
        if play not in groups:
            yield weighed(play, grouped=False)


def _spare_pairs(chooser: SuitChooser, arrangement: Arrangement) -> Iterator[int]:
    """Yield the ranks to try as a full house's pair. Nothing is worked out until one is wanted."""
    wild = wild_of(chooser.level)
    loose: list[int] = [
        rank_of(card)
        for play in arrangement
        if play.kind in (Kind.PAIR, Kind.TRIPLE, Kind.FULL_HOUSE)
        for card in play.cards
        if card != wild
    ]
    ranks = [rank for rank, pile in enumerate(chooser.piles) if len(pile) >= 2]
    ranks.sort(key=lambda rank: (loose.count(rank) != 2, rank not in loose, power(rank, chooser.level)))
    singles = [rank for rank, pile in enumerate(chooser.piles) if len(pile) == 1]
    yield from (ranks + singles)[:_SPARE_PAIRS]
