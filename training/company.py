"""Self-play in mixed company, with every turn kept, so that what is learnt holds for people too."""

from enum import IntEnum

import numpy as np

from guandan_engine.computer.strong.jit import Floats, Ints, compiled
from training.deal_batch import DealBatch
from training.plain import plain_score


class Style(IntEnum):
    EXACT = 0
    LOOSE = 1
    CARELESS = 2
    PLAIN = 3


# By style: how much noise is added to the scores.
_NOISE = np.array([0, 1, 2.5, 1], np.float32)


@compiled
def _plain_scores(batch: DealBatch, plain: Ints, scores: Floats) -> None:
    for index in plain:
        for row in range(batch.starts[index], batch.starts[index + 1]):
            scores[row] = plain_score(batch.tables[index], batch.options[row])


def styled(batch: DealBatch, scores: Floats, styles: Ints, rng: np.random.Generator) -> Floats:
    """The network's scores as each table's mover, who has this style, would see them."""
    scores = scores.copy()
    _plain_scores(batch, np.flatnonzero(styles == Style.PLAIN), scores)
    scores += rng.gumbel(size=len(scores)) * _NOISE[styles][batch.owners[: len(scores)]]
    return scores
