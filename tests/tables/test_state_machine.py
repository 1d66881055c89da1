"""Any order of joining, leaving, 托管, pausing, voting, options and time keeps to the conduct rules."""

import sys
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from guandan_bot.tables import play
from guandan_bot.tables.clocks import turns
from guandan_bot.tables.conduct import away, ending, pause
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.seating import admission, lobby, seats, stakes
from guandan_engine.cards import ACE, TWO
from guandan_engine.events import Standing
from tests.tables.bench import ADMIN, RED_WINS, given
from tests.tables.referee import Referee

USERS = st.sampled_from([1, 2, 3, 4, 5, 6])
ANYONE = st.sampled_from([1, 1, 1, 2, 3, 4, 5, ADMIN])
OPTIONS = st.sampled_from(
    [("stake", "50"), ("stake", "10"), ("stake", "0"), ("preset", "doubling"), ("preset", "huaian"), ("hints", "on")]
)
STALLS = [(away.switch, away.switch), (pause.pause, pause.resume), (seats.leave, seats.sit), (play.arrange,) * 4]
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

    def ask(self, user, policy, *args, **kwargs):
        bench = self.bench
        if bench.table.closed:
            return
        with suppress(Refusal):
            bench.act(user, policy, *args, **kwargs)
        bench.wait(0)

    def in_lobby(self):
        return not self.bench.table.match

    @rule(user=USERS, seat=st.sampled_from([None, 0, 1, 2, 3]))
    def join(self, user, seat):
        waits = admission.needs_admitting(self.bench.table, user)
        self.ask(user, seats.sit, seat)
        if waits:
            self.ask(user, admission.ask_host, seat)

    @rule(user=USERS)
    def leave(self, user):
        self.ask(user, seats.leave)

    @rule(leaver=USERS, latecomer=st.sampled_from([5, 6]), judge=ANYONE, admit=st.sampled_from([True, True, False]))
    def replace_a_player(self, leaver, latecomer, judge, admit):
        self.ask(leaver, seats.leave)
        self.join(latecomer, None)
        self.ask(judge, admission.answer_latecomer, latecomer, admit)
        self.ask(latecomer, seats.sit)

    @rule(user=USERS, policy=st.sampled_from([away.switch, play.arrange, pause.agree_to_wait]), times=st.integers(1, 2))
    def fidget(self, user, policy, times):
        for _ in range(times):
            self.ask(user, policy)

    @rule(seconds=st.sampled_from([9, 55]), there_and_back=st.sampled_from(STALLS))
    def stall(self, seconds, there_and_back):
        self.bench.wait(seconds)
        for chair in self.bench.table.chairs:
            # Both come before a computer can move.
            for policy in there_and_back if chair.prompt and not self.bench.table.closed else ():
                with suppress(Refusal):
                    self.bench.act(chair.player.id, policy)
        self.bench.wait(0)

    @rule(user=ANYONE, policy=st.sampled_from([pause.pause, pause.pause, pause.resume]))
    def pause_or_resume(self, user, policy):
        self.ask(user, policy)

    @rule(users=st.lists(ANYONE, min_size=1, max_size=3, unique=True), now=st.sampled_from([True, False, None]))
    def vote(self, users, now):
        for user in users:
            if now is None:
                self.ask(user, ending.play_on)
            else:
                self.ask(user, ending.vote, now=now)

    @precondition(in_lobby)
    @rule(user=ANYONE, option=OPTIONS, hurries=st.booleans())
    def set_option(self, user, option, hurries):
        self.ask(user, lobby.set_option, *option, "")
        if hurries:
            self.ask(user, lobby.start)

    @precondition(in_lobby)
    @rule(user=ANYONE, other=USERS, seat=st.integers(0, 3), removes=st.booleans())
    def move_or_remove(self, user, other, seat, removes):
        self.ask(user, *((lobby.remove, other) if removes else (lobby.move_to, seat)))

    @precondition(in_lobby)
    @rule(user=ANYONE, accepting=st.sets(USERS))
    def accept_and_start(self, user, accepting):
        for other in sorted(accepting):
            self.ask(other, stakes.accept, self.bench.table.terms)
        self.ask(user, lobby.start)

    @rule(user=USERS)
    def go_broke(self, user):
        self.bench.balances[user] = 0

    @rule(moves=st.integers(1, 12))
    def move(self, moves):
        for _ in range(moves):
            if self.bench.table.in_play and not self.bench.table.paused:
                self.bench.move()
                self.bench.wait(0)

    @rule(seconds=st.sampled_from([0.5, 9, 45, 400, 700, turns.PAUSED_LIFE]))
    def wait(self, seconds):
        self.bench.wait(seconds)

    def teardown(self):
        # A referee that has just found a fault has notes that are half made.
        if hasattr(self, "bench") and not sys.exception():
            self.bench.wait(3 * turns.PAUSED_LIFE)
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
    assert run(200, started=True) | run(200, started=False) == {"limited pause", "forfeit", "idle"}


def coming_back_renews_the_clock(patch):
    come_back = away._come_back

    def renewing(change, actor, seat):
        if change.table.chairs[seat].clock and not change.table.paused:
            change.ask(seat)
        return come_back(change, actor, seat)

    patch.setattr(away, "_come_back", renewing)


def pauses_never_run_out(patch):
    patch.setattr(pause, "ends_at", lambda table: None)


def any_deal_may_expire(patch):
    patch.setattr(Table, "must_finish", property(lambda table: False))


def nobody_is_asked_about_a_stake(patch):
    patch.setattr(stakes, "yet_to_accept", lambda table: [])


@pytest.mark.parametrize(
    ("plant", "started", "rule_broken"),
    [
        (coming_back_renews_the_clock, True, "one clock"),
        (pauses_never_run_out, True, "ten minutes"),
        (any_deal_may_expire, True, "ten minutes|always finished"),
        (nobody_is_asked_about_a_stake, False, "needs consent"),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, plant, started, rule_broken):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=rule_broken):
        run(3000, started, phases=[Phase.generate], report_multiple_bugs=False)
