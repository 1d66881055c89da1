"""A few seeds of the simulation, and proof that it notices each promise being broken."""

import asyncio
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
from guandan_bot.chat.delivery import feeds, intake
from guandan_bot.tables import clocks, registry, store
from guandan_bot.tables.view import table_view
from guandan_data import inbox
from guandan_data.records import boards, derived, ledger, wallets
from guandan_engine.events import Passed
from testkit import players, virtual_time
from testkit.chaos import evening, sweep, town
from testkit.chaos.witness import witnessed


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


async def stalled_proxy(machine):
    machine.proxy.fault = "stalled"
    await asyncio.sleep(50)
    machine.proxy.fault = None


async def failing_proxy(machine):
    machine.proxy.fault = "failing"
    await asyncio.sleep(50)
    machine.proxy.fault = None


async def frozen_process(machine):
    with machine.frozen():
        await asyncio.sleep(50)


async def clock_set_back(machine):
    machine.set_clock(-3600)


async def clock_briefly_forward(machine):
    machine.set_clock(86400)
    await asyncio.sleep(50)
    machine.set_clock(0)


def let_a_turn_run_out(fault, *, webhook, drift=0):
    """The fault begins just after a player is prompted. They never move, and a passer-by writes during it."""

    async def main():
        async with witnessed(0, webhook=webhook) as witness:
            witness.machine.drift = drift
            player, passer_by = witness.telegram.user("Mei"), witness.telegram.user("Kai")
            player.command("/new 1")
            await players.tap_label(player, None, "Start")
            await player.chat.until(lambda: players.prompt_of(player), 60)
            await asyncio.sleep(3)
            passer_by.command("/help")
            await fault(witness.machine)
            await asyncio.sleep(80)
        return witness.outcome

    return virtual_time.run(main())


@pytest.mark.parametrize(
    ("fault", "webhook", "drift"),
    [
        (stalled_proxy, True, 0),
        (failing_proxy, True, 90),
        (frozen_process, True, 0),
        (frozen_process, False, 0),
    ],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_a_turn_runs_out_neither_early_nor_never(fault, webhook, drift):
    outcome = let_a_turn_run_out(fault, webhook=webhook, drift=drift)
    assert outcome.violation is None
    assert outcome.counts.get("time_outs")


@pytest.mark.parametrize("fault", [stalled_proxy, failing_proxy, frozen_process])
def test_a_webhook_that_overlooks_a_fault_is_caught(fault, monkeypatch):
    monkeypatch.setattr(intake.Intake, "trouble", lambda *_: None)
    promise, what = let_a_turn_run_out(fault, webhook=True).violation
    assert (promise, "untroubled seconds" in what) == (3, True)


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


def coins_never_move(patch):
    patch.setattr(town, "_OPTIONS", [("stake", ["10"], 1)])
    patch.setattr(wallets, "settle", lambda *terms: None)


def a_tenth_of_the_stake_moves(patch):
    settle = wallets.settle
    patch.setattr(town, "_OPTIONS", [("stake", ["10"], 1)])
    patch.setattr(wallets, "fee", lambda stake: 2)
    patch.setattr(
        wallets, "settle", lambda db, deal, seats, ended, stake, at: settle(db, deal, seats, ended, stake // 10, at)
    )


def a_check_in_pays_nothing(patch):
    enter = ledger.enter
    patch.setattr(ledger, "enter", lambda *terms, **how: "check_in" in terms or enter(*terms, **how))


def matches_are_never_counted(patch):
    patch.setattr(derived, "count_match", lambda *terms, **how: None)


def boards_count_twice(patch):
    add = boards.add
    patch.setattr(boards, "add", lambda db, board, account, gain: add(db, board, account, 2 * gain))


def a_post_is_ticked_off_before_it_is_sent(patch):
    async def batch(self, **how):
        posts, screen = await real(self, **how)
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
        (4, coins_never_move),
        (4, a_tenth_of_the_stake_moves),
        (4, a_check_in_pays_nothing),
        (4, a_match_counts_twice),
        (4, matches_are_never_counted),
        (4, boards_count_twice),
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
