"""A few seeds of the simulation, and proof that it notices each promise being broken."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from guandan_bot import app
from guandan_bot.chat import presenter
from guandan_bot.chat.delivery import feeds
from guandan_bot.tables import clocks, registry, store
from guandan_bot.tables.view import table_view
from guandan_data import inbox
from guandan_data.records import derived, wallets
from guandan_engine.events import Passed
from testkit.chaos import evening, sweep, town


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_promises_are_kept_through_an_evening_of_faults(seed):
    outcome = evening.run(seed, matches=3)
    assert outcome.violation is None
    assert outcome.counts["matches"] >= 3
    assert outcome.counts["faults"] > 0


def test_a_seed_repeats_exactly_in_any_process():
    script = "from testkit.chaos import evening; import json; print(json.dumps(vars(evening.run(1, matches=2))))"
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            stdout=subprocess.PIPE,
        )
        for hash_seed in "12"
    ]
    first, second = (json.loads(run.communicate()[0]) for run in runs)
    assert first == second
    assert first["counts"]["moves"] > 0


def test_a_deal_with_a_double_tribute_survives_a_crash_at_every_nth_commit_and_send():
    outcomes = dict(sweep.every_crash(stride=97))
    assert {name: outcome.violation for name, outcome in outcomes.items() if outcome.violation} == {}
    assert sum(outcome.counts.get("crashes", 0) for outcome in outcomes.values()) == len(outcomes) - 1 > 6


def updates_are_not_stored(patch):
    patch.setattr(inbox, "add", lambda db, updates, at: {update_id for update_id, _ in updates})


def moves_are_acknowledged_before_they_are_stored(patch):
    async def apply(self, table_id, action, update_id=None):
        before = self._slot(table_id).table
        result = action(change := self._begin(before))
        if not (change.steps and isinstance(change.steps[0].events[0], Passed) and update_id):
            return await real(self, table_id, action, update_id)
        self._db.write_soon(lambda db: store.commit(db, before, change, update_id))
        self._publish(before, change.table, [])
        return result

    real = registry.TableRegistry.apply
    patch.setattr(registry.TableRegistry, "apply", apply)


def a_player_who_is_out_sees_their_partners_hand(patch):
    def peek(table, seat, now):
        seen, hands = table_view(table, seat, now), table.match.hands
        return replace(seen, view=replace(seen.view, hand=hands[seat] or hands[seat - 2]))

    patch.setattr(presenter, "table_view", peek)


def clocks_run_through_our_own_trouble(patch):
    patch.setattr(clocks, "after_restart", lambda table, now: None)
    patch.setattr(clocks, "PROMPT_CAP", 0)
    patch.setattr(app._Reach, "hindered_until", lambda *_: -math.inf)
    patch.setattr(app._Reach, "heard_until", lambda *_: math.inf)


def coins_move_twice(patch):
    settle = wallets.settle
    patch.setattr(town, "_OPTIONS", [("stake", ["10"], 1)])
    patch.setattr(wallets, "settle", lambda *terms: (settle(*terms), settle(*terms)))


def a_match_counts_twice(patch):
    count = derived.count_match
    patch.setattr(derived, "count_match", lambda *terms: (count(*terms), count(*terms)))


def a_post_is_ticked_off_before_it_is_sent(patch):
    async def batch(self, *, tricks):
        posts, screen = await real(self, tricks=tricks)
        self._done(posts)
        return posts, screen

    real = feeds._Feed._batch
    patch.setattr(feeds._Feed, "_batch", batch)


def waiting_players_are_not_kept_up_to_date(patch):
    def hand(self, user_id, urgency=presenter.Urgency.OWN, **how):
        if urgency is not presenter.Urgency.LATER:
            real(self, user_id, urgency, **how)

    real = presenter.Presenter.hand
    patch.setattr(presenter.Presenter, "hand", hand)


@pytest.mark.parametrize(
    ("promise", "plant"),
    [
        (1, updates_are_not_stored),
        (1, moves_are_acknowledged_before_they_are_stored),
        (2, a_player_who_is_out_sees_their_partners_hand),
        (3, clocks_run_through_our_own_trouble),
        (4, coins_move_twice),
        (4, a_match_counts_twice),
        (5, a_post_is_ticked_off_before_it_is_sent),
        (5, waiting_players_are_not_kept_up_to_date),
    ],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_a_planted_fault_is_caught(promise, plant, monkeypatch):
    plant(monkeypatch)
    # One fault may break several promises, and an evening ends at the first.
    violations = (evening.run(seed, matches=3).violation for seed in range(1, 20))
    assert any(violation and violation[0] == promise for violation in violations)
