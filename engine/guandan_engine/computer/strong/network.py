"""The network that scores moves. The position is read once; each move adds only two small layers."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from guandan_engine.computer.strong.jit import Floats, Ints

SHIPPED = Path(__file__).with_name("weights.npz")
Weights = dict[str, Floats]  # A matrix for each layer, with the biases as its last row.


class Activations(NamedTuple):
    trunk: Floats  # For each position.
    gate: Floats
    joint: Floats  # For each move.
    judged: Floats
    scores: Floats


def load(path: Path = SHIPPED) -> Weights:
    with np.load(path, allow_pickle=False) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def layer(inputs: Floats, weights: Floats) -> Floats:
    out: Floats = inputs @ weights[:-1]
    out += weights[-1]
    return out


def rectify(values: Floats) -> Floats:
    return np.maximum(values, np.float32(0), out=values)


def forward(weights: Weights, positions: Floats, moves: Floats, owners: Ints) -> Activations:
    """Score each move; `owners` gives the row of its position."""
    trunk = rectify(layer(positions, weights["trunk"]))
    gate = layer(trunk, weights["gate"])
    joint = layer(trunk, weights["context"]).take(owners, axis=0)
    joint += moves @ weights["move"][:-1]
    judged = rectify(layer(rectify(joint), weights["judge"]))
    return Activations(trunk, gate, joint, judged, np.einsum("ij,ij->i", judged, gate.take(owners, axis=0)))


def outlook(weights: Weights, trunk: Floats) -> Floats:
    """For each position: the levels that the mover's team can expect, then guesses at the hidden hands."""
    return layer(trunk, weights["outlook"])
