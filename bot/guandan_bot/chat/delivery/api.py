"""Calls to the Bot API. Payloads are plain dicts, because building the library's objects doubles a call's cost."""

import asyncio
import logging
import math
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import Any

from telegram import Bot, InputFile, InputMediaPhoto
from telegram.error import TelegramError
from telegram.request import BaseRequest

from guandan_bot.chat.delivery.errors import (
    ChatUnavailable,
    NoPictures,
    NoTopic,
    Rejected,
    Throttled,
    TransientError,
    Trouble,
    Unchanged,
    trouble_of,
)
from guandan_bot.chat.screens.markup import plain
from guandan_bot.chat.screens.pictures import HandPicture, Picture
from guandan_bot.chat.screens.screen import Button, Screen
from guandan_bot.tables.actor import Role

log = logging.getLogger(__name__)

_HTML = {"parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}
# Telegram stops waiting for a tap's answer after about this long.
ANSWER_WITHIN = 12
REPORT_EVERY = 60


class Api:
    """Every method raises only delivery.errors.Trouble."""

    def __init__(self, token: str, api_url: str, request: BaseRequest) -> None:
        warnings.filterwarnings("ignore", r"Please use 'Bot\.|.*attribute `retry_after`")
        self._request = request
        self._bot = Bot(token, base_url=f"{api_url}/bot", request=request, get_updates_request=request)
        self.throttled = 0
        self._reported: dict[type[Trouble], float] = {}

    async def __aenter__(self) -> "Api":
        await self._request.initialize()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._request.shutdown()

    async def call(self, method: str, **parameters: object) -> Any:
        try:
            return await self._bot.do_api_request(method, parameters)
        except TelegramError as error:
            trouble = trouble_of(error)
        self.throttled += isinstance(trouble, Throttled)
        # Whoever asks for news reports its own outages.
        if isinstance(trouble, Throttled) or (isinstance(trouble, TransientError) and not method.startswith("get")):
            self._report(method, parameters.get("chat_id"), trouble)
        raise trouble

    def _report(self, method: str, chat_id: object, trouble: Trouble) -> None:
        now = asyncio.get_running_loop().time()
        if now - self._reported.get(type(trouble), -math.inf) < REPORT_EVERY:
            return
        self._reported[type(trouble)] = now
        where = "" if not isinstance(chat_id, int) else " in a group" if chat_id < 0 else " in a private chat"
        if isinstance(trouble, Throttled):
            log.warning("429 for %s%s (%s); %d since the start.", method, where, trouble, self.throttled)
        else:
            log.warning("%s failed%s (%s), and will be tried again.", method, where, trouble)

    async def send(self, chat_id: int, thread_id: int | None, screen: Screen, *, alert: bool = False) -> int:
        """Returns the message's id. Without its topic or the right to post pictures, it does without them."""
        to = {"chat_id": chat_id, "message_thread_id": thread_id, "disable_notification": not alert, **_keys(screen)}
        try:
            if screen.picture is None:
                sent = await self.call("sendMessage", text=screen.text, **_HTML, **to)
            else:
                photo = InputFile(await _drawn(screen.picture), "guandan.jpg")
                sent = await self.call("sendPhoto", photo=photo, **_caption(screen), **to)
        except NoTopic:
            if thread_id is None:
                raise
            return await self.send(chat_id, None, screen, alert=alert)
        except NoPictures:
            return await self.send(chat_id, thread_id, Screen(screen.text, screen.keyboard), alert=alert)
        return int(sent["message_id"])

    async def edit(self, chat_id: int, message_id: int, screen: Screen, *, new_picture: bool = True) -> None:
        at = {"chat_id": chat_id, "message_id": message_id, **_keys(screen)}
        with suppress(Unchanged):
            if screen.picture is None:
                await self.call("editMessageText", text=screen.text, **_HTML, **at)
            elif new_picture:
                media = InputMediaPhoto(await _drawn(screen.picture), filename="guandan.jpg", **_caption(screen))
                await self.call("editMessageMedia", media=media, **at)
            else:
                await self.call("editMessageCaption", **_caption(screen), **at)

    async def send_file(self, chat_id: int, thread_id: int | None, name: str, content: bytes, caption: str) -> None:
        file = {"document": InputFile(content, name), "caption": caption, "parse_mode": "HTML"}
        await self.call("sendDocument", chat_id=chat_id, message_thread_id=thread_id, **file)

    async def answer(self, query_id: str, text: str = "", *, alert: bool = False, url: str | None = None) -> None:
        """Answer a tap, trying for as long as it is of use."""
        answer = {"callback_query_id": query_id, "text": text or None, "show_alert": alert or None, "url": url}
        with suppress(TimeoutError, Rejected, ChatUnavailable):
            async with asyncio.timeout(ANSWER_WITHIN):
                while True:
                    try:
                        await self.call("answerCallbackQuery", **answer)
                        return
                    except (TransientError, Throttled) as trouble:
                        await asyncio.sleep(trouble.seconds if isinstance(trouble, Throttled) else 0.5)

    async def role_in(self, chat_id: int, user_id: int) -> Role:
        """Telegram promises an answer only to a bot that is an admin itself."""
        try:
            member = await self.call("getChatMember", chat_id=chat_id, user_id=user_id)
        except (Rejected, ChatUnavailable):
            return Role.UNDISCLOSED
        if member["status"] in ("creator", "administrator"):
            return Role.ADMIN
        gone = member["status"] in ("left", "kicked") or member.get("is_member") is False
        return Role.OUTSIDER if gone else Role.MEMBER


def _caption(screen: Screen) -> dict[str, Any]:
    """A hand must sit next to its keyboard, or it scrolls off a phone."""
    above = isinstance(screen.picture, HandPicture) or None
    return {"caption": screen.text, "parse_mode": "HTML", "show_caption_above_media": above}


def _keys(screen: Screen) -> dict[str, object]:
    rows = [[_key(button) for button in row] for row in screen.keyboard if row]
    return {"reply_markup": {"inline_keyboard": rows}} if rows else {}


def _key(button: Button) -> dict[str, str]:
    key = {"text": plain(button.label)}
    if isinstance(button.action, str):
        key["url"] = button.action
    else:
        key["callback_data"] = button.action.data
    if button.style:
        key["style"] = button.style
    return key


@lru_cache(maxsize=16)
def _draw(picture: Picture) -> bytes:
    """A result goes to five chats at once, and is drawn for the first."""
    return picture.draw()


async def _drawn(picture: Picture) -> bytes:
    return await asyncio.get_running_loop().run_in_executor(_EASEL, _draw, picture)


# One thread, so that drawing never takes more than one core from the tables.
_EASEL = ThreadPoolExecutor(1, "easel")
