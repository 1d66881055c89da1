"""Where attempts are kept: each person's latest on disk, and those in use in memory too."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection
from weakref import WeakValueDictionary

import msgspec
from cachetools import LRUCache

from guandan_bot.practice.model import Attempt, Solving
from guandan_bot.runtime.clock import SteadyClock
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data import inbox, practice, users
from guandan_data.database import Database
from guandan_engine import puzzles

REMEMBERED = 2000


class Attempts:
    def __init__(self, db: Database, clock: SteadyClock) -> None:
        self._db, self._clock = db, clock
        self._recent: LRUCache[int, Attempt] = LRUCache(REMEMBERED)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, user_id: int) -> asyncio.Lock:
        """Return the person's lock. The chat and a page may ask at once."""
        return self._locks.setdefault(user_id, asyncio.Lock())

    def in_memory(self, user_id: int) -> Attempt | None:
        return self._recent.get(user_id)

    async def find(self, user_id: int) -> Attempt | None:
        if user_id not in self._recent:
            stored = _decoded(await self._db.read(lambda db: practice.attempt(db, user_id)))
            if stored and user_id not in self._recent:
                self._recent[user_id] = stored
        return self._recent.get(user_id)

    async def keep(self, actor: Actor, make: Callable[[Connection], Attempt]) -> Attempt:
        """Store the attempt that `make` returns, in one transaction with `make` and the request's receipt."""
        now = self._clock.now()

        def store(db: Connection) -> Attempt:
            # A page can outlive /forgetme by a moment.
            if users.load(db, actor.id) is None:
                raise Refusal(Why.STALE)
            if actor.request_id is not None:
                inbox.finish(db, actor.request_id, now)
            attempt = make(db)
            practice.save_attempt(db, actor.id, msgspec.json.encode(attempt))
            return attempt

        attempt = await self._db.write(store)
        self._recent[actor.id] = attempt
        return attempt

    def drop(self, user_id: int) -> None:
        """Forget the person's attempt in memory only."""
        self._recent.pop(user_id, None)


def _decoded(body: bytes | None) -> Attempt | None:
    """Return a stored attempt, or None if it is unreadable or this release does not ship its puzzle."""
    with suppress(msgspec.DecodeError):
        attempt = msgspec.json.decode(body or b"", type=Attempt)
        if not isinstance(attempt.task, Solving) or attempt.task.puzzle_id in puzzles.shipped():
            return attempt
    return None
