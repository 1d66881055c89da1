"""Long polling. An update is confirmed only by the next request, after the intake has stored it."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import BadToken, TokenConflict, Trouble, retrying
from guandan_bot.chat.delivery.intake import STALL, UPDATE_KINDS, Intake
from guandan_data.database import StorageError

log = logging.getLogger(__name__)

# Short, because a time-out waits for an empty poll as proof that the player said nothing.
POLL_SECONDS = 2
BATCH = 100
# Of two copies on one token, the one that has just started gives way. One whole quiet poll shows that we were alone.
NEWCOMER_FOR = 20


async def poll(api: Api, intake: Intake, now: Callable[[], float]) -> None:
    """Fetch updates until cancelled. Raises BadToken, or TokenConflict when another copy was here first."""
    await _Poller(api, intake, now).run()


class _Poller:
    def __init__(self, api: Api, intake: Intake, now: Callable[[], float]) -> None:
        self._api, self._intake, self._now = api, intake, now
        self._offset: int | None = None
        self._began = self._asked = now()
        self._failing = self._settled = False

    async def run(self) -> None:
        while True:
            updates = await retrying(self._fetch, on=(Trouble, StorageError), on_failure=self._failed)
            took = self._now() - self._asked
            if self._failing:
                log.info("Updates are arriving again.")
            if self._failing or took > POLL_SECONDS + STALL:
                self._intake.trouble()
            self._failing = False
            self._offset = _offset_after(updates)
            if not updates:
                self._settled = self._settled or took >= 0.9 * POLL_SECONDS
                self._intake.heard(min(self._now(), self._asked + POLL_SECONDS))
                if took < 0.05:
                    await asyncio.sleep(0.05)  # a server that does not hold polls
            elif len(updates) < BATCH:
                self._intake.heard(self._asked)

    async def _fetch(self) -> list[Any]:
        self._asked = self._now()
        updates = await self._api.get_updates(
            offset=self._offset, limit=BATCH, timeout=POLL_SECONDS, allowed_updates=UPDATE_KINDS
        )
        await self._intake.accept(updates)
        return updates

    def _failed(self, error: Exception, wait: float) -> None:
        conflict = isinstance(error, TokenConflict)
        newcomer = not self._settled and self._now() - self._began < NEWCOMER_FOR
        if isinstance(error, BadToken) or (conflict and newcomer):
            raise error
        if not self._failing:
            cause = "Another copy is using this token" if conflict else "Updates cannot be fetched"
            log.warning("%s (%s). Clocks wait, and the bot keeps trying.", cause, error)
        self._failing = True
        self._intake.trouble(wait)


def _offset_after(updates: list[Any]) -> int | None:
    """Return the offset that confirms these updates. None is kept longer, as ids restart after an idle week."""
    ids = [update.get("update_id") for update in updates if isinstance(update, dict)]
    return max((update_id + 1 for update_id in ids if isinstance(update_id, int)), default=None)
