"""A tap on a button, and the bot's answer to it."""

import asyncio
from dataclasses import dataclass, field

ANSWER_SECONDS = 15


@dataclass(frozen=True)
class Answer:
    text: str = ""
    alert: bool = False
    url: str | None = None


@dataclass
class Tap:
    id: str
    user_id: int
    data: str
    time: float
    answer: Answer | None = None
    answered_at: float | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    async def answered(self, within: float | None = ANSWER_SECONDS) -> Answer:
        """The bot's answer, or TimeoutError."""
        async with asyncio.timeout(within):
            await self.done.wait()
        assert self.answer is not None
        return self.answer
