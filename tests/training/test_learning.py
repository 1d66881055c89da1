import json

import numpy as np
import pytest

from guandan_engine.computer.strong import encoding, network
from guandan_engine.computer.strong.critic import OPEN_TABLE, criticise
from training import learning
from training.calibration import ship
from training.deal_batch import HIDDEN, softmax
from training.duel import duel
from training.optimiser import Soap
from training.selfplay import SelfPlay, surprises
from training.trainer import TrainingSettings, train

EXPLORATION = 0.05


def loss(weights, batch):
    """What the hand-written gradients are meant to be the gradients of."""
    seen = network.forward(weights, batch.positions, batch.moves, batch.owners)
    chances = softmax(seen.scores, batch.starts).astype(float)
    outlook = network.outlook(weights, seen.trunk).astype(float)
    return (
        -(batch.surprises * chances[batch.chosen] / batch.old_chances).sum()
        - (chances * batch.opinions).sum()
        + EXPLORATION * (chances * np.log(chances)).sum()
        + learning.VALUE_WEIGHT / 2 * np.square(outlook[:, 0] - batch.returns).sum()
        + learning.GUESS_WEIGHT / 2 * np.square(outlook[:, 1:] - batch.hidden).sum()
        + np.square(criticise(weights, batch.open_tables)[2].astype(float) - batch.open_returns).sum() / 2
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", learning.PLAYER | learning.CRITIC)
def test_a_layers_gradient_matches_the_slope_of_the_loss(name):
    weights = learning.fresh_weights(np.random.default_rng(0))
    batch = next(SelfPlay(seed=0, tables=8, steps=16).round(weights, batches=1, patience=0.8, doubt=0.5))
    gradients = learning.player_gradients(weights, batch, EXPLORATION)[0] | learning.critic_gradients(weights, batch)[0]
    length = np.linalg.norm(gradients[name])
    step = 0.002 * gradients[name] / length
    up, down = (loss(weights | {name: weights[name] + sign * step}, batch) for sign in (1, -1))
    assert (up - down) / 0.004 == pytest.approx(length, rel=0.03)


def test_a_return_blends_later_estimates_and_stops_at_the_end_of_a_deal():
    values, results = np.array([[0.0], [1], [9], [2]]), np.array([[0.0], [-3], [0]])
    returns = values[:-1] + surprises(values, values, results, patience=0.75)
    assert returns.ravel().tolist() == [0.75 * -3 + 0.25 * 1, -3, 2]


def test_the_optimiser_solves_a_badly_scaled_problem():
    rng = np.random.default_rng(0)
    inputs = (rng.standard_normal((200, 6)) * [10, 3, 1, 0.3, 0.1, 0.1] @ rng.standard_normal((6, 6))).astype("f")
    wanted, weights, optimiser = rng.standard_normal((6, 3)).astype("f"), np.zeros((6, 3), "f"), Soap((6, 3))
    for rate in np.linspace(0.1, 0, 600):
        weights -= rate * optimiser.direction(inputs.T @ inputs @ (weights - wanted))
    assert np.abs(inputs @ (weights - wanted)).max() < np.abs(inputs @ wanted).max() / 100


@pytest.mark.slow
def test_a_duel_is_even_between_equals_and_the_shipped_weights_beat_random_ones():
    shipped = network.load()
    assert duel(shipped, shipped, deals=40, seed=0)["levels"] == 0
    assert duel(shipped, learning.fresh_weights(np.random.default_rng(0)), deals=40, seed=0)["wins"] > 0.8


@pytest.mark.slow
def test_at_ace_only_the_first_of_a_duel_knows_the_stakes():
    shipped = network.load()
    blind = shipped | {"trunk": shipped["trunk"].copy()}
    blind["trunk"][encoding.STAKES] = 0
    assert duel(blind, shipped, deals=40, seed=0, at_ace=True)["levels_interval"] == 0
    assert duel(shipped, shipped, deals=40, seed=0, at_ace=True)["levels_interval"] > 0
    assert duel(blind, shipped, deals=40, seed=0)["levels_interval"] == 0


def halved(matrix):
    """With half of each hidden layer."""
    fixed = encoding.POSITION, encoding.MOVE, OPEN_TABLE, 1 + HIDDEN, 1
    inputs, outputs = (size if size in fixed else size // 2 for size in matrix[:-1].shape)
    return matrix[[*range(inputs), -1], :outputs]


@pytest.mark.slow
def test_narrower_weights_are_widened_without_changing_an_answer():
    narrow = {name: halved(matrix) for name, matrix in learning.fresh_weights(np.random.default_rng(0)).items()}
    wide = learning.widened(narrow, np.random.default_rng(1))
    batch = next(SelfPlay(seed=0, tables=8, steps=16).round(narrow, batches=1, patience=0.8, doubt=0.5))

    def answers(weights):
        seen = network.forward(weights, batch.positions, batch.moves, batch.owners)
        values = criticise(weights, batch.open_tables)[2]
        return np.concatenate([seen.scores, network.outlook(weights, seen.trunk).ravel(), values])

    assert wide["trunk"].shape[1] == 2 * narrow["trunk"].shape[1]
    assert answers(wide) == pytest.approx(answers(narrow), abs=1e-4)
    # The added units must be able to learn.
    assert learning.player_gradients(wide, batch, EXPLORATION)[0]["gate"][:, narrow["gate"].shape[1] :].any()


def test_wider_weights_than_the_trainers_are_refused():
    weights = learning.fresh_weights(np.random.default_rng(0))
    with pytest.raises(ValueError, match="the layer judge"):
        learning.widened(weights | {"judge": np.tile(weights["judge"], 2)}, np.random.default_rng(0))


@pytest.mark.slow
def test_shipping_keeps_the_weights_and_finds_that_worse_scores_lose_levels(tmp_path):
    report = ship(network.SHIPPED, tmp_path / "weights.new", count=500, seed=0)
    packed, shipped = network.load(tmp_path / "weights.new"), network.load()
    assert np.array_equal(packed["judge"], shipped["judge"])
    assert report["levels_per_point"] == pytest.approx(packed["levels_per_point"], abs=1e-4)
    assert packed["levels_per_point"] == pytest.approx(shipped["levels_per_point"], rel=0.5)


@pytest.mark.slow
def test_a_run_starts_from_the_shipped_weights_and_goes_on_from_its_checkpoint(tmp_path, capsys):
    def run():
        train(tmp_path, TrainingSettings(minutes=0.001, workers=1, tables=8, steps=8, batches=1), start=network.SHIPPED)
        decisions = json.loads((tmp_path / "progress.json").read_text())["totals"]["decisions"]
        shipped = network.load()["trunk"]
        return decisions, network.load(tmp_path / "checkpoint.npz")["trunk"][:, : shipped.shape[1]] - shipped

    first_decisions, first_change = run()
    assert 0 < np.abs(first_change).max() < 0.01
    network_before = network.load(tmp_path / "checkpoint.npz")
    np.savez(tmp_path / "checkpoint.npz", **network_before | {"trunk": network_before["trunk"] + 1})
    decisions, change = run()
    assert decisions > first_decisions
    assert change.mean() == pytest.approx(1, abs=0.01)
    assert f"decisions {decisions:,.0f}" in capsys.readouterr().out
