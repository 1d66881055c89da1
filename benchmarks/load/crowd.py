"""Tables of people who move at a steady pace, and what they see of the bot's speed."""

import asyncio
import math
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from benchmarks.load.process import Child
from benchmarks.load.seeding import Party
from guandan_bot.runtime import Tasks
from guandan_bot.sandbox import Button, Change, Message, Tap, Telegram, User
from testkit import players

PACE = 5
Opener = Callable[[Party], Awaitable[None]]


@dataclass
class Window:
    """A stretch of play. A move counts once the next player has their prompt."""

    tables: int
    seconds: float
    moves: int
    calls: int
    cpu_seconds: float
    server_cpu_seconds: float
    taps: list[Tap]
    load_average: float

    @property
    def moves_a_second(self) -> float:
        return self.moves / self.seconds

    @property
    def calls_a_move(self) -> float:
        return self.calls / max(self.moves, 1)

    @property
    def cpu_ms_a_move(self) -> float:
        return 1000 * self.cpu_seconds / max(self.moves, 1)

    @property
    def keeps_up(self) -> bool:
        return self.moves_a_second >= 0.85 * self.tables / PACE

    def tap_ms(self, share: float) -> float:
        """A tap that has no answer yet counts with its wait so far."""
        waits = sorted((tap.answered_at or time.time()) - tap.time for tap in self.taps)
        return 1000 * waits[math.ceil(share * len(waits)) - 1] if waits else 0

    def __str__(self) -> str:
        return (
            f"{self.tables:5} tables: {self.moves_a_second:5.1f} moves/s; a move {self.calls_a_move:.1f} calls, "
            f"{self.cpu_ms_a_move:.1f} ms of CPU; taps p50 {self.tap_ms(0.5):.0f} ms, p99 {self.tap_ms(0.99):.0f} ms; "
            f"cores: bot {self.cpu_seconds / self.seconds:.2f}, server {self.server_cpu_seconds / self.seconds:.2f}; "
            f"load average {self.load_average:.1f}"
        )


def asks(message: Message) -> bool:
    return bool(players.greens(message) or players.labelled(message, "Pass"))


class Crowd:
    def __init__(self, telegram: Telegram, rng: Random) -> None:
        self.telegram, self._rng = telegram, rng
        self.taps: list[Tap] = []
        self._moves, self._tables = 0, Tasks()

    def __len__(self) -> int:
        return len(self._tables)

    def add(self, party: Party, opener: Opener | None = None) -> None:
        self._tables.start(self._play(party, opener))

    async def go_home(self) -> None:
        await self._tables.finish(0)

    async def watch(self, bot: Child, seconds: float) -> Window:
        def counters() -> tuple[float, ...]:
            calls = self.telegram.calls.total() - self.telegram.calls["getUpdates"]
            return time.monotonic(), self._moves, calls, bot.cpu_seconds(), time.process_time()

        before, self.taps = counters(), []
        await asyncio.sleep(seconds)
        took, moves, calls, cpu, own = (after - first for first, after in zip(before, counters(), strict=True))
        return Window(len(self), took, int(moves), int(calls), cpu, own, list(self.taps), os.getloadavg()[0])

    async def _play(self, party: Party, opener: Opener | None) -> None:
        prompts: asyncio.Queue[tuple[User, Message]] = asyncio.Queue()
        for user in party.users:
            if prompt := players.prompt_of(user):
                prompts.put_nowait((user, prompt))
        endings = [user.chat.subscribe(partial(self._look, user, prompts)) for user in party.users]
        try:
            await asyncio.sleep(self._rng.uniform(0, PACE))
            if opener:
                # A table that an overloaded bot never opens still counts against it.
                with suppress(TimeoutError):
                    await opener(party)
            turn = time.monotonic()
            while True:
                user, prompt = await prompts.get()
                turn = max(turn, time.monotonic())
                await asyncio.sleep(turn - time.monotonic())
                self.taps.append(user.press(prompt, players.beginner(prompt, self._rng)))
                turn += PACE
        finally:
            for end in endings:
                end()

    def _look(self, user: User, prompts: asyncio.Queue[tuple[User, Message]], change: Change) -> None:
        message = change.message
        if change.kind == "sent" and not message.silent and asks(message):
            self._moves += 1
            prompts.put_nowait((user, message))
        elif change.kind == "edited" and len(green := players.greens(message)) == 1 and _confirms(green[0]):
            self.taps.append(user.press(message, green[0]))


def _confirms(button: Button) -> bool:
    """A bomb asks once more."""
    data = button.data or ""
    return data.startswith("p:") and data.endswith(":1")
