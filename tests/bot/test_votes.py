"""Ending, resigning and adjourning a match, as players meet them in the chat."""

import pytest

from guandan_bot.tables.actions import Vote
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Motion
from tests.bot.reading import labels, story
from tests.bot.test_conduct import RED_WINS
from tests.harness import simulated

DAY = 24 * 3600
ASKED = "South asks to end after this deal"


def everywhere(club):
    return [club.group, *(user.chat for user in club.users)]


async def adjourn(club, rig, **options):
    rig(RED_WINS)
    await club.start(**options)
    await club.say(club.users[0], "/adjourn")
    await club.tap(club.users[1], "Adjourn")
    assert all(chat.find("adjourned after this deal") for chat in everywhere(club))
    await club.play_until(lambda: club.table.adjourned)
    return club.table.id


@simulated
async def test_a_vote_shows_its_tally_to_everyone_and_goes_with_its_deal(club, rig):
    rig(RED_WINS)
    await club.start(quiet="on")
    east, south, _, north = club.users
    await club.say(south, "/end")
    vote = east.chat.find(ASKED)
    assert "For ending: 🔵South" in vote.text
    assert not vote.silent
    assert club.panel(east).id > vote.id
    await club.tap(north, "End after this deal")
    assert all("For ending: 🔵South, 🔵North" in chat.find(ASKED).text for chat in everywhere(club))
    await club.restart()
    await club.play_until(lambda: club.table.deal_number == 2)
    assert not any(chat.find(ASKED) for chat in everywhere(club))
    assert "vote is over" in (await east.tap(vote, "End after this deal")).text


@simulated
async def test_a_vote_that_ends_while_its_panel_is_on_its_way_is_taken_away(club):
    await club.start()
    club.stage.latency = 2
    await club.restart()
    east, south = club.users[:2]
    south.command("/end")
    await east.chat.until(lambda: east.chat.find(ASKED), 60)
    await club.services.tables.act(club.table.id, Actor(club.table.players[1]), Vote(Motion.PLAY_ON).apply)
    await club.settle(20)
    assert not east.chat.find(ASKED)


@simulated(pause=1)
async def test_a_host_who_is_ahead_cannot_end_the_match_in_the_break(club, rig):
    rig(RED_WINS)
    await club.start()
    east, south, _, north = club.users
    await club.play_until(lambda: not club.table.in_play)
    await club.say(east, "/end", club.group)
    assert "East asks to end the match" in club.group.last.text
    await club.tap(south, "Play on")
    assert "For playing on: 🔵South" in club.group.last.text
    assert await club.tap(north, "Play on") == "▶ The vote is called off."
    await club.settle(10)
    assert club.table.deal_number == 2
    assert not any(chat.find("asks to end") or chat.find("won the match") for chat in everywhere(club))


@simulated(pause=1)
async def test_a_match_ended_between_deals_is_posted_once(club, rig):
    rig(RED_WINS)
    await club.start()
    await club.play_until(lambda: club.table.match.deal.result)
    for user in club.users[:2]:
        await club.say(user, "/end", club.group)
    for chat in (club.group, club.users[0].chat):
        assert story(chat).count("Deal 1:") == story(chat).count("won the match") == 1


@simulated
async def test_undoing_a_vote_takes_both_teams(club):
    await club.start()
    east, south, west, _ = club.users
    for user in (east, south):
        await club.say(user, "/end")
    await club.tap(west, "Play on")
    assert club.table.last_deal
    await club.tap(south, "Play on")
    assert not club.table.last_deal


@simulated
async def test_end_now_names_the_starter_who_has_left(club):
    await club.start(people=2)
    await club.say(club.users[0], "/pause")
    await club.leave(club.users[1])
    await club.say(club.users[0], "/end now", club.group)
    assert "South has left and cannot agree" in club.group.last.text
    assert not club.group.find(button="End now")


@simulated
async def test_resigning_from_the_menu_asks_first_and_takes_both_partners(club, rig):
    rig(RED_WINS)
    await club.start()
    east, south, west, _ = club.users
    await club.say(south, "/end")
    await club.tap(east, "Menu")
    await club.tap(east, "Resign")
    assert "If both partners resign" in east.chat.last.text
    assert east.id not in club.table.votes.ballots
    await club.tap(east, "Resign")
    assert all(chat.find("East asks their partner to resign") for chat in everywhere(club))
    assert not east.chat.find("Resign?")
    await club.tap(south, "Resign", club.group)
    assert "South · Resign?" in club.group.last.text, "an opponent cannot resign by mistake"
    await club.tap(south, "Keep playing", club.group)
    await club.tap(west, "Resign")
    await club.tap(west, "Resign")
    await club.play_out()
    text = club.group.find("Blue won the match").text
    assert "Red resigned" in text
    assert "East +3" in text


@simulated
async def test_an_adjourned_match_frees_its_players_and_goes_on_when_all_are_back(club, rig):
    table_id = await adjourn(club, rig)
    east, south, west, north = club.users
    assert all(labels(chat.find("kept for 30 days")) == ["Back to the match"] for chat in everywhere(club))
    assert not east.chat.find(button="Menu")
    await club.say(north, "/start play")
    assert club.services.tables.of_user(north.id).id != table_id
    await club.restart(down_for=DAY)
    welcome = await club.say(east, "/start")
    assert "Your match in Club is adjourned" in welcome.text
    await east.tap(welcome, "Back to the match")
    await club.settle()
    assert "Still to come back: South, West, North" in club.panel(east).text
    assert not south.chat.find("East is back for the adjourned match").silent
    await club.say(south, "/resume")
    await club.say(west, "/join", club.group)
    assert "Still to come back: North" in club.group.find("Still to come back").text
    await club.tap(north, "Back to the match")
    await club.tap(north, "Put it aside and join")
    assert (club.table.id, club.table.deal_number, club.table.match.standing.levels) == (table_id, 2, (5, 2))
    assert all("Deal 2" in club.panel(user).text for user in club.users)


@simulated
async def test_a_vote_reaches_the_players_of_an_adjourned_match(club, rig):
    await adjourn(club, rig)
    await club.say(club.users[0], "/end")
    assert all(chat.find("East asks to end the match") for chat in everywhere(club))
    await club.tap(club.users[1], "End the match")
    assert all(chat.find("Red won the match") and not chat.find("asks to end") for chat in everywhere(club))


@pytest.mark.parametrize("stake", ["0", "10"])
@simulated
async def test_an_adjourned_match_that_nobody_comes_back_to_has_no_winner(club, rig, stake):
    await adjourn(club, rig, stake=stake)
    await club.restart(down_for=29 * DAY)
    assert club.table.adjourned
    await club.restart(down_for=2 * DAY)
    await club.settle(3600)
    assert all(chat.find("with no winner") for chat in everywhere(club))
    assert story(club.group).count("🪙+") == (2 if int(stake) else 0)
    assert "has closed" in await club.tap(club.users[0], "Back to the match")


@simulated
async def test_an_adjourned_match_keeps_its_stake(club, rig):
    await adjourn(club, rig, stake="10")
    rig(RED_WINS)
    for user in club.users:
        await club.tap(user, "Back to the match")
    await club.play_until(lambda: club.table.deal_number == 3)
    assert "🪙+" in club.group.find("Deal 2:").text


@simulated
async def test_the_guides_describe_the_conduct(club):
    expected = {"/help": "Leaving costs you the match", "/rules": "one player of each team", "/privacy": "adjourned"}
    for chat in (None, club.group):
        for command, words in expected.items():
            assert words in (await club.say(club.users[0], command, chat)).text
