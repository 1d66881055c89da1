"""The match clock, and changing partners, at a table."""

import pytest

from guandan_bot.tables.clocks import match_time, turns
from guandan_bot.tables.conduct import ending, pause
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import admission, seats
from tests.tables.bench import GROUP, RED_WINS, Bench, given

BLUE_WINS = "♣3 ♣4 ♣6 | ♠K ♠A | ♥3 ♥4 ♥6 | ♦K ♦A"
LEVEL = [given(RED_WINS, None), given(BLUE_WINS, None, leader=1), given(RED_WINS, None)]


def timed(**words):
    return Bench(deals=LEVEL, minutes=2, turn_seconds=300, **words).start()


def left(bench):
    return match_time.seconds_left(bench.table, bench.now)


def next_deal(bench):
    bench.wait(60, until=lambda: bench.table.in_play)


def refusal(bench, *args, **kwargs):
    with pytest.raises(Refusal) as caught:
        bench.act(*args, **kwargs)
    return caught.value.why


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
    next_deal(bench)
    result = bench.results[-1].news
    assert (bench.table.closed, bench.table.deal_number, result.fresh, result.ended.time_up) == (True, 1, False, True)


@pytest.mark.parametrize("in_the_break", [False, True])
def test_a_level_match_that_is_out_of_time_announces_its_deciding_deal_and_plays_it(in_the_break):
    bench = timed(no_draws="on")
    bench.finish_deal()
    next_deal(bench)
    bench.wait(left(bench) + (-2 if in_the_break else 2))
    bench.finish_deal()
    next_deal(bench)
    assert bench.results[-1].news.decider.time_up
    assert bench.table.match.deal.deciding
    result = bench.finish_deal().news
    assert (result.deciding, result.ended.winner) == (True, 0)
    assert bench.told(GROUP).count(Notice.TIME_UP) == (not in_the_break)


def level_after_a_vote(voters, in_the_break=False):
    bench = Bench(deals=LEVEL, deals_=6, no_draws="on").start()
    bench.finish_deal()
    next_deal(bench)
    if in_the_break:
        bench.finish_deal()
    for user in voters:
        bench.act(user, ending.vote, now=False)
    bench.finish_deal()
    return bench


@pytest.mark.parametrize("in_the_break", [False, True])
@pytest.mark.parametrize("voters", [[1], [2, 3, 4]])
def test_neither_the_host_nor_a_majority_stops_a_no_draws_match_as_a_draw(voters, in_the_break):
    bench = level_after_a_vote(voters, in_the_break)
    assert bench.results[-1].news.decider
    bench.act(voters[0], ending.vote, now=False)
    next_deal(bench)
    result = bench.finish_deal().news
    assert (result.deciding, result.ended.winner) == (True, 0)
    assert sum(bool(addressed.news.decider) for addressed in bench.results) == 1


@pytest.mark.parametrize("in_the_break", [False, True])
def test_all_four_can_agree_to_a_draw(in_the_break):
    result = level_after_a_vote([1, 2, 3, 4], in_the_break).results[-1].news
    assert (result.decider, result.ended.winner, result.number) == (None, None, 2)


@pytest.mark.parametrize(("people", "minutes", "turn"), [(4, 60, 15), (4, "off", 60), (1, 60, 60)])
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
    assert turns.seconds_allowed(bench.table, bench.table.chairs[0].clock) == turn
    assert bench.told(1).count(Notice.SLOW) == (turn < 60)


def test_a_pause_stops_the_match_clock():
    bench = timed()
    bench.wait(20)
    bench.act(2, pause.pause)
    bench.wait(400)
    assert left(bench) == 100
    bench.act(2, pause.resume)
    bench.wait(30)
    assert left(bench) == 70


def test_a_pause_does_not_bring_back_time_that_is_up():
    bench = timed()
    bench.wait(125)
    bench.act(2, pause.pause)
    bench.wait(100)
    bench.act(2, pause.resume)
    assert left(bench) == 0


@pytest.mark.parametrize("down_for", [5000, -500])
@pytest.mark.parametrize("state", ["in play", "in the break", "paused"])
def test_downtime_is_given_back_even_if_the_machines_clock_was_set_back(state, down_for):
    bench = timed()
    bench.wait(20)
    {"in play": bench.move, "in the break": bench.finish_deal, "paused": lambda: bench.act(1, pause.pause)}[state]()
    bench.now += down_for
    turns.after_restart(bench.table, bench.now, 1)
    if state == "paused":
        bench.act(1, pause.resume)
    assert left(bench) == 100


def rotating(people=4, **words):
    return Bench(people, [given(RED_WINS, None)] * 4, changing_partners="on", **words).start()


def points(bench):
    return {user: bench.table.match.standing.totals[seat] for user, seat in bench.table.seated.items()}


def test_people_move_round_with_their_points():
    bench, partners = rotating(deals_=3), []
    for _ in range(2):
        bench.finish_deal()
        next_deal(bench)
        partners.append(bench.table.players[2].id)
    assert partners == [2, 4]
    assert points(bench) == {1: 6, 2: 0, 3: 0, 4: -6}
    bench.finish_deal()
    assert bench.table.match.ended.winners == (0,)


def test_someone_who_left_comes_back_to_their_own_points_wherever_their_seat_has_gone():
    bench = rotating(people=3)
    bench.finish_deal()
    bench.act(3, seats.leave)
    next_deal(bench)
    bench.finish_deal()
    next_deal(bench)
    bench.act(3, seats.sit, 2)
    assert points(bench)[3] == 3 - 3
    assert bench.table.first_seats[bench.table.seat_of(3)] == 2


def test_nobody_swaps_their_points_for_another_seats():
    bench = rotating(people=3)
    bench.finish_deal()
    bench.act(2, seats.leave)
    bench.act(5, seats.sit, 1)
    assert refusal(bench, 2, seats.sit) is Why.OTHER_POINTS
    next_deal(bench)
    assert refusal(bench, 2, seats.sit) is Why.OTHER_POINTS
    assert points(bench)[5] == -3


def test_a_latecomers_wish_follows_the_seat_round():
    bench = rotating(people=2)
    bench.act(5, admission.invite, 2)
    bench.finish_deal()
    next_deal(bench)
    bench.act(5, seats.sit, private=True)
    assert points(bench)[5] == 3


def test_a_leaver_forfeits_under_doubling_and_the_others_keep_their_points():
    bench = rotating(preset="doubling")
    bench.act(2, seats.leave)
    bench.finish_deal()
    next_deal(bench)
    assert refusal(bench, 2, seats.sit) is Why.FORFEITED
    assert points(bench) == {1: 3, 3: 3, 4: -3}
