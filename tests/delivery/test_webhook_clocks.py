"""With the webhook, a fault on the way in gives a whole turn from its end. In simulated time, so without sockets."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from aiohttp import web

from guandan_bot.chat.delivery.intake import SECRET_HEADER, WebhookServer
from guandan_bot.settings import Address, Webhook
from testkit.stage import Stage
from tests.harness import simulated

TURN = 60
TRIP = 0.1


def hooked(db):
    stage = Stage(db)
    hook = Webhook("http://127.0.0.1:8443/hook", "a-secret-of-some-length", Address("127.0.0.1", 8443))
    stage.settings = replace(stage.settings, webhook=hook)
    return stage


def request_of(update, secret):
    async def read():
        return json.dumps(update).encode()

    return SimpleNamespace(headers={SECRET_HEADER: secret}, content_length=None, read=read)


class Proxy:
    """It hands each update to the bot's own handler, unless it is stalled or has an error to report."""

    def __init__(self):
        self.stalled, self.error, self.handler = False, None, None

    @asynccontextmanager
    async def connect(self, url, secret):
        async def post(update):
            await asyncio.sleep(TRIP)
            while self.stalled:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            if not self.error:
                assert (await self.handler(request_of(update, secret))).status == 200
            return self.error

        yield post


@pytest.fixture
def proxy(monkeypatch):
    proxy, make_app = Proxy(), WebhookServer.app

    def app(server):
        made = make_app(server)
        (route,) = made.router.routes()
        proxy.handler = route.handler
        return made

    monkeypatch.setattr(WebhookServer, "app", app)
    monkeypatch.setattr(web, "TCPSite", lambda *_: AsyncMock())
    monkeypatch.setattr("guandan_bot.sandbox.updates.connect", proxy.connect)
    return proxy


async def seconds_until_the_time_out(club):
    decision, seconds = club.table.match.decision, 0
    while club.table.match.decision == decision and seconds < 10 * TURN:
        await club.settle(1)
        seconds += 1
    return seconds


def set_telegrams_clock(club, monkeypatch, ahead):
    """Only the date of its errors is read."""
    true_info = club.telegram.updates.webhook_info

    def info():
        found = true_info()
        return found | {"last_error_date": found["last_error_date"] + ahead} if "last_error_date" in found else found

    monkeypatch.setattr(club.telegram.updates, "webhook_info", info)


@simulated(stage=hooked)
async def test_a_turn_is_no_longer_while_all_is_well(club, proxy):
    await club.start("/new 1")
    assert TURN - 1 <= await seconds_until_the_time_out(club) <= TURN + 5


@pytest.mark.parametrize("lasting", [20, 100])
@simulated(stage=hooked)
async def test_a_stalled_proxy_gives_a_whole_turn(club, proxy, lasting, caplog):
    await club.start("/new 1")
    decision = club.table.match.decision
    await club.settle(30)
    proxy.stalled = True
    club.due.say("/help")
    await club.settle(lasting)
    proxy.stalled = False
    assert club.table.match.decision == decision
    assert TURN <= await seconds_until_the_time_out(club) <= TURN + 10
    assert "not reaching the webhook" in caplog.text


@pytest.mark.parametrize("into_the_turn", [10, 50])
@simulated(stage=hooked)
async def test_a_frozen_process_gives_a_whole_turn(club, proxy, into_the_turn):
    await club.start("/new 1")
    await club.settle(into_the_turn)
    asyncio.get_running_loop()._clock.seconds += 45
    assert TURN <= await seconds_until_the_time_out(club) <= TURN + 10


@pytest.mark.parametrize("ahead", [-3600, 3600])
@simulated(stage=hooked)
async def test_an_error_counts_while_it_lasts_whatever_telegrams_clock_says(club, proxy, ahead, monkeypatch, caplog):
    set_telegrams_clock(club, monkeypatch, ahead)
    await club.start("/new 1")
    proxy.error = "Connection refused"
    club.due.say("/help")
    await club.settle(50)
    proxy.error = None
    assert "cannot reach the webhook (Connection refused)" in caplog.text

    async def keep_updates_on_their_way():
        while True:
            club.telegram.updates.push("message", {"message_id": 1, "chat": club.group.identity})
            await asyncio.sleep(TRIP)

    busy = asyncio.create_task(keep_updates_on_their_way())
    try:
        assert TURN <= await seconds_until_the_time_out(club) <= TURN + 30
    finally:
        busy.cancel()
