"""Watching a table."""

import asyncio
from itertools import pairwise
from random import Random

import pytest

from guandan_bot.sandbox import virtual_time
from guandan_bot.tables.company import watching
from guandan_bot.tables.model import Chair, Player, Seating, Table
from guandan_bot.tables.origin import Round
from guandan_bot.tables.seating import kept_seats
from testkit import players
from testkit.chaos.reading import pictures_as_values
from testkit.stage import real_limits
from tests.bot.reading import bare, green, story
from tests.bot.test_picker import REST
from tests.harness import club_on, simulated


def panel(user):
    return user.chat.find(button="Stop watching")


async def watch(club, name="Guest"):
    guest = club.newcomer(name)
    await club.tap(guest, "Watch", club.group)
    return guest


def link(club, table_id):
    return f"https://t.me/{club.telegram.username}?start=watch_{table_id}"


@simulated
async def test_a_newcomer_is_led_to_one_live_panel_that_ends_with_the_match(club, rig):
    rig("♠3 ♠9" + REST)
    await club.start("/new 1")
    guest = await watch(club)
    first = panel(guest)
    assert "Table 1 · Club" in first.text
    assert "⏳ East to play" in first.text
    await club.say(club.users[0], "play 3")
    await club.tap(club.users[2], "Talk")
    await club.tap(club.users[2], "Well played")
    assert "East: single 3♠" in bare(panel(guest).text)
    assert "West: Well played" in panel(guest).text
    await club.play_out()
    (last,) = [message for message in guest.chat.messages if message.from_bot]
    assert (last.id, last.buttons) == (first.id, [])
    assert "won the match" in last.text
    assert not club.services.panels.exists(guest.id, "watch:1")


@simulated
async def test_hidden_counts_stay_hidden(club):
    await club.start(hide_counts="on")
    await club.play_until(lambda: len(club.table.match.deal.turns) > 2)
    assert panel(await watch(club)).text.count("(?)") == 4


@simulated
async def test_stopping_takes_the_panel_away_and_watching_again_brings_one(club):
    await club.start()
    guest = await watch(club)
    await club.tap(guest, "Watch", club.group)
    assert [message for message in guest.chat.messages if message.from_bot] == [guest.chat.last]
    assert await club.tap(guest, "Stop watching") == "You have stopped watching."
    await club.play_until(lambda: club.table.match.deal.tricks)
    assert story(guest.chat) == ""


@pytest.mark.parametrize("hides_members", [False, True])
@simulated
async def test_a_forwarded_link_shows_an_outsider_nothing(club, hides_members):
    club.group.hides_members, club.expects_no_refusal = hides_members, not hides_members
    await club.start()
    assert panel(await watch(club))
    stranger = club.telegram.user("Stranger", "en")
    stranger.open_link(link(club, club.table.id))
    await club.settle()
    assert story(stranger.chat).startswith("Only members")
    assert "Only members" in (await stranger.tap(stranger.chat.last, data=f"watch:{club.table.id}")).text
    other = club.telegram.group("Other", [stranger])
    menu = await club.say(stranger, "/language", other)
    assert "Only members" in (await stranger.tap(menu, data=f"watch:{club.table.id}")).text
    assert not panel(stranger)


@simulated
async def test_nobody_watches_a_solo_game_or_a_table_that_is_not_there(club):
    east, south = club.users[:2]
    await club.say(east, "/start play")
    assert "Only members" in (await club.say(south, f"/start watch_{club.table.id}")).text
    for payload in ("watch", "watch_x", "watch_99"):
        assert "has closed" in (await club.say(south, f"/start {payload}")).text


@simulated
async def test_leaving_the_group_being_forgotten_or_blocking_the_bot_ends_it(club):
    club.expects_no_refusal = False
    await club.start()
    leaver, forgotten, blocker = [await watch(club, name) for name in "ABC"]
    club.group.leave(leaver)
    blocker.block()
    await club.say(forgotten, "/forgetme")
    await club.tap(forgotten, "Forget me")
    await club.play_until(lambda: club.table.match.deal.tricks)
    assert not panel(leaver)
    assert not panel(forgotten)
    assert club.services.spectators.at(club.table.id, "chat") == []
    stored = await club.services.db.read(lambda db: db.execute("SELECT name FROM panels").fetchall())
    assert not [name for (name,) in stored if name.startswith("watch")]


@simulated
async def test_the_same_panel_goes_on_after_a_restart(club, rig):
    rig("♠3 ♠9" + REST)
    await club.start()
    guest = await watch(club)
    first = panel(guest)
    await club.restart(down_for=30)
    await club.say(club.users[0], "play 3")
    assert panel(guest).id == first.id
    assert "⏳ South to play" in panel(guest).text


@simulated
async def test_a_player_cannot_watch_and_a_seat_in_play_ends_watching(club):
    await club.start(people=1)
    east, south, west, _ = club.users
    first = club.group.find(button="Watch")
    assert "already have a seat" in await club.tap(east, "Watch", club.group)
    await club.tap(west, "Watch", club.group)
    await club.tap(west, "Join", club.group)
    assert not panel(west)
    lobby = await players.sit_down(club.group, [south])
    await south.tap(first, "Watch")
    await club.settle()
    assert panel(south)
    await south.tap(lobby, "Start")
    await club.settle()
    assert not panel(south)
    assert "playing at another table" in (await south.tap(first, "Watch")).text


@simulated
async def test_a_solo_game_is_put_aside_only_when_its_player_agrees(club):
    await club.start()
    guest = club.newcomer()
    await club.say(guest, "/start play")
    await club.tap(guest, "Watch", club.group)
    assert not panel(guest)
    await club.tap(guest, "Put it aside and watch")
    assert panel(guest)
    assert not club.services.tables.of_user(guest.id)
    await club.say(guest, "/start")
    await club.tap(guest, "Resume my game")
    assert not panel(guest)


@simulated
async def test_a_full_table_says_so_until_someone_stops(club):
    await club.start()
    guests = [await watch(club) for _ in range(watching.MOST_A_TABLE)]
    late = club.newcomer()
    assert "can have 20 spectators" in await club.tap(late, "Watch", club.group)
    await club.tap(guests[0], "Stop watching")
    await club.tap(late, "Watch", club.group)
    assert panel(late)


@pytest.mark.parametrize("duplicate", [False, True])
@simulated
async def test_a_tournaments_table_is_watched_from_its_group_unless_it_is_duplicate(club, duplicate):
    east, guest = club.users[0], club.newcomer()
    origin = Round(club.group.id, 1, 1, 1, "Club", duplicate)
    seating = Seating([Chair(kept_for=Player(east.id, east.name)), Chair(), Chair(), Chair()])
    table_id = await club.services.tables.open_kept(Table(0, origin, seating=seating), kept_seats.wait)
    answer = await guest.tap(await club.say(guest, "/language", club.group), data=f"watch:{table_id}")
    guest.open_link(link(club, table_id))
    await club.settle()
    if duplicate:
        assert "same cards" in answer.text
        assert "same cards" in guest.chat.last.text
        assert not panel(guest)
    else:
        assert "not started" in panel(guest).text
        await east.tap(await club.say(east, "/start"), data=f"join:{table_id}")
        await club.settle()
        assert "to play" in panel(guest).text


async def evening(db, spectators_a_table):
    """How long each prompt took, and when each spectator's panel changed."""
    async with club_on(real_limits(db)) as club:
        waits, due, edits, playing = [], {}, [], []
        for number in range(10):
            users = [club.telegram.user(f"Player {number}{seat}", "en") for seat in range(4)]
            group = club.telegram.group(f"Club {number}", users)
            await players.start_table(group, users)
            playing += users
            for _ in range(spectators_a_table):
                guest = club.telegram.user("Guest", "en")
                group.join(guest)
                await players.tap_label(guest, group, "Watch")
                edits.append(times := [])
                guest.chat.subscribe(lambda c, times=times: c.kind == "edited" and times.append(virtual_time.now()))

        class Prompts:
            def changed(self, update):
                due.update(dict.fromkeys(update.prompted, virtual_time.now()))

        def arrived(change):
            message = change.message
            prompts = change.kind == "sent" and (green(message) or players.labelled(message, "Pass"))
            if prompts and message.chat_id in due:
                waits.append(virtual_time.now() - due.pop(message.chat_id))

        await club.settle(15)
        for times in edits:
            times.clear()
        club.services.tables.watchers.append(Prompts())
        club.telegram.subscribe(arrived)
        tasks = [asyncio.create_task(players.play(user, Random(n), 2 + n / 10)) for n, user in enumerate(playing)]
        await club.settle(60)
        for task in tasks:
            task.cancel()
        return sorted(waits), edits


@pytest.mark.slow
def test_two_hundred_spectators_hold_up_no_prompt_at_ten_tables_and_take_fair_turns(tmp_path):
    with pictures_as_values():
        (alone, _), (watched, edits) = (virtual_time.run(evening(tmp_path / f"{n}.db", n)) for n in (0, 20))
    # Until every table has moved, the first spectators have nobody to take turns with.
    all_stale = min(times[0] for times in edits) + 5
    counts = [sum(at > all_stale for at in times) for times in edits]
    assert len(watched) >= 0.98 * len(alone) > 150
    assert watched[-len(watched) // 20] <= alone[-len(alone) // 20] + 0.05
    assert max(counts) - 1 <= min(counts) >= 1
    assert all(later - earlier > 3.9 for times in edits for earlier, later in pairwise(times))
