"""Leaving a match and joining one late, as players meet them in the chat."""

import re

import pytest

from tests.bot.reading import labels, story
from tests.bot.test_conduct import LONG, RED_WINS, names
from tests.harness import simulated


async def next_deal(club, users=None):
    number = club.table.deal_number
    await club.play_until(lambda: club.table.deal_number > number, users)


@simulated
async def test_a_leaver_is_asked_first_and_one_tap_undoes_it(club, rig):
    rig(RED_WINS)
    await club.start("/new 1 doubling")
    south = club.users[1]
    question = await club.say(south, "/leave")
    assert "you take a lost match" in question.text
    assert labels(question) == ["Keep playing", "Let the computer play", "Leave and lose"]
    assert await club.tap(south, "Keep playing") == "Nothing changed."
    assert south.id in club.table.seated
    assert not south.chat.find("Leave this match?")
    await club.leave(south)
    assert "takes you back to your match" in (await club.say(south, "/hand")).text
    assert labels(await club.say(south, "/start"))[0] == "Back to my seat"
    await club.tap(south, "Back to my seat")
    await club.play_out()
    assert "2 → 5" in club.group.find("Deal 1:").text
    assert "South is back in their seat" in story(club.group)
    assert "lost match" not in story(club.group)


@simulated
async def test_in_a_group_only_the_one_asked_answers_and_no_other_message_can_be_deleted(club):
    await club.start()
    east, south = club.users[:2]
    question = await club.say(south, "/leave", club.group)
    assert "for someone else" in await club.tap(east, "Leave and lose", club.group)
    await south.tap(club.group.find("is playing"), data=question.button("Keep playing").data)
    await club.tap(south, "Leave and lose", club.group)
    assert list(club.table.seated) == [user.id for user in club.users if user is not south]
    assert club.group.find("is playing")
    assert not club.group.find("Leave this match?")
    assert "South left" in story(club.group)


@simulated(pause=1)
async def test_a_loser_who_leaves_in_the_break_still_pays_for_the_next_deal(club, rig):
    rig(RED_WINS)
    rig("♠3 ♠A | ♣4 ♣5 ♣7 | ♦K ♦A | ♥6 ♥7 ♥9")
    await club.start(stake="10")
    south = club.users[1]
    await club.play_until(lambda: not club.table.in_play)
    assert "The next deal still counts for you" in (await club.say(south, "/leave")).text
    await club.tap(south, "Leave and lose")
    await club.play_until(lambda: club.table.deal_number == 2 and club.table.match.deal.tricks)
    await club.say(south, "/join", club.group)
    await club.play_until(lambda: not club.table.in_play)
    text = south.chat.find("Deal 2:").text
    paid = [re.search(rf"{name} -\d · 🪙(-\d+) · rating -", text)[1] for name in ("South", "North")]
    assert paid[0] == paid[1]


@simulated
async def test_a_result_gives_a_leaver_their_coins_and_a_latecomer_nothing(club, rig):
    rig(RED_WINS)
    await club.start(stake="10")
    east, south, guest = *club.users[:2], club.newcomer()
    await club.leave(south)
    await club.tap(guest, "Join", club.group)
    await club.tap(east, "Admit")
    await next_deal(club)
    for chat in (club.group, south.chat, guest.chat):
        text = chat.find("Deal 1:").text
        assert re.search(r"South -(\d) · 🪙-(?:\1)2 · rating", text)
        assert "South left, and takes a lost match" in text
    assert "does not count for you" in guest.chat.find("Deal 1:").text
    assert "Review" in labels(south.chat.find("Deal 1:"))
    assert "Review" not in labels(guest.chat.find("Deal 1:"))
    assert "has not finished a deal" in (await club.say(guest, "/stats")).text


@simulated
async def test_a_coin_deal_is_settled_though_the_last_player_pauses(club, rig):
    rig(RED_WINS)
    await club.start(stake="10")
    east, south, west, north = club.users
    await club.say(south, "/pause")
    for user in (east, west, north):
        await club.leave(user)
    assert "goes on by itself" in club.panel(south).text
    await club.settle(900)
    assert "East +" in east.chat.find("Deal 1:").text


@pytest.mark.parametrize("forgets", [False, True])
@simulated
async def test_a_leaver_under_doubling_hands_the_match_to_the_other_team(club, rig, forgets):
    rig(RED_WINS)
    await club.start("/new doubling")
    east, south, west, _ = club.users
    first, watcher = club.table.id, club.newcomer()
    await club.tap(watcher, "Watch", club.group)
    await club.leave(west)
    if forgets:
        await west.tap(await club.say(west, "/forgetme"), "Forget me")
    await club.play_until(lambda: not club.services.tables.get(first))
    await club.settle(5)
    for chat in (club.group, east.chat, watcher.chat):
        text = chat.find("Blue won the match").text
        assert f"{'former player' if forgets else 'West'} left, and takes a lost match" in text
        assert "East takes no loss" in text
        assert "cannot go on without the player who left" in text
        assert "Bot" not in text
    assert "Matches 1 · won 1" in (await club.say(south, "/stats")).text


@simulated
async def test_start_afresh_deals_the_others_a_new_match_that_they_may_leave_freely(club, rig):
    rig(RED_WINS)
    await club.start("/new doubling")
    first, (east, south, _, north) = club.table.id, club.users
    await club.leave(south)
    await club.play_until(lambda: not club.services.tables.get(first))
    assert "A new match starts in a moment" in club.panel(east).text
    assert "A new match starts in a moment" in club.group.last.text
    assert "You have left" in (await club.say(north, "/leave")).text
    await club.settle(20)
    assert (names(club), club.table.deal_number) == (["East", None, "West", None], 1)
    assert "Deal 1" in club.panel(east).text
    assert "Matches 1 · won 0" in (await club.say(south, "/stats")).text


@simulated(pause=1)
async def test_a_spectator_is_told_who_left_and_the_leaver_cannot_open_the_rematch(club, rig):
    rig(RED_WINS)
    rig(RED_WINS)
    await club.start("/new 2")
    south, watcher = club.users[1], club.newcomer()
    await club.tap(watcher, "Watch", club.group)
    await club.leave(south)
    await club.play_until(lambda: not club.table.in_play)
    shown = (await watcher.chat.wait_for("South left, and takes a lost match")).text
    assert "Bot" not in shown
    await club.play_out()
    assert "played that match to its end" in await club.tap(south, "Rematch", club.group)


@simulated
async def test_a_latecomer_asks_watches_and_is_dealt_in(club, rig):
    rig(RED_WINS)
    await club.start(people=3)
    east, south, guest = *club.users[:2], club.newcomer()
    await club.tap(guest, "Join", club.group)
    assert "It takes a yes from an opponent" in guest.chat.find(button="Stop waiting").text
    assert not east.chat.find("Guest asks to play for 🔵Blue").silent
    assert not south.chat.find("Guest asks")
    assert "would play against them" in await club.tap(south, "Admit", club.group)
    await club.restart()
    await club.tap(east, "Admit")
    await club.settle(5)
    assert "You play from the next deal" in guest.chat.find(button="Stop waiting").text
    assert "waiting for a seat" in story(guest.chat) + (await club.say(guest, "/auto")).text
    await next_deal(club)
    assert names(club) == ["East", "South", "West", "Guest"]
    assert "Deal 2" in club.panel(guest).text
    assert not guest.chat.find(button="Stop waiting")


@simulated
async def test_a_latecomer_who_is_declined_stays_out_and_another_can_stop_waiting(club):
    await club.start(people=3)
    guest, other = club.newcomer(), club.newcomer("Other")
    await club.tap(guest, "Join", club.group)
    assert "Guest stays out" in await club.tap(club.users[0], "Decline")
    assert "has not admitted you" in guest.chat.last.text
    assert "kept out" in await club.tap(guest, "Join", club.group)
    await club.tap(other, "Join", club.group)
    await club.tap(other, "Stop waiting")
    await club.settle(5)
    assert not club.table.latecomers
    assert not any(chat.find(button="Stop waiting") for chat in (guest.chat, other.chat))
    assert "answered or taken back" in await club.tap(club.users[0], "Admit")


@simulated
async def test_a_latecomer_picks_a_seat_and_needs_no_yes_from_computers(club, rig):
    rig(LONG)
    await club.start(people=1)
    await club.tap(club.newcomer(), "Seat 3", club.group)
    assert names(club) == ["East", None, None, None]
    await next_deal(club)
    assert names(club) == ["East", None, "Guest", None]
