"""A deal with something at stake is always finished, pauses are limited, and every turn ends."""

import pytest

from guandan_bot.tables import play
from guandan_bot.tables.actions import Join, Leave, PauseTable, Resume, StepAway, WaitLonger
from guandan_bot.tables.clocks import turn_length, turns
from guandan_bot.tables.conduct import pause
from guandan_bot.tables.model import Away, Motion
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Why
from guandan_engine.events import Ending
from tests.tables.bench import ADMIN, GROUP, RED, Bench


def playing(people=4, **words):
    return Bench(people, [RED] * 3, **words).start()


def deadline(bench):
    bench.wait(0)
    return bench.table.chairs[bench.table.match.deal.due[0]].clock.deadline


def reach_the_first_seat(bench):
    while 0 not in bench.table.match.deal.due:
        bench.move()
    bench.wait(0)


def time_out(bench):
    """Let the first seat's turn run out, and return how long that took."""
    decision, began = bench.table.match.decision, bench.now
    bench.wait(3600, until=lambda: bench.table.match.decision != decision)
    return bench.now - began


@pytest.mark.parametrize("table", [{}, {"stake": 10, "hints": "on"}, {"hints": "on", "leaver": 3}])
@pytest.mark.parametrize("in_the_break", [False, True])
def test_one_players_pauses_total_ten_minutes_where_something_is_at_stake(table, in_the_break):
    words = {name: word for name, word in table.items() if name != "leaver"}
    bench = playing(**words).to_the_break() if in_the_break else playing(**words)
    bench.forfeit(*[table["leaver"]] if "leaver" in table else ())
    bench.do(2, PauseTable())
    bench.wait(400)
    bench.do(1, Resume())
    bench.do(2, PauseTable())
    began = bench.now
    bench.wait(3600, until=lambda: not bench.table.paused)
    assert (bench.now - began, bench.told(GROUP)[-1]) == (200, Notice.PAUSE_RAN_OUT)
    assert bench.refusal(2, PauseTable()) is Why.PAUSED_TOO_LONG
    assert bench.refusal(4, PauseTable()) is None


def test_a_pause_runs_on_only_when_all_the_others_agree_and_its_deal_is_finished_even_then():
    bench = playing()
    bench.do(1, PauseTable())
    assert bench.refusal(1, WaitLonger()) is Why.NOTHING_TO_AGREE
    assert [bench.do(user, WaitLonger()).news.number for user in (2, 3)] == [2, 1]
    assert pause.ends_at(bench.table) == bench.now + 600
    bench.do(4, WaitLonger())
    bench.wait(turns.PAUSED_LIFE - 1)
    assert bench.table.paused
    bench.wait(2)
    assert (bench.results[0].news.result.winner, bench.ended) == (0, (Ending.BROKE_UP, None))


def test_a_leaver_is_never_made_to_wait():
    bench = playing()
    bench.do(1, PauseTable())
    for user in (2, 3, 4):
        bench.do(user, WaitLonger())
    assert pause.ends_at(bench.forfeit(2).table)


def test_a_loser_left_alone_cannot_pause_a_coin_deal_away():
    bench = playing(stake=10, hints="on").forfeit(1, 3, 4)
    bench.do(2, PauseTable())
    bench.wait(800)
    assert bench.results[0].news.result.winner == 0


def test_a_friendly_deals_pause_has_no_limit_and_expires_unscored():
    bench = playing(hints="on").next_deal()
    bench.do(1, PauseTable())
    bench.wait(turns.PAUSED_LIFE - 1)
    assert bench.table.paused
    bench.wait(1)
    assert (bench.ended, bench.results[-1].news.result) == ((Ending.BROKE_UP, None), None)


def test_a_player_pauses_three_times_a_deal_even_by_leaving_between():
    bench, alone = playing(3), playing(1)
    for table in (bench, alone) * 3:
        table.do(1, PauseTable())
        table.do(1, Resume())
    bench.forfeit(1).do(1, Join())
    assert (bench.refusal(1, PauseTable()), alone.refusal(1, PauseTable())) == (Why.PAUSED_TOO_OFTEN, None)
    assert bench.next_deal().refusal(1, PauseTable()) is None


def test_an_admin_pauses_any_table_for_as_long_as_its_players_let_them():
    bench = playing()
    assert bench.refusal(5, PauseTable()) is Why.NOT_SEATED
    bench.do(ADMIN, PauseTable())
    bench.wait(7200)
    assert bench.refusal(3, Resume()) is None


def test_idlers_pause_a_friendly_deal_but_a_rated_one_is_finished_and_earns_them_nothing():
    friendly, rated = Bench(1).start(), Bench().start()
    for bench in (friendly, rated):
        bench.wait(3600)
        assert (bench.table.paused, bench.table.in_play) == (True, bench is friendly)
        bench.wait(turns.PAUSED_LIFE)
        assert bench.ended == (Ending.BROKE_UP, None)
    assert rated.results[0].news.idle == (0, 1, 2, 3)


@pytest.mark.parametrize(("hints", "idle"), [("off", (0,)), ("on", ())])
def test_only_a_seat_whose_moves_were_mostly_the_computers_is_idle_in_a_rated_deal(hints, idle):
    bench = playing(hints=hints)
    bench.do(1, StepAway(True))
    assert bench.finish_deal().news.idle == idle


def test_a_table_that_expired_goes_back_to_its_pace_if_both_teams_play_on():
    bench = playing()
    bench.do(ADMIN, PauseTable())
    bench.wait(turns.PAUSED_LIFE, until=lambda: not bench.table.paused)
    assert bench.table.clocks.hurried
    assert not bench.vote(Motion.PLAY_ON, 1, 2).table.clocks.hurried


@pytest.mark.parametrize("there_and_back", [(StepAway(True), StepAway(False)), (Leave(forfeit=True), Join())])
def test_one_decision_has_one_clock(there_and_back):
    bench = playing()
    first = deadline(bench)
    bench.wait(30)
    for action in there_and_back:
        bench.do(1, action)
    assert deadline(bench) == first


@pytest.mark.parametrize(("used", "left"), [(20, 40), (58, 10)])
def test_resuming_gives_back_what_was_left_and_at_least_ten_seconds(used, left):
    bench = playing()
    bench.wait(used)
    bench.do(1, PauseTable())
    bench.wait(100)
    bench.do(1, Resume())
    assert time_out(bench) == left


def test_the_extra_for_taps_is_capped_across_a_pause():
    bench = playing()
    for _ in range(2):
        bench.wait(0)
        for _ in range(10):
            bench.act(1, play.arrange)
        bench.do(1, PauseTable())
        bench.do(1, Resume())
    assert time_out(bench) == 60 + play.MOST_EXTRA


def test_tapping_a_card_on_each_turn_does_not_clear_the_count_of_time_outs():
    bench = Bench().start()
    for _ in range(2):
        reach_the_first_seat(bench)
        bench.act(1, play.arrange)
        assert time_out(bench) == 65
    assert bench.table.chairs[0].away is Away.IDLE
    bench.do(1, StepAway(False))
    reach_the_first_seat(bench)
    bench.act(1, play.arrange)
    assert (time_out(bench), bench.table.chairs[0].away) == (15, Away.IDLE)


@pytest.mark.parametrize(("people", "turn", "short"), [(4, 120, 30), (2, 60, 15), (2, 30, 15), (1, 60, 60)])
def test_after_two_time_outs_in_a_deal_turns_are_a_quarter_as_long_until_the_next(people, turn, short):
    bench = Bench(people, turn_seconds=turn).start()
    for _ in range(2):
        reach_the_first_seat(bench)
        assert time_out(bench) == turn
        reach_the_first_seat(bench)
        bench.move()
    assert (bench.table.chairs[0].away, bench.told(1).count(Notice.SLOW)) == (None, people > 1)
    reach_the_first_seat(bench)
    assert time_out(bench) == short
    assert turn_length.whole(bench.next_deal().table, bench.table.chairs[0]) == turn


@pytest.mark.parametrize(
    ("table", "long_turns"),
    [
        ({}, 8),
        ({"turn_seconds": 120}, 8),
        ({"hints": "on", "stake": 10}, 8),
        ({"hints": "on", "origin": Round(GROUP, 1, 1, 1)}, 8),
        ({"hints": "on"}, 10),
    ],
)
def test_turns_are_short_after_seven_minutes_or_seven_turns_where_the_deal_matters(table, long_turns):
    bench, lengths = Bench(**table).start(), []
    for _ in range(10):
        reach_the_first_seat(bench)
        lengths.append(deadline(bench) - bench.now)
        bench.wait(lengths[-1] - 1)
        bench.move()
    turn = bench.table.options.turn_seconds
    assert lengths == [turn] * long_turns + [turn // 4] * (10 - long_turns)


class Unseen(Bench):
    """No prompt is ever reported as seen."""

    def _show_prompts(self):
        pass


def test_a_clock_waits_only_for_the_chat_and_not_for_ever():
    assert time_out(Unseen(deals=[RED]).start()) == turns.PROMPT_CAP + 60


def test_a_page_that_reports_nothing_and_hides_and_shows_does_not_hold_the_clock():
    bench = Unseen(deals=[RED])
    bench.presence.report_attending(1, True)
    bench.start().wait(10)
    for attending in (False, True):
        bench.presence.report_attending(1, attending)
        bench.wait(10)
    assert time_out(bench) == 30


def test_the_computer_plays_for_someone_who_cannot_be_reached():
    bench = playing()
    bench.presence.report_reachable(1, False)
    assert (time_out(bench), bench.refusal(1, StepAway(False))) == (1, Why.UNREACHABLE)


def test_a_table_with_no_clock_is_unrated_has_no_stake_and_waits_a_day():
    bench = playing(stake=10, turn_seconds=0)
    assert (bench.table.rated, bench.table.options.stake, deadline(bench)) == (False, 0, None)
    bench.wait(turns.DAY - 1)
    assert not bench.table.match.deal.turns
    bench.wait(1)
    assert (bench.table.chairs[0].away, len(bench.table.match.deal.turns)) == (Away.IDLE, 1)


def test_coming_and_going_makes_only_a_few_posts():
    bench = playing()
    for on in (True, False) * 50:
        bench.do(2, StepAway(on))
    assert sum(isinstance(told, Notice) for told in bench.told(GROUP)) == 8
