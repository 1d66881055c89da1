"""Background tasks that are kept, watched and stopped together."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        # A dict keeps their order, so that they stop the same way every time.
        self._running: dict[asyncio.Task[Any], None] = {}

    def __len__(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._running[task] = None
        task.add_done_callback(self._done)

    async def finish(self, seconds: float) -> None:
        """Let the tasks end by themselves for so long, then cancel the rest."""
        if self._running and seconds:
            await asyncio.wait(self._running, timeout=seconds)
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _done(self, task: asyncio.Task[Any]) -> None:
        del self._running[task]
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed.", exc_info=error)
