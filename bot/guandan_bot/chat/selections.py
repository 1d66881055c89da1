"""Each player's selection and locked groups. They are stored lazily, so they outlive a restart."""

from contextlib import suppress

import msgspec

from guandan_bot.chat.screens.hand.selection import Selection
from guandan_bot.chat.screens.lesson import LESSON
from guandan_bot.tables.view import TableView
from guandan_data import tables
from guandan_data.database import Database

LEARNERS = 1000


class Selections:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._players: dict[int, Selection] = {}
        self._learners: dict[int, Selection] = {}

    async def load(self) -> None:
        for user_id, stored in await self._db.read(tables.pickers):
            with suppress(msgspec.DecodeError):
                self._players[user_id] = msgspec.json.decode(stored, type=Selection)

    def get(self, user_id: int, glance: TableView) -> Selection:
        kept = self._learners if glance.table_id == LESSON else self._players
        selection = kept.get(user_id, Selection()).at(glance.table_id, glance.view)
        if user_id in kept:
            kept[user_id] = selection
        return selection

    def keep(self, user_id: int, selection: Selection) -> None:
        if selection.table == LESSON:
            self._learners[user_id] = selection
            if len(self._learners) > LEARNERS:
                del self._learners[next(iter(self._learners))]
        elif selection != self._players.get(user_id):
            self._players[user_id] = selection
            self._db.write_soon(lambda db: tables.save_picker(db, user_id, msgspec.json.encode(selection)))

    def lesson_step(self, user_id: int) -> int | None:
        return self._learners[user_id].deal if user_id in self._learners else None

    def end_lesson(self, user_id: int) -> None:
        self._learners.pop(user_id, None)

    def drop(self, user_id: int) -> None:
        self._players.pop(user_id, None)
        self.end_lesson(user_id)
