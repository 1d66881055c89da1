import pytest
from telegram.error import NetworkError, RetryAfter, TimedOut

from guandan_bot.sandbox import HARSH_LIMITS, Limits, Telegram, Timeout, bad_gateway, too_many_requests
from tests.sandbox.tools import bot_for

pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")


async def test_a_group_takes_20_sends_and_edits_in_any_minute(telegram, bot, clock, group):
    telegram.limits = Limits()
    sent = await bot.send_message(group.id, "a")
    clock.seconds += 45
    for n in range(19):
        await sent.edit_text(str(n))
    with pytest.raises(RetryAfter, match="15 seconds"):
        await bot.send_message(group.id, "b")
    clock.seconds += 15
    await bot.send_message(group.id, "b")
    with pytest.raises(RetryAfter, match="45 seconds"):
        await sent.edit_text("c")


@pytest.mark.parametrize(
    ("limits", "gap", "admitted"), [(Limits(), 0, 13), (Limits(), 0.9, 60), (Limits(private_per_minute=20), 1, 20)]
)
async def test_a_private_chat_has_two_windows(telegram, bot, clock, east, limits, gap, admitted):
    telegram.limits = limits
    for _ in range(admitted):
        await bot.send_message(east.id, "a")
        clock.seconds += gap
    with pytest.raises(RetryAfter):
        await bot.send_message(east.id, "a")


async def test_all_chats_share_30_a_second(telegram, bot, clock, east):
    telegram.limits = Limits()
    for n in range(30):
        await bot.send_message(telegram.user(str(n), started=True).id, "a")
    with pytest.raises(RetryAfter):
        await bot.send_message(east.id, "a")
    clock.seconds += 1
    await bot.send_message(east.id, "a")


@pytest.mark.parametrize(
    ("fault", "error", "arrived"),
    [
        (too_many_requests(3), RetryAfter, 0),
        (bad_gateway(), NetworkError, 0),
        (Timeout(applied=False), TimedOut, 0),
        (Timeout(), TimedOut, 1),
    ],
)
async def test_an_injected_fault_is_not_a_refusal(telegram, bot, east, fault, error, arrived):
    telegram.fault = lambda request: fault
    with pytest.raises(error):
        await bot.send_message(east.id, "a")
    assert (len(east.chat.messages), telegram.refused, telegram.requests[-1].injected) == (arrived, [], True)


async def test_memory_can_be_bounded():
    telegram = Telegram(keep_requests=0, keep_messages=2)
    user = telegram.user("East", started=True)
    for text in "abc":
        await bot_for(telegram).send_message(user.id, text)
    assert [message.text for message in user.chat.messages] == ["b", "c"]
    assert (len(telegram.requests), telegram.calls["sendMessage"]) == (0, 3)


async def test_under_harsh_limits_one_message_too_many_shuts_the_chat_for_minutes(telegram, bot, clock, east):
    telegram.limits = HARSH_LIMITS
    for _ in range(20):
        await bot.send_message(east.id, "a")
        clock.seconds += 1
    with pytest.raises(RetryAfter, match="137 seconds"):
        await bot.send_message(east.id, "a")
    clock.seconds += 100
    with pytest.raises(RetryAfter, match="37 seconds"):
        await bot.send_message(east.id, "a")
    clock.seconds += 37
    await bot.send_message(east.id, "a")
