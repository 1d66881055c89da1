"""Posting updates to a bot's webhook, on this machine only."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from ipaddress import ip_address

import aiohttp
from yarl import URL

from .errors import Json


def is_loopback(url: str) -> bool:
    try:
        parsed = URL(url)
        host = parsed.host or ""
        return parsed.scheme in ("http", "https") and (host == "localhost" or ip_address(host).is_loopback)
    except ValueError:
        return False


@asynccontextmanager
async def connect(url: str, secret: str | None) -> AsyncIterator[Callable[[Json], Awaitable[str | None]]]:
    """Yields a function that posts one update, and returns what went wrong, if anything."""
    headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
    async with aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout(total=60)) as session:

        async def post(update: Json) -> str | None:
            try:
                async with session.post(url, json=update, allow_redirects=False) as response:
                    if 200 <= response.status < 300:
                        return None
                    return f"Wrong response from the webhook: {response.status} {response.reason}"
            except TimeoutError:
                return "Read timeout expired"
            except aiohttp.ClientError:
                return "Connection refused"

        yield post
