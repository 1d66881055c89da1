"""Any order of joining, leaving, 托管, pausing, voting, options and time keeps to the conduct rules."""

import sys
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from guandan_bot.tables import play
from guandan_bot.tables.actions import (
    AcceptStake,
    AnswerLatecomer,
    Join,
    Leave,
    MoveTo,
    PauseTable,
    Remove,
    Resume,
    Start,
    StepAway,
    Vote,
    WaitLonger,
)
from guandan_bot.tables.change import Change
from guandan_bot.tables.clocks import turn_length, turns
from guandan_bot.tables.conduct import leavers, pause, votes
from guandan_bot.tables.model import Motion, Table
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.seating import latecomers, lobby, stakes
from guandan_engine.cards import ACE, TWO
from guandan_engine.events import Ending, Standing
from tests.tables.bench import ADMIN, RED_WINS, given
from tests.tables.referee import Referee

USERS = st.sampled_from([1, 2, 3, 4, 5, 6])
ANYONE = st.sampled_from([1, 1, 1, 2, 3, 4, 5, ADMIN])
OPTIONS = st.sampled_from(
    [("stake", "50"), ("stake", "10"), ("stake", "0"), ("preset", "doubling"), ("preset", "huaian"), ("hints", "on")]
)
STALLS = [(StepAway(True), StepAway(False)), (PauseTable(), Resume()), (Leave(True), Join()), (play.arrange,) * 4]
LONGER = "♠3 ♠5 ♠7 ♠9 ♠J | ♣4 ♣6 ♣8 ♣10 ♣A | ♦3 ♦5 ♦7 ♦9 ♦K | ♥4 ♥6 ♥8 ♥10 ♥Q"
DEALS = [given(LONGER), given(RED_WINS, leader=1), given(LONGER, leader=3), given(RED_WINS, Standing((ACE, TWO), 0))]


class TableMachine(RuleBasedStateMachine):
    exercised: set
    starts_at_once: bool

    @initialize(
        people=st.sampled_from([4, 4, 3, 2, 1]),
        preset=st.sampled_from(["doubling", "standard"]),
        stake=st.sampled_from([10, 0]),
        people_only=st.sampled_from([True, False]),
        house=st.sampled_from([{}, {}, {"changing_partners": "on"}, {"minutes": 3, "no_draws": "on"}]),
    )
    def open(self, people, preset, stake, people_only, house):
        only = "on" if people_only and people == 4 else "off"
        self.bench = Referee(people, DEALS, preset=preset, stake=stake, people_only=only, deals_=len(DEALS), **house)
        if self.starts_at_once:
            self.bench.start()

    def ask(self, user, request, *args, settles=True):
        """Try an action, or another request."""
        bench = self.bench
        if bench.table.closed:
            return
        with suppress(Refusal):
            bench.act(user, getattr(request, "apply", request), *args)
        if settles:
            bench.wait(0)

    def in_lobby(self):
        return not self.bench.table.match

    @rule(user=USERS, seat=st.sampled_from([None, 0, 1, 2, 3]))
    def join(self, user, seat):
        self.ask(user, Join(seat))

    @rule()
    def all_come_back(self):
        for user in self.bench.table.holders:
            self.ask(user, Join())

    @rule(user=USERS, forfeit=st.sampled_from([True, True, False]))
    def leave(self, user, forfeit):
        self.ask(user, Leave(forfeit))

    @rule(leaver=USERS, latecomer=st.sampled_from([5, 6, 2]), judge=ANYONE, admit=st.sampled_from([True, True, False]))
    def replace_a_player(self, leaver, latecomer, judge, admit):
        self.ask(leaver, Leave(True))
        self.ask(latecomer, Join())
        self.ask(judge, AnswerLatecomer(latecomer, admit))

    @rule(welcomed=st.sampled_from([None, 5]))
    def go_to_the_next_deal(self, welcomed):
        if welcomed:
            self.ask(welcomed, Join())
            for user in self.bench.table.seated:
                self.ask(user, AnswerLatecomer(welcomed, True))
        self.move(moves=100)
        self.bench.wait(9)

    @rule(user=USERS, request=st.sampled_from([StepAway(True), StepAway(False), play.arrange, WaitLonger()]))
    def fidget(self, user, request):
        self.ask(user, request)

    @rule(seconds=st.sampled_from([9, 55]), there_and_back=st.sampled_from(STALLS))
    def stall(self, seconds, there_and_back):
        self.bench.wait(seconds)
        for chair in self.bench.table.chairs:
            # Both come before a computer can move.
            for request in there_and_back if chair.prompt else ():
                self.ask(chair.player.id, request, settles=False)
        self.bench.wait(0)

    @rule()
    def idle_and_come_back(self):
        self.bench.wait(400)
        for user in self.bench.table.seated:
            self.ask(user, StepAway(False))

    @rule(user=ANYONE, action=st.sampled_from([PauseTable(), PauseTable(), Resume()]))
    def pause_or_resume(self, user, action):
        self.ask(user, action)

    @rule(users=st.lists(ANYONE, min_size=1, max_size=3, unique=True), motion=st.sampled_from(Motion))
    def vote(self, users, motion):
        for user in users:
            self.ask(user, Vote(motion))

    @precondition(in_lobby)
    @rule(user=ANYONE, option=OPTIONS, hurries=st.booleans())
    def set_option(self, user, option, hurries):
        self.ask(user, lobby.set_option, *option, "")
        if hurries:
            self.ask(user, Start())

    @precondition(in_lobby)
    @rule(user=ANYONE, other=USERS, seat=st.integers(0, 3), removes=st.booleans())
    def move_or_remove(self, user, other, seat, removes):
        self.ask(user, Remove(other) if removes else MoveTo(seat))

    @precondition(in_lobby)
    @rule(user=ANYONE, accepting=st.sets(USERS))
    def accept_and_start(self, user, accepting):
        for other in sorted(accepting):
            self.ask(other, AcceptStake(self.bench.table.terms.revision))
        self.ask(user, Start())

    @rule(user=USERS)
    def go_broke(self, user):
        self.bench.balances[user] = 0

    @rule(moves=st.integers(1, 12))
    def move(self, moves):
        for _ in range(moves):
            if self.bench.table.in_play and not (self.bench.table.paused or self.bench.table.closed):
                self.bench.move()
                self.bench.wait(0)

    @rule(seconds=st.sampled_from([0.5, 9, 45, 400, 700, turns.PAUSED_LIFE]))
    def wait(self, seconds):
        self.bench.wait(seconds)

    def teardown(self):
        # A referee that has just found a fault has notes that are half made.
        if hasattr(self, "bench") and not sys.exception():
            self.bench.wait(2 * turns.ADJOURNED_LIFE)
            assert self.bench.table.closed, "a table that is left alone ends"
            self.exercised |= self.bench.exercised


def run(examples, started, **how):
    TableMachine.starts_at_once = started
    TableMachine.exercised = exercised = set()
    config = settings(
        max_examples=examples,
        stateful_step_count=30,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        **how,
    )
    run_state_machine_as_test(TableMachine, settings=config)
    return exercised


@pytest.mark.slow
def test_conduct_holds_in_any_order():
    """The referee also notes the rarer cases that it met, so that a run cannot pass by never reaching them."""
    rare = {"limited pause", "short turn", "idle", "latecomer", "adjourned", *Ending}
    assert run(200, started=True) | run(100, started=False) == rare


def coming_back_renews_the_clock(patch):
    patch.setattr(Change, "start_clock", lambda change, seat: change.table.chairs[seat].prompt and change.ask(seat))


def turns_are_never_short(patch):
    patch.setattr(turn_length, "is_slow", lambda table, chair: False)


def one_player_carries_a_vote(patch):
    patch.setattr(votes, "_carries", lambda table, motion, seats: bool(seats))


def a_leaver_loses_nothing(patch):
    patch.setattr(leavers, "forfeiters", lambda table: ())


def a_latecomer_needs_no_yes(patch):
    patch.setattr(latecomers, "has_yes", lambda table, seat: bool(table.chairs[seat].latecomer))


def pauses_never_run_out(patch):
    patch.setattr(pause, "ends_at", lambda table: None)


def any_deal_may_expire(patch):
    patch.setattr(Table, "at_stake", property(lambda table: False))


def nobody_is_asked_about_a_stake(patch):
    patch.setattr(stakes, "yet_to_accept", lambda table: [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plant", "started", "rule_broken"),
    [
        (coming_back_renews_the_clock, True, "one clock"),
        (turns_are_never_short, True, "right length"),
        (one_player_carries_a_vote, True, "both teams|resigns"),
        (a_leaver_loses_nothing, True, "leaver loses"),
        (a_latecomer_needs_no_yes, True, "has a yes"),
        (pauses_never_run_out, True, "ten minutes"),
        (any_deal_may_expire, True, "ten minutes|always finished"),
        (nobody_is_asked_about_a_stake, False, "needs consent"),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, plant, started, rule_broken):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=rule_broken):
        run(3000, started, phases=[Phase.generate], report_multiple_bugs=False)
