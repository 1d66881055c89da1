"""Where each person is in the lesson."""

from typing import NamedTuple

from guandan_bot.chat.screens.hand.selection import Selection
from guandan_bot.tables.arrangement import HandArrangement

REMEMBERED = 1000


class Progress(NamedTuple):
    step: int
    selection: Selection = Selection()
    arrangement: HandArrangement = HandArrangement()


class Learners:
    def __init__(self) -> None:
        self._progress: dict[int, Progress] = {}

    def get(self, user_id: int) -> Progress | None:
        return self._progress.get(user_id)

    def keep(self, user_id: int, progress: Progress) -> None:
        self._progress[user_id] = progress
        if len(self._progress) > REMEMBERED:
            del self._progress[next(iter(self._progress))]

    def drop(self, user_id: int) -> None:
        self._progress.pop(user_id, None)
