import asyncio

import pytest
from telegram.error import BadRequest, Conflict

from guandan_bot.sandbox import Answer, Telegram
from tests.sandbox.tools import fetch, keyboard


@pytest.fixture
async def panel(bot, east):
    await bot.send_message(east.id, "Your turn", reply_markup=keyboard(1))
    return east.chat.last


async def test_an_update_stays_until_it_is_confirmed(bot, east):
    east.say("a")
    (update,) = await bot.get_updates()
    assert await bot.get_updates() == (update,)
    assert await bot.get_updates(update.update_id + 1) == ()


async def test_a_second_poll_ends_the_first_and_wakes_at_a_message(bot, east):
    first, second = (asyncio.create_task(bot.get_updates(timeout=30)) for _ in range(2))
    with pytest.raises(Conflict, match="terminated by other getUpdates"):
        await first
    east.say("a")
    assert [update.message.text for update in await second] == ["a"]


async def test_taps_keep_150_seconds_and_messages_a_day(telegram, clock, east, panel):
    east.say("a")
    east.press(panel, "Pass")
    pending = []
    for seconds in (150, 1, 24 * 3600):
        clock.seconds += seconds
        pending.append(telegram.updates.pending)
    assert pending == [2, 1, 0]


async def test_allowed_updates_is_remembered(bot, east, panel):
    await bot.get_updates(allowed_updates=["callback_query"])
    east.say("a")
    east.press(panel, data="forged")
    assert [update.callback_query.data for update in await fetch(bot)] == ["forged"]


async def test_repeated_and_restarted_ids_still_arrive(telegram, bot, east):
    east.say("a")
    east.say("b")
    telegram.updates.repeat(telegram.updates.recent[0])
    telegram.updates.restart_ids(0)
    east.say("c")
    assert [update.message.text for _ in range(3) for update in await fetch(bot)] == list("abac")


async def test_the_library_cannot_read_an_unparsable_update(telegram, bot):
    telegram.updates.push_unparsable()
    with pytest.raises((AttributeError, TypeError)):
        await bot.get_updates()


async def test_a_tap_is_answered_once_and_within_15_seconds(telegram, bot, clock, east, panel):
    quick, slow = east.press(panel, "Pass"), east.press(panel, "Pass")
    with pytest.raises(BadRequest, match="too_long"):
        await bot.answer_callback_query(quick.id, "x" * 201)
    await bot.answer_callback_query(quick.id, "7", show_alert=True)
    assert await quick.answered() == Answer("7", alert=True)
    with pytest.raises(BadRequest, match="too old"):
        await bot.answer_callback_query(quick.id)
    clock.seconds += 16
    with pytest.raises(BadRequest, match="too old"):
        await bot.answer_callback_query(slow.id)
    assert telegram.unanswered == [slow]


async def test_an_answer_can_open_only_the_bots_own_chat(bot, group, south):
    await bot.send_message(group.id, "Lobby", reply_markup=keyboard(1))
    tapping = asyncio.create_task(south.tap(group.last, "Pass"))
    (update,) = await fetch(bot, timeout=5)
    with pytest.raises(BadRequest, match="Url_invalid"):
        await update.callback_query.answer(url="t.me/other_bot?start=join")
    await update.callback_query.answer(url="t.me/guandan_sandbox_bot?start=join")
    await tapping
    assert (await fetch(bot))[0].message.text == "/start join"


async def test_a_test_can_wait_for_a_chat(bot, east):
    changes = []
    east.chat.subscribe(changes.append)
    waiting = asyncio.create_task(east.chat.wait_for(button="Pass"))
    sent = await bot.send_message(east.id, "a")
    await sent.edit_text("b", reply_markup=keyboard(1))
    assert (await waiting).text == "b"
    await sent.delete()
    assert [change.kind for change in changes] == ["sent", "edited", "deleted"]


def test_a_later_run_has_the_same_people_and_new_ids(clock):
    def run():
        telegram = Telegram(now=clock)
        user = telegram.user("East")
        messages = [user.say("a").id for _ in range(100)]
        clock.seconds += 60
        return user.id, {*messages, *(update["update_id"] for update in telegram.updates.recent)}

    (user, ids), (later_user, later_ids) = run(), run()
    assert user == later_user
    assert not ids & later_ids
    assert max(ids | later_ids) < 2**31
