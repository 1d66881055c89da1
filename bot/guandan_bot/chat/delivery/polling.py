"""Long polling. An update is confirmed only by the next request, after the intake has stored it."""

import asyncio
import logging
from collections.abc import Callable

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import BadToken, Throttled, TokenConflict, Trouble
from guandan_bot.chat.delivery.intake import UPDATE_KINDS, Intake
from guandan_data.database import StorageError

log = logging.getLogger(__name__)

# Short, because a time-out waits for an empty poll as proof that the player said nothing.
POLL_SECONDS = 2
BATCH = 100
LONGEST_BACKOFF = 5
# A poll this much too long means that the network, the disk or the whole process stood still.
STALL = 5
# Of two copies on one token, the one that has just started gives way. One whole quiet poll shows that we were alone.
NEWCOMER_FOR = 20


async def poll(api: Api, intake: Intake, now: Callable[[], float]) -> None:
    """Runs until cancelled. Raises BadToken, or TokenConflict when another copy was here first."""
    offset: int | None = None
    began, failures, settled = now(), 0, False
    while True:
        asked = now()
        try:
            updates = await api.call(
                "getUpdates", offset=offset, limit=BATCH, timeout=POLL_SECONDS, allowed_updates=UPDATE_KINDS
            )
            await intake.accept(updates)
        except (Trouble, StorageError) as trouble:
            newcomer = not settled and now() - began < NEWCOMER_FOR
            if isinstance(trouble, BadToken) or (isinstance(trouble, TokenConflict) and newcomer):
                raise
            if not failures:
                cause = (
                    "Another copy is using this token"
                    if isinstance(trouble, TokenConflict)
                    else "Updates cannot be fetched"
                )
                log.warning("%s (%s). Clocks wait, and the bot keeps trying.", cause, trouble)
            wait = trouble.seconds if isinstance(trouble, Throttled) else min(0.25 * 2**failures, LONGEST_BACKOFF)
            failures = min(failures + 1, 10)
            intake.trouble(wait)
            await asyncio.sleep(wait)
            continue
        if failures:
            log.info("Updates are arriving again.")
        if failures or now() - asked > POLL_SECONDS + STALL:
            intake.trouble()
        failures = 0
        settled = settled or (not updates and now() - asked >= 0.9 * POLL_SECONDS)
        # Ids start again at random after an idle week, so an offset is not kept once it has done its work.
        ids = [update["update_id"] for update in updates if isinstance(update, dict) and "update_id" in update]
        offset = max(ids) + 1 if ids else None
        if len(updates) < BATCH:
            intake.heard(asked if updates else min(now(), asked + POLL_SECONDS))
        if not updates and now() - asked < 0.05:
            await asyncio.sleep(0.05)  # a server that does not hold polls
