"""Tournaments in the simulation, and proof that it notices what they lose, double or give away."""

from functools import partial

import pytest
from msgspec.structs import replace

from guandan_bot.tables.conduct import directing
from guandan_bot.tournaments import rounds
from guandan_data import tournaments
from guandan_data.records import held
from testkit.chaos import evening, round_sweep, sweep


@pytest.mark.slow
def test_the_promises_are_kept_through_an_evening_with_a_tournament():
    # On some evenings it is called off.
    for seed in range(6, 16):
        outcome = evening.run(seed, matches=2)
        assert outcome.violation is None
        if outcome.counts.get("tournaments"):
            return
    pytest.fail("no evening saw a tournament to its podium")


@pytest.mark.slow
@pytest.mark.parametrize(("duplicate", "stride"), [(False, 59), (True, 47)])
def test_a_tournament_survives_a_crash_at_every_nth_commit_and_send(duplicate, stride):
    outcomes = dict(sweep.every_crash(stride, partial(round_sweep.run, duplicate=duplicate)))
    assert {name: outcome.violation for name, outcome in outcomes.items() if outcome.violation} == {}
    assert sum(outcome.counts.get("crashes", 0) for outcome in outcomes.values()) == len(outcomes) - 1 > 6


def a_round_is_announced_twice(patch):
    end = rounds.end
    patch.setattr(rounds, "end", lambda step: (end(step), end(step)))


def an_outcome_goes_to_the_wrong_side(patch):
    report_of = directing.report_of
    patch.setattr(directing, "report_of", lambda table: replace(report_of(table), gains=(-table.gains[0],)))


def a_duplicate_deal_is_recorded_at_once(patch):
    add = held.add
    patch.setattr(held, "add", lambda db, result: (add(db, result), held.release(db, [result.sitting.table_id])))


def held_deals_are_never_recorded(patch):
    patch.setattr(held, "release", lambda *_: None)


def nobody_is_placed(patch):
    patch.setattr(tournaments, "place", lambda *_: None)


PLANTED = [
    (a_round_is_announced_twice, 4, "one post for each round"),
    (an_outcome_goes_to_the_wrong_side, 4, "not what its events add up to"),
    (a_duplicate_deal_is_recorded_at_once, 2, "before the end of its round"),
    (held_deals_are_never_recorded, 4, "without its result"),
    (nobody_is_placed, 4, "the placings"),
]


@pytest.mark.parametrize(("plant", "promise", "words"), PLANTED, ids=[plant.__name__ for plant, *_ in PLANTED])
def test_a_planted_fault_is_caught(plant, promise, words, monkeypatch):
    plant(monkeypatch)
    broken, what = round_sweep.run(duplicate=True).violation
    assert (broken, words in what) == (promise, True), what
