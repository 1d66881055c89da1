"""The match clock, and changing partners, at a table."""

import pytest

from guandan_bot.tables.actions import AnswerLatecomer, Join, Leave, PauseTable, Resume, Vote
from guandan_bot.tables.clocks import match_time, turn_length, turns
from guandan_bot.tables.model import Motion
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Why
from guandan_engine.events import Ending
from tests.tables.bench import BLUE, GROUP, RED, Bench

LEVEL = [RED, BLUE, RED]


def timed(**words):
    return Bench(deals=LEVEL, minutes=2, turn_seconds=300, **words).start()


def left(bench):
    return match_time.seconds_left(bench.table, bench.now)


def test_time_is_called_once_and_the_deal_in_play_is_finished():
    bench = timed()
    bench.wait(121)
    assert (bench.table.in_play, left(bench)) == (True, 0)
    result = bench.finish_deal().news
    assert bench.told(GROUP).count(Notice.TIME_UP) == 1
    assert (result.fresh, result.ended.winner, result.ended.time_up, len(bench.results)) == (True, 0, True, 1)


def test_no_deal_starts_when_time_runs_out_in_the_break():
    bench = timed()
    bench.wait(118)
    assert bench.finish_deal().news.ended is None
    bench.next_deal()
    result = bench.results[-1].news
    assert (bench.table.closed, bench.table.deal_number, result.fresh, result.ended.time_up) == (True, 1, False, True)


@pytest.mark.parametrize("in_the_break", [False, True])
def test_a_level_match_that_is_out_of_time_announces_its_deciding_deal_and_plays_it(in_the_break):
    bench = timed(no_draws="on")
    bench.next_deal()
    bench.wait(left(bench) + (-2 if in_the_break else 2))
    bench.next_deal()
    assert bench.results[-1].news.decider.time_up
    assert bench.table.match.deal.deciding
    result = bench.finish_deal().news
    assert (result.deciding, result.ended.winner) == (True, 0)
    assert bench.told(GROUP).count(Notice.TIME_UP) == (not in_the_break)


def test_once_time_is_called_the_deal_is_the_last_for_latecomers_adjourning_and_leaving():
    bench = Bench(3, [RED] * 3, minutes=2, turn_seconds=300).start().next_deal().next_deal()
    bench.wait(130)
    bench.move()
    assert bench.refusal(5, Join()) is bench.refusal(1, Vote(Motion.ADJOURN)) is Why.LAST_DEAL
    assert bench.refusal(2, Leave()) is None


def level_after_a_vote(voters, in_the_break=False):
    bench = Bench(deals=LEVEL, deals_=6, no_draws="on").start().next_deal()
    if in_the_break:
        bench.finish_deal()
    return bench.vote(Motion.END, *voters).to_the_break()


@pytest.mark.parametrize("in_the_break", [False, True])
def test_a_level_no_draws_match_that_is_voted_to_end_gets_one_deciding_deal(in_the_break):
    bench = level_after_a_vote([1, 2], in_the_break)
    assert bench.results[-1].news.decider
    assert bench.refusal(3, Vote(Motion.END)) is Why.ALREADY_CARRIED
    result = bench.next_deal().finish_deal().news
    assert (result.deciding, result.ended.winner) == (True, 0)
    assert sum(bool(addressed.news.decider) for addressed in bench.results) == 1


def test_both_teams_can_void_a_deciding_deal():
    assert level_after_a_vote([1, 2]).next_deal().vote(Motion.VOID, 3, 4).ended == (Ending.BROKE_UP, None)


def test_a_deciding_deal_takes_no_latecomer_and_is_not_adjourned():
    bench = Bench(3, LEVEL, deals_=2, no_draws="on").start().next_deal().next_deal()
    assert bench.table.match.deal.deciding
    assert bench.refusal(5, Join()) is bench.refusal(1, Vote(Motion.ADJOURN)) is Why.LAST_DEAL


@pytest.mark.parametrize(("people", "minutes", "turn"), [(3, 60, 15), (3, "off", 60), (1, 60, 60)])
def test_someone_who_runs_a_timed_matchs_clock_down_on_other_people_gets_short_turns(people, minutes, turn):
    bench = Bench(people, minutes=minutes).start()

    def reach_the_first_seat():
        while 0 not in bench.table.match.deal.due:
            bench.move()

    reach_the_first_seat()
    for _ in range(8):
        bench.wait(55)
        bench.move()
        reach_the_first_seat()
    assert turn_length.allowed(bench.table, bench.table.chairs[0]) == turn
    assert bench.told(1).count(Notice.SLOW) == (turn < 60)


def test_a_pause_stops_the_match_clock():
    bench = timed()
    bench.wait(20)
    bench.do(2, PauseTable())
    bench.wait(400)
    assert left(bench) == 100
    bench.do(2, Resume())
    bench.wait(30)
    assert left(bench) == 70


def test_an_adjournment_stops_the_match_clock():
    bench = timed()
    bench.wait(20)
    bench.to_the_break().vote(Motion.ADJOURN, 1, 2).wait(turns.DAY)
    for user in (1, 2, 3, 4):
        bench.do(user, Join())
    assert (bench.table.paused, left(bench)) == (False, 100)


def test_a_pause_does_not_bring_back_time_that_is_up():
    bench = timed()
    bench.wait(125)
    bench.do(2, PauseTable())
    bench.wait(100)
    bench.do(2, Resume())
    assert left(bench) == 0


@pytest.mark.parametrize("down_for", [5000, -500])
@pytest.mark.parametrize("state", ["in play", "in the break", "paused"])
def test_downtime_is_given_back_even_if_the_machines_clock_was_set_back(state, down_for):
    bench = timed()
    bench.wait(20)
    {"in play": bench.move, "in the break": bench.finish_deal, "paused": lambda: bench.do(1, PauseTable())}[state]()
    bench.now += down_for
    turns.after_restart(bench.table, bench.now, 1)
    if state == "paused":
        bench.do(1, Resume())
    assert left(bench) == 100


def rotating(people=4, **words):
    return Bench(people, [RED] * 4, changing_partners="on", **words).start()


def points(bench):
    return {user: bench.table.match.standing.totals[seat] for user, seat in bench.table.seated.items()}


def test_people_move_round_with_their_points():
    bench, partners = rotating(deals_=3), []
    for _ in range(2):
        bench.next_deal()
        partners.append(bench.table.players[2].id)
    assert partners == [2, 4]
    assert points(bench) == {1: 6, 2: 0, 3: 0, 4: -6}
    bench.finish_deal()
    assert bench.table.match.ended.winners == (0,)


def test_someone_who_left_comes_back_to_their_own_points_wherever_their_seat_has_gone():
    bench = rotating(people=3).to_the_break().forfeit(3).next_deal()
    bench.do(3, Join(2))
    assert points(bench)[3] == 3
    assert bench.table.first_seats[bench.table.seat_of(3)] == 2


def test_a_latecomer_needs_a_yes_from_anyone_and_follows_the_seat_round():
    bench = rotating(people=2)
    bench.do(5, Join(2))
    assert bench.refusal(1, AnswerLatecomer(5, True)) is None, "a partner in this deal is a rival in the match"
    assert points(bench.next_deal())[5] == 3


def test_a_leaver_under_doubling_loses_to_all_the_other_three():
    news = rotating(preset="doubling").forfeit(2).finish_deal().news
    assert (news.ended.ending, news.ended.winners, news.forfeits, news.spared) == (
        Ending.FORFEITED,
        (0, 2, 3),
        (1,),
        (),
    )


def test_nobody_resigns_with_changing_partners():
    assert rotating().refusal(1, Vote(Motion.RESIGN)) is Why.CANNOT_RESIGN


def test_ballots_cast_in_the_break_lapse_when_the_partners_change():
    assert not rotating().to_the_break().vote(Motion.END, 1, 3).next_deal().table.votes.is_open
