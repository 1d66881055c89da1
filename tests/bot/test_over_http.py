"""Whole matches through real python-telegram-bot, real sockets and the database's real thread."""

import asyncio
import re
from collections import Counter
from random import Random

import pytest

from guandan_bot.app import World, running
from guandan_bot.sandbox import NO_LIMITS, Telegram, serve
from guandan_bot.settings import Settings
from testkit import players
from testkit.stage import UNLIMITED, NoWorker
from tests.harness import NAMES, slow
from tests.sandbox.schema import check_requests


def timid(message, rng):
    """One team of these loses quickly, which keeps a match through A short."""
    passing = players.labelled(message, "Pass")
    return passing if passing and rng.random() < 0.9 else players.beginner(message, rng)


@pytest.mark.parametrize("people", [4, slow(1)])
@pytest.mark.parametrize("preset", [slow("standard"), "doubling", slow("huaian")])
async def test_a_match_to_passing_a_by_taps_alone(tmp_path, preset, people):
    telegram = Telegram(limits=NO_LIMITS)
    users = [telegram.user(name) for name in NAMES[:people]]
    group = telegram.group("Club", users)
    async with serve(telegram) as sandbox:
        settings = Settings(tmp_path / "bot.db", sandbox.token, sandbox.url, "en", 0, UNLIMITED)
        async with running(settings, World(rng=Random(2), worker=NoWorker())):
            await players.start_table(group, users, f"/new {preset}")
            styles = zip(users, [timid, players.beginner] * 2, strict=False)
            tasks = [asyncio.create_task(players.play(u, Random(u.name), choose=style)) for u, style in styles]
            end = await group.wait_for(button="Rematch", within=400)
            for task in tasks:
                task.cancel()
            assert "passed A and won" in end.text

            told = "\n".join(message.text for message in group.messages)
            results = re.findall(r"^\W(1st|2nd|3rd|last) \W(\w+) ([+-]\d+)", told, re.MULTILINE)
            users[0].command("/leaderboard", group)
            board = await group.wait_for(button="Points")
            if people == 4:
                await users[0].tap(board, "Points")
            board = await group.until(lambda: (m := group.by_id[board.id]) and "oints" in m.text.splitlines()[0] and m)
            for user in users:
                places = Counter(place for place, name, _ in results if name == user.name)
                points = sum(int(points) for _, name, points in results if name == user.name)
                user.command("/stats")
                stats = (await user.chat.wait_for("Deals")).text
                assert f"Deals {places.total()}" in stats
                assert f"Points {points:+d}" in stats
                assert f"1st {places['1st']}" in stats
                assert re.search(rf"{user.name}\W+{re.escape(f'{points:+d}')}", board.text)
    assert not telegram.refused
    assert not telegram.unanswered
    check_requests(telegram.requests)
