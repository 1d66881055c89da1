"""Telling the players' pages why a table that was set aside has closed."""

from dataclasses import dataclass

from guandan_bot.tables.updates import TableUpdate
from guandan_bot.web.replies import Note
from guandan_bot.web.viewers import ViewerRegistry
from guandan_bot.wording.notices import set_aside_text


@dataclass
class Apologies:
    viewers: ViewerRegistry

    def changed(self, update: TableUpdate) -> None:
        if update.stood and update.table.id in self.viewers.services.tables.broken:
            for user_id in update.stood:
                for viewer in self.viewers.pages_of(user_id):
                    viewer.queue.send(Note(set_aside_text(viewer.t)))
