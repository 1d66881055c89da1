"""Our use of python-telegram-bot leaves the rest of the process alone."""

import os
import traceback
import warnings

import pytest

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import BadToken
from guandan_bot.sandbox import InProcessRequest, Telegram, too_many_requests
from guandan_bot.tables.actor import Role
from tests.harness import simulated


def api_of(telegram, token=None):
    return Api(token or telegram.token, "http://127.0.0.1", InProcessRequest(telegram))


def test_no_warning_filter_and_no_environment_variable_is_set():
    before = list(warnings.filters), dict(os.environ)
    api_of(Telegram())
    assert (warnings.filters, os.environ) == before


@pytest.mark.slow
@simulated
async def test_a_match_with_a_429_for_each_method_emits_no_warning(club, recwarn):
    refused = set()

    def refuse_once(request):
        if request.method in refused:
            return None
        refused.add(request.method)
        return too_many_requests(2)

    club.telegram.fault = refuse_once
    await club.start("/new 1")
    await club.play_out()
    await club.settle(5)
    assert refused >= {"getUpdates", "sendMessage", "editMessageText", "answerCallbackQuery", "deleteMessage"}
    assert club.services.api.throttled == len(refused)
    assert [str(warning.message) for warning in recwarn] == []


async def test_a_wrong_tokens_error_does_not_quote_it():
    token = "1:" + "wrong" * 7
    with pytest.raises(BadToken) as raised:
        await api_of(Telegram(), token).bot.get_me()
    assert token not in "".join(traceback.format_exception(raised.value))


async def test_each_role_is_read():
    telegram = Telegram()
    owner, admin, member, _ = users = [telegram.user(name) for name in "ESWN"]
    group, api = telegram.group("Club", [owner, admin, member]), api_of(telegram)
    group.promote(admin)
    assert [await api.role_in(group.id, user.id) for user in users] == [
        Role.ADMIN,
        Role.ADMIN,
        Role.MEMBER,
        Role.OUTSIDER,
    ]
    group.hides_members = True
    assert [await api.role_in(group.id, user.id) for user in users] == [Role.ADMIN] * 2 + [Role.UNDISCLOSED] * 2
