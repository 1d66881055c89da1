"""A group with several tables in play under Telegram's limits, and how long its people wait."""

import asyncio
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from guandan_bot.chat.links import Links
from guandan_bot.chat.story.screens import post_screen
from guandan_bot.locales import words
from guandan_bot.sandbox import Change, Group, Message, Telegram, User
from guandan_bot.sandbox.virtual_time import now
from guandan_bot.tables.posts import Post, ResultNews, TrickNews
from guandan_bot.tables.updates import TableUpdate
from testkit import players
from testkit.stage import real_limits

THINK, LATENCY, TABLES = 3, 0.05, 8


def text_of(post: Post) -> str:
    return post_screen(words("en"), post, Links(""), "").text


@dataclass
class Story:
    """Times each trick and result from its end to the group. One that comes out of order, or in part, stays untold."""

    group: Group
    lags: list[float] = field(default_factory=list)
    sent: int = 0
    _waiting: dict[int, deque[tuple[float, Post]]] = field(default_factory=lambda: defaultdict(deque))

    def changed(self, update: TableUpdate) -> None:
        for queued in update.posts:
            if queued.chat_id == self.group.id and isinstance(queued.post.news, TrickNews | ResultNews):
                self._waiting[update.table.id].append((now(), queued.post))

    def seen(self, change: Change) -> None:
        message = change.message
        if message.chat_id != self.group.id or not message.from_bot or change.kind == "deleted":
            return
        self.sent += change.kind == "sent"
        for waiting in self._waiting.values():
            rest = message.html
            while waiting and waiting[0][1].scene.thread_id == message.topic:
                _, found, rest = rest.partition(text_of(waiting[0][1]))
                if not found:
                    break
                self.lags.append(now() - waiting.popleft()[0])

    @property
    def untold(self) -> int:
        return sum(map(len, self._waiting.values()))


@dataclass
class Evening:
    story: Story
    lobby_waits: list[float] = field(default_factory=list)
    reply_waits: list[float] = field(default_factory=list)
    five_waits: list[float] = field(default_factory=list)
    sent_a_minute: float = 0
    flood_errors: int = 0


@dataclass
class _Club:
    telegram: Telegram
    group: Group
    rng: Random
    forum: bool
    playing: list[asyncio.Task[None]] = field(default_factory=list)

    def newcomers(self, count: int) -> list[User]:
        users = [self.telegram.user(f"Player {len(self.telegram.users)}") for _ in range(count)]
        for user in users:
            user.chat.started = True
            self.group.join(user)
        return users

    async def open_lobby(self, host: User) -> Message:
        asked = host.command("/new 16", self.group, topic=self.group.open_topic("Cards") if self.forum else None)
        return await self.group.until(
            lambda: players.offering([m for m in self.group.messages if m.id > asked.id], "Start"), None
        )

    async def start_table(self, people: int) -> None:
        host, *guests = users = self.newcomers(people)
        lobby = await self.open_lobby(host)
        for guest in guests:
            await guest.tap(lobby, players.labelled(lobby, "Join"))
        await host.tap(lobby, players.labelled(lobby, "Start"))
        for user in users:
            think = THINK * self.rng.uniform(0.8, 1.2)
            self.playing.append(asyncio.create_task(players.play(user, Random(self.rng.random()), think)))

    async def time_tap(self, user: User, lobby: Message, label: str) -> float:
        began, shown = now(), self.group.by_id[lobby.id]
        await user.tap(shown, players.labelled(shown, label))
        await self.group.until(lambda: self.group.by_id[lobby.id].html != shown.html, None)
        return now() - began

    async def time_lobby(self) -> list[float]:
        """It is opened, three people join it a few seconds apart, and then all leave."""
        host, *guests = self.newcomers(4)
        began, lobby = now(), await self.open_lobby(host)
        waits = [now() - began]
        for label, users in ("Join", guests), ("Leave", [*guests, host]):
            for user in users:
                await asyncio.sleep(self.rng.uniform(1, 6))
                waits.append(await self.time_tap(user, lobby, label))
        return waits

    async def time_commands(self, count: int) -> float:
        """Until the last of so many people's /stats is answered."""
        began, users = now(), self.newcomers(count)
        asked = [user.command("/stats", self.group) for user in users]

        def answered() -> bool:
            said = [m.text for m in self.group.messages if m.from_bot and m.id > asked[0].id]
            return all(any(user.name in text for text in said) for user in users)

        await self.group.until(answered, None)
        return now() - began


async def evening(db: Path, rounds: int, seed: int, *, people: int, forum: bool = False) -> Evening:
    """Lobbies beside seven tables, which is all that a group allows, and then commands beside eight.

    `people` sit at each table, with computers. In a forum each table has its own topic.
    """
    stage = real_limits(db, seed=seed)
    stage.latency = LATENCY
    group = stage.telegram.group("Club", [stage.telegram.user("Owner")], kind="forum" if forum else "supergroup")
    club, run = _Club(stage.telegram, group, Random(seed), forum), Evening(Story(group))
    stage.telegram.subscribe(run.story.seen)
    async with stage.bot() as app:
        tables, began = app.services.tables, now()
        tables.watchers.append(run.story)

        async def let_play(count: int, seconds: float) -> None:
            """A match that has ended is replaced."""
            await asyncio.sleep(seconds)
            while len(tables.of_origin(group.id)) < count:
                await club.start_table(people)

        await let_play(TABLES - 1, 0)
        for _ in range(rounds):
            await let_play(TABLES - 1, club.rng.uniform(30, 60))
            run.lobby_waits += await club.time_lobby()
        await let_play(TABLES, 0)
        for _ in range(rounds):
            for _ in range(5):
                await let_play(TABLES, club.rng.uniform(5, 30))
                run.reply_waits.append(await club.time_commands(1))
            await let_play(TABLES, club.rng.uniform(5, 30))
            run.five_waits.append(await club.time_commands(5))
        if any(table.paused or not table.match for table in tables.of_origin(group.id)):
            raise RuntimeError("a table stopped before the measuring did")
        run.sent_a_minute = run.story.sent * 60 / (now() - began)
        for task in club.playing:
            task.cancel()
        tables.watchers.remove(run.story)
        with suppress(TimeoutError):
            await group.until(lambda: not run.story.untold, 300)
    run.flood_errors = sum(request.status == 429 for request in stage.telegram.refused)
    return run
