"""Listening for HTTP."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from aiohttp import web


class Address(NamedTuple):
    host: str
    port: int


class CannotListen(Exception):
    pass


@asynccontextmanager
async def listening(app: web.Application, address: Address) -> AsyncIterator[None]:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, address.host, address.port).start()
        except OSError as error:
            raise CannotListen(f"Cannot listen on {address.host}:{address.port} ({error.strerror}).") from None
        yield
    finally:
        await runner.cleanup()
