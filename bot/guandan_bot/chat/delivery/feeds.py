"""A table's story in a chat: stored posts in order, merged when behind, and then the trick that is still growing."""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

import msgspec

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import BadToken, ChatUnavailable, Missing, Moved, Throttled, TransientError
from guandan_bot.chat.delivery.panels import PanelContent, Panels
from guandan_bot.chat.delivery.rate_limit import Urgency, is_group
from guandan_bot.chat.delivery.scheduler import Outcome, Scheduler
from guandan_bot.chat.screens.markup import fits_a_message
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.tables.posts import Post, Queued, ResultNews, TrickNews
from guandan_data import outbox
from guandan_data.database import Database, StorageError

log = logging.getLogger(__name__)

# A picture that will not go must not hold up its words, and all that waits behind them.
TRIES_WITH_A_PICTURE = 3


class Narrator(Protocol):
    async def post(self, chat_id: int, post: Post) -> Screen | None:
        """None if there is nobody to read it."""

    def has_open_trick(self, chat_id: int, table_id: int) -> bool: ...

    def open_trick(self, chat_id: int, table_id: int) -> PanelContent | None: ...

    def posted(self, chat_id: int, posts: list[Post]) -> None: ...


def trick_panel(table_id: int) -> str:
    return f"trick:{table_id}"


class Feeds:
    def __init__(self, db: Database, api: Api, scheduler: Scheduler, panels: Panels, narrator: Narrator) -> None:
        self.db, self.api, self.panels, self.narrator = db, api, panels, narrator
        self._scheduler = scheduler
        self._feeds: dict[tuple[int, int], _Feed] = {}

    async def load(self) -> None:
        for post_id, chat_id, body in await self.db.read(outbox.posts):
            try:
                self.add([Queued(post_id, chat_id, msgspec.json.decode(body, type=Post))])
            except msgspec.DecodeError:
                log.error("Post %d cannot be read, and stays unsent.", post_id)

    def add(self, posts: Iterable[Queued]) -> None:
        for queued in posts:
            self.refresh(queued.chat_id, queued.post.scene.table).posts.append(queued)

    def refresh(self, chat_id: int, table_id: int) -> "_Feed":
        if (feed := self._feeds.get((chat_id, table_id))) is None:
            feed = self._feeds[chat_id, table_id] = _Feed(self, chat_id, table_id)
        # In private, history must land before the prompt that follows it.
        urgency = Urgency.GROUP if is_group(chat_id) else Urgency.PROMPT
        self._scheduler.submit(chat_id, ("feed", table_id), feed, urgency)
        return feed

    def take(self, chat_id: int) -> list[Queued]:
        """Remove a chat's waiting posts from memory."""
        taken: list[Queued] = []
        for feed in [feed for feed in self._feeds.values() if feed.chat_id == chat_id]:
            taken += feed.posts
            feed.posts.clear()
            self.retire(feed)
        return taken

    def revise(self, edit: Callable[[Post], Post]) -> None:
        """Rewrite the waiting posts in memory."""
        for feed in self._feeds.values():
            feed.posts = deque(Queued(queued.id, queued.chat_id, edit(queued.post)) for queued in feed.posts)

    def retire(self, feed: "_Feed") -> None:
        if not feed.posts and self._feeds.get((feed.chat_id, feed.table_id)) is feed:
            del self._feeds[feed.chat_id, feed.table_id]


@dataclass
class _Feed:
    feeds: Feeds
    chat_id: int
    table_id: int
    posts: deque[Queued] = field(default_factory=deque)
    failures: int = 0

    async def run(self) -> Outcome:
        feeds, outcome = self.feeds, Outcome.IDLE
        if self.posts:
            await self._post_some()
            if self.posts or feeds.narrator.has_open_trick(self.chat_id, self.table_id):
                return Outcome.MORE
            outcome = Outcome.SENT
        elif content := feeds.narrator.open_trick(self.chat_id, self.table_id):
            outcome = await feeds.panels.show(self.chat_id, trick_panel(self.table_id), content)
        if not (self.posts or feeds.narrator.has_open_trick(self.chat_id, self.table_id)):
            # Everyone left in mid-trick, so no post will finish its message.
            await feeds.panels.show(self.chat_id, trick_panel(self.table_id), None)
        if outcome is not Outcome.MORE:
            feeds.retire(self)
        return outcome

    def abandon(self) -> None:
        self._done(list(self.posts))
        self.feeds.panels.release(self.chat_id, trick_panel(self.table_id))
        self.feeds.retire(self)

    async def _post_some(self) -> None:
        feeds, first, name = self.feeds, self.posts[0], trick_panel(self.table_id)
        growing = feeds.panels.message_id(self.chat_id, name)
        finishes = self._finishes_the_growing_trick()
        batch, screen = await self._batch(tricks=finishes or growing is None)
        if screen and self.failures >= TRIES_WITH_A_PICTURE:
            screen = Screen(screen.text, screen.keyboard)
        try:
            if screen and growing and finishes:
                try:
                    await feeds.api.edit(self.chat_id, growing, screen)
                except Missing:
                    feeds.panels.release(self.chat_id, name)
                    return
            elif screen:
                thread_id = first.post.scene.thread_id if is_group(self.chat_id) else None
                await feeds.api.send(self.chat_id, thread_id, screen)
            if screen:
                feeds.narrator.posted(self.chat_id, [queued.post for queued in batch])
        except TransientError:
            self.failures += 1
            raise
        except (Throttled, Moved, ChatUnavailable, BadToken):
            raise
        except Exception:
            log.exception("A post of table %d could not be sent as it was.", self.table_id)
            if screen and screen.picture:
                self.failures = TRIES_WITH_A_PICTURE
                return
        self.failures = 0
        if finishes:
            feeds.panels.release(self.chat_id, name)
        self._done(batch)

    def _finishes_the_growing_trick(self) -> bool:
        growing = self.feeds.panels.message_id(self.chat_id, trick_panel(self.table_id))
        return growing is not None and isinstance(self.posts[0].post.news, TrickNews)

    async def _batch(self, *, tricks: bool) -> tuple[list[Queued], Screen | None]:
        """As many posts as one message holds. It ends at a picture or at buttons.

        The growing trick's message may stand far up the chat, so only tricks are edited into it.
        """
        waiting, merged = list(self.posts), None
        editing = self._finishes_the_growing_trick()
        last_result = next((q for q in reversed(waiting) if isinstance(q.post.news, ResultNews)), None)
        for taken, queued in enumerate(waiting):
            if editing and not isinstance(queued.post.news, TrickNews):
                return waiting[:taken], merged
            screen = await self._render(queued)
            if screen is None:
                continue
            if queued is not last_result and screen.picture:
                # Far behind, an old result is told in words alone, so that it can share a message.
                screen = Screen(screen.text)
            if merged:
                text = f"{merged.text}\n\n{screen.text}"
                unplaced = isinstance(queued.post.news, TrickNews) and not tricks
                if merged.picture or merged.keyboard or screen.picture or unplaced or not fits_a_message(text):
                    return waiting[:taken], merged
                screen = Screen(text, screen.keyboard)
            merged = screen
        return waiting, merged

    async def _render(self, queued: Queued) -> Screen | None:
        try:
            return await self.feeds.narrator.post(self.chat_id, queued.post)
        except StorageError:
            raise
        except Exception:
            log.exception("A post of table %d could not be written, and was skipped.", self.table_id)
            return None

    def _done(self, batch: list[Queued]) -> None:
        ids = {queued.id for queued in batch}
        while self.posts and self.posts[0].id in ids:
            self.posts.popleft()
        self.feeds.db.write_soon(lambda db: outbox.remove_posts(db, ids))
