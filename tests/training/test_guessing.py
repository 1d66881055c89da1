import numpy as np
import pytest

from guandan_engine.computer.master import guesser
from training import guessing

# They wait for numba to compile.
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lesson():
    """Far enough into the deals for the turns to hold clues."""
    return next(guessing.lessons(seed=1, tables=8, positions=100))


@pytest.mark.parametrize("name", guessing.LAYERS)
def test_a_layers_gradient_matches_the_slope_of_the_nats_saved(lesson, name):
    weights, questions = guessing.fresh_weights(np.random.default_rng(0)), lesson[0]
    gradient = guessing.gradients(weights, questions)[0][name]
    length = np.linalg.norm(gradient)
    up, down = (
        guessing.gradients(weights | {name: weights[name] + step * gradient / length}, questions)[1]
        for step in (0.01, -0.01)
    )
    assert (down - up) / 0.02 == pytest.approx(length, rel=0.03)


def test_the_shipped_guesser_fits_todays_clues(lesson):
    questions, positions = lesson
    assert guessing.gradients(guesser.shipped(), questions)[1] / positions > 4
