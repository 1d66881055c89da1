"""Stopping the bot as SIGSTOP would, while Telegram and the people, who share its event loop, go on."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from unittest.mock import patch

# Set in the task that starts the bot, and so in every task and timer that the bot starts.
IN_THE_BOT = ContextVar("in_the_bot", default=False)


@contextmanager
def frozen() -> Iterator[None]:
    """The bot's callbacks are held as they fall due, and run afterwards."""
    run = asyncio.Handle._run
    held: list[asyncio.Handle] = []

    def run_or_hold(handle: Any) -> None:
        if handle._context.get(IN_THE_BOT):
            held.append(handle)
        else:
            run(handle)

    def release(handle: asyncio.Handle) -> None:
        if not handle.cancelled():
            asyncio.Handle._run(handle)

    try:
        with patch.object(asyncio.Handle, "_run", run_or_hold):
            yield
    finally:
        for handle in held:
            asyncio.get_running_loop().call_soon(release, handle)
