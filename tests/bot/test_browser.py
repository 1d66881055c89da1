"""The one test in a real browser: a newcomer's first deal, and the tribute after it."""

import asyncio
from random import Random

from guandan_bot.app import World, running
from guandan_bot.sandbox import NO_LIMITS, serve
from guandan_bot.settings import Settings
from testkit.stage import UNLIMITED, NoWorker
from tests.browser import PHONE, chromium, click_if_there, cut_labels, open_page


async def test_one_click_starts_a_game_that_can_be_played_through_a_tribute(tmp_path):
    async with chromium() as browser, serve(limits=NO_LIMITS) as sandbox:
        settings = Settings(tmp_path / "bot.db", sandbox.token, sandbox.url, pause=0, rates=UNLIMITED)
        async with (
            running(settings, World(rng=Random(1), worker=NoWorker())),
            open_page(browser, sandbox.url, size=PHONE, locale="zh-CN") as page,
        ):
            await page.click("#play")
            chat = page.locator("#private")
            choices = chat.get_by_role("button", name="不出", exact=True).or_(chat.locator(".key.success"))
            async with asyncio.timeout(300):
                while "还贡：" not in (shown := await chat.inner_text()):
                    assert not await cut_labels(page)
                    # The panel may be replaced under the pointer, and a late click does no harm.
                    await click_if_there(choices.last)
            assert "头游" in shown
            assert "进贡：" in shown
            assert await chat.locator("img").count() >= 1
