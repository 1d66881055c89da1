"""Each group's latest post of the day's puzzle, whose list grows as people solve it."""

from contextlib import suppress
from typing import NamedTuple

from guandan_bot.chat.delivery.replies import Replies
from guandan_bot.chat.screens.practice.daily import MOST_NAMED, daily_screen
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.locales import Translator
from guandan_bot.practice import solving
from guandan_data import practice
from guandan_data.database import Database, StorageError


class DailyPost(NamedTuple):
    day: int
    message_id: int
    t: Translator


class DailyPosts:
    """They are not stored: after a restart, the first tap on a post makes it known again."""

    def __init__(self, db: Database, replies: Replies) -> None:
        self._db, self._replies = db, replies
        self._latest: dict[int, DailyPost] = {}

    def note(self, group_id: int, post: DailyPost) -> None:
        known = self._latest.get(group_id)
        if known is None or known.message_id <= post.message_id:
            self._latest[group_id] = post

    async def screen(self, t: Translator, group_id: int, day: int) -> Screen:
        named, solvers = await self._db.read(lambda db: practice.solvers(db, group_id, day, MOST_NAMED))
        return daily_screen(t, day, solving.of_the_day(day), named, solvers)

    async def solved(self, user_id: int, day: int) -> None:
        # The solve is stored, so it must still be acknowledged.
        with suppress(StorageError):
            for group_id in await self._db.read(lambda db: practice.groups_listing(db, user_id)):
                if (post := self._latest.get(group_id)) and post.day == day:
                    screen = await self.screen(post.t, group_id, day)
                    self._replies.edit(group_id, None, post.message_id, False, screen)
