"""Where each person is in the lesson. It is stored, or an answer sent after a restart would go to a real table."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import StrEnum

import msgspec
from msgspec import Struct

from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.runtime import EvictingCache
from guandan_bot.tables.arrangement import HandArrangement
from guandan_data import lessons
from guandan_data.database import Database
from guandan_data.link import Work

Write = Callable[[Work[None]], Awaitable[None]]

REMEMBERED = 10_000


class Focus(StrEnum):
    """What a learner who also sits at a table turned to last."""

    LESSON = "lesson"
    TABLE = "table"
    # They were asked which of the two a text was for.
    ASKED = "asked"
    # They finished the lesson while a real turn waited, so its last answer may come again.
    GRADUATED = "graduated"


class Progress(Struct, frozen=True, omit_defaults=True):
    step: int
    selection: Selection = Selection()
    arrangement: HandArrangement = HandArrangement()
    attention: Focus = Focus.LESSON
    # The turn that was waiting for them at their table when the step was last shown.
    real_turn: str = ""
    # The table at which they have sat since then, or 0, and whether its match had begun.
    table: int = 0
    in_match: bool = False
    shown_at: float = 0


class Learners:
    """Each learner's progress. A change is stored through the `write` of the request that caused it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._progress: EvictingCache[int, Progress] = EvictingCache(REMEMBERED, self._remove_stored)

    async def load(self) -> None:
        for user_id, stored in await self._db.read(lessons.every):
            with suppress(msgspec.DecodeError):
                self._progress[user_id] = msgspec.json.decode(stored, type=Progress)

    def get(self, user_id: int) -> Progress | None:
        return self._progress.get(user_id)

    async def keep(self, user_id: int, progress: Progress, write: Write) -> None:
        if progress == self.get(user_id):
            return
        await write(lambda db: lessons.save(db, user_id, msgspec.json.encode(progress)))
        self._progress[user_id] = progress

    async def close(self, user_id: int, write: Write) -> None:
        await write(lambda db: lessons.remove(db, user_id))
        self.drop(user_id)

    def drop(self, user_id: int) -> None:
        """Forget the person's progress in memory only."""
        self._progress.pop(user_id, None)

    def _remove_stored(self, user_id: int) -> None:
        self._db.write_soon(lambda db: lessons.remove(db, user_id))
