"""Each player's selection and locked groups. They are stored lazily, so they outlive a restart."""

from contextlib import suppress

import msgspec

from guandan_bot.screens.hand.picker import Picker
from guandan_bot.screens.lesson import LESSON
from guandan_bot.tables.glance import Glance
from guandan_data import tables
from guandan_data.database import Database

LEARNERS = 1000


class Pickers:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._players: dict[int, Picker] = {}
        self._learners: dict[int, Picker] = {}

    async def load(self) -> None:
        for user_id, stored in await self._db.read(tables.pickers):
            with suppress(msgspec.DecodeError):
                self._players[user_id] = msgspec.json.decode(stored, type=Picker)

    def get(self, user_id: int, glance: Glance) -> Picker:
        kept = self._learners if glance.table_id == LESSON else self._players
        picker = kept.get(user_id, Picker()).at(glance.table_id, glance.view)
        if user_id in kept:
            kept[user_id] = picker
        return picker

    def keep(self, user_id: int, picker: Picker) -> None:
        if picker.table == LESSON:
            self._learners[user_id] = picker
            if len(self._learners) > LEARNERS:
                del self._learners[next(iter(self._learners))]
        elif picker != self._players.get(user_id):
            self._players[user_id] = picker
            self._db.write_soon(lambda db: tables.save_picker(db, user_id, msgspec.json.encode(picker)))

    def lesson_step(self, user_id: int) -> int | None:
        return self._learners[user_id].deal if user_id in self._learners else None

    def end_lesson(self, user_id: int) -> None:
        self._learners.pop(user_id, None)

    def drop(self, user_id: int) -> None:
        self._players.pop(user_id, None)
        self.end_lesson(user_id)
