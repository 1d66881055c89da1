"""One person against three computers under Telegram's limits, and what their chat receives."""

import asyncio
from bisect import bisect_left
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from guandan_bot.sandbox import Button, Change, Message, User
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Queued, TrickNews
from testkit import players
from testkit.stage import real_limits
from testkit.virtual_time import now

LATENCY = 0.05


@dataclass
class Sitting:
    user: User
    # When each send and edit arrived.
    times: list[float] = field(default_factory=list)
    # From a turn's start to its prompt, and from a tap to the next change in the chat.
    prompts: list[float] = field(default_factory=list)
    redraws: list[float] = field(default_factory=list)
    tricks: list[Queued] = field(default_factory=list)
    over: asyncio.Event = field(default_factory=asyncio.Event)
    _due_at: float | None = None
    _tapped_at: float | None = None

    def changed(self, before: Table | None, after: Table, posts: list[Queued]) -> None:
        self.tricks += [queued for queued in posts if isinstance(queued.post.news, TrickNews)]
        if after.closed:
            self.over.set()
        elif before and before.match and before.match is not after.match and after.chairs[0].prompt:
            self._due_at = now()

    def choose(self, message: Message, rng: Random) -> Button:
        self._tapped_at = now()
        return players.beginner(message, rng)

    def seen(self, change: Change) -> None:
        if not change.message.from_bot or change.kind == "deleted":
            return
        self.times.append(now())
        if self._tapped_at is not None:
            self.redraws.append(now() - self._tapped_at)
            self._tapped_at = None
        if self._due_at is not None and change.kind == "sent" and not change.message.silent:
            self.prompts.append(now() - self._due_at)
            self._due_at = None

    @property
    def most_a_minute(self) -> int:
        return max(bisect_left(self.times, at + 60) - first for first, at in enumerate(self.times))


async def sitting(db: Path, deals: int, seed: int, think: float = 5) -> Sitting:
    stage = real_limits(db, seed=seed)
    stage.latency = LATENCY
    run = Sitting(user := stage.telegram.user("Solo"))
    stage.telegram.subscribe(run.seen)
    async with stage.bot() as app:
        app.services.tables.watchers.append(run)
        user.command(f"/new {deals}")
        await asyncio.sleep(think)
        await players.tap_label(user, None, "Start")
        playing = asyncio.create_task(players.play(user, Random(seed), think, run.choose))
        await run.over.wait()
        await asyncio.sleep(30)
        playing.cancel()
    return run
