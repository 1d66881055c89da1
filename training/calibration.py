"""Measure what a gap between two moves' scores is worth in levels, by playing both moves out."""

import copy
import itertools
from pathlib import Path
from typing import Any

import numpy as np

from guandan_engine.computer.strong import encoding, network
from guandan_engine.computer.strong.jit import Floats, Ints
from guandan_engine.computer.strong.network import Weights
from training.deal_batch import DealBatch, advance, best_of, open_batch
from training.fitting import half_precision, write_compressed

_TABLES = 500
_APART = 7  # Decisions between two trials at one table.
_BANDS = 0, 0.1, 0.25, 0.5, 1, 2, np.inf  # Estimates, in levels, that the report groups together.


def _step(weights: Weights, batch: DealBatch, chosen: Ints) -> tuple[Floats, Floats]:
    """Advance the batch; return the results of deals that ended, and the scores of the new options."""
    size = len(batch.tables)
    positions, results = np.empty((size, encoding.POSITION), np.float32), np.empty(size, np.float32)
    advance(batch, chosen, results, positions)
    rows = batch.starts[size]
    return results, network.forward(weights, positions, batch.moves[:rows], batch.owners[:rows]).scores


def _play_out(weights: Weights, source: DealBatch, chosen: Ints) -> Floats:
    """Each deal's result for seats 0 and 2 after the chosen move, played on a copy of the batch."""
    batch = copy.deepcopy(source)
    final, playing = np.zeros(len(chosen), np.float32), np.arange(len(chosen))
    while len(playing):
        results, scores = _step(weights, batch, chosen)
        final[playing], on = results, results == 0
        chosen, playing = best_of(scores, batch.starts[: len(playing) + 1])[on], playing[on]
        batch = batch._replace(tables=batch.tables[on], referees=batch.referees[on], lengths=batch.lengths[on])
    return final


def trials(weights: Weights, count: int, seed: int) -> Floats:
    """Rows of (gap in score, levels lost) for random moves that the network would not have made."""
    rng, batch, chosen = np.random.default_rng(seed), open_batch(_TABLES, seed), np.full(_TABLES, -1)
    rows: list[Floats] = []
    while len(rows) * _TABLES < count:
        for _ in range(_APART):
            scores = _step(weights, batch, chosen)[1]
            chosen = best_of(scores, batch.starts)
        firsts, sizes = batch.starts[:-1], np.diff(batch.starts)
        other = firsts + (chosen - firsts + rng.integers(1, sizes)) % sizes
        lost = _play_out(weights, batch, chosen) - _play_out(weights, batch, other)
        side = 1 - 2 * (batch.tables["turn"] & 1)
        rows.append(np.column_stack([scores[chosen] - scores[other], lost * side]).astype(np.float32))
    return np.vstack(rows)


def ship(source: Path, target: Path, count: int, seed: int) -> dict[str, Any]:
    """Write the weights at half precision, with the levels that one point of score is worth; report the fit."""
    halves = half_precision(network.load(source))
    gaps, lost = trials({name: matrix.astype(np.float32) for name, matrix in halves.items()}, count, seed).T
    scale = lost.sum() / gaps.sum()
    write_compressed(target, network.labelled(halves | {"levels_per_point": scale}))
    bands = []
    for low, high in itertools.pairwise(_BANDS):
        if (inside := (low <= scale * gaps) & (scale * gaps < high)).any():
            figures = scale * gaps[inside].mean(), lost[inside].mean(), 1.96 * lost[inside].std() / inside.sum() ** 0.5
            bands.append(
                dict(zip(("estimated", "lost", "interval"), (round(float(x), 2) for x in figures), strict=True))
            )
    return {"trials": len(gaps), "levels_per_point": round(float(scale), 4), "bands": bands}
