"""Calls to the Bot API.

Screens are sent and edited as plain dicts, because building the library's objects doubles a call's cost.
"""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache, partial
from typing import Any

from telegram import ChatMember, ChatMemberRestricted, InputFile, InputMediaPhoto
from telegram.constants import ParseMode
from telegram.request import BaseRequest

from guandan_bot.chat.delivery.client import Client, Failures
from guandan_bot.chat.delivery.errors import ChatUnavailable, Moved, NoPictures, NoTopic, Rejected, Unchanged, retrying
from guandan_bot.chat.pictures import HandPicture, Picture
from guandan_bot.chat.screen import Button, Screen, WebApp
from guandan_bot.tables.actor import Role
from guandan_bot.wording.markup import plain

log = logging.getLogger(__name__)

_HTML = {"parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}
# Telegram stops waiting for a tap's answer after about this long.
ANSWER_WITHIN = 12


class Answered(Enum):
    SHOWN = auto()
    TOO_LATE = auto()
    REFUSED = auto()


class Api:
    """The Bot API calls that the bot makes. Every method raises only `Trouble`."""

    def __init__(self, token: str, api_url: str, request: BaseRequest) -> None:
        self._failures = Failures()
        self.bot = Client(token, api_url, request, self._failures)

    async def __aenter__(self) -> "Api":
        # `Bot.initialize` would also call getMe, and fail while Telegram is away.
        await self.bot.request.initialize()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.bot.request.shutdown()

    @property
    def bot_id(self) -> int:
        return int(self.bot.token.partition(":")[0])

    @property
    def throttled(self) -> int:
        return self._failures.throttled

    async def get_updates(self, **parameters: object) -> list[Any]:
        """Fetch updates as plain JSON, as `Bot.get_updates` fails and logs a whole batch for one bad update."""
        updates: list[Any] = await self.bot.call("getUpdates", **parameters)
        return updates

    async def send(self, chat_id: int, thread_id: int | None, screen: Screen, *, alert: bool = False) -> int:
        """Send a screen and return its id. If its topic is gone or pictures are forbidden, it goes without them."""
        to = {"chat_id": chat_id, "message_thread_id": thread_id, "disable_notification": not alert, **_keys(screen)}
        try:
            if screen.picture is None:
                sent = await self.bot.call("sendMessage", text=screen.text, **_HTML, **to)
            else:
                photo = InputFile(await _drawn(screen.picture), "guandan.jpg")
                sent = await self.bot.call("sendPhoto", photo=photo, **_caption(screen), **to)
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
                await self.bot.call("editMessageText", text=screen.text, **_HTML, **at)
            elif new_picture:
                media = InputMediaPhoto(await _drawn(screen.picture), filename="guandan.jpg", **_caption(screen))
                await self.bot.call("editMessageMedia", media=media, **at)
            else:
                await self.bot.call("editMessageCaption", **_caption(screen), **at)

    async def send_file(self, chat_id: int, thread_id: int | None, name: str, content: bytes, caption: str) -> None:
        await self.bot.send_document(
            chat_id, content, caption, parse_mode=ParseMode.HTML, filename=name, message_thread_id=thread_id
        )

    async def answer(self, query_id: str, text: str = "", *, alert: bool = False, url: str | None = None) -> Answered:
        """Answer a tap, retrying for as long as that is of use. A client opens `url` only if there is no text."""
        attempt = partial(self.bot.answer_callback_query, query_id, text or None, alert or None, url)
        try:
            async with asyncio.timeout(ANSWER_WITHIN):
                await retrying(attempt, longest=0.5)
        except TimeoutError:
            return Answered.TOO_LATE
        except (Rejected, ChatUnavailable) as error:
            log.warning("Telegram refused the answer to a tap (%s).", error)
            return Answered.TOO_LATE if "query is too old" in str(error).lower() else Answered.REFUSED
        return Answered.SHOWN

    async def supergroup_of(self, group_id: int) -> int | None:
        """Return the id of the supergroup that a basic group has become."""
        try:
            await self.bot.get_chat_member(group_id, self.bot_id)
        except Moved as moved:
            return moved.chat_id
        except (Rejected, ChatUnavailable):
            pass
        return None

    async def role_in(self, chat_id: int, user_id: int) -> Role:
        """Look up a person's role in a group. Telegram promises an answer only to a bot that is an admin itself."""
        try:
            member = await self.bot.get_chat_member(chat_id, user_id)
        except (Rejected, ChatUnavailable):
            return Role.UNDISCLOSED
        if member.status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR):
            return Role.ADMIN
        if isinstance(member, ChatMemberRestricted) and not member.is_member:
            return Role.OUTSIDER
        return Role.OUTSIDER if member.status in (ChatMember.LEFT, ChatMember.BANNED) else Role.MEMBER


def _caption(screen: Screen) -> dict[str, Any]:
    """Return the caption's arguments. A hand must sit next to its keyboard, or it scrolls off a phone."""
    above = isinstance(screen.picture, HandPicture) or None
    return {"caption": screen.text, "parse_mode": "HTML", "show_caption_above_media": above}


def _keys(screen: Screen) -> dict[str, object]:
    rows = [[_key(button) for button in row] for row in screen.keyboard if row]
    return {"reply_markup": {"inline_keyboard": rows}} if rows else {}


def _key(button: Button) -> dict[str, object]:
    key: dict[str, object] = {"text": plain(button.label)}
    if isinstance(button.action, str):
        key["url"] = button.action
    elif isinstance(button.action, WebApp):
        key["web_app"] = {"url": button.action.url}
    else:
        key["callback_data"] = button.action.data
    if button.style:
        key["style"] = button.style
    return key


@lru_cache(maxsize=16)
def _draw(picture: Picture) -> bytes:
    """Draw a picture once, as a result goes to five chats."""
    return picture.draw()


async def _drawn(picture: Picture) -> bytes:
    return await asyncio.get_running_loop().run_in_executor(_EASEL, _draw, picture)


# One thread, so that drawing never takes more than one core from the tables.
_EASEL = ThreadPoolExecutor(1, "easel")
