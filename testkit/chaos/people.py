"""A person who plays by what their own chat shows, and who misbehaves as much as the weather invites."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from guandan_bot.sandbox import Answer, Change, Message, User
from guandan_bot.sandbox.virtual_time import now
from testkit.chaos import reading, wishes
from testkit.chaos.moves import CANNOT_SAVE

_TYPED = {rank: str(rank) for rank in range(2, 11)} | dict(zip(range(11, 17), [*"JQKA", "小王", "大王"], strict=True))


@dataclass
class Mood:
    """Shared by everyone."""

    unruly: bool = False
    # Cleared while everyone holds still.
    moving: asyncio.Event = field(default_factory=asyncio.Event)


class Person:
    def __init__(self, user: User, mood: Mood, rng: Random) -> None:
        self.user, self.id, self._mood, self._rng = user, user.id, mood, rng
        # Messages as they once were, for stale taps.
        self.memories: list[Message] = []
        # They deleted it, or were told to send their /start again.
        self.needs_panel = False
        # Until they have had a panel, anything that they write may be what starts the bot.
        self._starting = True
        self.looks_away_until = 0.0
        self._invitation: Message | None = None
        self._bell, self._invited = asyncio.Event(), asyncio.Event()
        user.chat.subscribe(self._notice)

    @property
    def can_write(self) -> bool:
        return not (self.user.chat.blocked or self.user.chat.deactivated)

    @property
    def panel(self) -> Message | None:
        return next(reading.panels(self.user.chat), None)

    async def tap(self, message: Message, data: str) -> Answer | None:
        """None if no answer came in time."""
        with suppress(TimeoutError):
            return await self.user.tap(message, data=data, follow=self.can_write)
        return None

    async def live(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._play())
            tasks.create_task(self._get_ready())

    async def _get_ready(self) -> None:
        while await self._invited.wait():
            await asyncio.sleep(self._rng.uniform(1, 12))
            await self._mood.moving.wait()
            if self._invitation and self.can_write and now() > self.looks_away_until:
                await self.tap(self._invitation, _ready_on(self._invitation) or "")

    async def _play(self) -> None:
        """Try each new state of the panel until the bot has clearly said no to it."""
        panel, refusals = None, 0
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(7 if panel and refusals < 3 else None):
                    await self._bell.wait()
            await asyncio.sleep(self._rng.uniform(0.1, 1.2))
            await self._mood.moving.wait()
            self._bell.clear()
            if panel is not self.panel:
                panel, refusals = self.panel, 0
            if not (panel and _asks(panel)):
                panel = None
            elif self.can_write and now() > self.looks_away_until:
                answer = await self._answer(panel)
                refusals += answer is not None and answer.text not in CANNOT_SAVE

    def _notice(self, change: Change) -> None:
        self._starting |= change.message.text == "/start"
        if self._starting and change.message.text in CANNOT_SAVE:
            self.needs_panel = True
        elif change.kind == "sent" and reading.is_panel(change.message):
            self._starting = False
        if change.kind != "deleted" and _ready_on(change.message):
            self._invitation = change.message
            self._invited.set()
        elif self._invitation and self._invitation.id == change.message.id:
            self._invitation = None
            self._invited.clear()
        if change.kind != "deleted" and change.message.rows and _asks(change.message):
            self._bell.set()
            if self._rng.random() < 0.1:
                self.memories = [*self.memories[-5:], change.message]

    async def _answer(self, panel: Message) -> Answer | None:
        rng, choices = self._rng, reading.answers(panel)
        dice = rng.random() if self._mood.unruly else 1
        if not choices:
            await asyncio.sleep(rng.uniform(0, 6))
            await self._mood.moving.wait()
            return await self.tap(panel, _way_on(panel) or "hand")
        data = max(choices, key=lambda data: len(reading.cards_in_data(data)) + (data[:3] == "ok:") * 9)
        if dice < 0.015:
            # Away for one turn or for several.
            until = asyncio.get_running_loop().time() + rng.choice([25, 40, 70, 150])
            while self._mood.unruly and asyncio.get_running_loop().time() < until:  # noqa: ASYNC110
                await asyncio.sleep(5)
            return None
        if dice < 0.035:
            # Near the end of a short turn, or just past it.
            await asyncio.sleep(rng.uniform(10, 22))
            await self._mood.moving.wait()
        elif dice < 0.07:
            self.user.press(panel, data=rng.choice([data, *choices]))
        elif dice < 0.11:
            self._type(data)
            return None
        elif dice < 0.13:
            for button in [b for b in panel.buttons if b.data and b.data[:2] == "c:"]:
                if reading.cards_in_data(button.data or "")[0] in reading.cards_in_data(data):
                    self.user.press(panel, button)
            return None
        elif dice < 0.2:
            data = rng.choice(choices)
        return await self.tap(panel, data)

    def _type(self, data: str) -> None:
        text = " ".join(_TYPED[card // 4] for card in reading.cards_in_data(data)) or self._rng.choice(["pass", "过"])
        message = self.user.say(text)
        if self._rng.random() < 0.2:
            self.user.say(text)
        elif self._rng.random() < 0.2:
            self.user.edit(message, "pass")


def _ready_on(message: Message) -> str | None:
    return next((button.data for button in message.buttons if reading.tag_of(button.data) in reading.READY), None)


def _way_on(panel: Message) -> str | None:
    """Return I'm back, Resume, or Back from a page that offers no move."""
    for data in (button.data for button in panel.buttons if button.data):
        if (wish := wishes.in_chat(data)) and wish.name in ("back", "resume"):
            return data
    for data in (button.data for row in panel.rows[-1:] + panel.rows[:1] for button in row if button.data):
        if data[:2] == "v:" and ":main" in data and "👉" in panel.text:
            return data
    if "👉" in panel.text:
        return next((b.data for b in panel.buttons if b.data and b.data[:2] == "v:"), None)
    return None


def _asks(message: Message) -> bool:
    return bool(reading.answers(message) or _way_on(message))
