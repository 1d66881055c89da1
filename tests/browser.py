"""The sandbox's chat page in the machine's own Chromium. No browser is ever downloaded."""

import os
import shutil
from contextlib import asynccontextmanager, suppress
from importlib.util import find_spec
from urllib.parse import urlencode

import pytest

from guandan_bot.sandbox import serve

PHONE = (390, 844)
SMALL_PHONE = (360, 740)
DESKTOP = (900, 900)

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@asynccontextmanager
async def chromium():
    """A headless browser. Without Playwright or Chromium the calling test is skipped, or fails in CI."""
    give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
    if find_spec("playwright") is None:
        give_up("no Playwright; `uv run --group browser pytest -m browser` plays the chat page in a browser")
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        give_up("no Chromium on PATH; install it (apt install chromium) to play the chat page in a browser")
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=_FLAGS)
        try:
            yield browser
        finally:
            await browser.close()


@asynccontextmanager
async def open_page(browser, url, *, size=DESKTOP, locale="en-US", scale=1):
    """The chat page, once it is drawn. A script error on it fails the block."""
    width, height = size
    page = await browser.new_page(viewport={"width": width, "height": height}, locale=locale, device_scale_factor=scale)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    try:
        await page.goto(url)
        await page.wait_for_selector("body[data-user]")
        yield page
    finally:
        await page.close()
    assert not errors, errors


async def click_if_there(locator, milliseconds=500):
    from playwright.async_api import TimeoutError as NothingToClick

    with suppress(NothingToClick):
        await locator.click(timeout=milliseconds)


async def cut_labels(page):
    """The labels of the visible buttons that end in an ellipsis."""
    # scrollWidth is rounded, and would miss a label that is over by a fraction of a pixel.
    script = """keys => keys.filter(key => {
        const label = document.createRange();
        label.selectNodeContents(key);
        const room = key.getBoundingClientRect().width - 2 * parseFloat(getComputedStyle(key).paddingLeft);
        return room > 0 && label.getBoundingClientRect().width > room + 0.02;
    }).map(key => key.textContent)"""
    return await page.eval_on_selector_all(".key", script)


async def screenshot(browser, url, user, path, *, group=None, width=PHONE[0], height=PHONE[1]):
    """Photograph `user`'s private chat, or `group` as they see it, at phone width. Returns the cut labels.

    `url` is a running sandbox's. With None, the user's Telegram is served just for the picture.
    """
    if url is None:
        async with serve(user.telegram) as sandbox:
            return await screenshot(browser, sandbox.url, user, path, group=group, width=width, height=height)
    query = {"user": user.id, "language": user.language_code, "bare": 1}
    if group:
        query |= {"group": group.id, "view": "group"}
    async with open_page(browser, f"{url}/?{urlencode(query)}", size=(width, height), scale=2) as page:
        await page.eval_on_selector_all("img", "images => Promise.allSettled(images.map(image => image.decode()))")
        await page.screenshot(path=path)
        return await cut_labels(page)
