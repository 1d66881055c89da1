"""The search behind 理牌. A split is settled by its runs, since what is left falls into sets by rank."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from operator import attrgetter, itemgetter

from msgspec import Struct

from guandan_engine._costs import (
    CARRIED_BELOW,
    GUARD,
    ONE,
    ONE_WILD,
    RANK_AT,
    SLOT_OF,
    place_wilds,
    run_cost,
    sets_cost,
)
from guandan_engine.cards import BIG, FACES, LEVELS, SMALL, Card, Level, Rank, rank_of, suit_of, wild_of
from guandan_engine.combos import RUN_SPANS, RUNS, SETS, Kind, Play, run_ranks
from guandan_engine.plays import flushes

# How many splits of each number of runs are searched further, and how many in all are remembered.
_BEAM, _KEPT = 28, 12
# By level, what each card adds to a tally.
_UNIT = {
    level: {card: ONE_WILD if card == wild_of(level) else ONE[SLOT_OF[level][rank_of(card)]] for card in FACES}
    for level in LEVELS
}
# Past these, a wild does more good in a set.
_MOST_WILDS = {Kind.STRAIGHT: 2, Kind.TUBE: 1, Kind.PLATE: 0}
_TOO_WILD = {kind: (most + 1) * ONE_WILD for kind, most in _MOST_WILDS.items()}


class Run(Struct, frozen=True, gc=False):
    kind: Kind
    low: Rank
    tally: int
    cost: float
    # A straight flush's natural cards; any suits will do for other runs.
    faces: tuple[Card, ...] = ()


class Plan(Struct, frozen=True, gc=False):
    """Some runs, what they cost, and the cards left for sets."""

    cost: float
    runs: tuple[Run, ...]
    runs_cost: float
    tally: int


_PLAIN_RUNS = {
    level: [
        Run(kind, low, RUNS[kind][1] * sum(ONE[SLOT_OF[level][rank]] for rank in ranks), run_cost(kind, low))
        for kind in _MOST_WILDS
        for low, ranks in RUN_SPANS[kind]
    ]
    for level in LEVELS
}


def tally_of(cards: Iterable[Card], level: Level) -> int:
    return sum(map(_UNIT[level].__getitem__, cards))


# A hand is searched when it changes, and must still be here at its next turn, at each of a thousand tables.
@lru_cache(maxsize=8192)
def best_plans(hand: tuple[Card, ...], level: Level) -> tuple[Plan, ...]:
    """The cheapest plans for a sorted hand, best first, and then the best one with runs left out."""
    tally = tally_of(hand, level)
    root = Plan(sets_cost(tally), (), 0.0, tally)
    runs = [*_PLAIN_RUNS[level], *(_flush_run(play, level) for play in flushes(hand, level))]
    found, beam = [root], [(root, runs)]
    while beam := _one_more_run(beam, hand):
        found += (plan for plan, _ in beam)
    found.sort(key=attrgetter("cost"))
    best = found[0].runs
    fewer = [_plan(runs, root) for size in range(len(best)) for runs in combinations(best, size)]
    plans: dict[int, Plan] = {}
    for plan in found[:_KEPT] + fewer:
        plans.setdefault(plan.tally, plan)
    return tuple(plans.values())


def cost_without(plans: Iterable[Plan], cards: Iterable[Card], level: Level) -> float:
    """What the hand would cost once these cards are gone, judged from its plans without a new search."""
    tally, best = tally_of(cards, level), 99.0
    taken = GUARD - tally
    for plan in plans:
        if (plan.tally + taken) & GUARD == GUARD and (cost := plan.runs_cost + sets_cost(plan.tally - tally)) < best:
            best = cost
    return best


def lay_out(plan: Plan, hand: tuple[Card, ...], level: Level) -> list[Play]:
    """The plan's plays, in real cards."""
    wild, slot_of = wild_of(level), SLOT_OF[level]
    piles: list[list[Card]] = [[] for _ in ONE]
    for card in hand:
        if card != wild:
            piles[slot_of[rank_of(card)]].append(card)
    plays = []
    for run in sorted(plan.runs, key=lambda run: not run.faces):
        cards = list(run.faces)
        for card in cards:
            piles[slot_of[rank_of(card)]].remove(card)
        if not cards:
            slots = [slot_of[rank] for rank in run_ranks(run.kind, run.low)]
            cards = [piles[slot].pop() for slot in slots for _ in range(run.tally >> 8 * slot & 255)]
        one_suit = run.kind is Kind.STRAIGHT and len({suit_of(card) for card in cards}) == 1
        kind = Kind.STRAIGHT_FLUSH if one_suit else run.kind
        plays.append(Play(kind, run.low, tuple(sorted(cards + [wild] * (run.tally // ONE_WILD)))))
    for slot in place_wilds(plan.tally)[1]:
        piles[slot].append(wild)
    return plays + _sets(piles, level)


def _sets(piles: list[list[Card]], level: Level) -> list[Play]:
    plays = []
    if len(jokers := piles[SLOT_OF[level][SMALL]] + piles[SLOT_OF[level][BIG]]) == 4:
        plays.append(Play(Kind.FOUR_JOKERS, SMALL, tuple(jokers)))
        piles = piles[:-2]
    triples = [slot for slot, pile in enumerate(piles) if len(pile) == 3]
    pairs = [slot for slot, pile in enumerate(piles[:CARRIED_BELOW]) if len(pile) == 2]
    for triple, pair in zip(triples, pairs, strict=False):
        plays.append(Play(Kind.FULL_HOUSE, RANK_AT[level][triple], tuple(sorted(piles[triple] + piles[pair]))))
        piles[triple] = piles[pair] = []
    for rank, pile in zip(RANK_AT[level], piles, strict=False):
        if pile:
            plays.append(Play(SETS.get(len(pile), Kind.BOMB), rank, tuple(sorted(pile))))
    return plays


def _flush_run(play: Play, level: Level) -> Run:
    wild = wild_of(level)
    faces = tuple(sorted([card for card in play.cards if card != wild]))
    return Run(play.kind, play.rank, tally_of(play.cards, level), run_cost(play.kind, play.rank), faces)


def _one_more_run(beam: list[tuple[Plan, list[Run]]], hand: tuple[Card, ...]) -> list[tuple[Plan, list[Run]]]:
    """The cheapest plans that add a run to one of these, each with the runs that might still fit it."""
    grown: dict[int, tuple[float, Plan, Run, list[Run]]] = {}
    for plan, runs in beam:
        runs_cost, tally = plan.runs_cost, plan.tally
        guarded, has_wilds = tally | GUARD, tally >= ONE_WILD
        fitting: list[Run] = []
        for run in runs:
            if (enough := (guarded - run.tally) & GUARD) != GUARD:
                if not has_wilds or run.faces:
                    continue
                # Wilds fill in, one for each rank that is short.
                gaps = (enough ^ GUARD) >> 7
                need = run.tally - gaps + gaps.bit_count() * ONE_WILD
                if (guarded - need) & GUARD != GUARD or need >= _TOO_WILD[run.kind]:
                    continue
                run = Run(run.kind, run.low, need, run.cost)
            elif run.faces and not _faces_free(run.faces, plan, hand):
                continue
            fitting.append(run)
            left, cost = tally - run.tally, runs_cost + run.cost
            if (other := grown.get(left)) is None or cost < other[0] - 1e-9:
                grown[left] = cost, plan, run, fitting
    priced = sorted([(step[0] + sets_cost(left), left, step) for left, step in grown.items()], key=itemgetter(0))
    return [
        (Plan(cost, (*plan.runs, run), runs_cost, left), fitting)
        for cost, left, (runs_cost, plan, run, fitting) in priced[:_BEAM]
    ]


def _faces_free(faces: tuple[Card, ...], plan: Plan, hand: tuple[Card, ...]) -> bool:
    taken = [card for run in plan.runs for card in run.faces]
    return not taken or all(taken.count(card) < hand.count(card) for card in faces)


def _plan(runs: tuple[Run, ...], root: Plan) -> Plan:
    tally, cost = root.tally - sum(run.tally for run in runs), sum(run.cost for run in runs)
    return Plan(cost + sets_cost(tally), runs, cost, tally)
