"""Listening for HTTP."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from aiohttp import web

from guandan_bot.settings import Address

Listen = Callable[[web.Application, Address, str], AbstractAsyncContextManager[None]]


class CannotListen(Exception):
    def __init__(self, address: Address, error: OSError, advice: str) -> None:
        # asyncio's own text repeats the address.
        cause = (error.strerror or str(error)).rpartition(": ")[2]
        super().__init__(f"Cannot listen on {address.host}:{address.port} ({cause}). {advice}")


@asynccontextmanager
async def listening(app: web.Application, address: Address, setting: str) -> AsyncIterator[None]:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, address.host, address.port).start()
        except OSError as error:
            raise CannotListen(address, error, f"Stop what is using it, or change {setting}.") from None
        yield
    finally:
        await runner.cleanup()
