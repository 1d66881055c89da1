"""All open tables. Each takes one step at a time, and a step is stored before anyone hears of it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Protocol, TypeVar

from msgspec.structs import replace

from guandan_bot.tables import store
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Queued
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data import tables
from guandan_data.database import Database

log = logging.getLogger(__name__)

T = TypeVar("T")

TABLES_A_GROUP = 8


class Watcher(Protocol):
    def changed(self, before: Table | None, after: Table, posts: list[Queued]) -> None: ...


@dataclass
class _Slot:
    table: Table
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class TableRegistry:
    def __init__(self, db: Database, now: Callable[[], float], pause: float, rng: Random) -> None:
        self._db, self._now, self._pause, self._rng = db, now, pause, rng
        self._slots: dict[int, _Slot] = {}
        self._by_user: dict[int, int] = {}
        self._by_chat: dict[int, set[int]] = defaultdict(set)
        self._opening = asyncio.Lock()
        self.watchers: list[Watcher] = []
        # Tables that are kept on disk but cannot be played until the bot is mended and restarted.
        self.broken: set[int] = set()

    def __len__(self) -> int:
        return len(self._slots)

    def all(self) -> list[Table]:
        return [slot.table for slot in self._slots.values()]

    def get(self, table_id: int) -> Table | None:
        slot = self._slots.get(table_id)
        return slot.table if slot else None

    def of_user(self, user_id: int) -> Table | None:
        return self.get(self._by_user.get(user_id, 0))

    def in_chat(self, chat_id: int) -> list[Table]:
        return [self._slots[table_id].table for table_id in sorted(self._by_chat.get(chat_id, ()))]

    def has_stake(self, user_id: int) -> bool:
        """Whether the user sits at a coin table, or left one in a deal that is not settled yet."""
        return any(table.options.stake and user_id in (*table.seated, *table.seen) for table in self.all())

    def admit(self, restored: Iterable[Table]) -> None:
        for table in restored:
            self._index(None, table)

    async def open(self, table: Table, action: Callable[[Change], object], update_id: int | None = None) -> Table:
        """Store a new table, with its first step."""
        async with self._opening:
            others = self.in_chat(table.chat_id)
            if len(others) >= TABLES_A_GROUP:
                raise Refusal(Why.TOO_MANY_TABLES, number=TABLES_A_GROUP)
            change = self._begin(replace(table, label=next(_free_labels(others)), idle_since=self._now()))
            action(change)
            posts = await self._db.write(lambda db: store.commit(db, None, change, update_id))
            self._publish(None, change.table, posts)
            return change.table

    async def apply(self, table_id: int, action: Callable[[Change], T], update_id: int | None = None) -> T:
        """Take a step. If it raises, or cannot be stored, nothing has changed."""
        slot = self._slot(table_id)
        async with slot.lock:
            before = self._slot(table_id).table
            change = self._begin(before)
            result = action(change)
            if change.table != before or change.news:
                posts = await self._db.write(lambda db: store.commit(db, before, change, update_id))
                self._publish(before, change.table, posts)
            return result

    async def adjust(self, table_id: int, action: Callable[[Change], object]) -> None:
        """A step that only touches a clock. A restart renews every clock, so nobody waits for the disk."""
        with suppress(Refusal):
            async with self._slot(table_id).lock:
                before = self._slot(table_id).table
                change = self._begin(before)
                action(change)
                if change.table != before:
                    self._db.write_soon(lambda db: store.save(db, change.table))
                    self._publish(before, change.table, [])

    async def quarantine(self, table_id: int) -> Table | None:
        """Take a table that keeps failing out of play, and free its people to sit elsewhere."""
        slot = self._slots.get(table_id)
        if slot is None:
            return None
        async with slot.lock:
            if table_id not in self._slots:
                return None
            await self._db.write(lambda db: tables.free_seats(db, table_id))
            self.broken.add(table_id)
            before = slot.table
            self._publish(before, replace(before, closed=True), [])
            return before

    async def rekey(self, old: int, new: int, moved: Callable[[], None]) -> None:
        """Follow a group to its supergroup's id. `moved` runs before any table steps again."""
        async with self._opening, AsyncExitStack() as locks:
            for slot in [self._slots[table.id] for table in self.in_chat(old)]:
                await locks.enter_async_context(slot.lock)
            before, there = self.in_chat(old), self.in_chat(new)
            # A table may have been opened under the new id before we heard of the move.
            free = _free_labels(before + there)
            taken = {table.label for table in there}
            after = [replace(t, chat_id=new, label=next(free) if t.label in taken else t.label) for t in before]
            await self._db.write(lambda db: store.rekey(db, old, new, after))
            moved()
            for was, table in zip(before, after, strict=True):
                self._publish(was, table, [])

    def _slot(self, table_id: int) -> _Slot:
        if table_id not in self._slots:
            raise Refusal(Why.GONE)
        return self._slots[table_id]

    def _begin(self, table: Table) -> Change:
        return Change(table.draft(), self._now(), self._pause, self._rng)

    def _publish(self, before: Table | None, after: Table, posts: list[Queued]) -> None:
        self._index(before, after)
        for watcher in self.watchers:
            try:
                watcher.changed(before, after, posts)
            except Exception:
                # The step is stored, so it must still be acknowledged, and the table's clock still wound.
                log.exception("A step of table %d could not be shown.", after.id)

    def _index(self, before: Table | None, after: Table) -> None:
        if before:
            for user_id in before.seated:
                if self._by_user.get(user_id) == after.id:
                    del self._by_user[user_id]
            self._by_chat[before.chat_id].discard(after.id)
            if not self._by_chat[before.chat_id]:
                del self._by_chat[before.chat_id]
        if after.closed:
            self._slots.pop(after.id, None)
            return
        if after.id in self._slots:
            self._slots[after.id].table = after
        else:
            self._slots[after.id] = _Slot(after)
        self._by_chat[after.chat_id].add(after.id)
        self._by_user.update(dict.fromkeys(after.seated, after.id))


def _free_labels(neighbours: list[Table]) -> Iterator[int]:
    labels = {table.label for table in neighbours}
    return (label for label in count(1) if label not in labels)
