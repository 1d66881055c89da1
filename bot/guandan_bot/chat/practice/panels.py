"""Each person's practice panel. What they type is for practice only while it is in their chat."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from guandan_bot.chat.delivery.panels import PanelContent, Panels
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.delivery.replies import Replies
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.links import Links
from guandan_bot.chat.practice.screens import MOST_NAMED, closed_screen, daily_screen, practice_screen
from guandan_bot.chat.screen import Screen
from guandan_bot.locales import Translator
from guandan_bot.practice import solving
from guandan_bot.practice.model import PracticeView
from guandan_bot.practice.registry import Practice
from guandan_bot.tables.people import People
from guandan_bot.tables.posts import Post
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.view import HandView
from guandan_data import practice
from guandan_data.database import Database, StorageError

PRACTICE = "practice"
REMEMBERED = 10_000
# For so many seconds after someone last used the panel, they are taken to be at it.
RECENT_USE = 120
# In seconds after a warning: a tap sooner than the first is half of a double tap, and one after the second is new.
WARNING_READ, WARNING_FORGOTTEN = 1, 60


@dataclass
class _Use:
    """How one person has been using their panel."""

    at: float = 0
    selection: Selection = Selection()  # noqa: RUF009
    # The attempt and decision last shown, and the first message that showed them.
    turn: tuple[int, int] | None = None
    message_id: int = 0
    # The attempt in which they were told what the answer costs, and when.
    warned: tuple[int, float] = (0, 0)


class PracticePanels:
    def __init__(self, practice: Practice, tables: TableRegistry, people: People, panels: Panels, links: Links) -> None:
        self._practice, self._tables, self._people, self._panels, self._links = practice, tables, people, panels, links
        self._open: set[int] = set()
        self._uses: LRUCache[int, _Use] = LRUCache(REMEMBERED)

    def restore(self, panels: list[tuple[int, str]]) -> None:
        for user_id in (chat_id for chat_id, name in panels if name == PRACTICE):
            self._open.add(user_id)
            if self._practice.precedence.is_needed(user_id):
                self.put_aside(user_id)

    async def recall(self, user_id: int) -> None:
        """Load the person's attempt before each request. The first after a restart also redraws their panel."""
        if user_id in self._open:
            await self._practice.find(user_id)
            if user_id not in self._uses:
                self._draw(user_id, Urgency.LATER)

    def is_open(self, user_id: int) -> bool:
        return user_id in self._open

    def open_attempt(self, user_id: int) -> PracticeView | None:
        """Return the attempt whose panel is in the person's chat."""
        return self._practice.in_memory(user_id) if user_id in self._open else None

    def was_just_used(self, user_id: int) -> bool:
        use = self._uses.get(user_id)
        return use is not None and self._tables.clock.now() - use.at < RECENT_USE

    def selection(self, user_id: int, shown: HandView) -> Selection:
        return self._uses.get(user_id, _Use()).selection.at(shown.table_id, shown.view)

    def was_shown(self, user_id: int, shown: HandView, message_id: int) -> bool:
        """Return whether this turn had reached the chat when the message was written. After a restart, assume so."""
        use = self._uses.get(user_id)
        return use is None or (use.turn == _turn(shown) and use.message_id < message_id)

    def show(self, user_id: int, selection: Selection | None = None, *, tapped: int | None = None) -> None:
        """Draw the panel for a request from the chat: at the foot of the chat, unless it is what was `tapped`."""
        if self._practice.precedence.is_needed(user_id):
            self.put_aside(user_id)
            return
        use = self._use(user_id)
        use.at, use.selection = self._tables.clock.now(), selection or use.selection
        self._open.add(user_id)
        self._draw(user_id, Urgency.ASKED, resend_at_bottom=not self.is_panel(user_id, tapped))

    def note_warning(self, user_id: int, hand_id: int) -> None:
        if self._since_warning(user_id, hand_id) > WARNING_FORGOTTEN:
            self._use(user_id).warned = hand_id, self._tables.clock.now()

    def has_read_warning(self, user_id: int, hand_id: int) -> bool:
        return WARNING_READ <= self._since_warning(user_id, hand_id) <= WARNING_FORGOTTEN

    def is_panel(self, user_id: int, message_id: int | None) -> bool:
        return message_id is not None and message_id == self._panels.message_id(user_id, PRACTICE)

    def put_aside(self, user_id: int, urgency: Urgency = Urgency.OWN) -> None:
        if user_id in self._open:
            self._open.remove(user_id)
            self._panels.cancel_resend(user_id, PRACTICE)
            self._draw(user_id, urgency)

    def forget(self, user_id: int) -> None:
        self._open.discard(user_id)
        self._uses.pop(user_id, None)
        self._panels.remove(user_id, PRACTICE)

    def changed(self, user_id: int, shown: PracticeView, steps: Sequence[PracticeView]) -> None:
        """Edit the panel after a step made on the page, when the chat has rate to spare."""
        if user_id in self._open:
            self._draw(user_id, Urgency.LATER)

    def posted(self, chat_id: int, posts: list[Post]) -> None:
        """Resend a panel in use below new posts, such as the last tricks of a solo game just suspended."""
        if chat_id in self._open and self.was_just_used(chat_id):
            self._draw(chat_id, Urgency.OWN, resend_at_bottom=True)

    def _draw(self, user_id: int, urgency: Urgency, *, resend_at_bottom: bool = False) -> None:
        render = partial(self._content, user_id)
        self._panels.refresh(user_id, PRACTICE, render, urgency, resend_at_bottom=resend_at_bottom)

    async def _content(self, user_id: int) -> PanelContent | None:
        user, shown = await self._people.find(user_id), await self._practice.find(user_id)
        if not (user and user.reachable and shown):
            self._open.discard(user_id)
            return None
        t, has_game = self._people.words(user), self._practice.has_game(user_id)
        is_open = user_id in self._open
        if not (is_open or shown.is_over):
            return PanelContent(closed_screen(t, shown, has_game=has_game), final=True)
        selection, by_rank = self.selection(user_id, shown), user.preferences.by_rank
        screen = practice_screen(t, shown, selection, self._links, by_rank=by_rank, has_game=has_game)

        async def note() -> None:
            if (use := self._use(user_id)).turn != _turn(shown):
                use.turn, use.message_id = _turn(shown), self._panels.message_id(user_id, PRACTICE) or 0

        return PanelContent(screen, final=not is_open, on_shown=note)

    def _since_warning(self, user_id: int, hand_id: int) -> float:
        warned_in, at = self._uses.get(user_id, _Use()).warned
        return self._tables.clock.now() - at if warned_in == hand_id else math.inf

    def _use(self, user_id: int) -> _Use:
        return self._uses.setdefault(user_id, _Use())


def _turn(shown: HandView) -> tuple[int, int]:
    return shown.table_id, shown.view.decision


class DailyPost(NamedTuple):
    day: int
    message_id: int
    t: Translator


class DailyPosts:
    """Each group's latest post of the day's puzzle. After a restart, the first tap on one makes it known again."""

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
