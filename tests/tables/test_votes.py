"""Ending, voiding, resigning and adjourning take both teams, and so does undoing them."""

from itertools import permutations

import pytest
from msgspec.structs import replace

from guandan_bot.tables.actions import Join, Leave, PauseTable, Resume, StepAway, Vote
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.clocks import turns
from guandan_bot.tables.conduct import votes
from guandan_bot.tables.model import Motion, Table
from guandan_bot.tables.origin import Group, Quick, Round
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import seats
from guandan_engine.cards import ACE, TWO
from guandan_engine.events import Ending, Standing
from tests.harness import simulated
from tests.tables.bench import ADMIN, GROUP, RED, RED_WINS, Bench, given, player

END, VOID, ADJOURN, RESIGN, PLAY_ON = Motion.END, Motion.VOID, Motion.ADJOURN, Motion.RESIGN, Motion.PLAY_ON
ANONYMOUS = 0


def playing(people=4, **words):
    return Bench(people, [RED] * 4, **words).start()


def has_carried(bench):
    return bool(bench.table.votes.carried or bench.ended)


def partners_against_computers():
    bench = Bench(1, [RED] * 4)
    bench.do(3, Join(2))
    return bench.start()


@pytest.mark.parametrize("motion", [END, VOID, ADJOURN, RESIGN])
@pytest.mark.parametrize("voters", list(permutations((1, 2, 3, 4), 2)), ids=str)
def test_a_motion_takes_one_player_of_each_team_and_resigning_takes_two_partners(motion, voters):
    first, second = voters
    bench = playing().vote(motion, first)
    assert not has_carried(bench)
    bench.vote(motion, second)
    partners = first % 2 == second % 2
    assert has_carried(bench) == (partners if motion is RESIGN else not partners)


def test_a_host_who_is_ahead_cannot_end_the_match_in_the_break():
    bench = playing().to_the_break().vote(END, 1)
    assert bench.ended is None
    bench.vote(PLAY_ON, 2)
    assert bench.table.votes.is_open, "the other opponent may still agree"
    assert not bench.vote(PLAY_ON, 4).table.votes.is_open
    assert Notice.PLAYS_ON in bench.told(GROUP)
    assert bench.next_deal().table.deal_number == 2


def test_end_waits_for_the_deal_and_takes_effect_at_once_in_the_break():
    bench = playing().vote(END, 1, 2)
    assert bench.ended is None
    assert bench.to_the_break().ended == playing().to_the_break().vote(END, 1, 2).ended == (Ending.LAST_DEAL, 0)


def test_voiding_leaves_no_winner_and_needs_a_deal_to_void():
    bench = playing().to_the_break()
    assert bench.refusal(1, Vote(VOID)) is Why.NO_DEAL_TO_VOID
    assert bench.next_deal().vote(VOID, 2, 3).ended == (Ending.BROKE_UP, None)
    assert bench.results[-1].news.result is None


@pytest.mark.parametrize("ballots", [(VOID, END), (END, VOID)])
def test_a_vote_to_void_counts_for_ending_but_not_the_other_way(ballots):
    bench = playing().vote(ballots[0], 1).vote(ballots[1], 2)
    assert (bench.table.votes.carried, bench.ended) == (END, None)


@pytest.mark.parametrize("motion", [END, VOID, ADJOURN])
def test_two_partners_against_computers_must_both_agree_and_a_lone_person_decides(motion):
    two, one = partners_against_computers().vote(motion, 1), playing(1).vote(motion, 1)
    assert not has_carried(two)
    assert all(map(has_carried, (two.vote(motion, 3), one)))


def test_a_resignation_takes_effect_when_the_deal_is_over_whatever_the_score():
    bench = playing().vote(RESIGN, 1, 3)
    assert bench.ended is None
    assert (bench.finish_deal().news.result.winner, bench.ended) == (0, (Ending.RESIGNED, 1))
    assert playing().to_the_break().vote(RESIGN, 1, 3).ended == (Ending.RESIGNED, 1)


def test_a_team_that_passes_a_has_done_so_though_the_other_resigned():
    bench = Bench(deals=[given(RED_WINS, Standing((ACE, TWO), owner=0))]).start()
    assert bench.vote(RESIGN, 2, 4).to_the_break().ended == (Ending.PASSED_ACE, 0)


def test_one_person_resigns_for_a_team_with_a_computer_but_nobody_resigns_to_computers():
    assert playing(3).to_the_break().vote(RESIGN, 2).ended == (Ending.RESIGNED, 0)
    assert partners_against_computers().refusal(1, Vote(RESIGN)) is Why.CANNOT_RESIGN


def test_a_resignation_cannot_be_paused_away():
    bench = playing(hints="on").vote(RESIGN, 2, 4)
    bench.do(2, PauseTable())
    bench.wait(2 * turns.PAUSED_LIFE)
    assert bench.ended == (Ending.RESIGNED, 0)


@pytest.mark.parametrize(("motion", "voters"), [(END, (1, 2)), (ADJOURN, (1, 2)), (RESIGN, (1, 3)), (END, (ADMIN,))])
def test_undoing_takes_both_teams(motion, voters):
    bench = playing().vote(motion, *voters).vote(PLAY_ON, 1, 3)
    assert bench.table.votes.carried is motion
    assert not bench.vote(PLAY_ON, 4).table.votes.is_open
    assert bench.next_deal().table.deal_number == 2


def test_a_ballot_from_before_a_vote_carried_does_not_help_to_undo_it():
    assert playing().vote(END, 1).vote(PLAY_ON, 2).vote(END, 4).vote(PLAY_ON, 1).table.votes.carried is END


def test_what_has_carried_outlasts_its_voter_and_an_open_ballot_does_not():
    assert playing().vote(END, 1, 2).forfeit(1).table.votes.carried is END
    assert not playing().vote(END, 1).forfeit(1).vote(END, 2).table.votes.carried


def test_a_leaver_has_no_vote_and_nobody_agrees_for_them():
    bench = playing(2).forfeit(2)
    assert (bench.refusal(2, Vote(END)), bench.refusal(1, Vote(VOID))) == (Why.NOT_SEATED, Why.CANNOT_AGREE)
    assert playing().forfeit(2).refusal(4, Vote(RESIGN)) is Why.CANNOT_AGREE


def test_ballots_lapse_with_the_lobby_or_the_deal_and_those_of_the_break_carry_into_the_next():
    bench = Bench(deals=[RED] * 3).vote(END, 2).start()
    assert not bench.table.votes.is_open
    assert not bench.vote(END, 3).to_the_break().table.votes.is_open
    assert bench.vote(END, 1).next_deal().table.votes.ballots == {1: END}
    assert bench.refusal(2, Vote(END, deal=1)) is Why.VOTE_OVER


def test_a_player_has_four_votes_a_deal_and_play_on_is_free():
    bench = playing()
    for _ in range(votes.VOTES_A_DEAL):
        bench.vote(END, 1).vote(PLAY_ON, 1)
    assert bench.refusal(1, Vote(END)) is Why.VOTED_TOO_OFTEN
    assert bench.vote(END, 2).refusal(1, Vote(PLAY_ON)) is None
    assert bench.next_deal().refusal(1, Vote(END)) is None


def test_a_vote_leaves_a_pause_alone():
    bench = playing()
    bench.do(1, PauseTable())
    assert bench.vote(END, 2, 3).table.paused


def test_an_admin_who_has_not_played_can_end_adjourn_and_undo_but_not_void_or_resign():
    bench = playing()
    assert {bench.refusal(ADMIN, Vote(motion)) for motion in (VOID, RESIGN)} == {Why.PLAYERS_ONLY}
    assert bench.refusal(ADMIN, Vote(END), private=True) is bench.refusal(5, Vote(END)) is Why.NOT_SEATED
    for motion in (END, ADJOURN):
        assert (bench.vote(motion, ADMIN).table.votes.carried, bench.table.votes.admin.id) == (motion, ADMIN)
        assert not bench.vote(PLAY_ON, ADMIN).table.votes.is_open


def test_an_admin_who_plays_has_one_vote_and_none_after_leaving():
    bench = Bench(3, [RED] * 3)
    bench.do(ADMIN, Join())
    assert not bench.start().vote(END, ADMIN).table.votes.carried
    assert bench.forfeit(ADMIN).refusal(ADMIN, Vote(END)) is Why.ADMIN_PLAYED
    assert bench.next_deal().refusal(ADMIN, Vote(END)) is bench.refusal(ADMIN, PauseTable()) is Why.ADMIN_PLAYED


def test_an_admin_who_played_gains_no_say_by_being_forgotten():
    bench = Bench(3, [RED] * 3)
    bench.do(ADMIN, Join())
    bench.start().forget(ADMIN)
    assert bench.next_deal().refusal(ADMIN, Vote(END)) is Why.PLAYER_UNKNOWN


def test_an_anonymous_admin_can_only_resume_or_close_a_lobby():
    bench = playing()
    assert bench.refusal(ANONYMOUS, Vote(END)) is bench.refusal(ANONYMOUS, PauseTable()) is Why.ANONYMOUS
    bench.do(1, PauseTable())
    assert bench.refusal(ANONYMOUS, Resume()) is None
    assert Bench().vote(END, ANONYMOUS).table.closed


def test_a_tournaments_players_neither_vote_nor_pause():
    bench = playing(origin=Round(GROUP, 1, 1, 1))
    asked = [PauseTable(), *map(Vote, (END, VOID, ADJOURN, RESIGN))]
    assert {bench.refusal(user, action) for user in (1, ADMIN) for action in asked} == {Why.ORGANISER_ONLY}


@pytest.mark.parametrize("voters", [(1,), (ADMIN,), (2, 3, 4)])
def test_a_lobby_is_closed_by_its_host_an_admin_or_a_majority_and_the_others_are_told(voters):
    bench = Bench().vote(END, *voters[:-1])
    assert not bench.table.closed
    assert bench.vote(END, voters[-1]).table.closed
    assert [bench.told(user) == [Notice.LOBBY_CLOSED] for user in (1, 2, 3, 4)] == [
        u != voters[-1] for u in (1, 2, 3, 4)
    ]


def test_a_lobbys_votes_are_counted_again_when_someone_leaves():
    assert Bench().vote(END, 2, 3).forfeit(4).table.closed


def adjourned(**words):
    return playing(**words).vote(ADJOURN, 1, 2).to_the_break()


def test_a_match_is_adjourned_after_the_deal_and_its_players_are_free():
    bench = playing().vote(ADJOURN, 1, 2)
    assert not bench.table.adjourned
    table = bench.to_the_break().table
    assert (table.adjourned, table.seated, len(table.holders), table.gives_way) == (True, {}, 4, True)
    assert all(Notice.ADJOURNED in bench.told(reader) for reader in (GROUP, 1, 2, 3, 4))


@simulated
async def test_an_adjourned_match_is_not_one_of_a_groups_eight_tables(club):
    tables, lobby = club.services.tables, Table(0, Group(GROUP))
    tables.admit([adjourned().table, *(replace(lobby, id=n) for n in range(2, 9))])
    tables.require_room(Actor(player(5)), lobby)
    tables.admit([replace(lobby, id=9)])
    with pytest.raises(Refusal, match="TOO_MANY_TABLES"):
        tables.require_room(Actor(player(5)), lobby)


def test_only_a_groups_match_with_a_deal_to_come_is_adjourned():
    assert playing(origin=Quick(0)).refusal(1, Vote(ADJOURN)) is Why.CANNOT_ADJOURN
    assert playing(deals_=1).refusal(1, Vote(ADJOURN)) is Why.LAST_DEAL


def test_it_goes_on_when_all_are_back_and_the_first_calls_the_others():
    bench = adjourned()
    bench.wait(turns.ADJOURNED_LIFE - 60)
    for user in (3, 1, 4):
        bench.do(user, Join(), private=True)
    assert [bench.told(user).count(Notice.CALLS_BACK) for user in (1, 2, 3, 4)] == [1, 1, 0, 1]
    assert {bench.refusal(1, action) for action in (Resume(), PauseTable(), StepAway(True))} == {Why.ADJOURNED}
    bench.do(2, Join(), private=True)
    assert (bench.next_deal().table.deal_number, bench.table.match.standing.levels) == (2, (5, 2))


def test_leaving_or_sitting_elsewhere_only_ends_the_wait():
    bench = adjourned()
    for user in (1, 2, 3):
        bench.do(user, Join())
    bench.do(1, Leave())
    bench.step(lambda change: seats.give_way(change, 2))
    bench.do(4, Join())
    assert (bench.table.adjourned, list(bench.table.seated), len(bench.table.holders)) == (True, [3, 4], 4)


def test_if_they_are_never_all_back_it_has_no_winner():
    bench = adjourned(stake=10)
    bench.do(1, Join())
    bench.wait(30 * turns.DAY - 1)
    assert bench.ended is None
    bench.wait(1)
    assert (bench.ended, bench.results[-1].news.forfeits) == ((Ending.BROKE_UP, None), ())


def test_an_adjourned_match_can_still_be_ended_or_resigned():
    assert adjourned().vote(END, 1, 4).ended == (Ending.LAST_DEAL, 0)
    assert adjourned().vote(RESIGN, 1, 3).ended == (Ending.RESIGNED, 1)


def test_being_forgotten_ends_an_adjourned_match_with_no_winner_unless_they_had_left_it():
    bench = adjourned(stake=10)
    bench.forget(2)
    assert bench.ended == (Ending.BROKE_UP, None)
    bench = playing().to_the_break().forfeit(2).vote(ADJOURN, 1, 4)
    bench.forget(2)
    for user in (1, 3, 4):
        bench.do(user, Join())
    assert bench.next_deal().finish_deal().news.forfeits == (1,)


def test_the_last_one_back_cannot_choose_an_hour_when_the_others_have_given_up_waiting():
    bench = adjourned()
    expires = turns.expires_at(bench.table)
    for user in (2, 3, 4):
        bench.do(user, Join())
    bench.wait(9 * turns.DAY)
    assert not bench.table.seated
    assert bench.told(2)[-1] is Notice.WAIT_LAPSED
    bench.do(1, Join())
    assert (bench.table.adjourned, turns.expires_at(bench.table)) == (True, expires)
    for user in (2, 3, 4):
        bench.do(user, Join())
    bench.wait(10)
    assert bench.table.deal_number == 2
    assert all(Notice.ALL_BACK in bench.told(user) for user in (1, 2, 3))


def test_coming_back_again_and_again_calls_the_others_once():
    bench = adjourned()
    for _ in range(5):
        bench.do(1, Join())
        bench.do(1, Leave())
    assert bench.told(2).count(Notice.CALLS_BACK) == 1


@pytest.mark.parametrize(
    ("carried", "voters", "motions"), [(RESIGN, (2, 4), (END, ADJOURN, PLAY_ON)), (END, (1, 2), (ADJOURN, PLAY_ON))]
)
def test_an_admin_cannot_undo_what_the_players_carried(carried, voters, motions):
    bench = Bench().start().vote(carried, *voters)
    assert {bench.refusal(ADMIN, Vote(motion)) for motion in motions} == {Why.ALREADY_CARRIED}


def test_a_team_that_could_pass_a_with_the_deal_cannot_resign_in_it():
    bench = Bench(deals=[given(RED_WINS, Standing((ACE, TWO), owner=0))]).start()
    assert bench.refusal(1, Vote(RESIGN)) is Why.COULD_STILL_WIN
    assert bench.refusal(2, Vote(RESIGN)) is None


def test_a_leaver_is_not_said_to_lose_a_match_that_leaves_no_record():
    bench = Bench().start().forfeit(4).vote(VOID, 1, 2)
    assert (bench.ended, bench.results[-1].news.forfeits) == ((Ending.BROKE_UP, None), ())


def test_nobody_who_is_away_is_dealt_into_the_match_that_starts_afresh():
    bench = Bench(deals=[given(RED_WINS)], preset="doubling").start()
    bench.do(1, StepAway(True))
    bench.forfeit(2).to_the_break().follow_sequel()
    assert (bench.ids, bench.table.seating.host) == ([None, None, 3, 4], 3)


@pytest.mark.parametrize("deals", [2, 9])
def test_a_latecomer_is_sent_away_once_no_deal_will_follow(deals):
    bench = Bench(3, deals=[given(RED_WINS)], deals_=deals).start()
    bench.do(7, Join())
    bench.next_deal() if deals == 2 else bench.vote(END, 1, 2)
    assert (bench.table.latecomers, bench.told(7)[-1]) == ({}, Notice.STOPPED_WAITING)


def test_someone_who_had_a_place_in_the_lobby_can_join_late_from_private():
    bench = Bench()
    bench.do(4, Leave())
    bench.start().do(4, Join(), private=True)
    assert 4 in bench.table.latecomers


@pytest.mark.slow
@simulated
async def test_end_now_between_deals_is_no_vote_to_end_on_the_score(club):
    await club.start("/new 3")
    east, south, *_ = club.users
    await club.say(east, "/adjourn")
    await club.say(south, "/adjourn")
    await club.play_until(lambda: club.table.adjourned)
    await club.say(east, "/end")
    await club.say(south, "/end now")
    assert south.chat.find("No deal is in play")
    assert club.table.adjourned


def test_a_wait_that_outlasts_an_adjournment_does_not_say_that_it_stays_adjourned():
    bench = adjourned()
    bench.wait(turns.ADJOURNED_LIFE - 60)
    bench.do(1, Join())
    bench.wait(300)
    assert bench.table.adjourned
    bench.wait(301)
    assert bench.ended == (Ending.BROKE_UP, None)
    assert Notice.WAIT_LAPSED not in bench.told(1)
