"""A table comes before practice: nobody practises while other people could be waiting for them."""

from collections.abc import Callable

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.seating import opening
from guandan_bot.tables.updates import Update


class Precedence:
    """Watches the tables, to know whom they need."""

    def __init__(self, tables: TableRegistry) -> None:
        self._tables = tables
        # By table: those whose Ready it waits for.
        self._awaited: dict[int, set[int]] = {}
        # Told of each person that a table has begun to need.
        self.on_needed: list[Callable[[int], None]] = []

    def restore(self) -> None:
        for table in self._tables.all():
            self._note_awaited(table)

    def is_needed(self, user_id: int) -> bool:
        """Return whether a table needs the person. An ordinary lobby leaves its people free."""
        table = self._tables.of_user(user_id)
        at_table = table is not None and bool(table.match or table.origin.keeps_seats)
        return at_table or any(user_id in awaited for awaited in self._awaited.values())

    def require_free(self, user_id: int) -> None:
        if self.is_needed(user_id):
            raise Refusal(Why.TABLE_FIRST)

    async def make_way(self, actor: Actor) -> None:
        """Suspend the person's solo game, or raise Refusal if another table needs them."""
        table = self._tables.of_user(actor.id)
        if table and table.match and not any(actor.id in awaited for awaited in self._awaited.values()):
            await opening.make_way(self._tables, actor)
        self.require_free(actor.id)

    def changed(self, update: Update) -> None:
        table = update.table
        self._note_awaited(table)
        needed = table.seated if update.started else update.sat if table.match or table.origin.keeps_seats else ()
        for user_id in {*needed, *(update.called & _awaited_by(table))}:
            for tell in self.on_needed:
                tell(user_id)

    def _note_awaited(self, table: Table) -> None:
        if awaited := _awaited_by(table):
            self._awaited[table.id] = awaited
        else:
            self._awaited.pop(table.id, None)


def _awaited_by(table: Table) -> set[int]:
    return {player.id for player in table.awaited} if table.origin.keeps_seats and not table.match else set()
