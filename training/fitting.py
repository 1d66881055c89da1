"""What the short training runs share: learning for a set time, and writing the result."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from guandan_engine.computer.strong.network import Weights
from training.optimiser import Soap

_WARM_UP_STEPS = 30


def fit(weights: Weights, lessons: Iterator[Weights], minutes: float, rate: float, decay: float = 0) -> None:
    """Move the weights along each lesson's gradients for this much processor time, at a rate that falls to 0."""
    optimisers = {name: Soap(matrix.shape) for name, matrix in weights.items()}
    began = 0.0
    for step, gradients in enumerate(lessons, 1):
        # The clock starts after the first lesson, which includes compiling.
        began = began or time.process_time()
        if (done := (time.process_time() - began) / (60 * minutes)) >= 1:
            return
        for name, gradient in gradients.items():
            direction = optimisers[name].direction(gradient) + decay * weights[name]
            weights[name] -= rate * min(1, step / _WARM_UP_STEPS) * (1 - done) * direction


def half_precision(weights: Weights) -> dict[str, Any]:
    return {name: matrix.astype(np.float16) for name, matrix in weights.items()}


def write_compressed(target: Path, arrays: dict[str, Any]) -> None:
    # Given a path, numpy would add ".npz" to its name.
    with target.open("wb") as file:
        np.savez_compressed(file, **arrays)
