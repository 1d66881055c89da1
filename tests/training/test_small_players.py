import sys
from itertools import count, islice
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from guandan_engine.computer.master import opponent_styles
from guandan_engine.computer.strong import network
from training import fitting, learning, small_players
from training.__main__ import main
from training.deal_batch import best_of, softmax

# They wait for numba to compile.
pytestmark = pytest.mark.slow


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
        for path in (opponent_styles.MIMIC, network.SHIPPED)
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


def test_self_play_gives_every_layer_of_a_small_network_a_gradient():
    weights = learning.fresh_weights(np.random.default_rng(0), small_players._LAYERS)
    gradients = next(small_players.self_play(weights, seed=0))
    assert {name: g.shape for name, g in gradients.items() if g.any()} == {name: w.shape for name, w in weights.items()}


def test_a_short_run_writes_a_player_of_the_shipped_size_that_has_learnt(tmp_path, monkeypatch, lesson):
    # A clock that ticks once a step, so that a busy machine learns as much.
    monkeypatch.setattr(fitting, "time", SimpleNamespace(process_time=count(1).__next__))
    monkeypatch.setattr(small_players, "_DUEL_DEALS", 100)
    figures = small_players.train_small(small_players.imitate_steady, tmp_path / "small", minutes=0.5, seed=0)
    written, (*_, starts, chosen) = network.load(tmp_path / "small"), lesson
    for shipped in map(network.load, (opponent_styles.NOVICE, opponent_styles.MIMIC)):
        assert {name: w.shape for name, w in written.items()} == {name: w.shape for name, w in shipped.items()}
    assert figures["deals"] == 100
    untrained = learning.fresh_weights(np.random.default_rng(0), small_players._LAYERS)
    before, after = (np.mean(best_of(scores(w, lesson), starts) == chosen) for w in (untrained, written))
    assert after > before + 0.1


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("--minutes nan", "--minutes must be a number above 0"),
        ("--minutes inf", "--minutes must be a number above 0"),
        ("--seed -1", "--seed must be 0 or more"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_is_written(tmp_path, monkeypatch, capsys, typed, cause):
    monkeypatch.setattr(sys, "argv", ["training", "mimic", str(tmp_path / "small.npz"), *typed.split()])
    with pytest.raises(SystemExit):
        main()
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
