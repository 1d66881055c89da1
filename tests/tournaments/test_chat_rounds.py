"""The rounds of an evening with real cards, in the chat: tables, reports, disputes, /score and the draw."""

import asyncio

import pytest

from guandan_bot.tournaments.model import Stage
from testkit.web import WebStage
from tests.tournaments.night import at_a_club
from tests.tournaments.venue import at_a_venue

SYLLABLES = "明华丽芳伟强静敏"


@at_a_venue
async def test_a_result_takes_three_taps_and_an_opponents_one(venue):
    await venue.begin("2 rounds", people=8)
    (red, partner), (blue, _) = venue.sides(1)
    assert not venue.panel.silent
    assert venue.table_of(blue).text.startswith("🏆 Round 1: you are at table 1")
    assert not venue.table_of(blue).silent
    called = {user.id: venue.table_of(user).id for user in (red, partner, blue)}
    assert "beat" in await venue.at_table(blue, "Report the result", "J", "7")
    assert venue.table_of(blue).id == called[blue.id]
    assert venue.table_of(red).id != called[red.id]
    assert not venue.table_of(red).silent
    assert f"reported: {blue.name}" in venue.table_of(red).text
    await venue.at_table(blue, "Change it", "Q", "7")
    await venue.at_table(red, "Confirm: we lost 7:Q")
    assert venue.levels(1) == (7, 12)
    assert "we lost 7:Q" in venue.table_of(partner).text
    await asyncio.sleep(10)
    assert "Tables still out: 2" in venue.panel.text
    assert "Tables still out: 2" in venue.desk.text


@at_a_venue
async def test_a_dispute_alerts_the_organiser_who_settles_it_with_one_tap(venue):
    await venue.begin("1 round", people=8)
    (red, _), (blue, _) = venue.sides(2)
    await venue.at_desk("More…")
    before = venue.desk.id
    await venue.at_table(red, "Report the result", "8", "5")
    await venue.at_table(blue, "Not so", "6", "8")
    assert venue.desk.id != before
    assert not venue.desk.silent
    assert venue.desk.text.startswith("⚠️ Reports differ at table 2")
    assert "the two reports differ" in venue.table_of(red).text
    assert red.name in await venue.at_desk("🔴8 : 6🔵")
    assert venue.levels(2) == (8, 6)
    await venue.at_desk("Table 1", "past A", "10")
    assert not venue.desk.silent
    await venue.at_desk("Correct a result", "Table 1", "Set the result", "3", "10")
    assert venue.levels(1) == (3, 10)
    await venue.at_desk("Finish")
    assert "is over" in venue.podium
    assert venue.desk is None
    assert venue.table_of(red) is None
    await venue.tap(venue.organiser, venue.group.find(button="Run again"), "Run again")
    assert "With real cards" in venue.group.last.text


@pytest.mark.slow
@at_a_venue
async def test_fifteen_tables_take_the_organiser_three_taps_a_round(venue):
    await venue.begin("2 rounds", people=60)
    for round in (1, 2):
        assert (venue.tournament.round_number, len(venue.tournament.pairings)) == (round, 15)
        for table in range(1, 16):
            (red, _), (blue, _) = venue.sides(table)
            await venue.at_table(red, "Report the result", "9", "4")
            if table == 7:
                await venue.at_table(blue, "Not so", "5", "9")
            elif table % 5:
                await venue.at_table(blue, "Confirm")
        await asyncio.sleep(3)
        await venue.at_desk("Table 7 🔴9 : 5🔵", "Confirm 3 reports", "Next round" if round == 1 else "Finish")
    assert (await venue.stored()).stage is Stage.OVER


@at_a_venue
async def test_an_evening_can_be_run_from_the_group_by_people_with_no_private_chat(venue):
    venue.club.expects_no_refusal = False
    await venue.begin("2 rounds", people=8)
    for user in (*venue.people, venue.organiser):
        user.block()
    admin, (red, _), (blue, _) = venue.club.users[0], *venue.sides(1)
    assert "stands once" in (await venue.say(blue, "/score we 9 they 3", venue.group)).text
    await asyncio.sleep(5)
    assert "No report" in await venue.tap(blue, venue.panel, "report is right")
    assert blue.name in await venue.tap(red, venue.panel, "report is right")
    assert venue.levels(1) == (3, 9)
    reporter = venue.sides(2)[0][0]
    await venue.tap(reporter, venue.panel, "Report the result")
    await venue.at_table(reporter, "4", "2")
    await asyncio.sleep(5)
    assert "organiser or a group admin" in await venue.tap(reporter, venue.panel, "Confirm 1 report")
    await venue.tap(admin, venue.panel, "Confirm 1 report")
    await asyncio.sleep(5)
    await venue.tap(venue.organiser, venue.panel, "Next round")
    await asyncio.sleep(5)
    assert venue.group.last.text.startswith("🏆 Round 2 of 2")
    question = await venue.say(admin, "/score 1 8:5", venue.group, anonymous=True)
    assert ("anonymous admin could be playing" in question.text, venue.tournament.pairings[0].outcome) == (True, None)
    await admin.tap(question, question.buttons[0])
    assert venue.levels(1) == (8, 5)


@at_a_venue
async def test_typed_results_name_the_winners_and_ask_when_in_doubt(venue):
    await venue.begin(pairs=10)
    names = [[p.name for p in venue.tournament.people_of(side)] for side in venue.tournament.pairings[0].sides]
    organiser = venue.organiser
    question = await venue.say(organiser, "成绩 1 5:8\n2号桌 过A 10\n3 13:5\n4 16:10\n9 8:5\nhello")
    answer = organiser.chat.find("Table 1:").text.splitlines()
    assert answer[0] == f"✅ Table 1: {' + '.join(names[1])} beat {' + '.join(names[0])}, 8:5"
    assert ["like points" in answer[2], "This round has 5" in answer[3], "hello" in answer[4]] == [True] * 3
    assert [venue.levels(table) for table in (1, 2, 3, 4)] == [(5, 8), (15, 10), None, None]
    await venue.tap(organiser, question, "K:5")
    assert venue.levels(3) == (13, 5)
    assert "replaces 🔴5 : 8🔵" in (await venue.say(organiser, "1 8:5")).text
    assert "Only a player of that table" in (await venue.say(venue.club.users[1], "/score 4 8:5", venue.group)).text
    assert "we 8 they 5" in (await venue.say(organiser, "/score")).text


@at_a_venue
async def test_a_player_listed_second_is_asked_whose_level_came_first(venue):
    await venue.begin(people=8)
    (red, _), (blue, _) = venue.sides(1)
    question = await venue.say(blue, "8:5")
    assert not venue.tournament.reports
    await venue.tap(blue, question, "🔵")
    assert "✅" in (await venue.say(red, "我们5 他们8")).text
    assert venue.levels(1) == (5, 8)
    assert "The organiser can correct it" in (await venue.say(red, "9:5")).text
    assert "played with real cards" in (await venue.say(red, "what now")).text


@at_a_venue
async def test_a_level_knockout_match_asks_who_won(venue):
    await venue.begin("knockout", people=8)
    (red, _), (blue, _) = venue.sides(1)
    await venue.at_table(blue, "Report the result", "6", "6", "We did")
    await venue.at_table(red, "Confirm: we lost 6:6")
    await venue.tap(venue.organiser, await venue.say(venue.organiser, "/score 2 4:4"), "🔴")
    assert [pairing.outcome.winner for pairing in venue.tournament.pairings] == [1, 0]


@at_a_venue
async def test_a_swap_warns_of_a_rematch_and_tells_those_who_move(venue):
    await venue.begin("3 rounds", people=10)
    idle = venue.user(venue.tournament.people_of(venue.tournament.rounds[-1].byes)[0])
    assert "no match in round 1" in venue.table_of(idle).text
    unmoved = venue.table_of(venue.sides(2)[0][0]).id
    await venue.at_desk("More…", "Swap", "Bye", "Table 1")
    assert "you are at table 1" in venue.table_of(idle).text
    assert not venue.table_of(idle).silent
    assert venue.table_of(venue.sides(2)[0][0]).id == unmoved
    await venue.score_round()
    assert "The tables for round 2" in venue.desk.text
    assert "rematch" not in venue.desk.text
    await venue.at_desk("Swap", "Table 1", "⚠️")
    assert "A rematch at table" in venue.desk.text


@at_a_venue
async def test_the_panels_outlast_a_restart_and_speak_only_of_real_cards(venue):
    await venue.begin("2 rounds 5 minutes", people=8)
    (red, partner), (blue, _) = venue.sides(1)
    shown = venue.table_of(blue).id, venue.desk.id
    await venue.club.restart(down_for=400)
    assert (venue.table_of(blue).id, venue.desk.id) == shown
    assert "Time is up" in venue.table_of(blue).text
    await venue.at_desk("More…", "Pause", "Resume", "More…", "Replace or withdraw", blue.name, "Replace", "Back")
    await venue.at_desk("Withdraw this entry", "Back", "Back", "Back", "More…", "Forfeit", "Table 2", "🔴 forfeits")
    await venue.at_desk("Award it")
    for command in ("/rules", "/tournament", "/hand", "ready"):
        await venue.say(red, command)
    await venue.at_table(red, "Scorekeeper")
    assert blue.name in red.chat.last.text
    await venue.at_table(partner, "More…")
    await venue.tap(partner, partner.chat.last, "Withdraw")
    await venue.tap(partner, partner.chat.last, "Withdraw")
    assert "waits for a reserve" in venue.said(red.chat)
    await venue.score_round()
    assert "when the organiser is ready" in venue.said(red.chat)


@at_a_venue
async def test_time_is_called_although_the_bot_restarts_with_its_clock_set_back(venue):
    await venue.begin("2 rounds 5 minutes", people=8)
    (red, _), _ = venue.sides(1)
    venue.club.stage.clock_error = -3600
    await venue.club.restart()
    await venue.club.settle(301)
    assert "Time is up" in venue.table_of(red).text


@pytest.mark.slow
@at_a_venue
async def test_thirty_two_tables_with_long_names_fit(venue):
    await venue.open_doors()
    given = [one + other for one in SYLLABLES for other in SYLLABLES]
    rows = (f"{'队' * 20}{n},欧阳{name},司马{name},{'会' * 20}{n}" for n, name in enumerate(given))
    await venue.add_list("队名,队员1,队员2,俱乐部\n" + "\n".join(rows))
    await venue.start()
    await asyncio.sleep(5)
    assert "Table 32" in venue.panel.text
    await venue.score_round()
    assert "32. 🔴" in venue.desk.text


@at_a_club
async def test_a_typed_result_corrects_an_online_table(night):
    await night.start("2 rounds", people=8)
    question = await night.club.say(night.organiser, "/score 1 8:5")
    assert "ends at once" in question.text
    assert night.tournament.pairings[0].outcome is None
    await night.rule_round((5, 2))
    question = await night.club.say(night.organiser, "/score 2 3:9")
    assert "That replaces" in question.text
    assert night.tournament.pairings[1].outcome.levels == (5, 2)
    await night.organiser.tap(question, question.buttons[0])
    assert night.tournament.pairings[1].outcome.levels == (3, 9)
    assert "organiser or a group admin" in (await night.club.say(night.people[0], "/score 2 9:3")).text


@at_a_venue
async def test_an_organiser_who_plays_reports_like_anyone(venue):
    await venue.open_doors("2 rounds")
    await venue.tap(venue.organiser, venue.panel, "Enter")
    for _ in range(3):
        await venue.enter()
    await venue.start()
    await asyncio.sleep(4)
    side = venue.tournament.side_of(venue.organiser.id, 1)
    assert "stands once an opponent" in (await venue.say(venue.organiser, "/score 1 8:5")).text
    await asyncio.sleep(3)
    await venue.at_desk("Confirm 1 report")
    assert "Waiting for a yes" in venue.desk.text
    await venue.at_table(venue.sides(1)[1 - side][0], "Confirm")
    assert venue.levels(1) == (8, 5)


@at_a_venue
async def test_finish_shows_both_third_places_of_a_knockout(venue):
    await venue.begin("knockout", pairs=4)
    await venue.score_round()
    await venue.at_desk("Next round")
    await venue.score_round()
    assert [line[0] for line in venue.desk.text.splitlines() if "Ann" in line] == ["1", "2", "3", "3"]


@at_a_venue(stage=WebStage)
async def test_the_menu_leads_to_the_app_and_to_any_tables_scorekeeper(venue):
    await venue.begin(pairs=4)
    (in_app,) = (button for button in venue.desk.buttons if button.label == "Open in the app")
    assert in_app.web_app.endswith(f"?to=hd{venue.id}")
    await venue.at_desk("Table 2", "Scorekeeper")
    sheet = venue.organiser.chat.last
    assert all(player.name in sheet.text for player in venue.tournament.people_of(*venue.tournament.pairings[1].sides))


@at_a_venue
async def test_half_a_result_is_answered_and_a_swap_in_the_draw_is_announced(venue):
    await venue.begin(pairs=4)
    assert "is not recorded" in (await venue.say(venue.organiser, "2 8:")).text
    await venue.score_round()
    await venue.at_desk("Swap…", "Table 1", "Table 2")
    assert "in round 2" in (await venue.group.wait_for("swapped")).text
