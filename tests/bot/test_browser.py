"""The one test in a real browser: a newcomer's first deal, and the tribute after it."""

from random import Random

from benchmarks.stage import UNLIMITED, NoWorker
from guandan_bot.app import World, running
from guandan_bot.sandbox import NO_LIMITS, serve
from guandan_bot.settings import Settings
from tests.browser import PHONE, chromium, cut_labels, open_page


async def test_one_click_starts_a_game_that_can_be_played_through_a_tribute(tmp_path):
    async with chromium() as browser, serve(limits=NO_LIMITS) as sandbox:
        settings = Settings(tmp_path / "bot.db", sandbox.token, sandbox.url, pause=0, rates=UNLIMITED)
        async with (
            running(settings, World(rng=Random(1), worker=NoWorker())),
            open_page(browser, sandbox.url, size=PHONE, locale="zh-CN") as page,
        ):
            await page.click("#play")
            chat, answered = page.locator("#private"), ""
            while "还贡：" not in answered:
                # Wait for a prompt that differs from the one just answered.
                await page.wait_for_function(
                    "old => { const text = document.querySelector('#private').innerText;"
                    " return text !== old && text.includes('轮到你') }",
                    arg=answered,
                )
                answered = await chat.inner_text()
                assert not await cut_labels(page)
                passing = chat.get_by_role("button", name="不出", exact=True)
                await (passing if await passing.count() else chat.locator(".key.success")).first.click()
            assert "头游" in answered
            assert "进贡：" in answered
            assert await chat.locator("img").count() >= 1
        assert not sandbox.telegram.refused
