import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from benchmarks.load.seeding import Party
from guandan_bot.app import CannotListen
from guandan_bot.chat.delivery import intake
from guandan_bot.chat.delivery.errors import TokenConflict
from guandan_bot.chat.delivery.intake import LARGEST_BODY, SECRET_HEADER
from guandan_bot.settings import Webhook
from testkit import players
from tests.operations.tools import eventually, fetch, free_address, in_process, make_moves

SECRET = "a-secret-of-some-length"


def hooked(settings, db="bot.db"):
    listen = free_address()
    hook = Webhook(f"http://127.0.0.1:{listen.port}/hook", SECRET, listen)
    return replace(settings, webhook=hook, db=settings.db.with_name(db))


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(intake, "PROBE_SECONDS", 0)
    monkeypatch.setattr(intake, "CHECK_EVERY", 0.05)


def registered(server):
    return server.telegram.updates.webhook_info()["url"]


def help_update(user):
    chat = {"id": user.id, "type": "private"}
    return {
        "update_id": 7,
        "message": {"message_id": 1, "date": 1, "chat": chat, "from": user.identity, "text": "/help"},
    }


async def test_a_table_plays_by_webhook_and_across_a_restart(server, settings):
    settings, party = hooked(settings), Party.of(server.telegram)
    async with in_process(settings):
        await players.start_table(party.group, party.users)
        await make_moves(party, 8)
    party.users[0].say("/help")
    async with in_process(settings) as app:
        began = app.services.now()
        await party.users[0].chat.wait_for("/new")
        await eventually(lambda: app.intake.heard_until() > began)
    assert server.telegram.calls["getUpdates"] == 1
    assert not server.telegram.refused


async def test_only_a_small_body_with_the_secret_is_taken(server, settings):
    settings, user = hooked(settings), server.telegram.user("East", started=True)

    async def post(secret=SECRET, **body):
        headers = {} if secret is None else {SECRET_HEADER: secret}
        return (await fetch(settings.webhook.listen, "/hook", "POST", headers=headers, **body))[0]

    async def endless():
        for _ in range(2 * LARGEST_BODY // 4096):
            yield b" " * 4096

    async with in_process(settings):
        for secret in (None, "", SECRET[:-1], SECRET + "x", "密"):
            assert await post(secret, json=help_update(user)) == 403
        assert [await post(data=b" " * (LARGEST_BODY + 1)), await post(data=endless())] == [413, 413]
        assert [await post(data=body) for body in (b"", b"{", b"\xff", b"[" * 100_000)] == [400] * 4
        assert [await post(json=body) for body in ([], {"update_id": 1, "message": 7})] == [200] * 2
    assert not user.chat.messages


async def test_an_update_is_on_disk_before_its_200_and_a_repeat_does_nothing(server, settings):
    settings, user = hooked(settings), server.telegram.user("East", started=True)

    def post():
        return fetch(settings.webhook.listen, "/", "POST", headers={SECRET_HEADER: SECRET}, json=help_update(user))

    async with in_process(settings):
        with closing(sqlite3.connect(settings.db, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            posting = asyncio.create_task(post())
            await asyncio.sleep(0.2)
            assert not posting.done()
            db.rollback()
            assert (await posting)[0] == 200
            assert db.execute("SELECT update_id FROM inbox").fetchall() == [(7,)]
        assert (await post())[0] == 200
    assert len(user.chat.messages) == 1


async def test_clocks_run_while_updates_are_always_on_their_way(server, settings, monkeypatch):
    info = server.telegram.updates.webhook_info
    monkeypatch.setattr(server.telegram.updates, "webhook_info", lambda: info() | {"pending_update_count": 2})
    user = server.telegram.user("East")
    async with in_process(hooked(settings)) as app:
        began = app.services.now()
        await asyncio.sleep(0.3)
        assert app.intake.heard_until() < began
        async with asyncio.timeout(20):
            while app.intake.heard_until() < began:
                user.say("/help")
                await asyncio.sleep(0.05)


async def test_a_second_copy_leaves_the_webhook_alone(server, settings):
    first = hooked(settings, "first.db")
    async with in_process(first):
        await eventually(lambda: registered(server))
        seconds = {
            settings: TokenConflict,
            hooked(settings): TokenConflict,
            replace(first, db=settings.db): CannotListen,
        }
        for second, refusal in seconds.items():
            with pytest.raises(refusal):
                async with in_process(second):
                    pass
        assert registered(server) == first.webhook.url
    async with in_process(settings, drop_webhook=True):
        (user := server.telegram.user("East")).say("/help")
        await user.chat.wait_for("/new")
    assert not registered(server)


async def test_a_webhook_is_not_set_under_a_copy_that_polls(server, settings, monkeypatch):
    monkeypatch.setattr(intake, "PROBE_SECONDS", 30)
    monkeypatch.setattr("guandan_bot.chat.delivery.intake.NEWCOMER_FOR", 0)
    async with in_process(settings) as first:
        await eventually(lambda: server.telegram.calls["getUpdates"])
        with pytest.raises(TokenConflict):
            async with in_process(hooked(settings, "second.db")):
                pass
        assert not first.receiving.done()
    assert not server.telegram.calls["setWebhook"]


async def test_a_webhook_that_telegram_cannot_reach_is_logged_and_holds_the_clocks(server, settings, caplog):
    settings = hooked(settings)
    settings = replace(settings, webhook=settings.webhook._replace(url=f"{server.url}/nowhere"))
    async with in_process(settings) as app:
        began = app.services.now()
        server.telegram.user("East").say("/help")
        await eventually(lambda: "Telegram cannot reach the webhook (Wrong response" in caplog.text)
        assert app.intake.troubled_until > began
