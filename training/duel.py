"""Measure one set of weights against another on duplicate deals, in the simulator."""

import numpy as np

from guandan_engine.computer.strong import encoding, network
from guandan_engine.computer.strong.jit import Floats
from guandan_engine.computer.strong.network import Weights
from training.deal_batch import advance, best_of, open_batch

_MOST_TABLES = 250


def _play(teams: tuple[Weights, Weights], seed: int, tables: int, rounds: int, at_ace: bool) -> Floats:
    """The results for seats 0 and 2 of each table's first deals, which the seed alone decides."""
    batch = open_batch(tables, seed, at_ace=at_ace)
    positions, results = np.zeros((tables, encoding.POSITION), np.float32), np.zeros(tables, np.float32)
    chosen, finished = np.full(tables, -1), np.zeros(tables, np.int64)
    record = np.zeros((tables, rounds + 1), np.float32)
    while finished.min() < rounds:
        advance(batch, chosen, results, positions)
        record[np.arange(tables), np.minimum(finished, rounds)] = results
        finished += results != 0
        scores, owners = np.zeros(batch.starts[-1], np.float32), batch.owners[: batch.starts[-1]]
        for team, weights in enumerate(teams):
            due = batch.tables["turn"] & 1 == team
            rows = np.flatnonzero(due[owners])
            seen = network.forward(weights, positions[due], batch.moves[rows], (due.cumsum() - 1)[owners[rows]])
            scores[rows] = seen.scores
        chosen = best_of(scores, batch.starts)
    return record[:, :rounds].ravel()


def duel(first: Weights, second: Weights, deals: int, seed: int, at_ace: bool = False) -> dict[str, float]:
    """The first's share of wins and its levels a deal, each with half its 95% interval.

    With `at_ace` every deal is played to pass A, and only the first is told so.
    """
    if at_ace:
        second = second | {"trunk": second["trunk"].copy()}
        second["trunk"][encoding.STAKES] = 0
    tables = max(2, min(_MOST_TABLES, deals // 2))
    rounds = max(1, deals // (2 * tables))
    there, back = (_play(teams, seed, tables, rounds, at_ace) for teams in ((first, second), (second, first)))
    pairs = np.stack([there, -back])
    figures: dict[str, float] = {"deals": pairs.size}
    for name, values in ("wins", (pairs > 0).mean(axis=0)), ("levels", pairs.mean(axis=0)):
        figures[name] = round(float(values.mean()), 3)
        figures[f"{name}_interval"] = round(float(1.96 * values.std() / len(values) ** 0.5), 3)
    return figures
