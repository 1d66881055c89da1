"""The styles in which another seat may play. What gains against all of them is likely to gain against a person."""

import functools
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from guandan_engine.computer.master.plain import plain_score
from guandan_engine.computer.strong import network
from guandan_engine.computer.strong.jit import Floats, Ints, compiled
from guandan_engine.computer.strong.network import Weights
from guandan_engine.computer.strong.simulator import draw


class Style(IntEnum):
    EXACT = 0  # `strong`'s network.
    LOOSE = 1  # The same with some noise.
    CARELESS = 2  # The same with much noise.
    NOVICE = 3  # A small network with a few minutes of self-play.
    MIMIC = 4  # A small network that has learnt to play as `steady` does.
    PLAIN = 5  # Rules of thumb.


NOVICE, MIMIC = Path(__file__).with_name("novice.npz"), Path(__file__).with_name("mimic.npz")
# By style: how much Gumbel noise is added to the scores.
_NOISE = np.array([0, 1.5, 4, 1, 1, 1], np.float32)
# A roll of a die with this many sides stands for a number between 0 and 1.
_DIE_SIDES = 1 << 20


class Decisions(NamedTuple):
    """Deals that wait for a choice, a row each, and their options."""

    tables: Any
    referees: Any
    playing: Ints  # Each row's table.
    positions: Floats
    starts: Ints
    options: Any
    owners: Ints  # Each option's row.
    moves: Floats


@functools.cache
def _networks() -> list[tuple[Weights, Any]]:
    """Each network, with a mask of the styles that it plays."""
    styles = np.array(Style)
    return [
        (network.shipped(), np.isin(styles, (Style.EXACT, Style.LOOSE, Style.CARELESS))),
        (network.load(NOVICE), styles == Style.NOVICE),
        (network.load(MIMIC), styles == Style.MIMIC),
    ]


def pick_styles(shares: dict[Style, float], count: int, rng: np.random.Generator) -> Ints:
    styles: Ints = rng.choice(list(shares), count, p=list(shares.values()))
    return styles


@compiled
def _add_rules_and_noise(decisions: Decisions, styles: Ints, scores: Floats) -> None:
    """Add rules of thumb and noise to the scores. Two deals with the same dice have partly the same luck."""
    for row, index in enumerate(decisions.playing):
        for move in range(decisions.starts[row], decisions.starts[row + 1]):
            if styles[row] == Style.PLAIN:
                scores[move] = plain_score(decisions.tables[index], decisions.options[move])
            if styles[row] != Style.EXACT:
                chance = (draw(decisions.referees[index], _DIE_SIDES) + 0.5) / _DIE_SIDES
                scores[move] -= _NOISE[styles[row]] * np.log(-np.log(chance))


def styled_scores(decisions: Decisions, styles: Ints) -> Floats:
    """Score every option. `styles` holds the style of the seat that is to move in each row."""
    positions, owners = decisions.positions[: len(styles)], decisions.owners[: decisions.starts[len(styles)]]
    scores = np.zeros(len(owners), np.float32)
    for weights, plays in _networks():
        due = plays[styles]
        if len(moves := np.flatnonzero(due[owners])):
            rows = (due.cumsum() - 1)[owners[moves]]
            scores[moves] = network.forward(weights, positions[due], decisions.moves[moves], rows).scores
    _add_rules_and_noise(decisions, styles, scores)
    return scores
