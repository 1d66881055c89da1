"""Choosing a round's byes and its twos at the least cost: opponents in a Swiss event, partners in an individual one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from guandan_bot.tournaments.outcomes import EntryId
from guandan_bot.tournaments.pairing.field import Field, Meetings

Two = tuple[int, int]
Cost = Callable[[int, int], int]

# Aims are ranked by multiplying by powers of this. No sum of one aim's costs reaches it, and rustworkx has 128 bits.
TIER = 1 << 22


def cheapest(things: Sequence[int], cost: Cost) -> list[Two]:
    """Put an even number of things in twos, each two in the order of `things`."""
    # Imported late: a bot that holds no tournament is spared its memory.
    import rustworkx

    costs = {(a, b): cost(things[a], things[b]) for a, b in combinations(range(len(things)), 2)}
    ceiling = max(costs.values()) + 1
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(things)
    graph.add_edges_from([(a, b, ceiling - price) for (a, b), price in costs.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(things[a], things[b]) for a, b in sorted(map(sorted, matched))]


def every_matching(things: Sequence[int], allowed: Callable[[int, int], bool]) -> Iterator[list[Two]]:
    """Yield each way to put a few things in allowed twos. Ten things have 945."""
    if not things:
        yield []
        return
    first, *others = things
    for other in others:
        if allowed(first, other):
            for rest in every_matching([thing for thing in others if thing != other], allowed):
                yield [(first, other), *rest]


def most_disjoint(matchings: list[frozenset[Two]], enough: int) -> int:
    """Count how many of these can be chosen with no two in common. The search stops at `enough`."""
    most = 0
    for index, chosen in enumerate(matchings):
        if most >= min(enough, len(matchings) - index):
            break
        rest = [other for other in matchings[index + 1 :] if chosen.isdisjoint(other)]
        most = max(most, 1 + most_disjoint(rest, enough - 1))
    return most


# Up to this many entries and byes, every draw is looked at.
SMALL_FIELD = 10
# How many rounds it looks ahead. Dead ends come only when few strangers are left; a deeper look can take minutes.
HORIZON = 4

# The aims, greatest first. The caller's own, below TIER**2, comes last.
SECOND_BYE, REPEAT, HIGH_BYE = TIER**4, TIER**3, TIER**2


class Draw(NamedTuple):
    twos: list[Two]
    byes: set[EntryId]
    # It is one of a small field's draws that repeat nothing.
    listed: bool


def best_draws(field: Field, met: Meetings, byes: int, preference: Cost, ahead: int) -> Iterator[Draw]:
    """Yield the best draw, and in a small field the next best after it that repeat nothing.

    A small field keeps to draws after which `ahead` more rounds need no repeat, or as many as can be.
    """
    # A bye is a meeting with a stand-in, whose number is negative.
    things = [*field.places, *range(-byes, 0)]

    def cost(one: int, other: int) -> int:
        if one < 0:
            return TIER * SECOND_BYE
        if other < 0:
            return field.byes[one] * SECOND_BYE + (len(field.places) - field.places[one]) * HIGH_BYE
        return met[one][other] * REPEAT + preference(one, other)

    matchings: Iterator[list[Two]] = iter(())
    if len(things) <= SMALL_FIELD:
        fresh = list(every_matching(things, lambda one, other: cost(one, other) < REPEAT))
        fresh.sort(key=lambda twos: sum(cost(*two) for two in twos))
        # With several byes a round, second byes soon come whatever is drawn.
        matchings = _far_sighted(fresh, min(ahead, HORIZON) if byes <= 1 else 0)
    listed = False
    for twos in matchings:
        listed = True
        yield _draw(twos, listed)
    if not listed:
        yield _draw(cheapest(things, cost), listed)


def _draw(twos: list[Two], listed: bool) -> Draw:
    return Draw([two for two in twos if two[1] >= 0], {one for one, other in twos if other < 0}, listed)


def _far_sighted(fresh: list[list[Two]], ahead: int) -> Iterator[list[Two]]:
    """Yield the draws that leave the most rounds, up to `ahead`. Three rounds can strand six entries."""
    if not fresh:
        return
    matchings = [frozenset(twos) for twos in fresh]
    # Nobody can play more rounds than they have entries left to meet.
    usable = frozenset().union(*matchings)
    choices = min(sum(thing in two for two in usable) for thing in chain(*fresh[0]))
    ahead = most_disjoint(matchings, min(max(ahead, 0) + 1, choices)) - 1
    for twos, chosen in zip(fresh, matchings, strict=True):
        if most_disjoint([other for other in matchings if chosen.isdisjoint(other)], ahead) == ahead:
            yield twos
