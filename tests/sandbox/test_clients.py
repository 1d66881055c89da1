"""What Telegram's clients do with taps and menus, in `User` and in the chat page."""

import asyncio

import pytest
from telegram import BotCommandScopeChat, BotCommandScopeChatAdministrators
from telegram.error import BadRequest, Forbidden

from guandan_bot.sandbox import Answer, serve
from tests.browser import SMALL_PHONE, chromium, cut_labels, open_page
from tests.sandbox.tools import fetch, keyboard, png

LINK = "https://t.me/guandan_sandbox_bot?start=join"


async def test_the_link_of_an_answer_with_text_is_ignored(bot, group, south):
    await bot.send_message(group.id, "Lobby", reply_markup=keyboard(1))
    tapping = asyncio.create_task(south.tap(group.last, "Pass"))
    (update,) = await fetch(bot, timeout=5)
    await update.callback_query.answer("Seated", url=LINK)
    answer = await tapping
    assert (answer.text, answer.opens, south.chat.started) == ("Seated", None, False)


@pytest.mark.parametrize(
    "url",
    ["https://t.me/guandan_sandbox_bot", f"{LINK}{'x' * 61}", "t.me/guandan_sandbox_bot?startgroup=new", "t.me/c/1/2"],
)
async def test_an_answer_takes_no_link_but_the_bots_start(bot, east, url):
    await bot.send_message(east.id, "a", reply_markup=keyboard(1))
    with pytest.raises(BadRequest, match="Url_invalid"):
        await bot.answer_callback_query(east.press(east.chat.last, "Pass").id, url=url)


async def test_a_tap_whose_data_has_left_the_message_can_be_dropped(telegram, bot, east):
    sent = await bot.send_message(east.id, "a", reply_markup=keyboard(1, data="kept"))
    old = east.chat.last
    telegram.drop_stale_taps = True
    await sent.edit_text("b", reply_markup=keyboard(2, data="kept", style="primary"))
    arrived = east.press(old, "Pass")
    await sent.edit_text("c", reply_markup=keyboard(1, data="new"))
    assert await east.tap(old, "Pass") == Answer(dropped=True)
    await sent.delete()
    assert east.press(old, data="new").dropped
    assert (len(await fetch(bot)), len(telegram.dropped_taps), telegram.unanswered) == (1, 2, [arrived])
    telegram.drop_stale_taps = False
    east.press(old, "Pass")
    assert len(await fetch(bot)) == 1


async def test_only_a_menu_for_one_chat_outranks_the_clients_language(telegram, bot, group, south):
    def shown(user):
        return telegram.menus.shown(user, user.chat)[0]["description"]

    for language, description in (("", "Help"), ("zh", "帮助"), ("fi", "Ohje")):
        await bot.set_my_commands([("help", description)], language_code=language)
    hant, filipino = (telegram.user("A", code, started=True) for code in ("zh-hant", "fil"))
    assert (shown(hant), shown(filipino)) == ("帮助", "Help")
    await bot.set_my_commands([("help", "說明")], BotCommandScopeChat(hant.id))
    assert (shown(hant), shown(south)) == ("說明", "帮助")
    with pytest.raises(Forbidden):
        await bot.set_my_commands([("help", "Help")], BotCommandScopeChat(south.id))
    with pytest.raises(BadRequest, match="private chats"):
        await bot.set_my_commands([("help", "Help")], BotCommandScopeChatAdministrators(hant.id))


@pytest.mark.browser
async def test_the_page_behaves_as_a_client_on_a_small_phone(telegram, bot, east, group):
    await bot.send_photo(group.id, png(800, 600), "Lobby", reply_markup=keyboard(4))
    async with (
        chromium() as browser,
        serve(telegram) as sandbox,
        open_page(browser, f"{sandbox.url}/?view=group", size=SMALL_PHONE) as page,
    ):
        phone = page.locator("#group")
        assert not await cut_labels(page)
        edges = "nodes => Math.max(...nodes.map(node => node.getBoundingClientRect().right))"
        assert await page.eval_on_selector_all("body *", edges) <= SMALL_PHONE[0]

        await phone.locator(".key").first.click()
        (update,) = await fetch(bot, timeout=5)
        await update.callback_query.answer("Seated", url=LINK)
        await phone.get_by_text("Seated").wait_for()
        assert not east.chat.messages

        async with page.expect_response(lambda response: "/page/state" in response.url, timeout=10_000):
            await bot.set_my_commands([("new", "Open a table")], BotCommandScopeChat(group.id))
        await page.wait_for_timeout(200)
        await phone.locator(".open-menu").click()
        await phone.get_by_text("Open a table").wait_for()
        await phone.locator(".open-menu").click()

        # The edit lands while the tap is on its way.
        async def edit_first(route):
            await bot.edit_message_reply_markup(group.id, group.last.id, reply_markup=keyboard(4, data="new"))
            await route.continue_()

        await page.route("**/page/act", edit_first)
        await phone.locator(".key").first.click()
        await phone.get_by_text("never reached the bot").wait_for()
        assert not await fetch(bot)
