"""Updates on their way in: stored first, then handled in order for each sender and side by side between them."""

import asyncio
import json
import logging
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable
from typing import Protocol

import msgspec

from guandan_bot.chat.delivery.updates import TelegramUpdate, sift
from guandan_bot.runtime import Tasks
from guandan_data import inbox
from guandan_data.database import Database, StorageError

log = logging.getLogger(__name__)

UPDATE_KINDS = ["message", "callback_query", "my_chat_member"]
WAITING_A_SENDER = 30
REPEATS_WITHIN = 3600
# News from Telegram that is this much overdue means that the network, the disk or the whole process stood still.
STALL = 5


class Receiver(Protocol):
    async def handle(self, update: TelegramUpdate) -> None: ...

    def turn_away(self, update: TelegramUpdate) -> None:
        """Refuse an update whose sender has too many waiting."""


class Intake:
    def __init__(self, db: Database, receiver: Receiver, now: Callable[[], float]) -> None:
        self._db, self._receiver, self._now = db, receiver, now
        # Each update waits beside the time up to which we had heard everything when it came.
        self._waiting: dict[int, deque[tuple[float, TelegramUpdate]]] = {}
        self._tasks = Tasks()
        self._heard = self.troubled_until = -math.inf
        self._unstored: deque[int] = deque(maxlen=1000)

    async def resume(self) -> None:
        """Handle what was fetched before a crash."""
        for sender, update in self._sift(map(json.loads, await self._db.read(inbox.waiting))):
            self._queue(sender, update)

    async def accept(self, updates: Iterable[object]) -> None:
        """Store and queue updates, given as parsed JSON. Once this returns, Telegram may forget them."""
        offered = await self._without_repeats_if_crowded(self._sift(updates))
        sifted, counts = [], {sender: len(queue) for sender, queue in self._waiting.items()}
        for sender, update in offered:
            counts[sender] = counts.get(sender, 0) + 1
            if counts[sender] > WAITING_A_SENDER:
                self._receiver.turn_away(update)
            elif update.update_id not in self._unstored:
                sifted.append((sender, update))
        if not sifted:
            return
        rows = [(update.update_id, json.dumps(msgspec.to_builtins(update)).encode()) for _, update in sifted]
        now = self._now()
        try:
            self._queue_fresh(sifted, await self._db.write(lambda db: inbox.add(db, rows, now)))
        except StorageError:
            # People should still hear that we cannot save, so these are handled before Telegram lets go of them.
            self.trouble()
            fresh = {update_id for update_id, _ in rows} - await self._db.read(lambda db: inbox.known(db, rows))
            self._unstored.extend(fresh)
            self._queue_fresh(sifted, fresh)
            while any(sender in self._waiting for sender, _ in sifted):  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    def heard(self, until: float) -> None:
        self._heard = max(self._heard, until)

    def trouble(self, lasting: float = 0) -> None:
        self.troubled_until = max(self.troubled_until, self._now() + lasting)

    def heard_until(self) -> float:
        return min((queue[0][0] for queue in self._waiting.values()), default=self._heard)

    @property
    def idle(self) -> bool:
        return not self._waiting

    def prune(self) -> None:
        before = self._now() - REPEATS_WITHIN
        self._db.write_soon(lambda db: inbox.prune(db, before))

    async def stop(self) -> None:
        await self._tasks.finish(3)

    def _sift(self, updates: Iterable[object]) -> list[tuple[int, TelegramUpdate]]:
        sifted = []
        for update in updates:
            try:
                if found := sift(msgspec.convert(update, TelegramUpdate)):
                    sifted.append(found)
            except (msgspec.ValidationError, UnicodeError):
                log.warning("An update could not be read, and was skipped.")
        return sifted

    async def _without_repeats_if_crowded(
        self, sifted: list[tuple[int, TelegramUpdate]]
    ) -> list[tuple[int, TelegramUpdate]]:
        """Drop updates that Telegram sent again after a crash, where they would use up the sender's places."""
        counts = Counter(sender for sender, _ in sifted)
        if all(count + len(self._waiting.get(sender, ())) <= WAITING_A_SENDER for sender, count in counts.items()):
            return sifted
        rows = [(update.update_id, b"") for _, update in sifted]
        known = {*self._unstored, *await self._db.read(lambda db: inbox.known(db, rows))}
        return [(sender, update) for sender, update in sifted if update.update_id not in known]

    def _queue_fresh(self, sifted: list[tuple[int, TelegramUpdate]], fresh: set[int]) -> None:
        for sender, update in sifted:
            if update.update_id in fresh:
                fresh.remove(update.update_id)
                self._queue(sender, update)

    def _queue(self, sender: int, update: TelegramUpdate) -> None:
        if sender not in self._waiting:
            self._waiting[sender] = deque()
            self._tasks.start(self._serve(sender))
        self._waiting[sender].append((self._heard, update))

    async def _serve(self, sender: int) -> None:
        queue = self._waiting[sender]
        while queue:
            update = queue[0][1]
            try:
                await self._receiver.handle(update)
            except StorageError:
                # A person is told to try again, but Telegram reports a block or a group's new id only once.
                await asyncio.sleep(1)
                continue
            except Exception:
                log.exception("An update could not be handled, and was skipped.")
            self._finish(update.update_id)
            queue.popleft()
        del self._waiting[sender]

    def _finish(self, update_id: int) -> None:
        now = self._now()
        self._db.write_soon(lambda db: inbox.finish(db, update_id, now))
