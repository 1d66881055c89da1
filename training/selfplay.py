"""Play deals with the current weights, and turn them into batches that are used once."""

from collections.abc import Iterator

import numpy as np

from guandan_engine.computer.strong import features, network
from guandan_engine.computer.strong.jit import Floats, Ints
from guandan_engine.computer.strong.network import Weights
from training.hall import HIDDEN, OPEN_TABLE, advance, best_of, open_hall, reveal, softmax
from training.learning import Batch, criticise

_ACE_PERCENT = 12
_NEGLIGIBLE = 0.002  # A move less likely than this adds almost nothing to the gradient, so it is left out.


class SelfPlay:
    def __init__(self, seed: int, tables: int, steps: int) -> None:
        self.deals = 0
        self._rng = np.random.default_rng(seed)
        self._hall = open_hall(tables, seed, _ACE_PERCENT)
        # One row more than the steps: the position where a round stops is where the next one starts.
        self._positions = np.zeros((steps + 1, tables, features.POSITION), np.float32)
        self._open = np.zeros((steps + 1, tables, OPEN_TABLE), np.float32)
        self._hidden = np.zeros((steps + 1, tables, HIDDEN), np.float32)
        self._results = np.zeros((steps, tables), np.float32)
        advance(self._hall, np.full(tables, -1), self._results[0], self._positions[-1])

    def round(self, weights: Weights, batches: int, patience: float) -> Iterator[Batch]:
        """Play every table on. `patience` is λ: how far real play counts before the critic's estimate does."""
        hall, (steps, tables) = self._hall, self._results.shape
        values, sides = np.zeros((2, steps + 1, tables), np.float32)
        kept: list[tuple[Floats, Ints, Ints, Floats]] = []
        self._positions[0] = self._positions[-1]
        for step in range(steps + 1):
            reveal(hall, self._open[step], self._hidden[step])
            sides[step] = 1 - 2 * (hall.tables["turn"] & 1)
            values[step] = criticise(weights, self._open[step])[2] * sides[step]
            if step == steps:
                break
            moves, owners = hall.moves[: hall.starts[-1]], hall.owners[: hall.starts[-1]]
            scores = network.forward(weights, self._positions[step], moves, owners).scores
            chosen = best_of(scores + self._rng.gumbel(size=len(scores)).astype(np.float32), hall.starts)
            chances = softmax(scores, hall.starts)
            likely = chances > _NEGLIGIBLE
            likely[chosen] = True
            counts = np.bincount(owners[likely], minlength=tables)
            place = likely.cumsum()[chosen] - 1 - (counts.cumsum() - counts)
            chance = chances[chosen] / np.add.reduceat(chances * likely, hall.starts[:-1])
            kept.append((moves[likely], counts, place, chance.astype(np.float32)))
            advance(hall, chosen, self._results[step], self._positions[step + 1])
        self.deals += int(np.count_nonzero(self._results))
        returns = lambda_returns(values, self._results, patience)
        advantages = ((returns - values[:-1]) * sides[:-1]).ravel()
        returns = (returns * sides[:-1]).ravel()
        moves, counts, place, chance = (np.concatenate(column) for column in zip(*kept, strict=True))
        firsts = counts.cumsum() - counts
        for rows in np.sort(self._rng.permutation(steps * tables).reshape(batches, -1)):
            starts = np.concatenate([[0], counts[rows].cumsum()])
            owners = np.repeat(np.arange(len(rows)), counts[rows])
            seen = (a.reshape(-1, a.shape[-1]).take(rows, axis=0) for a in (self._positions, self._open, self._hidden))
            yield Batch(
                next(seen),
                next(seen),
                next(seen),
                returns=returns[rows],
                advantages=advantages[rows],
                old_chances=chance[rows],
                chosen=starts[:-1] + place[rows],
                starts=starts,
                owners=owners,
                moves=moves.take(np.arange(starts[-1]) + (firsts[rows] - starts[:-1])[owners], axis=0),
            )


def lambda_returns(values: Floats, results: Floats, patience: float) -> Floats:
    """The TD(λ) target for each step and table. A result that is not 0 ends a deal."""
    returns, ahead = np.empty_like(results), values[-1]
    for step in reversed(range(len(results))):
        ahead = np.where(results[step] != 0, results[step], patience * ahead + (1 - patience) * values[step + 1])
        returns[step] = ahead
    return returns
