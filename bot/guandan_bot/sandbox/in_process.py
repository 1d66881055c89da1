"""python-telegram-bot's way in without a socket, for simulated time."""

import asyncio
from collections.abc import Callable
from typing import Any

from telegram.error import TimedOut
from telegram.request import BaseRequest, RequestData

from .core import Telegram
from .errors import Json
from .parameters import Upload


class InProcessRequest(BaseRequest):
    """Carries the library's calls straight to a `Telegram`. `latency` is a round trip in seconds, or draws one."""

    def __init__(self, telegram: Telegram, latency: float | Callable[[], float] = 0.0) -> None:
        self._telegram = telegram
        self._latency = latency

    @property
    def read_timeout(self) -> float | None:
        return None

    async def initialize(self) -> None:
        pass

    async def shutdown(self) -> None:
        pass

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        *_, bot, name = url.split("/")
        values: Json = {}
        if request_data:
            values |= request_data.json_parameters
        if request_data and request_data.contains_files:
            for field, (filename, content, _type) in request_data.multipart_data.items():
                values[field] = Upload(filename, content if isinstance(content, bytes) else content.read())
        half = (self._latency() if callable(self._latency) else self._latency) / 2
        await asyncio.sleep(half)
        try:
            response = await self._telegram.respond(bot.removeprefix("bot"), name, values)
        except TimeoutError:
            raise TimedOut from None
        await asyncio.sleep(half)
        return response
