"""理牌: splitting a hand into the plays that a good player would lay out."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from guandan_engine._split import best_plans, flushes, lay_out
from guandan_engine.cards import Card, Level, wild_of, without
from guandan_engine.combos import Kind, Play, readings, strength

Arrangement = tuple[Play, ...]
# Groups that the player keeps together. They are in the hand, share no card, and each has a reading.
Locked = tuple[tuple[Card, ...], ...]

_MOST_SPLITS = 5
# Another split is worth a look when it costs at most this many turns more than the best.
_NEAR_BEST = 2.0
_KINDS = list(Kind)


def arrange(hand: Iterable[Card], level: Level, locked: Locked = ()) -> Arrangement:
    """The best split: bombs first, strongest first; then the larger combinations; then pairs and singles."""
    return next(_splits(hand, level, locked))


def arrangements(hand: Iterable[Card], level: Level, locked: Locked = ()) -> list[Arrangement]:
    """The best split, then up to four other good ones that differ in more than suits."""
    return list(islice(_splits(hand, level, locked), _MOST_SPLITS))


def straight_flushes(hand: Iterable[Card], level: Level) -> list[Play]:
    """One for each suit and run, with the fewest wilds. Those with fewer wilds come first, then the higher."""
    wild = wild_of(level)
    return sorted(flushes(tuple(hand), level), key=lambda play: (play.cards.count(wild), -play.rank))


def _splits(hand: Iterable[Card], level: Level, locked: Locked) -> Iterator[Arrangement]:
    free = tuple(sorted(without(hand, chain(*locked))))
    kept = [readings(group, level)[0] for group in locked]
    plans = best_plans(free, level)
    near = [plan for plan in sorted(plans, key=lambda plan: plan.cost) if plan.cost <= plans[0].cost + _NEAR_BEST]
    # Cards that go out in one play are one group, whatever bomb they hide.
    whole = [[play] for play in readings(free, level)[:1]]
    seen = []
    for plays in chain(whole, (lay_out(plan, free, level) for plan in near)):
        if (shape := sorted((play.kind, play.rank, len(play.cards)) for play in plays)) not in seen:
            seen.append(shape)
            yield tuple(sorted(kept + plays, key=lambda play: _display_order(play, level), reverse=True))


def _display_order(play: Play, level: Level) -> tuple[int, ...]:
    tier, order = strength(play, level)
    return tier, len(play.cards), _KINDS.index(play.kind), order
