"""What a tap's answer carries, and what happens when Telegram refuses it."""

import re

from guandan_bot.sandbox.errors import ApiError, bad_request
from tests.bot.reading import story
from tests.harness import simulated

TOO_OLD = "query is too old and response timeout expired or query ID is invalid"


def refuse_answers(club, description, with_field):
    def fault(request):
        refused = request.method == "answerCallbackQuery" and with_field in request.parameters
        return bad_request(description) if refused else None

    club.telegram.fault = fault


async def tap_unanswered(club, user, message, data):
    tap = user.press(message, data=data)
    await club.settle()
    del club.telegram.open_taps[tap.id]


@simulated
async def test_a_new_hosts_first_tap_opens_the_private_chat(club):
    host = club.users[0]
    answer = await host.tap(await club.say(host, "/start", club.group), "New table")
    await club.settle()
    assert answer.opens
    assert not answer.text
    assert (await club.services.people.get(host.id)).reachable
    assert host.chat.last


@simulated
async def test_a_refused_link_becomes_a_message_with_that_link(club, caplog):
    lobby, south = await club.lobby(people=1), club.users[1]
    refuse_answers(club, "URL_INVALID", "url")
    assert "Open the private chat" in await club.tap(south, "Join", club.group)
    assert "url_invalid" in caplog.text.lower()
    assert club.group.last.id != lobby.id
    await club.tap(south, "Open the private chat", club.group)
    assert south.id in club.table.seated


@simulated
async def test_refused_text_is_said_in_the_chat_once(club):
    lobby, guest = await club.lobby(people=1), club.newcomer("<b>Guest")
    refuse_answers(club, "MESSAGE_TOO_LONG", "text")
    for _ in range(3):
        await tap_unanswered(club, guest, lobby, f"leave:{club.table.id}")
    assert story(club.group).count("<b>Guest: You are not at this table.") == 1


@simulated
async def test_an_answer_that_is_too_late_is_said_only_in_private_and_only_for_a_refusal(club, caplog):
    lobby, east, south = await club.lobby(people=1), *club.users[:2]
    menu = await club.say(east, "/language")
    refuse_answers(club, TOO_OLD, "callback_query_id")
    for user, data in ((south, f"join:{club.table.id}"), (club.users[2], f"leave:{club.table.id}")):
        await tap_unanswered(club, user, lobby, data)
    assert club.group.last.id == lobby.id
    await tap_unanswered(club, east, menu, menu.buttons[-1].data)
    assert east.chat.last.id == menu.id
    await tap_unanswered(club, east, menu, "start:999")
    assert "has closed" in east.chat.last.text
    assert caplog.text.count("refused the answer") == 4


@simulated
async def test_while_a_chat_is_throttled_its_tap_answers_say_for_how_long(club):
    user = club.users[0]
    await club.say(user, "/start play")
    panel = club.panel(user)
    cards = [button for button in panel.buttons if (button.data or "").startswith("c:")]
    assert "⏳" not in (await user.tap(panel, cards[0])).text
    await club.settle()
    waits = [ApiError(429, "Too Many Requests: retry after 40", retry_after=40)]
    club.telegram.fault = lambda request: waits.pop() if waits and request.method == "editMessageText" else None
    await user.tap(panel, cards[1])
    await club.settle(10)
    echo, note = (await user.tap(panel, cards[2])).text.rsplit("\n", 1)
    assert echo
    assert 29 <= int(re.search(r"catches up in (\d+) s", note)[1]) <= 31
