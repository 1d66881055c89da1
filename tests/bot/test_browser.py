"""In a real browser: a newcomer's first deal, and what a phone shows of a turn."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

import pytest

from guandan_bot.app import World, running
from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.hand.screens.keyboard import CARDS_A_ROW, face
from guandan_bot.chat.hand.taps import PassTurn
from guandan_bot.chat.lobby.screens import OPTION_PAGES, OptionPages
from guandan_bot.chat.lobby.taps import DefaultsPage, SetDefault
from guandan_bot.chat.parsing.table_options import read_table_options
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.locales import LANGUAGES, words
from guandan_bot.sandbox import NO_LIMITS, InProcessRequest, serve
from guandan_bot.settings import Settings
from guandan_bot.tables.options import Options
from guandan_bot.wording.markup import plain
from guandan_data.users import Preferences
from guandan_engine.cards import FACES, LEVELS
from guandan_engine.view import seat_view
from testkit.stage import UNLIMITED, NoWorker
from tests.bot.panels import panels, sample, table_at, turns
from tests.bot.test_limits import HANDS, table_with
from tests.browser import PHONE, SMALL_PHONE, chromium, click_if_there, cut_labels, open_page
from tests.hands import after, deal_from


@pytest.mark.browser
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


@asynccontextmanager
async def phone_showing(screens, language, size):
    async with chromium() as browser, serve(limits=NO_LIMITS) as sandbox:
        telegram = sandbox.telegram
        user, api = telegram.user("East", started=True), Api(telegram.token, sandbox.url, InProcessRequest(telegram))
        for screen in screens:
            await api.send(user.id, None, screen)
        address = f"{sandbox.url}/?user={user.id}&language={language.lower().replace('_', '-')}&bare=1"
        async with open_page(browser, address, size=size) as page:
            await page.wait_for_function(f"document.querySelectorAll('#private .message').length == {len(screens)}")
            await page.eval_on_selector_all("img", "images => Promise.all(images.map(image => image.decode()))")
            yield page


def screen_of(rows):
    """Wide enough to fill a phone, as a panel is."""
    return Screen("掼" * 30, [[Button(label, PassTurn(1, 1)) for label in row] for row in rows])


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
async def test_no_label_of_a_panel_is_cut_at_360_px(language):
    t = words(language)
    tables = [table_with(HANDS[2]), *sample(1, 12), *sample(2, 12)]
    keyboards = [screen.keyboard for table in tables for _, screen in panels(t, table, Preferences())]
    # A label's room depends only on how many share its row.
    labels = {(len(row), button.label) for keyboard in keyboards for row in keyboard for button in row}
    for marks in ({}, {"ticked": True}, {"locked": True}):
        labels |= {(CARDS_A_ROW, face(t, card, level, **marks)) for card in FACES for level in LEVELS}
    rows = []
    for abreast in range(1, CARDS_A_ROW + 1):
        same = sorted(label for count, label in labels if count == abreast)
        rows += [(same[at : at + abreast] + ["·"] * abreast)[:abreast] for at in range(0, len(same), abreast)]
    screens = [screen_of(rows[at : at + 16]) for at in range(0, len(rows), 16)]
    # A link's arrow takes some of its room.
    linked = {tuple(row) for keyboard in keyboards for row in keyboard if any(isinstance(b.action, str) for b in row)}
    screens.append(Screen("掼" * 30, [list(row) for row in {tuple(b.label for b in r): r for r in linked}.values()]))
    async with phone_showing(screens, language, (360, 760)) as page:
        assert await page.locator(".key").count() >= len(labels) > 300
        assert await cut_labels(page) == []


# How far below the top of the chat each message's play to beat begins, once its last row is at the chat's foot.
_HEADROOM = """(messages, words) => messages.map(message => {
    message.scrollIntoView({block: "end"});
    const chat = message.closest(".scroller").getBoundingClientRect();
    const margin = parseFloat(getComputedStyle(message.parentNode).paddingBottom);
    const line = [...message.querySelectorAll("b")].find(bold => bold.textContent == words);
    const parts = [line, message.querySelector("time")].map(part => part.getBoundingClientRect().top);
    return chat.height - margin - (message.getBoundingClientRect().bottom - Math.min(...parts));
})"""


@pytest.mark.slow
@pytest.mark.parametrize("language", ["zh_Hans", "en"])
async def test_the_play_to_beat_its_player_and_the_clock_are_on_screen_with_the_keyboard(language):
    t = words(language)
    longest = after(deal_from(f"♠3 ♠3 ♦3 ♦3 ♣3 ♣3 ♥3 ♥3 ♠4 | {HANDS[2]} | ♠5 | ♠6"), "♠3 ♠3 ♦3 ♦3 ♣3 ♣3 ♥3 ♥3")
    tables = [table_at(seat_view(longest, 1)), *[table for table in turns(2) if table.view.over][:2]]
    screens = [
        screen
        for table in tables
        for picture in (False, True)
        for _, screen in panels(t, table, Preferences(picture=picture))
    ]
    assert any(screen.picture and len(screen.keyboard) == 9 for screen in screens)
    async with phone_showing(screens, language, (390, 760)) as page:
        to_beat = plain(t("<b>To beat:</b> {play}", play="")).strip()
        assert min(await page.eval_on_selector_all("#private .message", _HEADROOM, to_beat)) >= 0


@pytest.mark.browser
@pytest.mark.parametrize("language", LANGUAGES)
async def test_no_option_is_cut_in_a_group_at_360_px(language):
    typed = ("", "淮安 过10 120分钟 两把不过 双上升4级 还对家小牌 加赛", "团团转 随机级牌 不进贡", "三把不过回J 不限时")
    t = words(language)
    lobbies = [OptionPages(t, read_table_options(t, text).apply(Options()), DefaultsPage, SetDefault) for text in typed]
    rows = list({tuple(row) for lobby in lobbies for page in OPTION_PAGES for row in lobby.rows(page)})
    async with chromium() as browser, serve(limits=NO_LIMITS) as sandbox:
        telegram = sandbox.telegram
        user, api = telegram.user("East"), Api(telegram.token, sandbox.url, InProcessRequest(telegram))
        group = telegram.group("Club", [user])
        for start in range(0, len(rows), 20):
            await api.send(
                group.id, None, screen_of([[button.label for button in row] for row in rows[start : start + 20]])
            )
        address = f"{sandbox.url}/?user={user.id}&group={group.id}&view=group&bare=1"
        async with open_page(browser, address, size=SMALL_PHONE) as page:
            await page.wait_for_function(f"document.querySelectorAll('.key').length == {sum(map(len, rows))}")
            assert not await cut_labels(page)
