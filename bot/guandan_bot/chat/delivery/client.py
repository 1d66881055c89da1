"""python-telegram-bot's `Bot`, raising our errors, over aiohttp, which costs a fraction of the default client's CPU."""

import asyncio
import json
import logging
import math
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
from telegram import Bot
from telegram.error import NetworkError, TelegramError
from telegram.request import BaseRequest, RequestData

from guandan_bot.chat.delivery.errors import FloodWait, Throttled, TransientError, Trouble, trouble_of
from guandan_bot.chat.delivery.rate_limit import is_group

log = logging.getLogger(__name__)

REPORT_EVERY = 60


class Failures:
    """Counts 429s, and logs each kind of failure once a minute. Callers of get* methods log their own outages."""

    def __init__(self) -> None:
        self.throttled = 0
        self._reported: dict[type[Trouble], float] = {}

    def note(self, method: str, chat_id: int | None, trouble: Trouble) -> None:
        where = "" if chat_id is None else " in a group" if is_group(chat_id) else " in a private chat"
        if isinstance(trouble, Throttled):
            self.throttled += 1
            self._report(trouble, f"429 for {method}{where} ({trouble}); {self.throttled} since the start.")
        elif isinstance(trouble, TransientError) and not method.startswith("get"):
            self._report(trouble, f"{method} failed{where} ({trouble}), and will be tried again.")

    def _report(self, trouble: Trouble, line: str) -> None:
        now = asyncio.get_running_loop().time()
        if now - self._reported.get(type(trouble), -math.inf) >= REPORT_EVERY:
            self._reported[type(trouble)] = now
            log.warning("%s", line)


class Client(Bot):
    """The library's `Bot`, raising only `Trouble`, as its own errors may quote the token."""

    __slots__ = ("_failures",)

    def __init__(self, token: str, api_url: str, request: BaseRequest, failures: Failures) -> None:
        request = _FloodAware(request)
        super().__init__(token, base_url=f"{api_url}/bot", request=request, get_updates_request=request)
        self._failures = failures

    async def call(self, method: str, **parameters: object) -> Any:
        """Call a method with plain JSON in and out. `do_api_request` would warn of each method that the library has."""
        return await self._post(method, parameters)

    async def _post(self, endpoint: str, data: dict[str, Any] | None = None, **options: Any) -> Any:
        """Translate and count the errors of every call, as all of the library's methods go through this one."""
        try:
            return await super()._post(endpoint, data, **options)
        except TelegramError as error:
            trouble = trouble_of(error)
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
                raise FloodWait(seconds)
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
        body: aiohttp.FormData | aiohttp.BytesPayload
        if request_data and request_data.contains_files:
            body, seconds = aiohttp.FormData(request_data.json_parameters), UPLOAD_TIMEOUT
            for field, (filename, content, mime) in request_data.multipart_data.items():
                body.add_field(field, content, filename=filename, content_type=mime)
        else:
            encoded = msgspec.json.encode(request_data.parameters if request_data else {})
            body, seconds = aiohttp.BytesPayload(encoded, content_type="application/json"), TIMEOUT
        try:
            async with asyncio.timeout(seconds), self._session.post(url, data=body, proxy=self._proxy) as response:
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
