"""When the bot counts as busy or crowded, and what its players see then."""

import asyncio
from itertools import groupby
from random import Random

import pytest

from guandan_bot.chat import services
from guandan_bot.chat.delivery.crowding import CALM_FOR, Crowding, Level
from guandan_bot.locales import words
from guandan_bot.sandbox import virtual_time
from guandan_bot.settings import Settings
from guandan_bot.tables import capacity
from guandan_bot.wording.cards import play_text
from guandan_bot.wording.markup import plain
from testkit import players
from testkit.stage import real_limits
from tests.harness import simulated

QUIET, BUSY, CROWDED = Level


def levels_through(*spells):
    """Each spell is (tables, seconds), with moves at random moments. Return the levels passed through."""

    async def main():
        crowding, rng, seen = Crowding(Settings.rates), Random(0), []
        for tables, seconds in spells:
            until = virtual_time.now() + seconds
            while virtual_time.now() < until:
                await asyncio.sleep(rng.expovariate(tables / 5))
                chat = len(seen) * 3 + 1
                crowding.note_sent(1 + (rng.random() < 0.45))
                crowding.note_wanted(chat, BUSY)
                for other in chat + 1, chat + 2, -chat:
                    crowding.note_wanted(other, QUIET)
                seen.append(crowding.level)
        return [level for level, _ in groupby(seen)]

    return virtual_time.run(main())


def test_the_level_follows_the_number_of_tables_up_and_down():
    assert levels_through((15, 200), (32, 200), (70, 100), (26, 200), (10, 200)) == [QUIET, BUSY, CROWDED, BUSY, QUIET]


@pytest.mark.parametrize(("tables", "levels"), [(26, [QUIET, BUSY]), (45, [QUIET, BUSY, CROWDED])])
def test_the_level_does_not_flap_at_a_threshold(tables, levels):
    assert levels_through((tables, 600)) == levels


def test_one_hurried_table_is_no_crowd():
    async def main():
        crowding = Crowding(Settings.rates)
        for _ in range(1000):
            await asyncio.sleep(0.01)
            crowding.note_wanted(1, QUIET)
        return crowding.level

    assert virtual_time.run(main()) is QUIET


def rush(club, level):
    """Have other tables want so many redraws that the bot is at this level for two minutes."""
    for chat_id in range(1, 351):
        club.services.scheduler.crowding.note_wanted(chat_id, Level(level - 1))
    assert club.services.scheduler.crowding.level is level


async def move(club):
    """Have whoever is due pass, or lead. Return them, and the answer to their tap."""
    user = club.due
    prompt = club.panel(user)
    answer = await user.tap(prompt, players.labelled(prompt, "Pass") or players.greens(prompt)[0])
    await club.settle(3)
    return user, answer.text


def sent_to(chat):
    seen = []
    chat.subscribe(lambda change: None if change.kind == "deleted" else seen.append(change.message))
    return seen


async def begin(club, level):
    await club.start("/new 2")
    await club.settle(10)
    await move(club)
    await club.settle(10)
    assert club.group.find("⏳")
    rush(club, level)


@simulated(stage=real_limits)
async def test_a_busy_bots_waiting_panels_hold_nothing_that_a_move_dates(club):
    await begin(club, BUSY)
    user, answer = await move(club)
    assert answer == "✅ You: pass"
    for waiting in set(club.users) - {club.due}:
        assert "moves are not shown" in club.panel(waiting).text
        assert "To beat" not in club.panel(waiting).text
    assert "To beat" in club.panel(club.due).text
    assert not club.group.find("⏳")
    seen = sent_to(user.chat)
    await move(club)
    assert not seen
    assert "To beat" in await club.tap(user, "The table now")


@simulated(stage=real_limits)
async def test_a_crowded_bot_sends_a_player_only_their_prompts_and_one_note(club):
    await begin(club, CROWDED)
    seen = sent_to((user := club.due).chat)
    for _ in range(12):
        mover, answer = await move(club)
        assert answer.startswith("✅")
        assert mover is club.due or "put away" in mover.chat.last.text
    assert ["🚦" in message.text for message in seen if message.silent] == [True]
    assert all("Your turn" in message.text for message in seen[1:])
    assert len(seen) > 2
    assert len([message for message in user.chat.messages if "Your turn" in message.text]) == (user is club.due)
    assert club.group.find("Trick 2")


@simulated(stage=real_limits)
async def test_a_hand_that_is_put_away_can_be_looked_at_and_brought_back(club):
    await begin(club, CROWDED)
    user, _ = await move(club)
    seen = sent_to(user.chat)
    cards = await club.tap(user, "My cards")
    assert club.due.name in await club.tap(user, "The table now")
    assert not seen
    # Someone else's move must not take back a panel that is waiting for the rate.
    club.services.scheduler._total.spend(asyncio.get_running_loop().time(), 40)
    await user.tap(user.chat.last, "Arrange")
    await move(club)
    assert cards in club.panel(user).text
    assert players.labelled(club.panel(user), "By rank")


@simulated(stage=real_limits)
async def test_cards_picked_while_crowded_are_told_at_once_and_drawn_together(club):
    await begin(club, CROWDED)
    prompt, seen = club.panel(user := club.due), sent_to(user.chat)
    for card in [button for button in prompt.buttons if (button.data or "").startswith("c:")][:14]:
        assert "Selected" in (await user.tap(prompt, card)).text
        await club.settle(0.6)
    await club.settle(2)
    assert len(seen) == 1
    assert sum(button.style == "primary" for button in seen[0].buttons) == 14
    # A delay that the player's own taps made is no trouble of ours, and earns no time.
    assert club.services.scheduler.hindered_for(user.id) < -60


@simulated(stage=real_limits)
async def test_a_pause_brings_the_hands_back_and_so_does_calm(club):
    await begin(club, CROWDED)
    user, _ = await move(club)
    await club.say(club.due, "/pause")
    assert players.labelled(club.panel(user), "▶ Resume")
    await club.settle(CALM_FOR + 20)
    await club.tap(user, "Resume")
    await move(club)
    await club.settle(5)
    assert not [each for each in club.users if each.chat.find("🚦")]
    assert "⏳" in club.panel(user).text
    assert club.group.find("⏳")


@simulated(stage=real_limits)
async def test_a_restart_takes_the_note_away_and_shows_the_hand(club):
    await begin(club, CROWDED)
    user, _ = await move(club)
    await club.restart()
    await club.settle(5)
    assert not user.chat.find("🚦")
    assert "To beat" in club.panel(user).text


@simulated(stage=real_limits)
async def test_when_calm_comes_the_note_leaves_only_for_the_hand(club, monkeypatch):
    await begin(club, CROWDED)
    user, _ = await move(club)
    monkeypatch.setattr(Crowding, "level", QUIET)
    # A step that is no move.
    await club.due.chat.wait_for("seconds left", within=60)
    await club.settle(3)
    assert not user.chat.find("🚦")
    assert "To beat" in club.panel(user).text


@simulated(stage=real_limits)
async def test_no_note_outlives_its_deal_or_promises_a_turn_that_will_not_come(club, monkeypatch):
    await begin(club, CROWDED)
    monkeypatch.setattr(Crowding, "level", CROWDED)
    user, _ = await move(club)
    await club.say(user, "/auto")
    await club.settle(3)
    assert not user.chat.find("put away")
    await club.play_until(lambda: club.table.deal_number == 2, think=1)
    await club.say(user, "/auto")
    await club.play_until(
        lambda: any(turn.seat == club.view(user).seat for turn in club.table.match.deal.turns), think=1
    )
    await club.settle(3)
    assert "Deal 2" in user.chat.find("put away").text


@simulated(stage=real_limits)
async def test_a_bot_that_stopped_with_many_hands_put_away_starts_crowded_and_sends_nothing_again(club, monkeypatch):
    await begin(club, CROWDED)
    for _ in range(4):
        await move(club)
    monkeypatch.setattr("guandan_bot.chat.delivery.crowding.RESUMES_ABOVE", 0.1)
    seen = [sent_to(user.chat) for user in club.users if user is not club.due]
    await club.restart()
    await club.settle(10)
    assert seen == [[], [], []]
    assert all(user.chat.find("put away") for user in club.users)
    await move(club)
    assert "Your turn" in club.panel(club.due).text


@simulated(stage=real_limits)
async def test_the_tables_in_play_take_their_room_straight_after_a_restart(club, monkeypatch):
    await club.start("/new 2")
    monkeypatch.setattr(capacity, "ALWAYS_ROOM_FOR", 0)
    monkeypatch.setattr(services, "TABLE_MESSAGES_A_SECOND", 30)
    await club.restart()
    assert "full" in (await club.say(club.newcomer(), "/new", club.group)).text
    await club.say(club.due, "/pause")
    await club.restart()
    assert players.labelled(await club.say(club.newcomer(), "/new", club.group), "Join")


@simulated(stage=real_limits)
async def test_a_player_whose_time_ran_out_is_shown_the_move_that_was_made(club, monkeypatch):
    await club.start("/new 2")
    monkeypatch.setattr(Crowding, "level", BUSY)
    user, hand = club.due, club.view(club.due).hand
    told = await user.chat.wait_for("Your time ran out", within=90)
    assert len(club.view(user).hand) < len(hand)
    assert f"You: {plain(play_text(words('en'), club.table.match.deal.top.play, club.view(user).level))}" in told.text
    await club.settle(3)
    for _ in range(4):
        await move(club)
    assert not user.chat.find("Your time ran out")


@simulated(stage=real_limits)
async def test_a_second_tap_that_takes_an_undrawn_tick_off_is_drawn_at_once(club):
    await begin(club, CROWDED)
    user = club.due
    prompt, seen = club.panel(user), sent_to(user.chat)
    kept, twice, *_ = (button for button in prompt.buttons if (button.data or "").startswith("c:"))
    for button in (kept, twice):
        await user.tap(prompt, button)
    assert not seen
    await user.tap(prompt, twice)
    await club.settle(0.3)
    ticked = [button.data for button in seen[-1].buttons if button.label not in {old.label for old in prompt.buttons}]
    assert kept.data in ticked
    assert twice.data not in ticked
