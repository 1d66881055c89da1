"""The page's first load, in Chromium on a slow connection with a slow processor."""

import shutil
import statistics
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.load.process import DATABASE
from benchmarks.load.seeding import Party, Seeder
from benchmarks.load.trials import Figures
from benchmarks.web.sockets import bot_with_table, settled
from guandan_bot.sandbox import Sandbox
from testkit.web import launch

# Lighthouse's slow 4G: a round trip of 150 ms, 1.6 Mbit/s down and 750 kbit/s up.
SLOW_4G = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
CPU_SLOWED = 4
LOADS = 5
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# It notes when the frame after the one that holds the whole hand begins.
_WATCH = """new MutationObserver((_, observer) => {
    if (document.querySelectorAll("#hand .card").length >= CARDS) {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => { window.readyAt = performance.now(); }));
    }
}).observe(document, {childList: true, subtree: true});"""


async def measure(server: Sandbox, folder: Path, rng: Random) -> Figures:
    from playwright.async_api import async_playwright

    if (path := next(filter(None, map(shutil.which, _NAMES)), None)) is None:
        raise SystemExit("There is no Chromium on PATH. Install it, or leave `phone` out of --trials.")
    party = Party.of(server.telegram)
    (table,) = await Seeder(folder / DATABASE, rng, fresh=True).seat([party])
    assert table.match is not None
    seat = table.match.deal.due[0]
    async with bot_with_table(server, folder) as (bot, url), async_playwright() as playwright:
        await settled(bot)
        browser = await playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        address, cards = launch(party.users[seat], url).url, len(table.match.hands[seat])
        loads = [await _load(browser, address, cards) for _ in range(LOADS)]
        await browser.close()
    print("phone", ", ".join(f"{seconds:.2f} s" for seconds, _ in loads), flush=True)
    return {
        "page_kb": round(max(size for _, size in loads) / 1000, 1),
        "ready_s": round(statistics.median(seconds for seconds, _ in loads), 2),
    }


async def _load(browser: Any, address: str, cards: int) -> tuple[float, int]:
    """With an empty cache: the seconds until the hand is drawn, and the bytes of every response, headers included."""
    context = await browser.new_context(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)
    page, sizes = await context.new_page(), []
    tools = await context.new_cdp_session(page)
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    await tools.send("Network.enable")
    await tools.send("Network.emulateNetworkConditions", SLOW_4G)
    await tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWED})
    await page.add_init_script(_WATCH.replace("CARDS", str(cards)))
    await page.goto(address, wait_until="networkidle")
    while (ready_at := await page.evaluate("() => window.readyAt")) is None:
        if await page.evaluate("() => performance.now()") > 30_000:
            raise RuntimeError("The page never showed the hand.")
        await page.wait_for_timeout(200)
    await context.close()
    return ready_at / 1000, sum(sizes)
