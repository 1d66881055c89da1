"""Calls to the Bot API, through python-telegram-bot's `Bot`, raising our errors in place of its own.

To save CPU, screens are sent as plain dicts and not the library's objects, and over aiohttp and not its own client.
"""

import asyncio
import json
import logging
import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache, partial
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
from cachetools import TTLCache
from telegram import Bot, ChatMember, ChatMemberRestricted, InputFile, InputMediaPhoto
from telegram.constants import ParseMode
from telegram.error import NetworkError, TelegramError
from telegram.request import BaseRequest, RequestData

from guandan_bot.chat.delivery import errors
from guandan_bot.chat.delivery.rate_limit import is_group
from guandan_bot.chat.pictures import HandPicture, Picture
from guandan_bot.chat.screen import Button, Screen, WebApp
from guandan_bot.runtime import loop_time
from guandan_bot.tables.actor import Role
from guandan_bot.wording.markup import plain

log = logging.getLogger(__name__)

_HTML = {"parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}
# Telegram stops waiting for a tap's answer after about this long.
ANSWER_WITHIN = 12
LOG_EVERY = 60
# A picture waits so long for its upload to another chat, and that upload is used for so long.
UPLOAD_AWAITED, UPLOAD_KEPT = 2, 120
# One thread, so that drawing never takes more than one core from the tables.
_DRAWING_THREAD = ThreadPoolExecutor(1, "drawing")


class Answered(Enum):
    SHOWN = auto()
    TOO_LATE = auto()
    REFUSED = auto()


class Api:
    """The Bot API calls that the bot makes. Every method raises only `Trouble`."""

    def __init__(self, token: str, api_url: str, request: BaseRequest) -> None:
        self._failures = FailureLog()
        self.bot = Client(token, api_url, request, self._failures)
        # Each gives Telegram's id for the file, or "" if it failed.
        self._uploads: TTLCache[Picture, asyncio.Future[str]] = TTLCache(1024, UPLOAD_KEPT, loop_time)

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
                sent = await self._send_picture(screen.picture, **_caption(screen), **to)
        except errors.NoTopic:
            if thread_id is None:
                raise
            return await self.send(chat_id, None, screen, alert=alert)
        except errors.NoPictures:
            return await self.send(chat_id, thread_id, Screen(screen.text, screen.keyboard), alert=alert)
        return int(sent["message_id"])

    async def _send_picture(self, picture: Picture, **message: object) -> Any:
        """Send a picture. A result goes to five chats, so all but the first are given the first's upload."""
        if earlier := self._uploads.get(picture):
            await asyncio.wait([earlier], timeout=UPLOAD_AWAITED)
            if earlier.done() and earlier.result():
                try:
                    return await self.bot.call("sendPhoto", photo=earlier.result(), **message)
                except (errors.NoTopic, errors.NoPictures):
                    raise
                except errors.Rejected:
                    pass  # Telegram has many wordings for an id that it will not take.
        upload, file_id = asyncio.get_running_loop().create_future(), ""
        if not isinstance(picture, HandPicture):
            self._uploads[picture] = upload
        try:
            sent = await self.bot.call("sendPhoto", photo=InputFile(await _jpeg_of(picture), "guandan.jpg"), **message)
            file_id = sent["photo"][-1]["file_id"]
            return sent
        finally:
            upload.set_result(file_id)

    async def edit(self, chat_id: int, message_id: int, screen: Screen, *, new_picture: bool = True) -> None:
        at = {"chat_id": chat_id, "message_id": message_id, **_keys(screen)}
        with suppress(errors.Unchanged):
            if screen.picture is None:
                await self.bot.call("editMessageText", text=screen.text, **_HTML, **at)
            elif new_picture:
                media = InputMediaPhoto(await _jpeg_of(screen.picture), filename="guandan.jpg", **_caption(screen))
                await self.bot.call("editMessageMedia", media=media, **at)
            else:
                await self.bot.call("editMessageCaption", **_caption(screen), **at)

    async def send_file(self, chat_id: int, thread_id: int | None, name: str, content: bytes, caption: str) -> None:
        await self.bot.send_document(
            chat_id, content, caption, parse_mode=ParseMode.HTML, filename=name, message_thread_id=thread_id
        )

    async def fetch(self, file_id: str) -> bytes:
        """Download a file that someone has sent. Telegram gives none over 20 MB."""
        path = (await self.bot.call("getFile", file_id=file_id)).get("file_path", "")
        try:
            return await self.bot.request.retrieve(f"{self.bot.base_file_url}/{quote(path)}")
        except TelegramError:
            # Its text may quote the address, and so the token.
            raise errors.TransientError("a file could not be fetched") from None

    async def answer(self, query_id: str, text: str = "", *, alert: bool = False, url: str | None = None) -> Answered:
        """Answer a tap, retrying for as long as that is of use. A client opens `url` only if there is no text."""
        attempt = partial(self.bot.answer_callback_query, query_id, text or None, alert or None, url)
        try:
            async with asyncio.timeout(ANSWER_WITHIN):
                await errors.retrying(attempt, longest=0.5)
        except TimeoutError:
            return Answered.TOO_LATE
        except (errors.Rejected, errors.ChatUnavailable) as error:
            log.warning("Telegram refused the answer to a tap (%s).", error)
            return Answered.TOO_LATE if "query is too old" in str(error).lower() else Answered.REFUSED
        return Answered.SHOWN

    async def supergroup_of(self, group_id: int) -> int | None:
        """Return the id of the supergroup that a basic group has become."""
        try:
            await self.bot.get_chat_member(group_id, self.bot_id)
        except errors.Moved as moved:
            return moved.chat_id
        except (errors.Rejected, errors.ChatUnavailable):
            pass
        return None

    async def role_in(self, chat_id: int, user_id: int) -> Role:
        """Look up a person's role in a group. A bot that is no admin itself may be told only who the admins are."""
        try:
            member = await self.bot.get_chat_member(chat_id, user_id)
        except errors.ChatUnavailable:
            return Role.UNDISCLOSED
        except errors.Rejected:
            with suppress(errors.Rejected, errors.ChatUnavailable):
                if any(admin.user.id == user_id for admin in await self.bot.get_chat_administrators(chat_id)):
                    return Role.ADMIN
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
    """Draw a picture once, however many tries it takes to send."""
    return picture.draw()


async def _jpeg_of(picture: Picture) -> bytes:
    return await asyncio.get_running_loop().run_in_executor(_DRAWING_THREAD, _draw, picture)


class FailureLog:
    """Counts 429s, and logs each kind of failure once a minute. Callers of get* methods log their own outages."""

    def __init__(self) -> None:
        self.throttled = 0
        self._reported: dict[type[errors.Trouble], float] = {}

    def note(self, method: str, chat_id: int | None, trouble: errors.Trouble) -> None:
        where = "" if chat_id is None else " in a group" if is_group(chat_id) else " in a private chat"
        if isinstance(trouble, errors.Throttled):
            self.throttled += 1
            self._report(trouble, f"429 for {method}{where} ({trouble}); {self.throttled} since the start.")
        elif isinstance(trouble, errors.TransientError) and not method.startswith("get"):
            self._report(trouble, f"{method} failed{where} ({trouble}), and will be tried again.")

    def _report(self, trouble: errors.Trouble, line: str) -> None:
        now = loop_time()
        if now - self._reported.get(type(trouble), -math.inf) >= LOG_EVERY:
            self._reported[type(trouble)] = now
            log.warning("%s", line)


class Client(Bot):
    """The library's `Bot`, raising only `Trouble`, as its own errors may quote the token."""

    __slots__ = ("_failures",)

    def __init__(self, token: str, api_url: str, request: BaseRequest, failures: FailureLog) -> None:
        request = _FloodAware(request)
        super().__init__(token, f"{api_url}/bot", f"{api_url}/file/bot", request=request, get_updates_request=request)
        self._failures = failures

    async def call(self, method: str, **parameters: object) -> Any:
        """Call a method with plain JSON in and out. `do_api_request` would warn of each method that the library has."""
        return await self._post(method, parameters)

    async def _post(self, endpoint: str, data: dict[str, Any] | None = None, **options: Any) -> Any:
        """Translate and count the errors of every call, as all of the library's methods go through this one."""
        try:
            return await super()._post(endpoint, data, **options)
        except TelegramError as error:
            trouble = errors.trouble_of(error)
        self._failures.note(endpoint, data.get("chat_id") if data else None, trouble)
        raise trouble


class RequestWrapper(BaseRequest):
    """A request that passes everything but `do_request` on to another."""

    def __init__(self, request: BaseRequest) -> None:
        self._request = request

    @property
    def read_timeout(self) -> float | None:
        return self._request.read_timeout

    async def initialize(self) -> None:
        await self._request.initialize()

    async def shutdown(self) -> None:
        await self._request.shutdown()

    def parse_json_payload(self, payload: bytes) -> dict[str, Any]:  # type: ignore[override]
        return self._request.parse_json_payload(payload)


class _FloodAware(RequestWrapper):
    """Reads a 429 before the library does, as merely building its `RetryAfter` emits a deprecation warning."""

    async def do_request(self, *args: Any, **options: Any) -> tuple[int, bytes]:
        status, body = await self._request.do_request(*args, **options)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            parameters = self.parse_json_payload(body).get("parameters", {})
            if seconds := parameters.get("retry_after"):
                raise errors.FloodWait(seconds)
        return status, body


TIMEOUT, UPLOAD_TIMEOUT = 10, 30
# Well inside the usual limit of 1,024 open files.
CONNECTIONS = 500


class AiohttpRequest(BaseRequest):
    def __init__(self, api_url: str) -> None:
        url = urlsplit(api_url)
        local = url.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(url.netloc)
        self._proxy = None if local else getproxies().get(url.scheme)
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return TIMEOUT

    async def initialize(self) -> None:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=CONNECTIONS),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
        )

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        """Parse a reply without logging a bad one, as the library would, since it may hold a hand."""
        reply = _decoded(payload)
        if not isinstance(reply, dict) or ("result" not in reply and reply.get("ok") is not False):
            raise NetworkError("the reply is not the Bot API's")
        return reply

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *args: Any, **timeouts: Any
    ) -> tuple[int, bytes]:
        assert self._session is not None
        body: aiohttp.FormData | aiohttp.BytesPayload | None
        if method == "GET":
            body, seconds = None, TIMEOUT
        elif request_data and request_data.contains_files:
            body, seconds = aiohttp.FormData(request_data.json_parameters), UPLOAD_TIMEOUT
            for field, (filename, content, mime) in request_data.multipart_data.items():
                body.add_field(field, content, filename=filename, content_type=mime)
        else:
            encoded = msgspec.json.encode(request_data.parameters if request_data else {})
            body, seconds = aiohttp.BytesPayload(encoded, content_type="application/json"), TIMEOUT
        try:
            sending = self._session.request(method, url, data=body, proxy=self._proxy)
            async with asyncio.timeout(seconds), sending as response:
                status, reply = response.status, await response.read()
        except (aiohttp.ClientError, OSError) as error:
            # The error's own text may quote the address, and so the token.
            raise NetworkError(type(error).__name__) from None
        if status != 200 and not (isinstance(said := _decoded(reply), dict) and said.get("ok") is False):
            # A proxy's 403 or 404 says nothing of the chat or the token, and its page may quote the address.
            raise NetworkError(f"HTTP {status}, not from the Bot API")
        return status, reply


def _decoded(payload: bytes) -> Any:
    try:
        return msgspec.json.decode(payload)
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    try:
        # Half a surrogate pair in someone's name must not stop the polling.
        return json.loads(payload.decode(errors="replace"))
    except ValueError:
        return None
