import asyncio

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from telegram import Bot, InputMediaPhoto
from telegram.error import BadRequest, Conflict, InvalidToken, NetworkError

from guandan_bot.sandbox import Timeout, serve
from tests.sandbox.schema import check_requests
from tests.sandbox.tools import bot_for, fetch, keyboard, png


@pytest.fixture
async def sandbox(telegram):
    async with serve(telegram) as sandbox:
        yield sandbox


@pytest.fixture
async def client(sandbox):
    async with aiohttp.ClientSession(sandbox.url) as client:
        yield client


async def test_the_real_library_works_over_http(sandbox, telegram, east):
    async with Bot(sandbox.token, base_url=f"{sandbox.url}/bot") as bot:
        await bot.send_message(east.id, "33344", reply_markup=keyboard(2))
        sent = await bot.send_photo(east.id, png(), caption="对K + 100%")
        assert sent.caption == "对K + 100%"
        await sent.edit_media(InputMediaPhoto(png(9), caption="true"), reply_markup=keyboard(1))
        await bot.send_chat_action(east.id, "upload_document")
        await bot.send_document(east.id, b"record", filename="牌谱.txt")
        telegram.fault = lambda request: Timeout()
        with pytest.raises(NetworkError):
            await bot.send_message(east.id, "arrived")
    text, photo, document, last = east.chat.messages
    assert (text.text, photo.text, photo.photo, last.text) == ("33344", "true", png(9), "arrived")
    assert (document.file.name, document.file.content) == ("牌谱.txt", b"record")
    check_requests(telegram.requests)


async def test_a_wrong_token_is_unauthorized(sandbox):
    bot = Bot("1:wrong", base_url=f"{sandbox.url}/bot")
    with pytest.raises(InvalidToken, match="Unauthorized"):
        await bot.get_me()
    await bot.request.shutdown()


async def test_json_is_taken_and_a_broken_body_refused(sandbox, client, east):
    path = f"/bot{sandbox.token}/sendMessage"
    values = {"chat_id": east.id, "text": "7", "reply_markup": keyboard(1).to_dict()}
    assert (await (await client.post(path, json=values)).json())["result"]["text"] == "7"
    for body in ("{", "[]", '{"chat_id": 1, "text": 7}'):
        assert (await client.post(path, data=body, headers={"Content-Type": "application/json"})).status == 400


@pytest.mark.parametrize("headers", [{"Host": "site.invalid"}, {"Origin": "http://site.invalid"}, {"Origin": "null"}])
async def test_other_sites_are_refused(sandbox, client, east, headers):
    for path in ("/", "/page/state", f"/bot{sandbox.token}/getMe"):
        assert (await client.get(path)).status == 200
        assert (await client.get(path, headers=headers)).status == 403


async def test_a_webhook_gets_its_secret_and_is_retried(sandbox, bot, east):
    received = asyncio.Queue()
    statuses = iter([500, 200])

    async def hook(request):
        received.put_nowait((request.headers["X-Telegram-Bot-Api-Secret-Token"], await request.json()))
        return web.Response(status=next(statuses))

    app = web.Application()
    app.router.add_post("/", hook)
    async with Server(app, host="127.0.0.1") as server:
        await bot.set_webhook(str(server.make_url("/")), secret_token="s3")
        with pytest.raises(Conflict, match="webhook is active"):
            await bot.get_updates()
        east.say("a")
        first, second = await received.get(), await received.get()
        assert first == second == ("s3", sandbox.telegram.updates.recent[0])
        assert "500" in (await bot.get_webhook_info()).last_error_message
        await bot.delete_webhook(drop_pending_updates=True)
    assert await bot.get_updates() == ()


async def test_a_webhook_elsewhere_is_refused(bot):
    with pytest.raises(BadRequest, match="loopback"):
        await bot.set_webhook("https://site.invalid/hook")


async def test_the_page_shows_a_tests_own_chats_and_taps_in_them(client, bot, group, east, south):
    await bot.send_message(east.id, "East's hand")
    await bot.send_message(group.id, "Lobby", reply_markup=keyboard(1))
    state = await (await client.get("/page/state", params={"user": south.id})).json()
    assert (state["private"]["messages"], state["private"]["started"]) == ([], False)
    (lobby,) = state["group"]["messages"]
    action = {"do": "tap", "user": south.id, "chat": group.id, "message": lobby["id"], "text": "x"}
    tapping = asyncio.ensure_future(client.post("/page/act", json=action))
    await (await fetch(bot, timeout=5))[0].callback_query.answer("Seated")
    assert (await (await tapping).json())["text"] == "Seated"
    assert (await client.post("/page/act", json=action | {"message": 0})).status == 404
    assert (await client.post("/page/act", json={"do": "say", "user": east.id, "text": " "})).status == 400


async def test_the_four_users_remember_their_language_and_start(tmp_path):
    memory = tmp_path / "users.json"
    async with serve(memory=memory) as sandbox, aiohttp.ClientSession(sandbox.url) as client:
        user = next(iter(sandbox.telegram.users))
        await client.post("/page/act", json={"do": "language", "user": user, "language": "zh-hant"})
        await client.post("/page/act", json={"do": "say", "user": user, "text": "/start play"})
        assert (await fetch(bot_for(sandbox.telegram)))[0].my_chat_member.from_user.language_code == "zh-hant"
    async with serve(memory=memory) as sandbox:
        assert (await bot_for(sandbox.telegram).send_message(user, "a")).chat.first_name == "東家"
        assert [user.chat.started for user in sandbox.telegram.users.values()] == [True, False, False, False]
