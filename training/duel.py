"""Measure one set of weights against another on duplicate deals, in the simulator."""

import numpy as np

from guandan_engine.computer.strong import features, network
from guandan_engine.computer.strong.jit import Floats
from guandan_engine.computer.strong.network import Weights
from training.hall import Hall, advance, best_of, open_hall

_TABLES = 250


def scores_of(weights: Weights, hall: Hall, positions: Floats) -> Floats:
    return network.forward(weights, positions, hall.moves[: hall.starts[-1]], hall.owners[: hall.starts[-1]]).scores


def _play(teams: tuple[Weights, Weights], seed: int, rounds: int) -> Floats:
    """The results for seats 0 and 2 of each table's first deals, which the seed alone decides."""
    hall = open_hall(_TABLES, seed)
    positions, results = np.zeros((_TABLES, features.POSITION), np.float32), np.zeros(_TABLES, np.float32)
    chosen, finished = np.full(_TABLES, -1), np.zeros(_TABLES, np.int64)
    record = np.zeros((_TABLES, rounds + 1), np.float32)
    while finished.min() < rounds:
        advance(hall, chosen, results, positions)
        record[np.arange(_TABLES), np.minimum(finished, rounds)] = results
        finished += results != 0
        first, second = (best_of(scores_of(weights, hall, positions), hall.starts) for weights in teams)
        chosen = np.where(hall.tables["turn"] & 1, second, first)
    return record[:, :rounds].ravel()


def duel(first: Weights, second: Weights, deals: int, seed: int) -> dict[str, float]:
    """The first's share of wins and its levels a deal, each with half its 95% interval."""
    rounds = max(1, deals // (2 * _TABLES))
    pairs = np.stack([_play((first, second), seed, rounds), -_play((second, first), seed, rounds)])
    figures: dict[str, float] = {"deals": pairs.size}
    for name, values in ("wins", (pairs > 0).mean(axis=0)), ("levels", pairs.mean(axis=0)):
        figures[name] = round(float(values.mean()), 3)
        figures[f"{name}_interval"] = round(float(1.96 * values.std() / len(values) ** 0.5), 3)
    return figures
