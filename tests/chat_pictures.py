"""Photographs the chat for the players' guide: `uv run --group browser python -m tests.chat_pictures`."""

import asyncio
import tempfile
from pathlib import Path

from PIL import Image

from guandan_bot.sandbox import virtual_time
from testkit.stage import Stage
from tests.browser import chromium, screenshot
from tests.harness import club_on
from tests.page.pictures import DOCS, NAMES, side_by_side


async def play(folder, language):
    """Play until someone with half a hand has a pair to beat, and return them with their group."""
    stage = Stage(folder / f"{language}.db", seed=3)
    async with club_on(stage, language=language) as club:
        for user, name in zip(club.users, NAMES[language[:2]], strict=True):
            user.name = name
        await club.start("/new")

        def is_telling():
            deal = club.table.match.deal
            has_pair = deal.top and len(deal.top.play.cards) == 2 and len(deal.trick) > 1
            return has_pair and club.due and 10 < len(club.view(club.due).hand) < 17

        await club.play_until(is_telling, think=3)
        await club.settle(5)
        moment = virtual_time.now()
        shown = club.due, club.group
    stage.telegram.now = lambda: moment
    return shown


async def photograph(folder, user, group):
    async with chromium() as browser:
        for name, chat in (("group", group), ("hand", None)):
            assert not await screenshot(browser, None, user, folder / f"{name}.png", group=chat)
    return side_by_side([Image.open(folder / f"{name}.png") for name in ("group", "hand")])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for language in ("en", "zh-hans"):
            sheet = asyncio.run(photograph(Path(scratch), *virtual_time.run(play(Path(scratch), language))))
            sheet.save(DOCS / "players" / f"chat-{language[:2]}.webp", quality=70)
