"""The page's phone as a Mini App's client. The app here is Telegram's own script, which judges what it is told."""

from contextlib import asynccontextmanager
from urllib.parse import parse_qsl

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, MenuButtonWebApp, WebAppInfo

from guandan_bot.sandbox import serve
from guandan_bot.sandbox.mini_apps import sign
from tests.browser import DESKTOP, chromium, open_page
from tests.page.phone import node_file

pytestmark = pytest.mark.browser


def keyboard(**kind):
    return InlineKeyboardMarkup([[InlineKeyboardButton("Open", **kind)]])


@pytest.fixture
async def app_url(telegram):
    script = node_file("@twa-dev/sdk/src/telegram-web-apps.js")

    async def page(request):
        html = f"<!doctype html><script>{script}; window.app = Telegram.WebApp</script>"
        return web.Response(text=html, content_type="text/html")

    app = web.Application()
    app.router.add_get("/", page)
    async with Server(app, host="127.0.0.1") as server:
        telegram.main_web_app = str(server.make_url("/"))
        yield telegram.main_web_app


@asynccontextmanager
async def phone(telegram):
    async with chromium() as browser, serve(telegram) as sandbox, open_page(browser, sandbox.url, size=DESKTOP) as page:
        yield page


async def opened(page):
    frame = await (await page.wait_for_selector(".mini-app.ready iframe")).content_frame()
    await frame.wait_for_function("window.app")
    return frame


async def holds(frame, condition):
    await frame.wait_for_function(condition, polling=20, timeout=15_000)


async def choose(page, item):
    await page.get_by_role("button", name="More").click()
    await page.get_by_role("button", name=item).click()


async def test_each_route_opens_the_app_with_data_signed_for_whoever_tapped(bot, telegram, group, east, app_url):
    await bot.send_message(east.id, "Hi", reply_markup=keyboard(web_app=WebAppInfo(f"{app_url}?by=button")))
    await bot.send_message(group.id, "Hi", reply_markup=keyboard(url=f"https://t.me/{telegram.username}?startapp=t7"))
    async with phone(telegram) as page:
        assert await page.locator("#private .open-app").is_hidden()
        await bot.set_chat_menu_button(menu_button=MenuButtonWebApp("Table", WebAppInfo(f"{app_url}?by=menu")))
        routes = {
            "#private .key": "?by=button",
            "#private .open-app": "?by=menu",
            "#group .key": "?tgWebAppStartParam=t7",
        }
        for button, query in routes.items():
            await page.click(button)
            frame = await opened(page)
            assert await frame.evaluate("[location.search, app.initDataUnsafe.user.id]") == [query, east.id]
            init_data = await frame.evaluate("app.initData")
            fields = {name: value for name, value in parse_qsl(init_data) if name != "hash"}
            assert sign(telegram.token, fields) == init_data
            await page.get_by_role("button", name="Close").click()
            assert await page.locator("iframe").count() == 0
        assert (fields["start_param"], fields["chat_type"]) == ("t7", "supergroup")


async def test_the_app_follows_the_phones_size_theme_and_visibility(bot, telegram, east, south, app_url):
    await bot.set_chat_menu_button(menu_button=MenuButtonWebApp("Table", WebAppInfo(app_url)))
    async with phone(telegram) as page:
        await page.click("#private .open-app")
        frame = await opened(page)
        await holds(frame, "!app.isExpanded && app.viewportStableHeight < innerHeight * 0.6")
        await frame.evaluate("app.expand()")
        await holds(frame, "app.isExpanded && app.viewportStableHeight == innerHeight && innerHeight > 640")

        assert await frame.evaluate("app.colorScheme") == "light"
        await choose(page, "Dark theme")
        await holds(frame, "app.colorScheme == 'dark'")

        await frame.evaluate("app.requestFullscreen()")
        await holds(frame, "app.isFullscreen && app.safeAreaInset.top > 0 && app.contentSafeAreaInset.top > 0")
        await choose(page, "Turn sideways")
        await holds(frame, "innerWidth == 844 && app.viewportStableHeight == 390 && app.safeAreaInset.left > 0")
        await frame.evaluate("app.exitFullscreen()")
        await holds(frame, "!app.isFullscreen && !app.safeAreaInset.left && !app.contentSafeAreaInset.top")

        for leave, come_back in (
            (".app-minimise", ".app-title"),
            (f"#users >> text={south.name}", "#users >> text=East"),
        ):
            await page.click(leave)
            await holds(frame, "!app.isActive")
            assert await page.locator("iframe").is_hidden()
            await page.click(come_back)
            await holds(frame, "app.isActive")


async def test_the_phone_obeys_the_app_and_nobody_else(bot, telegram, east, app_url):
    await bot.set_chat_menu_button(menu_button=MenuButtonWebApp("Table", WebAppInfo(app_url)))
    async with phone(telegram) as page:
        await page.click("#private .open-app")
        frame = await opened(page)
        await page.evaluate("""postMessage('{"eventType": "web_app_close"}', "*")""")
        for junk in ("7", "'{'", "'null'", "{eventType: 'web_app_close'}", """'{"eventType": "constructor"}'"""):
            await frame.evaluate(f"parent.postMessage({junk}, '*')")

        await frame.evaluate("void app.BackButton.onClick(() => app.BackButton.hide()).show()")
        await page.get_by_role("button", name="Back").click()
        await page.get_by_role("button", name="Close").wait_for()

        await frame.evaluate("app.setHeaderColor('#123456'); app.lockOrientation()")
        await frame.evaluate("void app.HapticFeedback.impactOccurred('heavy')")
        await page.wait_for_selector(".app-buzz[data-kind=impact]")
        colour = await page.eval_on_selector(".app-header", "header => getComputedStyle(header).backgroundColor")
        assert colour == "rgb(18, 52, 86)"
        assert await page.locator(".app-turn").is_disabled()

        await choose(page, "Reload")
        old, frame = frame, await opened(page)
        assert old.is_detached()
        await frame.evaluate(f"app.openTelegramLink('https://t.me/{telegram.username}?start=back')")
        await east.chat.until(lambda: [message for message in east.chat.messages if message.text == "/start back"])
        await holds(frame, "!app.isActive")
        await frame.evaluate("setTimeout(app.close)")
        await page.wait_for_selector(".mini-app", state="detached")


async def test_only_an_app_on_this_machine_that_the_bot_offered_is_opened(bot, telegram, east):
    here, elsewhere = "http://127.0.0.1:1/", "https://app.invalid/"
    near = await bot.send_message(east.id, "Hi", reply_markup=keyboard(web_app=WebAppInfo(here)))
    far = await bot.send_message(east.id, "Hi", reply_markup=keyboard(web_app=WebAppInfo(elsewhere)))
    async with serve(telegram) as sandbox, aiohttp.ClientSession(sandbox.url) as client:
        for message, text, status in (
            (near.id, here, 200),
            (far.id, elsewhere, 400),
            (far.id, here, 404),
            (0, "", 400),
        ):
            action = {"do": "app", "user": east.id, "message": message, "text": text}
            assert (await client.post("/page/act", json=action)).status == status
