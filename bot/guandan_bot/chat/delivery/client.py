"""python-telegram-bot's `Bot`, raising our errors in place of its own."""

import asyncio
import logging
import math
from http import HTTPStatus
from typing import Any

from telegram import Bot
from telegram.error import TelegramError
from telegram.request import BaseRequest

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
