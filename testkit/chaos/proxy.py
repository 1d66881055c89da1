"""The way from Telegram to the bot's webhook: real HTTP to its real server, through memory rather than a socket."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import Context, copy_context
from typing import Any, Literal
from unittest.mock import patch

from aiohttp import web

from guandan_bot.sandbox import updates
from guandan_bot.sandbox.virtual_time import now
from testkit.chaos import freezing
from testkit.chaos.stored import Json

# How long Telegram waits for a response.
PATIENCE = 60


class Proxy:
    """A stalled one holds each update and reports no error; a failing one answers 502."""

    def __init__(self, arrived: Callable[[Json], None], taken: Callable[[Json], None]) -> None:
        self.fault: Literal["stalled", "failing"] | None = None
        # Each [from, to] for which its fault kept an update from the bot.
        self.outages: list[list[float]] = []
        self._arrived, self._taken = arrived, taken
        self._site: _Site | None = None
        self._connection: _Connection | None = None
        self._handlers: list[asyncio.Task[Any]] = []

    @contextmanager
    def in_place_of_sockets(self) -> Iterator[None]:
        def listen(runner: web.BaseRunner, *address: object) -> _Site:
            self._site = _Site(runner)
            return self._site

        with patch.object(web, "TCPSite", listen), patch.object(updates, "connect", self._connect):
            yield

    def cut(self) -> None:
        """The bot has died, and answers nothing more."""
        self._site = None
        if self._connection:
            self._connection.close()

    def end_handlers(self) -> None:
        """The bot's process has ended, and with it any request that it was still working on."""
        for task in self._handlers:
            task.cancel()
        self._handlers.clear()

    @asynccontextmanager
    async def _connect(self, url: str, secret: str) -> AsyncIterator[Callable[[Json], Awaitable[str | None]]]:
        # Telegram's task was started from one of the bot's calls.
        freezing.IN_THE_BOT.set(False)
        yield lambda update: self._post(update, secret)

    async def _post(self, update: Json, secret: str) -> str | None:
        await asyncio.sleep(0.02)
        await self._wait_out_a_stall()
        self._note(out=self.fault == "failing")
        if self.fault or not (self._site and self._site.listening):
            return "Wrong response from the webhook: 502 Bad Gateway"
        if not self._connection or self._connection.is_closing() or self._connection.awaited:
            self._connection = _Connection(self._site, self._handlers)
        self._arrived(update)
        try:
            async with asyncio.timeout(PATIENCE):
                status = await self._connection.post(json.dumps(update).encode(), secret)
        except TimeoutError:
            return "Read timeout expired"
        if status != 200:
            return f"Wrong response from the webhook: {status}"
        self._taken(update)
        return None

    async def _wait_out_a_stall(self) -> None:
        while self.fault == "stalled":
            self._note(out=True)
            await asyncio.sleep(0.25)

    def _note(self, *, out: bool) -> None:
        was_out = bool(self.outages) and self.outages[-1][1] == float("inf")
        if out and not was_out:
            self.outages.append([now(), float("inf")])
        elif was_out and not out:
            self.outages[-1][1] = now()


class _Site(web.BaseSite):
    name = "memory"

    def __init__(self, runner: web.BaseRunner) -> None:
        super().__init__(runner)
        assert runner.server is not None
        self.server, self.listening = runner.server, False
        self.context: Context = copy_context()

    async def start(self) -> None:
        await super().start()
        self.listening = True

    async def stop(self) -> None:
        self.listening = False
        await super().stop()


class _Connection(asyncio.Transport):
    """What reaches the server is scheduled in the bot's context, so it waits while the bot is frozen."""

    def __init__(self, site: _Site, handlers: list[asyncio.Task[Any]]) -> None:
        super().__init__()
        self._context, self._protocol, self._closed = site.context, site.server(), False
        self._status: asyncio.Future[int] | None = None
        self._tell(self._open, handlers)

    @property
    def awaited(self) -> bool:
        """Whether the server still owes a response to a request that was given up."""
        return self._status is not None

    async def post(self, body: bytes, secret: str) -> int:
        head = f"POST /hook HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n"
        head += f"Content-Type: application/json\r\nX-Telegram-Bot-Api-Secret-Token: {secret}\r\n\r\n"
        status: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._status = status
        self._tell(self._protocol.data_received, head.encode() + body)
        return await status

    def write(self, data: Any) -> None:
        if bytes(data).startswith(b"HTTP/1.1 "):
            self._respond(int(data[9:12]))

    def is_closing(self) -> bool:
        return self._closed

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._respond(502)
            self._tell(self._protocol.connection_lost, None)

    def _open(self, handlers: list[asyncio.Task[Any]]) -> None:
        before = asyncio.all_tasks()
        self._protocol.connection_made(self)
        handlers += asyncio.all_tasks() - before

    def _respond(self, status: int) -> None:
        if self._status and not self._status.done():
            self._status.set_result(status)
        self._status = None

    def _tell(self, callback: Callable[[Any], None], value: object) -> None:
        asyncio.get_running_loop().call_soon(callback, value, context=self._context)
