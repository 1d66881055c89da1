"""What the organiser can do once play has begun, and withdrawing."""

import asyncio

import pytest

from guandan_bot.tables.clocks import match_time
from guandan_bot.tournaments.model import Stage
from guandan_data import groups
from testkit import players
from tests.tournaments.night import at_a_club


def seconds_left(night):
    return match_time.seconds_left(night.tables()[1], night.services.steady_now())


@at_a_club
async def test_a_pause_stops_every_clock_even_across_a_restart(night):
    await night.start("2 rounds 30 minutes", people=8)
    await night.ready(*night.seated_at(1))
    await night.console("Pause")
    left = seconds_left(night)
    await asyncio.sleep(900)
    await night.club.restart()
    await night.ready(*night.seated_at(2))
    assert "Organiser paused the tournament" in night.said()
    assert (seconds_left(night), night.tables()[2].match) == (left, None)
    await night.club.say(night.organiser, "/resume", night.group)
    assert "Organiser resumed" in night.said()
    assert abs(seconds_left(night) - left) < 2
    assert night.tables()[2].match


@at_a_club
async def test_a_double_tap_adds_time_once(night):
    await night.start("30 minutes", people=4)
    await night.ready()
    await night.console()
    for _ in range(2):
        await night.organiser.tap(night.menu, "Add 5 minutes")
    await night.club.settle()
    assert 34 * 60 < seconds_left(night) <= 35 * 60
    assert night.said().count("added 5 minutes to round 1") == 1


@at_a_club
async def test_no_button_of_the_menu_works_for_a_player(night):
    await night.start("", people=4)
    player, before = night.people[0], night.tournament
    for data in [
        "torg:1::0:0",
        "tpause:1:1",
        "ttime:1:1:5",
        "tnext:1:1",
        "tdrop:1:0",
        "tsub:1:0:0:1",
        "tforf:1:1:1:0",
        "tdraft:1:1:1:5:2",
        "tfix:1:1:1:5:2",
        "tend:1:1:1",
        "tkick:1:1",
        "tset:1:deals:1",
        "tbots:1",
        "tgo:1",
    ]:
        assert "organiser or a group admin" in (await player.tap(player.chat.last, data=data)).text, data
    assert night.tournament == before


@at_a_club
async def test_numbers_that_no_button_sent_change_nothing(night):
    await night.start("", people=4)
    await night.console()
    before = night.tournament
    for data in [
        "tdrop:1:-1",
        "tdrop:1:2",
        "tsub:1:0:2:1",
        "tforf:1:1:0:0",
        "tforf:1:1:1:2",
        "tforf:1:0:1:0",
        "tfix:1:1:1:16:2",
        "tfix:1:1:1:15:15",
        "tfix:1:1:-1:5:2",
        "ttime:1:1:500",
        "tnext:1:1",
        "tend:1:0:1",
        "torg:1:entry:-1:0",
        "torg:1:replace:0:-1",
        "torg:1:table:7:0",
        "torg:1:forfeit:1:-1",
        "torg:1:deals:0:0",
        "tdraft:1:1:1:-9:99",
        "trank:1:-5",
        "tmate:1:-3",
        "tpast:-1",
        "trank:7:0",
    ]:
        assert "went wrong" not in (await night.organiser.tap(night.menu, data=data)).text, data
    assert night.tournament == before


@at_a_club
async def test_a_forfeit_ends_the_match_and_is_announced(night):
    await night.start("2 rounds", people=8)
    await night.ready()
    await night.console("Forfeit or correct", "Table 2", "🔴 forfeits", "Award it")
    assert list(night.tables()) == [1]
    assert night.tournament.pairings[1].outcome.forfeited == (0,)
    for chat in (night.group, night.seated_at(2)[0].chat):
        assert "awarded a forfeit in round 1, table 2" in night.said(chat)


@at_a_club
async def test_a_result_can_be_corrected_until_the_next_round(night):
    await night.start("2 rounds", people=8)
    await night.rule_round((5, 2))
    await night.console("Forfeit or correct", "Hold the next round")
    await asyncio.sleep(600)
    await night.console("Forfeit or correct", "Table 1", "Set the result", "4")
    draft = night.menu
    await night.organiser.tap(draft, "4")
    await night.club.settle()
    assert "🔴4 : 4🔵" in night.group.last.text
    assert [line.match_points for line in night.tournament.standings()] == [2, 1, 1, 0]
    await night.console("Next round now")
    assert night.tournament.round_number == 2
    assert "Another round has begun" in (await night.organiser.tap(draft, "4")).text


@at_a_club
async def test_a_stepper_already_sent_still_leads_to_its_result(night):
    await night.start("2 rounds", people=8)
    await night.console()
    await night.organiser.tap(night.menu, data=f"tdraft:{night.id}:1:2:7:5")
    await night.club.tap(night.organiser, "Set this result")
    assert night.tournament.pairings[1].outcome.levels == (7, 5)


@at_a_club
async def test_a_knockout_result_needs_a_winner(night):
    await night.start("knockout", people=4)
    await night.console("Forfeit or correct", "Table 1", "Set the result", "2", "2")
    assert "needs a winner" in (await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:1:2:2")).text
    await night.organiser.tap(night.menu, "🔵 wins")
    await night.club.settle()
    assert (night.tournament.standings()[0].entry,) == night.tournament.pairings[0].sides[1]


@at_a_club
async def test_a_reserve_plays_from_the_next_deal_and_the_one_replaced_gets_no_other_hand(night):
    await night.start("2 rounds", people=4)
    await night.ready()
    outgoing, opponent = night.seated_at(1)[:2]
    reserve = await night.enter("Reserve", "Be a reserve")
    await night.console("Replace or withdraw", outgoing.name, f"Replace {outgoing.name}", "Reserve")
    assert f"replaced {outgoing.name} with Reserve" in night.said(outgoing.chat)
    await night.ready(reserve)
    assert night.tables()[1].latecomers == {reserve.id: 0}
    await night.play_until(lambda: night.tables()[1].deal_number == 2, night.seated_at(1)[1:])
    assert night.tables()[1].players[0].id == reserve.id

    await outgoing.tap(night.panel, "Be a reserve")
    await night.console("Replace or withdraw", opponent.name, f"Replace {opponent.name}")
    assert "another hand of this round" in night.menu.text
    assert outgoing.name not in [button.label for button in night.menu.buttons]
    entry, place = night.tournament.places_of(opponent.id)[0]
    answer = await night.organiser.tap(night.menu, data=f"tsub:{night.id}:{entry}:{place}:{outgoing.id}")
    assert "another hand of this round" in answer.text
    assert night.services.tables.of_user(outgoing.id) is None


@pytest.mark.slow
@at_a_club
async def test_a_withdrawn_entry_forfeits_its_match_and_is_paired_no_more(night):
    await night.start("2 rounds 2 deals", people=8)
    await night.ready()
    blue = night.seated_at(1)[1]
    entry = night.tournament.entry_of(blue.id)
    await night.console("Replace or withdraw", blue.name, "Withdraw this entry", "Withdraw")
    assert night.tables()[1].in_play, "a rated deal is finished"
    await night.play_until(lambda: night.tournament.round_number == 2)
    assert night.tournament.rounds[0].pairings[0].outcome.forfeited == (1,)
    second = night.tournament.rounds[1]
    assert entry not in (*second.byes, *(side[0] for pairing in second.pairings for side in pairing.sides))


@at_a_club
async def test_opponents_who_were_not_yet_ready_do_not_forfeit_with_a_pair_that_withdraws(night):
    await night.start("2 rounds", people=8)
    red = night.seated_at(1)[0]
    await night.console("Replace or withdraw", red.name, "Withdraw this entry", "Withdraw")
    assert night.tournament.pairings[0].outcome.forfeited == (0,)


@at_a_club
async def test_one_partner_withdraws_after_a_question_and_the_other_plays_on(night):
    await night.start("2 rounds", people=4)
    leaver, _, partner, _ = night.seated_at(1)
    await night.club.say(leaver, "/tournament")
    await night.club.tap(leaver, "Withdraw")
    assert night.tournament.is_entrant(leaver.id)
    await night.club.tap(leaver, "Withdraw")
    assert "A computer takes their place" in night.said(partner.chat)
    assert not players.offering(leaver.chat.messages, "Ready")
    await night.ready(*(user for user in night.people if user is not leaver))
    assert night.tables()[1].match


@at_a_club
async def test_finishing_now_drops_the_round_in_play(night):
    await night.start("3 rounds", people=8)
    await night.rule_round()
    await night.next_round()
    await night.ready()
    await night.console("Finish early", "Finish now")
    done = await night.stored()
    assert (done.stage, done.round_number, len(night.services.tables)) == (Stage.OVER, 1, 0)
    assert "Organiser finished the tournament" in night.said()


@at_a_club
async def test_finishing_after_this_round_lets_it_count(night):
    await night.start("3 rounds", people=4)
    await night.club.say(night.organiser, "/end")
    await night.club.tap(night.organiser, "Finish after this round")
    await night.rule_round()
    await night.next_round()
    assert (await night.stored()).stage is Stage.OVER


@at_a_club
async def test_a_pause_that_nobody_ends_closes_it_after_three_days(night):
    await night.start("", people=4)
    await night.ready()
    await night.console("Pause")
    # Telegram deletes no message after two days.
    night.club.expects_no_refusal = False
    await night.club.restart(down_for=4 * 24 * 3600)
    assert (night.tournament, len(night.services.tables)) == (None, 0)


@at_a_club
async def test_any_player_can_resume_a_round_that_has_been_paused_for_a_day(night):
    await night.start("", people=4)
    await night.ready()
    club, player, onlooker = night.club, night.people[0], night.club.newcomer()
    club.expects_no_refusal = False
    for chat in (night.group, player.chat):
        await night.console("Pause")
        await club.say(player, "/resume", chat)
        assert night.tournament.paused
        await club.restart(down_for=25 * 3600)
        await club.settle(5)
        assert "any player can now send /resume" in night.said(chat)
        await club.say(onlooker, "/resume", night.group)
        assert night.tournament.paused
        await club.say(player, "/resume", chat)
        assert not night.tables()[1].paused
    assert "P0 resumed the tournament" in night.said()
    assert not any("torg:" in (button.data or "") for message in player.chat.messages for button in message.buttons)


@at_a_club
async def test_a_round_that_is_ended_during_a_pause_has_only_the_usual_break(night):
    await night.start("2 rounds", people=4)
    await night.console("Pause")
    await asyncio.sleep(1200)
    await night.rule_round()
    await night.console("Resume")
    await night.next_round()
    assert night.tournament.round_number == 2


@at_a_club
async def test_a_break_keeps_its_length_when_the_bot_restarts_with_its_clock_set_back(night):
    await night.start("2 rounds", people=4)
    await night.rule_round()
    night.club.stage.clock_error = -3 * 86400
    await night.club.restart()
    await asyncio.sleep(70)
    assert night.tournament.round_number == 2


@at_a_club
async def test_an_organiser_who_leaves_the_group_directs_it_no_longer(night):
    await night.start("2 rounds", people=4)
    await night.console()
    night.group.leave(night.organiser)
    await night.club.settle()
    assert "organiser or a group admin" in (await night.organiser.tap(night.menu, "⏸ Pause")).text
    await night.console("Pause", by=night.club.users[0])
    assert night.tournament.paused


@at_a_club
async def test_the_organiser_gets_the_results_even_if_the_bot_is_removed_from_the_group(night):
    night.club.expects_no_refusal = False
    await night.start("1 round", people=4)
    await night.rule_round()
    night.group.kick_bot()
    await night.play_out([])
    await night.club.tap(night.organiser, "Export")
    assert night.organiser.chat.last.file.content.count(b"\n") == 3
    assert "Final standings" in (await night.club.say(night.organiser, "/standings")).text
    assert "Tournaments" not in (await night.club.say(night.organiser, "/stats")).text


@at_a_club
async def test_locked_defaults_hold_for_a_tournament_but_for_an_admins(night):
    club, admin = night.club, night.club.users[0]
    await night.start("1 round no tribute", people=4)
    await night.rule_round()
    await night.play_out([])
    podium = night.group.last
    await night.services.db.write(lambda db: groups.change(db, night.group.id, locked=True))
    await night.organiser.tap(podium, "Run again")
    night.id = night.services.tournaments.of_group(night.group.id).id
    assert (night.tournament.plan.rounds, night.tournament.plan.rules.no_tribute) == (1, False)
    for words in ("no tribute", "30 seconds"):
        await club.say(night.organiser, f"/tournament {words}", night.group)
        await club.settle(10)
        assert "locked" in night.group.last.text
    await club.say(night.organiser, "/tournament 5 rounds", night.group)
    await club.say(admin, "/tournament no tribute", night.group)
    assert (night.tournament.plan.rounds, night.tournament.plan.rules.no_tribute) == (5, True)
