"""A latecomer plays from the next deal, with a yes from the other team."""

import pytest

from guandan_bot.tables import play
from guandan_bot.tables.actions import AnswerLatecomer, Join, Leave
from guandan_bot.tables.conduct import directing
from guandan_bot.tables.model import Motion
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import seats
from guandan_bot.tables.wire import to_wire
from tests.tables.bench import ADMIN, GROUP, RED, Bench, player


def playing(people=3, **words):
    return Bench(people, [RED] * 4, **words).start()


def admitted(bench, user=5, by=1):
    bench.do(user, Join())
    bench.do(by, AnswerLatecomer(user, True))
    return bench


def test_a_latecomer_watches_until_the_next_deal():
    bench = admitted(playing(stake=10))
    assert (bench.ids, bench.table.rated) == ([1, 2, 3, None], False)
    assert [(news.notice, news.number) for news, readers in bench.news if 5 in readers] == [(Notice.ADMITTED, 10)]
    with pytest.raises(Refusal, match="NOT_SEATED"):
        bench.act(5, play.choose, to_wire(bench.best(0), bench.table.match.decision))
    assert (bench.next_deal().ids, bench.table.rated) == ([1, 2, 3, 5], True)


def test_only_an_opponent_can_say_yes_and_until_then_the_computer_plays():
    bench = playing()
    bench.do(5, Join())
    assert [user for user in (GROUP, 1, 2, 3) if Notice.ASKS_TO_JOIN in bench.told(user)] == [GROUP, 1, 3]
    assert {bench.refusal(user, AnswerLatecomer(5, True)) for user in (2, 5, 6, ADMIN)} == {Why.RIVALS_ANSWER}
    assert (bench.refusal(5, Join()), bench.refusal(6, Join())) == (Why.ALREADY_WAITING, Why.FULL)
    assert bench.next_deal().ids == [1, 2, 3, None]
    bench.do(3, AnswerLatecomer(5, True))
    assert bench.refusal(1, AnswerLatecomer(5, False)) is Why.ALREADY_ANSWERED
    assert bench.next_deal().ids == [1, 2, 3, 5]


def test_no_yes_is_needed_where_the_other_team_has_no_people():
    bench = playing(1)
    bench.do(5, Join(2))
    bench.do(6, Join(1))
    assert bench.next_deal().ids == [1, None, 5, None]


def test_a_no_keeps_them_out_of_that_table_and_frees_the_seat():
    bench = playing()
    bench.do(5, Join())
    bench.do(1, AnswerLatecomer(5, False))
    assert bench.told(5) == [Notice.DECLINED]
    assert (bench.next_deal().refusal(5, Join()), bench.refusal(6, Join())) == (Why.REMOVED, None)


def test_a_leaver_whose_deal_has_ended_is_a_latecomer_like_any_other():
    bench = playing(4).forfeit(2).to_the_break()
    bench.do(2, Join(), private=True)
    assert bench.next_deal().ids == [1, None, 3, 4]
    bench.do(1, AnswerLatecomer(2, True))
    assert bench.next_deal().ids == [1, 2, 3, 4]


def test_a_leaver_who_is_back_in_time_takes_the_seat_from_whoever_waited_for_it():
    bench = admitted(playing(4).forfeit(2))
    bench.do(2, Join())
    assert (bench.told(5)[-1], bench.table.latecomers) == (Notice.SEAT_RETAKEN, {})
    assert bench.next_deal().ids == [1, 2, 3, 4]


@pytest.mark.parametrize(("in_the_break", "seat"), [(False, 1), (True, 3)])
def test_a_latecomer_gets_a_leavers_seat_first_unless_the_leaver_owes_the_next_deal(in_the_break, seat):
    bench = playing()
    if in_the_break:
        bench.finish_deal()
    assert admitted(bench.forfeit(2)).next_deal().table.seated[5] == seat


@pytest.mark.parametrize("how", [lambda b: b.do(5, Leave()), lambda b: b.step(lambda c: seats.give_way(c, 5))])
def test_a_latecomer_gives_up_the_wait_freely_or_by_sitting_elsewhere(how):
    how(bench := admitted(playing()))
    assert (bench.next_deal().ids, bench.table.free_seats) == ([1, 2, 3, None], [3])


def test_nobody_joins_in_a_last_deal_or_while_adjourned():
    assert playing(deals_=2).next_deal().refusal(5, Join()) is Why.LAST_DEAL
    assert playing().vote(Motion.END, 1, 2).refusal(5, Join()) is Why.LAST_DEAL
    bench = admitted(playing()).vote(Motion.ADJOURN, 1, 2).to_the_break()
    assert (bench.told(5)[-1], bench.refusal(5, Join())) == (Notice.STOPPED_WAITING, Why.ADJOURNED)


def test_a_latecomer_must_cover_the_stake():
    bench = playing(stake=10)
    bench.balances[5] = 99
    assert bench.refusal(5, Join()) is Why.TOO_POOR


def test_an_admitted_latecomer_has_a_seat_in_the_match_that_starts_afresh():
    assert admitted(playing(4, preset="doubling").forfeit(2)).to_the_break().follow_sequel().ids == [1, 5, 3, 4]


@pytest.mark.parametrize(("deals", "answer"), [(2, None), (1, Why.LAST_DEAL)])
def test_a_tournaments_absent_partner_needs_no_yes_and_plays_from_the_next_deal(deals, answer):
    bench = playing(origin=Round(GROUP, 1, 1, 1), deals_=deals)
    bench.step(lambda change: directing.keep_seats_for(change, tuple(map(player, (1, 2, 3, 4)))))
    assert (bench.refusal(5, Join()), bench.refusal(4, Join())) == (Why.SEATS_KEPT, answer)
    assert bench.ids == [1, 2, 3, None]
    assert bench.next_deal().ids == [1, 2, 3, None if answer else 4]
