"""The running bot's parts, and the few jobs that touch several of them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.replies import Replies
from guandan_bot.chat.delivery.scheduler import Scheduler
from guandan_bot.chat.people import People
from guandan_bot.chat.presenter import HAND, Presenter
from guandan_bot.chat.screens.links import Links
from guandan_bot.chat.selections import Selections
from guandan_bot.computer.thinker import Thinker
from guandan_bot.settings import Settings
from guandan_bot.tables import seats
from guandan_bot.tables.posts import NoticeNews, Post, Queued, Scene, TextNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.registry import TableRegistry
from guandan_data import outbox, tables, users
from guandan_data.database import Database
from guandan_data.link import Work

# Past this share of the total rate, another table would slow the others' turns.
FULL_AT = 0.8
# What a table in play sends a second that cannot be put off.
TABLE_LOAD = 0.6
ALWAYS_ROOM_FOR, MOST_TABLES = 10, 20_000


@dataclass
class Services:
    settings: Settings
    now: Callable[[], float]
    db: Database
    api: Api
    links: Links
    people: People
    selections: Selections
    tables: TableRegistry
    scheduler: Scheduler
    replies: Replies
    presenter: Presenter
    thinker: Thinker

    def require_room(self) -> None:
        crowded = len(self.tables) > ALWAYS_ROOM_FOR and self.scheduler.load() > FULL_AT
        if crowded or len(self.tables) >= MOST_TABLES:
            raise Refusal(Why.BUSY)

    def expect_table(self) -> None:
        """Count a table's messages before they come, or a crowd starting together would all be let in."""
        self.scheduler.load(TABLE_LOAD)

    async def announce(self, chat_id: int, text: str, work: Work[bool]) -> None:
        """Post to a group exactly when `work` says so, in its transaction."""
        post = Post(Scene(), TextNews(text), self.now())
        body = msgspec.json.encode(post)
        if post_id := await self.db.write(lambda db: work(db) and outbox.add_post(db, chat_id, body)):
            self.presenter.feeds.add([Queued(post_id, chat_id, post)])

    async def migrate(self, old: int, new: int) -> None:
        """A group has become a supergroup."""

        def moved() -> None:
            self.presenter.panels.release_chat(old)
            self.presenter.feeds.add(replace(queued, chat_id=new) for queued in self.presenter.feeds.take(old))

        await self.tables.rekey(old, new, moved)

    async def forget(self, user_id: int, work: Work[object]) -> None:
        """Remove a person from live tables and all that play stores, with `work` in the same transaction."""
        for table in self.tables.all():
            if user_id in (table.chat_id, *table.seated, *table.seen, *table.invited):
                with suppress(Refusal):
                    await self.tables.apply(table.id, lambda change: seats.erase(change, user_id))
        broken, feeds, panels = list(self.tables.broken), self.presenter.feeds, self.presenter.panels

        def erase(db: Connection) -> None:
            work(db)
            for table_id in broken:
                tables.discard_naming(db, table_id, user_id)
            users.forget(db, user_id)
            for post_id, _, body in outbox.posts(db):
                if b"%d" % user_id in body:
                    post = _without(msgspec.json.decode(body, type=Post), user_id)
                    outbox.rewrite_post(db, post_id, msgspec.json.encode(post))

        await self.db.write(erase)
        feeds.take(user_id)
        feeds.revise(lambda post: _without(post, user_id))
        if hand := panels.message_id(user_id, HAND):
            panels.delete(user_id, hand)
        panels.release_chat(user_id)
        self.people.drop(user_id)
        self.selections.drop(user_id)
        await self.db.purge()


def _without(post: Post, user_id: int) -> Post:
    scene, news = post.scene, post.news
    players = tuple(replace(p, id=0, name="") if p and p.id == user_id else p for p in scene.players)
    if isinstance(news, NoticeNews) and news.player and news.player.id == user_id:
        news = replace(news, player=replace(news.player, id=0, name=""))
    return Post(replace(scene, players=players, host=0 if scene.host == user_id else scene.host), news, post.at)
