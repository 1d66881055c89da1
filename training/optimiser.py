"""SOAP (Vyas and others, 2024): Adam, run in the eigenbasis of each layer's gradient covariance.

The features overlap heavily, and this undoes that for a few percent of the time.
"""

import numpy as np

from guandan_engine.computer.strong.jit import Floats

_MOMENTUM, _MEMORY = 0.9, 0.99
_REFRESH = 25


class Soap:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._steps = 0
        self._mean: Floats = np.zeros(shape, np.float32)
        self._square: Floats = np.zeros(shape, np.float32)
        self._covariances = [np.zeros((size, size), np.float32) for size in shape]
        self._bases: list[Floats] = [np.eye(size, dtype=np.float32) for size in shape]

    def direction(self, gradient: Floats) -> Floats:
        """The step for this gradient, to be scaled by the learning rate and subtracted."""
        self._steps += 1
        if self._steps < _REFRESH or self._steps % 2:
            for covariance, side in zip(self._covariances, (gradient, gradient.T), strict=True):
                covariance *= _MEMORY
                covariance += side @ side.T
        if self._steps % _REFRESH == 0 or self._steps in (1, 4, 10):
            self._turn_bases()
        left, right = self._bases
        turned = left.T @ gradient @ right
        self._mean += (1 - _MOMENTUM) * (turned - self._mean)
        self._square += (1 - _MEMORY) * (turned * turned + np.float32(1e-20) - self._square)
        spread = np.sqrt(self._square / (1 - _MEMORY**self._steps))
        step: Floats = left @ (self._mean / (spread + 1e-3 * spread.mean())) @ right.T
        return step

    def _turn_bases(self) -> None:
        bases = [np.linalg.eigh(covariance)[1].astype(np.float32) for covariance in self._covariances]
        left, right = (old.T @ new for old, new in zip(self._bases, bases, strict=True))
        self._mean = left.T @ self._mean @ right
        self._square = (left * left).T @ self._square @ (right * right)
        self._bases = bases
