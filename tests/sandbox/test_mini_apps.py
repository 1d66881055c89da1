import hashlib
import hmac
import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, MenuButtonCommands, MenuButtonWebApp, WebAppInfo
from telegram.error import BadRequest, Forbidden

from guandan_bot.sandbox import Button
from tests.sandbox.schema import check_requests

APP = "https://app.example/"


def app_keyboard(url=APP):
    return InlineKeyboardMarkup([[InlineKeyboardButton("Open", web_app=WebAppInfo(url))]])


def link(telegram, start_param):
    return f"https://t.me/{telegram.username}?startapp={start_param}"


def fields_of(launch):
    return dict(parse_qsl(launch.init_data))


@pytest.mark.parametrize("url", [APP, "http://127.0.0.1:8080/", "http://localhost:1/a?b=c"])
async def test_a_private_chats_button_opens_its_app_and_the_bot_is_not_told(bot, telegram, east, url):
    sent = await bot.send_message(east.id, "Hi", reply_markup=app_keyboard(url))
    assert sent.reply_markup == app_keyboard(url)
    launch = east.open_app(east.chat.last.button("Open"))
    assert launch.url.partition("#")[0] == url
    assert dict(parse_qsl(urlsplit(launch.url).fragment))["tgWebAppData"] == launch.init_data
    assert fields_of(launch).keys() == {"query_id", "user", "auth_date", "signature", "hash"}
    assert (await east.tap(east.chat.last, "Open")).url == launch.url
    assert await bot.get_updates() == ()
    check_requests(telegram.requests)


@pytest.mark.parametrize("url", ["http://app.example/", "app.example", "tg://resolve", "https://", "https://a b/", ""])
async def test_an_app_needs_https(bot, east, url):
    with pytest.raises(BadRequest, match=r"(?i)web app url"):
        await bot.send_message(east.id, "Hi", reply_markup=app_keyboard(url))
    with pytest.raises(BadRequest, match=r"(?i)web app url"):
        await bot.set_chat_menu_button(east.id, MenuButtonWebApp("Open", WebAppInfo(url)))


async def test_a_group_takes_neither_an_apps_button_nor_a_menu_button(bot, group):
    with pytest.raises(BadRequest, match=r"(?i)button_type_invalid"):
        await bot.send_message(group.id, "Hi", reply_markup=app_keyboard())
    sent = await bot.send_message(group.id, "Hi")
    with pytest.raises(BadRequest, match=r"(?i)button_type_invalid"):
        await sent.edit_reply_markup(app_keyboard())
    with pytest.raises(BadRequest, match=r"(?i)invalid chat_id"):
        await bot.set_chat_menu_button(group.id, MenuButtonCommands())


async def test_a_chats_own_menu_button_wins_over_the_default(bot, telegram, east, south):
    with pytest.raises(ValueError, match="menu button"):
        east.open_app()
    own = MenuButtonWebApp("牌桌", WebAppInfo(f"{APP}own"))
    with pytest.raises(Forbidden):
        await bot.set_chat_menu_button(south.id, own)
    await bot.set_chat_menu_button(menu_button=MenuButtonWebApp("Open", WebAppInfo(APP)))
    await bot.set_chat_menu_button(east.id, own)
    assert await bot.get_chat_menu_button(east.id) == own
    assert (await bot.get_chat_menu_button()).text == "Open"
    assert east.open_app().url.startswith(f"{APP}own#")
    assert south.open_app().url.startswith(f"{APP}#")
    await bot.set_chat_menu_button(east.id, MenuButtonCommands())
    with pytest.raises(ValueError, match="menu button"):
        east.open_app()
    await bot.set_chat_menu_button(east.id)
    assert east.open_app().url.startswith(f"{APP}#")
    check_requests(telegram.requests)


async def test_a_startapp_link_opens_only_a_main_app(bot, telegram, group, south):
    assert not (await bot.get_me()).has_main_web_app
    with pytest.raises(ValueError, match="no main Mini App"):
        south.open_app(link(telegram, "t7"), group)
    telegram.main_web_app = APP
    assert (await bot.get_me()).has_main_web_app
    launch = south.open_app(Button("Open", url=link(telegram, "t7")), group)
    assert launch.url.startswith(f"{APP}?tgWebAppStartParam=t7#")
    assert (fields_of(launch)["start_param"], fields_of(launch)["chat_type"]) == ("t7", "supergroup")
    assert str(-group.id) not in launch.url
    assert "start_param" not in fields_of(south.open_app(link(telegram, "")))
    assert not south.chat.started


@pytest.mark.parametrize("start_param", ["a" * 513, "a.b"])
async def test_a_start_parameter_is_up_to_512_url_safe_characters(bot, telegram, group, start_param):
    def keyboard(text):
        return InlineKeyboardMarkup([[InlineKeyboardButton("Open", url=link(telegram, text))]])

    await bot.send_message(group.id, "Hi", reply_markup=keyboard("a" * 512))
    with pytest.raises(BadRequest, match=r"(?i)button_url_invalid"):
        await bot.send_message(group.id, "Hi", reply_markup=keyboard(start_param))


def test_the_hash_covers_every_other_field_as_it_was_sent(telegram):
    user = telegram.user("东/家 &=+%", "zh-hans")
    fields = fields_of(user.open_app(Button("Open", web_app=APP), auth_date=1234))
    secret = hmac.new(b"WebAppData", telegram.token.encode(), hashlib.sha256).digest()
    signed = "\n".join(sorted(f"{name}={value}" for name, value in fields.items() if name != "hash"))
    assert fields["hash"] == hmac.new(secret, signed.encode(), hashlib.sha256).hexdigest()
    assert fields["auth_date"] == "1234"
    assert r"东\/家" in fields["user"]
    assert json.loads(fields["user"])["first_name"] == user.name


def test_the_bot_may_write_to_those_who_started_it(east, south):
    def may_write(user, **choices):
        launch = user.open_app(Button("Open", web_app=APP), **choices)
        return json.loads(fields_of(launch)["user"]).get("allows_write_to_pm")

    assert (may_write(east), may_write(south), may_write(south, allows_write_to_pm=True)) == (True, None, True)
    east.block()
    assert may_write(east) is None
