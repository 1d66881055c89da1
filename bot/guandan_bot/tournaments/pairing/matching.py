"""Splitting things into twos at the least cost."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

Two = tuple[int, int]
Cost = Callable[[int, int], int]

# Aims are ranked by multiplying by powers of this. No sum of one aim's costs reaches it, and rustworkx has 128 bits.
TIER = 1 << 22


def cheapest(things: Sequence[int], cost: Cost) -> list[Two]:
    """An even number of things in twos, each two in the order of `things`."""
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
    """Each way to put a few things in allowed twos. Ten things have 945."""
    if not things:
        yield []
        return
    first, *others = things
    for other in others:
        if allowed(first, other):
            for rest in every_matching([thing for thing in others if thing != other], allowed):
                yield [(first, other), *rest]


def most_disjoint(matchings: list[frozenset[Two]], enough: int) -> int:
    """How many of these can be chosen with no two in common. The search stops at `enough`."""
    most = 0
    for index, chosen in enumerate(matchings):
        if most >= min(enough, len(matchings) - index):
            break
        rest = [other for other in matchings[index + 1 :] if chosen.isdisjoint(other)]
        most = max(most, 1 + most_disjoint(rest, enough - 1))
    return most
