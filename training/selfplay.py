"""Play deals with the current weights, and turn them into batches that are used once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from guandan_engine.computer.strong import encoding, network
from guandan_engine.computer.strong.critic import OPEN_TABLE, criticise
from guandan_engine.computer.strong.jit import Floats, Ints
from guandan_engine.computer.strong.network import Weights
from training.deal_batch import HIDDEN, advance, best_of, look_ahead, open_batch, reveal, softmax
from training.learning import Batch

# People make moves that the network would not, so it must meet some: a careless seat chooses with this much more noise.
_CARELESSNESS = 3
_NEGLIGIBLE = 0.004  # A move less likely than this adds almost nothing to the gradient, so it is left out.


class _Step(NamedTuple):
    """One decision at every table. Values are for seats 0 and 2, except the opinions, which are the mover's."""

    moves: Floats
    opinions: Floats
    counts: Ints  # How many of those moves each table has, and which of them it chose.
    place: Ints
    chance: Floats
    careful: Floats
    side: Floats
    next_side: Floats
    before: Floats
    after: Floats


class SelfPlay:
    def __init__(self, seed: int, tables: int, steps: int) -> None:
        self.deals = 0
        self._rng = np.random.default_rng(seed)
        self._batch = open_batch(tables, seed, varied=True)
        # One row more than the steps: the position where a round stops is where the next one starts.
        self._positions = np.zeros((steps + 1, tables, encoding.POSITION), np.float32)
        self._open = np.zeros((steps + 1, tables, OPEN_TABLE), np.float32)
        self._hidden = np.zeros((steps + 1, tables, HIDDEN), np.float32)
        self._results = np.zeros((steps, tables), np.float32)
        advance(self._batch, np.full(tables, -1), self._results[0], self._positions[-1])

    def _decide(self, weights: Weights, step: int) -> tuple[Ints, _Step]:
        batch, firsts = self._batch, self._batch.starts[:-1]
        moves, owners = batch.moves[: batch.starts[-1]], batch.owners[: batch.starts[-1]]
        scores = network.forward(weights, self._positions[step], moves, owners).scores
        careful = batch.referees["careless"] != batch.tables["turn"]
        noise = self._rng.gumbel(size=len(scores)) * np.where(careful, 1, _CARELESSNESS)[owners]
        chosen, chances = best_of(scores + noise.astype(np.float32), batch.starts), softmax(scores, batch.starts)
        likely = chances > _NEGLIGIBLE
        likely[chosen] = True
        rows, counts = np.flatnonzero(likely), np.add.reduceat(likely, firsts, dtype=np.int64)
        firsts, chosen_rows = counts.cumsum() - counts, np.searchsorted(rows, chosen)
        chances = softmax(scores[rows], np.append(firsts, len(rows)))
        open_tables, next_sides = look_ahead(batch, rows)
        values = criticise(weights, open_tables)[2] * next_sides
        self._open[step] = open_tables[chosen_rows]
        reveal(batch, self._hidden[step])
        side = (1 - 2 * (batch.tables["turn"] & 1)).astype(np.float32)
        return chosen, _Step(
            moves=moves[rows],
            opinions=values * side[owners[rows]],
            counts=counts,
            place=chosen_rows - firsts,
            chance=chances[chosen_rows],
            careful=careful.astype(np.float32),
            side=side,
            next_side=next_sides[chosen_rows],
            before=np.add.reduceat(chances * values, firsts),
            after=values[chosen_rows],
        )

    def round(self, weights: Weights, batches: int, patience: float, doubt: float) -> Iterator[Batch]:
        """Play every table on.

        `patience` is λ: how far real play counts before the critic's estimate does. `doubt` is how much of the
        difference between the two corrects the critic's opinion of the chosen move.
        """
        (steps, tables), played = self._results.shape, []
        self._positions[0] = self._positions[-1]
        for step in range(steps + 1):
            chosen, decisions = self._decide(weights, step)
            played.append(decisions)
            if step < steps:
                advance(self._batch, chosen, self._results[step], self._positions[step + 1])
        self.deals += int(np.count_nonzero(self._results))
        seen = _Step(*map(np.concatenate, zip(*played, strict=True)))
        surprise = surprises(seen.before.reshape(-1, tables), seen.after.reshape(-1, tables), self._results, patience)
        firsts = seen.counts.cumsum() - seen.counts
        for rows in np.sort(self._rng.permutation(steps * tables).reshape(batches, -1)):
            starts = np.concatenate([[0], seen.counts[rows].cumsum()])
            owners = np.repeat(np.arange(len(rows)), seen.counts[rows])
            moves = np.arange(starts[-1]) + (firsts[rows] - starts[:-1])[owners]
            extra, side = surprise.take(rows), seen.side[rows]
            yield Batch(
                positions=self._positions.reshape(-1, encoding.POSITION).take(rows, axis=0),
                hidden=self._hidden.reshape(-1, HIDDEN).take(rows, axis=0),
                returns=(seen.before[rows] + extra) * side,
                open_tables=self._open.reshape(-1, OPEN_TABLE).take(rows, axis=0),
                open_returns=(seen.after[rows] + extra) * seen.next_side[rows],
                surprises=np.float32(doubt) * extra * side * seen.careful[rows],
                old_chances=seen.chance[rows],
                chosen=starts[:-1] + seen.place[rows],
                starts=starts,
                owners=owners,
                moves=seen.moves.take(moves, axis=0),
                opinions=seen.opinions[moves],
            )


def surprises(before: Floats, after: Floats, results: Floats, patience: float) -> Floats:
    """For each step and table, the TD(λ) return less the critic's value after the move.

    `before` is the critic's value over all of a step's moves. A result that is not 0 ends a deal.
    """
    found, later = np.empty_like(results), np.zeros_like(results[0])
    for step in reversed(range(len(results))):
        later = np.where(results[step] != 0, results[step], before[step + 1] + patience * later) - after[step]
        found[step] = later
    return found
