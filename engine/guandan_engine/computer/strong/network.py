"""The network that scores moves. The position is read once; each move adds only two small layers."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from guandan_engine.computer.strong.encoding import ENCODING, INPUTS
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
    """Weights laid out for today's features, whichever encoding they were trained on."""
    with np.load(path, allow_pickle=False) as file:
        stored = dict(file)
    if (version := int(stored.pop("encoding", 1))) > ENCODING:
        raise ValueError(f"{path} has encoding {version}, and this version reads up to {ENCODING}")
    for name in INPUTS:
        if (inputs := stored.pop(f"{name}_inputs", None)) is not None:
            stored[name] = _rearranged(stored[name], inputs.tolist(), INPUTS[name])
    return {name: matrix.astype(np.float32) for name, matrix in stored.items()}


shipped = functools.cache(load)


def labelled(weights: dict[str, Any]) -> dict[str, Any]:
    """What to store: the weights, with their encoding and the names of their inputs."""
    return weights | {"encoding": ENCODING} | {f"{name}_inputs": inputs for name, inputs in INPUTS.items()}


def _rearranged(matrix: Floats, stored: list[str], wanted: list[str]) -> Floats:
    if gone := sorted(set(stored) - set(wanted)):
        raise ValueError(f"the weights need the feature {gone[0]}, which this version does not have")
    rows = np.zeros((len(wanted) + 1, matrix.shape[1]), np.float32)
    rows[[wanted.index(name) for name in stored]] = matrix[:-1]
    rows[-1] = matrix[-1]
    return rows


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
