"""What each group costs a hand, in turns: about 1 for one that needs a lead, below 0 for one that wins a lead.

Ranks are counted in *slots*, by their order at the level: 0 to 11, then the level card and the two jokers.
A hand's *tally* is one integer, with a byte for each slot and then one for the wilds, so that taking a run from it
is one subtraction.
"""

from functools import cache, lru_cache, partial

from guandan_engine.cards import BIG, LEVELS, RANKS, SMALL, Level, power
from guandan_engine.combos import RUNS, Kind, Play

SLOTS, LEVEL_SLOT = 15, 12
RANK_AT = {level: sorted((*RANKS, SMALL, BIG), key=lambda rank: power(rank, level)) for level in LEVELS}
SLOT_OF = {level: {rank: slot for slot, rank in enumerate(ranks)} for level, ranks in RANK_AT.items()}
ONE = tuple(1 << 8 * slot for slot in range(SLOTS))
ONE_WILD = 1 << 8 * SLOTS
# Set before a subtraction, a slot's top bit is cleared when the slot had too few cards.
GUARD = (sum(ONE) + ONE_WILD) << 7

_SINGLE = (1.25, 1.2, 1.15, 1.1, 1.04, 0.98, 0.9, 0.82, 0.72, 0.6, 0.48, 0.32, 0.1, -0.15, -0.7)
_PAIR = (1.15, 1.1, 1.05, 1.0, 0.93, 0.85, 0.76, 0.65, 0.52, 0.36, 0.16, -0.1, -0.45, -0.65, -1.4)
_TRIPLE = (1.1, 1.05, 0.98, 0.9, 0.82, 0.72, 0.6, 0.48, 0.34, 0.18, 0.0, -0.2, -0.4, 0.0, 0.0)
_FOUR_JOKERS = -2.0
# A triple carries a pair away for nothing, which only pays when the pair is a burden.
CARRIED_BELOW = 11
# (cost of the lowest run, saving for each step up)
_RUN = {
    Kind.STRAIGHT: (1.0, 0.11),
    Kind.TUBE: (0.8, 0.08),
    Kind.PLATE: (0.7, 0.07),
    Kind.STRAIGHT_FLUSH: (-1.45, 0.015),
}


def _bomb(slot: int, size: int) -> float:
    return {4: -1.0, 5: -1.28}.get(size, -1.35 - 0.15 * (size - 4)) - 0.018 * slot


_SETS = tuple((0.0, _SINGLE[s], _PAIR[s], _TRIPLE[s], *(_bomb(s, n) for n in range(4, 11))) for s in range(SLOTS))


def run_cost(kind: Kind, low: int) -> float:
    lowest, step = _RUN[kind]
    return lowest - step * (low - 1)


def play_cost(play: Play, level: Level) -> float:
    if play.kind in RUNS:
        return run_cost(play.kind, play.rank)
    if play.kind is Kind.FOUR_JOKERS:
        return _FOUR_JOKERS
    return _SETS[SLOT_OF[level][play.rank]][3 if play.kind is Kind.FULL_HOUSE else len(play.cards)]


def sets_cost(tally: int) -> float:
    """The cost of playing these cards without a run."""
    if tally >= ONE_WILD:
        return place_wilds(tally)[0]
    low, low_marks = _low_slots(tally & _FIVE_SLOTS)
    middle, middle_marks = _middle_slots(tally >> 40 & _FIVE_SLOTS)
    high, high_marks = _high_slots(tally >> 80)
    return low + middle + high - _carried(low_marks + middle_marks + high_marks)


@lru_cache(maxsize=4096)
def place_wilds(tally: int) -> tuple[float, tuple[int, ...]]:
    """The cost with the wilds where they help most, and the slots that they join."""
    if not (wilds := tally // ONE_WILD):
        return sets_cost(tally), ()
    counts = tally.to_bytes(SLOTS + 1, "little")[: LEVEL_SLOT + 1]
    if 3 in counts:
        slots = {counts.find(3)}
    elif wilds == 2 and 2 in counts:
        slots = {counts.find(2)}
    else:
        slots = {counts.find(1), counts.find(2), counts.find(4), counts.find(5), LEVEL_SLOT} - {-1}
        if (most := max(counts)) > 5:
            slots.add(counts.find(most))
    tally -= ONE_WILD
    if wilds == 1:
        cost, slot = min([(sets_cost(tally + ONE[slot]), slot) for slot in slots])
        return cost, (slot,)
    cost, rest, slot = min([(*place_wilds(tally + ONE[slot]), slot) for slot in slots])
    return cost, (slot, *rest)


def _five_slots(first: int, tally: int) -> tuple[float, int]:
    """The cost of five slots' sets, and their marks: a bit for each pair that may be carried, then the triples."""
    counts = tally.to_bytes(5, "little")
    cost = sum(_SETS[slot][count] for slot, count in enumerate(counts, first))
    if first + 5 == SLOTS and counts[-1] == 2 == counts[-2]:
        cost += _FOUR_JOKERS - _PAIR[-1] - _PAIR[-2] - 0.1
    pairs = sum(1 << slot for slot, count in enumerate(counts, first) if count == 2 and slot < CARRIED_BELOW)
    return cost, pairs | counts.count(3) << CARRIED_BELOW


@cache
def _carried(marks: int) -> float:
    """What the triples save by carrying the lowest pairs."""
    pairs = [_PAIR[slot] for slot in range(CARRIED_BELOW) if marks >> slot & 1]
    return sum(pairs[: marks >> CARRIED_BELOW])


# Whole hands seldom repeat, but five slots hold only a few thousand patterns.
_FIVE_SLOTS = ONE[5] - 1
_low_slots, _middle_slots, _high_slots = (cache(partial(_five_slots, first)) for first in (0, 5, 10))
