"""The conduct rules as players meet them in the chat. tests/tables holds the rules themselves."""

import asyncio
import re

import pytest

from guandan_bot.chat.routing.housekeeping import announce_weeks
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.conduct import ending
from guandan_bot.tables.options import Options
from guandan_data import outbox
from testkit.stage import real_limits
from tests.bot.reading import story
from tests.harness import simulated

RED_WINS = "♠3 | ♠4 ♠5 | ♠A | ♠6 ♠7"
LONG = "♠3 ♠4 ♠6 ♠8 ♠10 ♠Q | ♣3 ♣4 ♣6 ♣8 ♣10 ♣Q | ♦3 ♦4 ♦6 ♦8 ♦10 ♦Q | ♥3 ♥4 ♥6 ♥8 ♥10 ♥Q"
WEEK = 7 * 24 * 3600


def labels(message):
    return [button.label for button in message.buttons]


def names(club):
    return [player and player.name for player in club.table.players]


async def queued(club):
    return await club.services.db.read(outbox.posts)


@simulated
async def test_a_leaver_is_told_the_cost_and_one_tap_undoes_it(club, rig):
    rig(RED_WINS)
    await club.start("/new 1 doubling")
    south = club.users[1]
    said = await club.say(south, "/leave")
    assert "take a lost match" in said.text
    await club.tap(south, "Back to my seat")
    await club.play_out()
    assert "2 → 5" in club.group.find("Deal 1:").text
    assert "South is back in their seat" in story(club.group)


@simulated
async def test_a_leaver_under_doubling_takes_a_lost_match_and_stays_out(club, rig):
    rig(RED_WINS)
    await club.start("/new doubling")
    south = club.users[1]
    await club.say(south, "/leave")
    await club.play_until(lambda: club.table.match.deal.number == 2)
    assert "South left, and takes a lost match" in south.chat.find("Deal 1:").text
    assert "took it as lost" in await club.tap(south, "Join", club.group)
    assert "Matches 1 · won 0" in (await club.say(south, "/stats")).text


@simulated
async def test_a_result_gives_a_leaver_their_coins_and_a_latecomer_nothing(club, rig):
    rig(RED_WINS)
    await club.start("/new 1", stake="10")
    south, guest = club.users[1], club.newcomer()
    await club.say(south, "/leave")
    await club.tap(guest, "Join", club.group)
    assert guest.chat.find("does not count for you")
    await club.play_out([*club.users, guest])
    for chat in (club.group, south.chat, guest.chat):
        text = chat.find("Deal 1:").text
        assert re.search(r"South -(\d) · 🪙-(?:\1)2 · rating", text)
        assert "Guest finished the cards of South" in text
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
        await club.say(user, "/leave")
    assert "goes on by itself" in club.panel(south).text
    await club.settle(900)
    assert "East +" in east.chat.find("Deal 1:").text


@simulated(pause=1)
async def test_auto_twice_at_once_buys_no_time(club, rig):
    rig(LONG)
    await club.start()
    east = club.users[0]
    await club.settle(50)
    east.command("/auto")
    east.command("/auto")
    await club.settle(14)
    assert club.table.match.deal.turns


@simulated
async def test_a_raised_stake_reaches_each_player_and_holds_up_start(club):
    lobby = await club.lobby(people=2)
    east, south, west, _ = club.users
    await club.say(west, "/start")
    await east.tap(lobby, data=f"opt:{club.table.id}:stake:50")
    await west.tap(lobby, "Join")
    assert "South has not accepted" in await club.tap(east, "Start", club.group)
    assert not south.chat.last.silent
    assert "Stake: 🪙50" in south.chat.last.text
    await club.tap(south, "Accept the stake")
    assert "West has not accepted" in await club.tap(east, "Start", club.group), "West joined from the old message"
    await club.tap(west, "Accept the stake", club.group)
    await club.tap(east, "Start", club.group)
    assert club.table.match


@simulated
async def test_four_on_auto_gain_no_rating(club):
    await club.start("/new 1")
    for user in club.users:
        await club.say(user, "/auto")
    text = (await club.group.wait_for("Deal 1:")).text
    changes = [int(line.rpartition("rating ")[2]) for line in text.splitlines() if "· rating" in line]
    assert len(changes) == 4
    assert max(changes) == 0
    assert "No rating gain" in text


@simulated
async def test_a_vote_shows_its_tally_to_everyone_and_goes_with_its_deal(club, rig):
    rig(RED_WINS)
    await club.start(quiet="on")
    east, south, west, _ = club.users
    await club.say(south, "/end")
    vote = east.chat.find("End after this deal?")
    assert "South (1 of 4)" in vote.text
    assert club.panel(east).id > vote.id
    await club.tap(west, "End after this deal")
    assert all(chat.find("(2 of 4)") for chat in (club.group, *(user.chat for user in club.users)))
    await club.restart()
    await club.play_until(lambda: club.table.match.deal.number == 2)
    assert not any(chat.find("(2 of 4)") for chat in (club.group, *(user.chat for user in club.users)))
    assert "vote is over" in (await east.tap(vote, "End after this deal")).text


@simulated
async def test_a_vote_that_ends_while_its_panel_is_on_its_way_is_taken_away(club):
    await club.start()
    club.stage.latency = 2
    await club.restart()
    east, south = club.users[:2]
    south.command("/end")
    await east.chat.until(lambda: east.chat.find("End after this deal?"), 60)
    await club.services.tables.act(club.table.id, Actor(club.table.players[1]), ending.play_on)
    await club.settle(20)
    assert not east.chat.find("End after this deal?")


@simulated
async def test_end_now_names_the_starter_who_has_left(club):
    await club.start(people=2)
    await club.say(club.users[1], "/leave")
    await club.say(club.users[0], "/end now", club.group)
    assert "South began this deal and has left" in club.group.last.text
    assert not club.group.find(button="End now")


@simulated(pause=1)
async def test_a_match_ended_between_deals_is_posted_once(club, rig):
    rig(RED_WINS)
    await club.start()
    await club.play_until(lambda: club.table.match.deal.result)
    await club.say(club.users[0], "/end", club.group)
    for chat in (club.group, club.users[0].chat):
        assert story(chat).count("Deal 1:") == story(chat).count("won the match") == 1


@simulated(stage=real_limits)
async def test_a_rematch_lobby_ends_up_below_the_end_of_the_match(club, rig):
    rig(LONG)
    await club.start("/new 1")
    await club.play_out()
    await club.tap(club.users[1], "Rematch")
    await club.settle(90)
    assert club.group.find(button="Start").id > club.group.find(button="Rematch").id


@simulated
async def test_a_rematch_keeps_its_seats_from_strangers_for_a_while(club, rig):
    rig(RED_WINS)
    await club.start("/new 1")
    await club.play_out()
    guest = club.newcomer()
    await club.say(guest, "/start")
    assert "had a seat at the end of that match" in await club.tap(guest, "Rematch", club.group)
    await club.tap(club.users[2], "Rematch")
    assert "keeps the last match's seats" in await club.tap(guest, "Rematch", club.group)
    await club.tap(club.users[0], "Rematch")
    await club.settle(120)
    await club.tap(guest, "Join", club.group)
    assert names(club) == ["East", "Guest", "West", None]


@pytest.mark.parametrize("hides_members", [False, True])
@simulated
async def test_an_invitation_ends_when_its_holder_leaves_the_group(club, hides_members):
    club.group.hides_members = hides_members
    lobby, south = await club.lobby(people=1), club.users[1]
    answer = await south.tap(lobby, "Join", follow=False)
    club.group.leave(south)
    await club.settle()
    south.open_link(answer.url)
    await south.chat.wait_for("not yours")
    assert names(club) == ["East", None, None, None]


@simulated
async def test_removal_and_a_closed_lobby_are_told_privately(club):
    await club.lobby(people=3)
    east, south, west, _ = club.users
    await club.tap(east, "Remove", club.group)
    await club.tap(east, "✕ South", club.group)
    assert "removed from this table in Club" in south.chat.last.text
    assert "kept you out" in await club.tap(south, "Join", club.group)
    await club.say(east, "/end", club.group)
    assert "closed before it started" in west.chat.last.text


@simulated
async def test_a_latecomer_picks_a_seat(club):
    await club.start(people=1)
    await club.tap(club.newcomer(), "Seat 3", club.group)
    assert names(club) == ["East", None, "Guest", None]


@simulated
async def test_a_people_only_tables_host_admits_a_latecomer(club):
    await club.start(people_only="on")
    guest = club.newcomer()
    await club.say(club.users[3], "/leave")
    await club.tap(guest, "Join", club.group)
    assert "asked to admit you" in guest.chat.last.text
    await club.tap(club.users[0], "Admit")
    await club.tap(guest, "Take my seat")
    assert names(club)[3] == "Guest"


@simulated
async def test_one_members_table_changes_nobody_elses(club):
    east, south, west, _ = club.users
    await club.say(east, "/new 2", club.group)
    await club.say(south, "/new 5 doubling", club.group)
    await club.say(east, "/new", club.group)
    assert (club.table.options.rules.deals, club.table.options.rules.multipliers) == (2, False)
    await club.say(west, "/new", club.group)
    assert club.services.tables.of_user(west.id).options == Options()


@simulated
async def test_an_admin_sets_and_locks_the_groups_defaults(club):
    admin, south = club.users[:2]
    await club.say(south, "/new 5", club.group)
    await club.say(south, "/leave", club.group)
    assert "Only a group admin" in (await club.say(south, "/defaults 3", club.group)).text
    await club.say(admin, "/defaults 2 huaian", club.group, anonymous=True)
    assert "Only a group admin" in await club.tap(south, "Lock them", club.group)
    await club.tap(admin, "Options", club.group)
    await club.tap(admin, "Counter", club.group)
    await club.tap(admin, "Back", club.group)
    await club.tap(admin, "Lock them", club.group)
    assert "locked" in (await club.say(south, "/new 5", club.group)).text
    lobby = await club.say(south, "/new", club.group)
    options = club.table.options
    assert (options.rules.deals, options.rules.return_any, options.counter) == (2, True, True)
    assert "locked" in (await south.tap(lobby, data=f"opt:{club.table.id}:stake:10")).text


@simulated
async def test_an_admin_pauses_a_table_by_its_number(club):
    await club.start(people=2)
    admin = club.users[2]
    await club.say(club.users[3], "/new", club.group)
    assert "not at this table" in (await club.say(admin, "/pause 1", club.group)).text
    club.group.promote(admin)
    assert "Which table?" in (await club.say(admin, "/pause", club.group)).text
    assert "West paused the table" in (await club.say(admin, "/pause 1", club.group)).text
    assert club.table.paused


@simulated
async def test_a_quiet_table_still_answers_what_is_asked_in_the_group(club):
    await club.start(people=2, quiet="on")
    east, south, west, _ = club.users
    await club.say(west, "/start")
    asked = [
        (south, "/pause", "South paused"),
        (east, "/resume", "East resumed"),
        (south, "/auto", "playing for South"),
        (south, "/auto", "South is back"),
        (west, "/join", "West takes over"),
    ]
    for user, command, answer in asked:
        assert answer in (await club.say(user, command, club.group)).text
    await club.say(east, "/end", club.group)
    assert await club.tap(east, "Play on", club.group) == "The match goes on."
    assert "called off" in story(club.group)


@simulated
async def test_names_that_shorten_alike_are_told_apart(club):
    club.users[:2] = [club.newcomer(f"Alexander the {which}") for which in ("Great", "Lesser")]
    await club.start(people=2)
    assert "Alexander the…①" in story(club.group)
    assert "Alexander the…②" in story(club.group)


@pytest.mark.slow
@simulated(stage=real_limits)
async def test_starting_and_ending_solo_games_crowds_nobody_out(club):
    pest = club.telegram.user("Pest")

    async def pester():
        while True:
            pest.start("play")
            await asyncio.sleep(1)
            pest.command("/end now")
            await asyncio.sleep(1)

    pestering = asyncio.create_task(pester())
    await club.settle(120)
    others = [club.telegram.user(f"P{n}") for n in range(20)]
    for user in others:
        user.start("play")
        await club.settle(2)
    pestering.cancel()
    assert all(club.services.tables.of_user(user.id) for user in others)


@pytest.mark.slow
@simulated(stage=real_limits)
async def test_toggling_and_reopening_put_few_posts_in_a_groups_queue(club):
    await club.start(people=2)
    south, pest = club.users[1], club.newcomer("Pest")
    menu, most = await club.say(pest, "/start"), 0
    greeting = await club.say(pest, "/help", club.group)
    for _ in range(60):
        south.command("/auto")
        await pest.tap(greeting, data="new")
        if table := club.services.tables.of_user(pest.id):
            await pest.tap(menu, data=f"start:{table.id}")
            pest.command("/leave")
        await club.settle(2)
        most = max(most, sum(chat == club.group.id for _, chat, _ in await queued(club)))
    assert most < 25
    assert "several tables in a row" in (await pest.tap(greeting, data="new")).text


@pytest.mark.parametrize("step", [-3600, 3600])
@simulated(pause=1)
async def test_setting_the_machines_clock_neither_stops_nor_hurries_play(club, rig, step):
    rig(LONG)
    await club.start()
    club.stage.clock_error = step
    await club.settle(55)
    assert not club.table.match.deal.turns
    await club.settle(10)
    assert len(club.table.match.deal.turns) == 1
    (shown,) = [entity["unix_time"] for entity in club.panel(club.due).entities if "unix_time" in entity]
    assert 50 < shown - club.stage.wall() <= 60


@simulated(pause=1)
async def test_a_clock_set_back_during_a_restart_holds_up_no_deal(club, rig):
    rig(RED_WINS)
    await club.start()
    await club.play_until(lambda: club.table.match.deal.result)
    await club.shut_down()
    club.stage.clock_error = -3600
    await club.boot()
    await club.settle(10)
    assert club.table.match.deal.number == 2


@simulated
async def test_a_queued_weekly_post_does_not_name_someone_since_forgotten(club, rig):
    rig(RED_WINS)
    await club.start("/new 1")
    await club.play_out()
    club.expects_no_refusal = False
    club.group.mute_bot()
    club.stage.clock_error = WEEK
    await announce_weeks(club.services)
    await club.say(club.users[0], "/forgetme")
    await club.tap(club.users[0], "Forget me")
    assert b"East" not in b"".join(body for _, _, body in await queued(club))
    club.group.unmute_bot()
    text = (await club.group.wait_for("winners", within=700)).text
    assert "West" in text
    assert "East" not in text


@simulated
async def test_a_rematch_at_a_stake_locked_since_needs_its_openers_consent_too(club, rig):
    rig(RED_WINS)
    await club.start("/new 1", people=2)
    await club.play_out()
    admin, south = club.users[:2]
    menu = await club.say(admin, "/defaults", club.group)
    for data in ("dopt:stake:50", "dlock:1"):
        await admin.tap(menu, data=data)
    await club.tap(south, "Rematch")
    assert "South has not accepted" in await club.tap(admin, "Start", club.group)
