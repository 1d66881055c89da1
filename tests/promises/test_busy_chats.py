"""A group with eight tables, and a solo game, under Telegram's limits in simulated time."""

import asyncio
from random import Random

import pytest

from guandan_bot.chat.links import Links
from guandan_bot.chat.story.screens import post_screen
from guandan_bot.locales import words
from guandan_bot.sandbox import virtual_time
from guandan_bot.tables.posts import Post, Scene, TrickNews
from guandan_engine.events import Standing
from guandan_engine.notation import read_level
from testkit import busy, players, solo
from testkit.chaos.reading import pictures_as_values
from testkit.stage import real_limits
from tests.harness import simulated


@pytest.mark.slow
def test_eight_tables_leave_room_for_answers_and_are_told_whole(tmp_path):
    with pictures_as_values():
        run = virtual_time.run(busy.evening(tmp_path / "bot.db", 1, 0, people=1))
    assert max(run.lobby_waits + run.reply_waits) < 5
    assert max(run.five_waits) < 20
    assert (run.flood_errors, run.story.untold) == (0, 0)
    assert len(run.story.lags) > 100
    assert max(run.story.lags) < 70


@pytest.mark.slow
@simulated(stage=real_limits)
async def test_a_waiting_lobby_comes_down_through_the_story_less_and_less_often(club):
    group, playing = club.group, []
    for number in range(3):
        user = club.newcomer(f"Player {number}")
        await players.start_table(group, [user], "/new")
        playing.append(asyncio.create_task(players.play(user, Random(number), 3)))
    await players.sit_down(group, club.users[:1])

    def lobbies():
        return [message.id for message in group.messages if players.labelled(message, "Start")]

    seen = [lobbies()[-1]]
    moved_at = []
    with pictures_as_values():
        for second in range(180):
            await club.settle(1)
            if lobbies()[-1] != seen[-1]:
                seen.append(lobbies()[-1])
                moved_at.append(second)
    assert len(moved_at) == 3
    assert 18 <= moved_at[0] <= 35
    assert moved_at[2] - moved_at[1] >= 75
    assert lobbies() == seen[-1:]
    lobby = group.by_id[seen[-1]]
    await club.users[1].tap(lobby, players.labelled(lobby, "Join"))
    await club.settle(3)
    assert club.users[1].id in club.table.seated
    for task in playing:
        task.cancel()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_a_solo_game_stays_within_20_a_minute_and_tells_every_trick_in_order(tmp_path, seed):
    with pictures_as_values():
        run = virtual_time.run(solo.sitting(tmp_path / "bot.db", 3, seed))
    assert run.most_a_minute <= 20
    assert max(run.prompts) < 0.2
    assert max(run.redraws) < 3.2
    assert sum(wait > 0.2 for wait in run.redraws) < len(run.redraws) / 10
    assert len(run.tricks) > 20
    rest = "\n".join(message.html for message in run.user.chat.messages)
    for trick in run.tricks:
        _, found, rest = rest.partition(busy.text_of(trick.post))
        assert found


@simulated(stage=real_limits)
async def test_a_solo_games_gathered_tricks_survive_a_restart_and_its_hand_stays_below(club):
    user = club.users[0]
    await club.say(user, "/new 1")
    await club.tap(user, "Start")
    await club.play_until(lambda: len(club.table.match.deal.tricks) == 4, [user], think=5)
    assert not user.chat.find("Trick 4")
    await club.restart()
    await club.settle(10)
    assert user.chat.find("Trick 4")
    assert user.chat.last == players.prompt_of(user)


@pytest.mark.parametrize(
    ("language", "levels"),
    [("en", "🔴Red at 5 · 🔵Blue at K"), ("zh_Hans", "🔴红队打5 · 🔵蓝队打K"), ("zh_Hant", "🔴紅隊打5 · 🔵藍隊打K")],
)
def test_a_trick_shows_both_teams_levels_if_they_were_stored(language, levels):
    def lines(standing):
        post = Post(Scene(1, 1, players=(None,) * 4), TrickNews(2, 1, read_level("5"), (), None, standing), 0)
        return post_screen(words(language), post, Links(""), "").text.split("\n")[1:]

    assert lines(Standing((read_level("5"), read_level("K")))) == [levels]
    assert lines(None) == []
