"""A tap on a button, and the bot's answer to it."""

import asyncio
from dataclasses import dataclass, field

ANSWER_SECONDS = 15


@dataclass(frozen=True)
class Answer:
    """What the bot sent. With `dropped` it sent nothing, since the tap never left the client."""

    text: str = ""
    alert: bool = False
    url: str | None = None
    dropped: bool = False

    @property
    def opens(self) -> str | None:
        """The link that a client follows. Given text as well, it shows the text and ignores the link."""
        return None if self.text else self.url


@dataclass
class Tap:
    id: str
    user_id: int
    data: str
    time: float
    answer: Answer | None = None
    answered_at: float | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @property
    def dropped(self) -> bool:
        return self.answer is not None and self.answer.dropped

    async def answered(self, within: float | None = ANSWER_SECONDS) -> Answer:
        """The bot's answer, or TimeoutError."""
        async with asyncio.timeout(within):
            await self.done.wait()
        assert self.answer is not None
        return self.answer
