"""Trying a call again until Telegram answers it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from guandan_bot.chat.delivery.errors import Throttled, TransientError

T = TypeVar("T")

PASSING = (TransientError, Throttled)


def backoff(error: Exception, failures: int, *, first: float = 0.25, longest: float = 5) -> float:
    """The wait that Telegram asks for, or else one that doubles with each earlier failure."""
    if isinstance(error, Throttled):
        return error.seconds
    return min(first * (1 << min(failures, 10)), longest)


async def retrying(
    attempt: Callable[[], Awaitable[T]],
    *,
    on: tuple[type[Exception], ...] = PASSING,
    longest: float = 5,
    on_failure: Callable[[Exception, float], None] | None = None,
) -> T:
    """`on_failure` is told each error and the wait that follows it. It may raise, to give up."""
    failures = 0
    while True:
        try:
            return await attempt()
        except on as error:
            wait = backoff(error, failures, longest=longest)
            if on_failure:
                on_failure(error, wait)
        failures += 1
        await asyncio.sleep(wait)
