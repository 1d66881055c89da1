"""Table policy, a line of the conduct rules at a time."""

import pytest

from guandan_bot.tables import play
from guandan_bot.tables.clocks import turns
from guandan_bot.tables.conduct import away, ending, pause
from guandan_bot.tables.conduct.ending import Outcome
from guandan_bot.tables.model import Forgotten, Player
from guandan_bot.tables.posts import Absence, LeftNews, Notice, Scene
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.seating import admission, forgetting, lobby, seats, stakes
from guandan_engine.cards import ACE, TWO
from guandan_engine.events import Ending, Standing
from tests.tables.bench import ADMIN, GROUP, RED_WINS, Bench, given


def refused(why):
    return pytest.raises(Refusal, match=rf"\b{why}\b")


def deadline(bench):
    bench.wait(0)
    return bench.table.chairs[bench.table.match.deal.due[0]].clock.deadline


def test_given_deals_are_played_in_order_and_then_the_deck_is_shuffled():
    deals = [given(RED_WINS, "9", leader=2), given(RED_WINS, "5", leader=1)]
    bench, seen = Bench(deals=deals).start(), []
    for _ in range(3):
        match = bench.table.match
        seen.append((len(match.hands[0]), match.deal.level, match.deal.due))
        bench.finish_deal()
        bench.wait(9)
    assert seen[:2] == [(2, 9, (2,)), (2, 5, (1,))]
    assert seen[2][0] == 27


def test_a_result_names_and_reaches_those_who_began_and_says_who_finished():
    bench = Bench(deals=[given(RED_WINS)]).start()
    bench.act(2, seats.leave)
    bench.act(5, seats.sit)
    bench.act(3, seats.leave)
    news, readers = bench.finish_deal()
    assert set(readers) == {GROUP, 1, 2, 3, 4, 5}
    assert [player.id for player in Scene.of(bench.table).starters] == [1, 2, 3, 4]
    assert news.absences == (Absence(1, Player(5, "P5")), Absence(2))
    assert bench.told(2)[0] == LeftNews(deal_counts=True, rating=True)
    assert bench.told(5)[0] is Notice.LATE


def test_whoever_is_back_before_the_deal_ends_has_not_left():
    bench = Bench(deals=[given(RED_WINS)], preset="doubling").start()
    bench.act(1, seats.leave)
    bench.act(1, seats.sit, 3, private=True)
    news, _ = bench.finish_deal()
    assert (news.result.afresh, news.absences, news.standing.levels) == (False, (), (5, 2))
    assert bench.table.host == 1


def test_a_leaver_who_makes_the_table_start_afresh_takes_a_lost_match_and_stays_out():
    bench = Bench(deals=[given(RED_WINS)], preset="doubling").start()
    bench.act(2, seats.leave)
    assert bench.told(2)[0].forfeits
    news, _ = bench.finish_deal()
    assert (news.result.afresh, news.absences) == (True, (Absence(1, forfeits=True),))
    with refused("FORFEITED"):
        bench.act(2, seats.sit)


@pytest.mark.parametrize(("leaver", "passes"), [(2, True), (3, False)])
def test_the_other_teams_win_at_a_stands(leaver, passes):
    bench = Bench(deals=[given(RED_WINS, Standing((ACE, TWO), owner=0))], preset="doubling").start()
    bench.act(leaver, seats.leave)
    assert bench.finish_deal().news.result.passed_ace is passes


def test_leaving_after_going_out_undoes_nothing():
    bench = Bench(deals=[given("♠A | ♣3 ♣4 | ♦K ♦A | ♥3 ♥4")], preset="doubling").start()
    bench.move()
    bench.act(1, seats.leave)
    assert not bench.finish_deal().news.result.afresh


def test_a_loser_left_alone_cannot_pause_a_coin_deal_away():
    bench = Bench(deals=[given(RED_WINS)], stake=10, hints="on").start()
    for user in (1, 3, 4):
        bench.act(user, seats.leave)
    bench.act(2, pause.pause)
    bench.wait(599)
    assert bench.table.paused
    bench.wait(2)
    with refused("PAUSED_TOO_LONG"):
        bench.act(2, pause.pause)
    bench.wait(200)
    assert bench.results[0].news.result.winner == 0


def test_pauses_add_up_and_run_on_only_when_all_the_others_agree():
    bench = Bench(deals=[given(RED_WINS)]).start()
    bench.act(1, pause.pause)
    bench.wait(400)
    bench.act(2, pause.resume)
    bench.act(1, pause.pause)
    assert bench.act(2, pause.agree_to_wait) == {3, 4}
    assert pause.ends_at(bench.table) == bench.now + 200
    bench.act(3, pause.agree_to_wait)
    bench.act(4, pause.agree_to_wait)
    bench.wait(turns.PAUSED_LIFE - 1)
    assert bench.table.paused
    bench.wait(2)
    assert bench.table.match.ended.ending is Ending.LAST_DEAL, "the computers finish a rated deal that expires"


def test_a_player_pauses_three_times_a_deal_even_by_leaving_between():
    bench = Bench(3).start()
    for _ in range(3):
        bench.act(1, pause.pause)
        bench.act(2, pause.resume)
    bench.act(1, seats.leave)
    bench.act(1, seats.sit)
    with refused("PAUSED_TOO_OFTEN"):
        bench.act(1, pause.pause)


def test_an_admin_pauses_any_table_for_as_long_as_its_players_let_them():
    bench = Bench().start()
    with refused("NOT_SEATED"):
        bench.act(5, pause.pause)
    bench.act(ADMIN, pause.pause)
    bench.wait(7200)
    assert bench.table.paused


def test_idlers_pause_a_friendly_deal_which_expires_unscored_but_finish_a_rated_one():
    friendly, rated = Bench(1).start(), Bench().start()
    for bench in (friendly, rated):
        bench.wait(3600)
        assert bench.table.paused
        bench.wait(turns.PAUSED_LIFE)
    assert friendly.table.match.ended.ending is Ending.BROKE_UP
    assert rated.table.match.ended.ending is Ending.LAST_DEAL
    assert rated.results[0].news.idle == (0, 1, 2, 3)


@pytest.mark.parametrize("there_and_back", [(away.switch, away.switch), (seats.leave, seats.sit)])
def test_one_decision_has_one_clock(there_and_back):
    bench = Bench(deals=[given(RED_WINS)]).start()
    first = deadline(bench)
    bench.wait(30)
    for policy in there_and_back:
        bench.act(1, policy)
    assert deadline(bench) == first


@pytest.mark.parametrize(("used", "left"), [(20, 40), (58, 10)])
def test_resuming_gives_back_what_was_left_and_at_least_ten_seconds(used, left):
    bench = Bench(deals=[given(RED_WINS)]).start()
    bench.wait(used)
    bench.act(1, pause.pause)
    bench.wait(100)
    bench.act(1, pause.resume)
    assert deadline(bench) == bench.now + left
    bench.wait(left + 0.1)
    assert bench.table.match.deal.turns


def test_the_extra_for_taps_is_capped_across_a_pause():
    bench = Bench(deals=[given(RED_WINS)]).start()
    for _ in range(2):
        bench.wait(0)
        for _ in range(10):
            bench.act(1, play.arrange)
        bench.act(1, pause.pause)
        bench.act(1, pause.resume)
    assert deadline(bench) == bench.now + 60 + play.MOST_EXTRA


@pytest.mark.parametrize("rise", [("stake", "50"), ("multipliers", "on"), ("preset", "huaian")])
def test_a_higher_stake_needs_consent_from_those_already_seated(rise):
    bench = Bench(2, stake=10)
    bench.act(3, admission.invite)
    bench.act(1, lobby.set_option, *rise, "")
    bench.act(3, seats.sit, private=True)
    bench.act(4, seats.sit)
    assert [player.id for player in stakes.yet_to_accept(bench.table)] == [2, 3]
    with refused("STAKE_ROSE_AGAIN"):
        bench.act(2, stakes.accept, 0)
    bench.act(2, stakes.accept, 1)
    with refused("STAKE_NOT_ACCEPTED"):
        bench.start()
    bench.act(3, stakes.accept, 1)
    assert bench.start().table.in_play


@pytest.mark.parametrize(("stake", "change"), [(50, ("stake", "10")), (0, ("multipliers", "on"))])
def test_what_costs_no_more_needs_no_consent(stake, change):
    bench = Bench(stake=stake)
    bench.act(1, lobby.set_option, *change, "")
    assert bench.start().table.in_play


def test_a_table_drops_its_stake_when_someone_cannot_cover_a_seat():
    bench = Bench(deals=[given(RED_WINS)], stake=10, quiet="on").start()
    bench.finish_deal()
    bench.balances[2] = 99
    bench.wait(9)
    assert (bench.table.deal_number, bench.table.options.stake) == (2, 0)
    assert all(Notice.STAKE_DROPPED in bench.told(reader) for reader in (GROUP, 1, 2, 3, 4))


def test_voiding_takes_a_starter_of_each_team():
    bench = Bench().start()
    for user in (1, 3):
        assert bench.act(user, ending.vote, now=True) is Outcome.NEEDS_BOTH_TEAMS
    assert bench.act(ADMIN, ending.vote, now=True) is Outcome.NOT_A_STARTER
    assert bench.act(2, ending.vote, now=True) is Outcome.CLOSED
    assert bench.table.match.ended.ending is Ending.BROKE_UP


def test_end_after_this_deal_never_voids_it():
    bench = Bench(1).start()
    bench.act(5, seats.sit)
    bench.act(6, seats.sit)
    bench.table.host = 5
    assert bench.act(1, ending.vote, now=True) is Outcome.NEEDS_BOTH_TEAMS
    assert bench.act(5, ending.vote, now=False) is Outcome.LAST_DEAL
    assert bench.finish_deal().news.ended.ending is Ending.LAST_DEAL


def test_partners_against_computers_void_only_together():
    bench = Bench(1)
    bench.act(3, seats.sit, 2)
    bench.start().act(1, ending.vote, now=True)
    assert not bench.table.closed
    assert bench.act(3, ending.vote, now=True) is Outcome.CLOSED


def test_end_now_says_when_a_teams_starter_has_left():
    bench = Bench(2).start()
    bench.act(2, seats.leave)
    bench.act(5, seats.sit)
    assert [bench.act(user, ending.vote, now=True) for user in (1, 5)] == [Outcome.STARTER_LEFT] * 2
    assert ending.absent_starter(bench.table).id == 2


def test_a_vote_ends_with_its_lobby_or_deal():
    bench = Bench(deals=[given(RED_WINS)])
    bench.act(2, ending.vote, now=False)
    bench.act(3, ending.vote, now=False)
    assert bench.start().act(4, ending.vote, now=False) is Outcome.NEEDS_MORE_VOTES
    bench.finish_deal()
    bench.wait(9)
    assert not ending.is_voting(bench.table)
    with refused("VOTE_OVER"):
        bench.act(1, ending.vote, now=False, deal=1)


def test_a_vote_leaves_a_pause_alone_and_a_majority_holds_against_the_host():
    bench = Bench().start()
    bench.act(1, pause.pause)
    for user in (2, 3, 4):
        bench.act(user, ending.vote, now=False)
    assert bench.table.paused
    assert bench.act(1, ending.play_on) is Outcome.LAST_DEAL
    assert bench.act(2, ending.play_on) is Outcome.NEEDS_MORE_VOTES
    assert bench.act(1, ending.play_on) is Outcome.PLAYS_ON


def test_only_the_host_moves_other_people():
    bench = Bench(3)
    with refused("SEAT_TAKEN"):
        bench.act(2, lobby.move_to, 0)
    bench.act(2, lobby.move_to, 3)
    bench.act(1, lobby.move_to, 2)
    assert bench.table.seated == {3: 0, 1: 2, 2: 3}


def test_someone_removed_is_told_and_stays_out():
    bench = Bench()
    bench.act(1, lobby.remove, 2)
    assert bench.told(2) == [Notice.REMOVED]
    with refused("REMOVED"):
        bench.start().act(2, seats.sit)


def test_an_invitation_is_only_for_its_holder_while_they_are_in_the_group():
    bench = Bench(1)
    bench.act(2, admission.invite)
    bench.outsiders.add(2)
    with refused("NOT_IN_GROUP"):
        bench.act(2, seats.sit, private=True)
    with refused("NOT_INVITED"):
        bench.act(3, seats.sit, private=True)


def test_a_latecomer_chooses_a_free_seat_and_by_default_a_leavers():
    bench = Bench(1)
    bench.act(2, seats.sit, 3)
    bench.start().act(2, seats.leave)
    bench.act(5, seats.sit)
    bench.act(6, seats.sit, 2)
    assert bench.table.seated == {1: 0, 6: 2, 5: 3}
    with refused("SEAT_LOST"):
        bench.act(2, seats.sit)


def test_a_people_only_tables_host_admits_latecomers():
    bench = Bench(people_only="on").start()
    bench.act(4, seats.leave)
    for user in (5, 6, 5):
        bench.act(user, admission.ask_host)
    assert bench.told(1) == [Notice.ASKS_TO_JOIN] * 2
    with refused("NOT_ADMITTED"):
        bench.act(5, seats.sit)
    with refused("HOST_ONLY"):
        bench.act(2, admission.answer_latecomer, 5, True)
    bench.act(1, admission.answer_latecomer, 6, False)
    with refused("REMOVED"):
        bench.act(6, admission.ask_host)
    bench.act(1, admission.answer_latecomer, 5, True)
    assert bench.act(5, seats.sit, private=True).news.seat == 3


def test_everyone_else_is_told_that_a_lobby_has_closed():
    closed, expired = Bench(2), Bench(2)
    closed.act(1, ending.vote, now=False)
    expired.wait(turns.LOBBY_LIFE)
    assert (closed.told(1), closed.told(2)) == ([], [Notice.LOBBY_CLOSED])
    assert expired.told(1) == expired.told(2) == [Notice.LOBBY_EXPIRED]


def test_coming_and_going_makes_only_a_few_posts():
    bench = Bench().start()
    for _ in range(100):
        bench.act(2, away.switch)
    assert sum(isinstance(told, Notice) for told in bench.told(GROUP)) == 8


def test_a_forgotten_player_keeps_their_account_for_the_deal_and_is_named_nowhere():
    bench = Bench(deals=[given(RED_WINS)]).start()
    bench.act(2, pause.pause)
    bench.step(lambda change: forgetting.erase(change, 2, 77))
    assert bench.table.chairs[1].starter == Forgotten(77)
    assert "P2" not in repr(bench.table)
    assert pause.ends_at(bench.table), "being forgotten does not lift a pause's limit"


def test_coins_hold_off_forgetting_only_until_the_deal_is_settled():
    bench = Bench(deals=[given(RED_WINS)], stake=10).start()
    bench.act(2, seats.leave)
    with refused("COINS_AT_STAKE"):
        bench.step(lambda change: forgetting.erase(change, 2, None))
    bench.finish_deal()
    bench.step(lambda change: forgetting.erase(change, 2, None))
    assert 2 not in bench.table.starters


def test_a_starter_of_each_team_needs_no_host_to_void():
    bench = Bench().start()
    bench.act(2, ending.vote, now=True)
    assert bench.act(3, ending.vote, now=True) is Outcome.CLOSED


def test_a_decision_to_end_outlasts_its_voter_and_an_admins_holds_against_the_host():
    bench = Bench().start()
    bench.act(1, ending.vote, now=False)
    bench.act(1, seats.leave)
    assert bench.table.last_deal
    assert bench.act(2, ending.play_on) is Outcome.PLAYS_ON
    bench.act(ADMIN, ending.vote, now=False)
    assert bench.act(2, ending.play_on) is Outcome.LAST_DEAL
    assert bench.act(ADMIN, ending.play_on) is Outcome.PLAYS_ON


def test_a_lobbys_votes_are_counted_again_when_someone_leaves():
    bench = Bench()
    for user in (2, 3):
        bench.act(user, ending.vote, now=False)
    bench.act(4, seats.leave)
    assert bench.table.closed


def left_in_the_break(people):
    bench = Bench(people, deals=[given(RED_WINS)] * 2, stake=10).start()
    bench.finish_deal()
    bench.act(2, seats.leave)
    bench.wait(8)
    return bench


def test_nobody_changes_sides_in_a_match():
    bench = left_in_the_break(2)
    assert bench.act(2, seats.sit, 2).news.seat == 1
    bench.act(2, seats.leave)
    bench.finish_deal()
    bench.act(5, seats.sit, 1)
    bench.act(6, seats.sit, 3)
    with refused("OTHER_TEAM"):
        bench.act(2, seats.sit)


def test_someone_who_left_in_the_break_and_is_back_at_once_takes_the_deal_as_theirs():
    bench = left_in_the_break(4)
    assert bench.act(2, seats.sit, private=True).news.notice is Notice.RETURNED
    assert (bench.table.starters[2], bench.table.rated) == (1, True)


def test_a_latecomer_is_told_of_the_stake_and_can_undo_leaving_in_private():
    bench = Bench(3, deals=[given(RED_WINS)], stake=10).start()
    bench.finish_deal()
    bench.act(5, seats.sit)
    assert bench.told(5) == [Notice.STAKE_AHEAD]
    bench.act(5, seats.leave)
    assert bench.act(5, seats.sit, private=True).news.seat == 3


def test_being_forgotten_is_no_way_back_to_a_forfeited_hand():
    bench = Bench(preset="doubling").start()
    bench.step(lambda change: forgetting.erase(change, 2, None))
    with refused("FULL"):
        bench.act(2, seats.sit)
