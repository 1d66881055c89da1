from itertools import islice
from random import Random

import numpy as np
import pytest

from guandan_engine.computer.master import company
from guandan_engine.computer.strong import network
from training import learning, small_players
from training.deal_batch import best_of, softmax


@pytest.fixture(scope="module")
def lesson():
    return small_players.stacked(list(islice(small_players.steady_examples(Random(77)), 600)))


def scores(weights, lesson):
    positions, moves, starts, _ = lesson
    return network.forward(weights, positions, moves, np.repeat(np.arange(len(positions)), np.diff(starts))).scores


def test_the_shipped_mimic_chooses_as_steady_does_far_more_often_than_the_network(lesson):
    *_, starts, chosen = lesson
    mimic, strong = (
        np.mean(best_of(scores(network.load(path), lesson), starts) == chosen)
        for path in (company.MIMIC, network.SHIPPED)
    )
    assert mimic > max(0.8, strong + 0.08)


@pytest.mark.parametrize("name", ["trunk", "context", "gate", "move", "judge"])
def test_an_imitation_gradient_matches_the_slope_of_the_surprise(lesson, name):
    def surprise(step):
        moved = weights | {name: weights[name] + step * gradient / length}
        return -np.log(softmax(scores(moved, lesson), starts).astype(float))[chosen].sum()

    weights, (*_, starts, chosen) = learning.fresh_weights(np.random.default_rng(0)), lesson
    gradient = learning.imitation_gradients(weights, *lesson)[name]
    length = np.linalg.norm(gradient)
    assert (surprise(0.002) - surprise(-0.002)) / 0.004 == pytest.approx(length, rel=0.03)


@pytest.mark.parametrize(
    ("teacher", "shipped"), [(small_players.self_play, company.NOVICE), (small_players.imitate_steady, company.MIMIC)]
)
def test_a_short_run_writes_a_weak_player_of_the_shipped_size(tmp_path, monkeypatch, teacher, shipped):
    monkeypatch.setattr(small_players, "_DUEL_DEALS", 100)
    figures = small_players.train_small(teacher, tmp_path / "small.npz", minutes=0.005, seed=0)
    written, wanted = ({n: w.shape for n, w in network.load(p).items()} for p in (tmp_path / "small.npz", shipped))
    assert written == wanted
    assert figures["levels"] < -1
