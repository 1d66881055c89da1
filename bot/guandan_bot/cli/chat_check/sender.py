"""Calls to the chat under test: paced, judged by their replies, and cleared up afterwards."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import ChatUnavailable, Missing, Rejected, Throttled, Trouble, retrying
from guandan_bot.chat.delivery.rate_limit import RateLimit, Urgency, is_group
from guandan_bot.chat.screen import Screen
from guandan_bot.cli.chat_check import echo
from guandan_bot.cli.chat_check.recorder import Recorder
from guandan_bot.cli.chat_check.report import CannotGoOn, CheckReport
from guandan_bot.settings import Rates

T = TypeVar("T")

MOST_WAITS = 3
CLEAR_UP_SECONDS = 30


class Sender:
    def __init__(self, api: Api, recorder: Recorder, chat_id: int, rates: Rates, report: CheckReport) -> None:
        self.api = api
        self.recorder = recorder
        self.chat_id = chat_id
        self.report = report
        # A private chat's limit may be as low as a group's.
        self._limit = RateLimit.for_chat(rates.group if is_group(chat_id) else min(rates.group, rates.private))
        self._now = asyncio.get_running_loop().time

    @property
    def may_write(self) -> bool:
        return not self._limit.wait(self._now(), Urgency.PROMPT)

    async def rest(self) -> None:
        """Wait until a few messages may go in quick succession."""
        await asyncio.sleep(self._limit.full_in(self._now()))

    async def paced(self, call: Callable[[], Awaitable[T]]) -> T:
        for _ in range(MOST_WAITS):
            await asyncio.sleep(self._limit.wait(self._now(), Urgency.PROMPT))
            self._limit.spend(self._now())
            try:
                return await call()
            except Throttled as error:
                self.report.tell(f"Telegram asks for a wait of {error.seconds:g} s.")
                await asyncio.sleep(error.seconds)
        raise CannotGoOn("flood limits", "Telegram keeps asking us to wait. Try again in a few minutes.")

    async def attempt(self, call: Callable[[], Awaitable[T]]) -> T | None:
        """Make a call and return its result, or None if Telegram refused, which `differences` then tells."""
        with suppress(Rejected, ChatUnavailable):
            return await self.paced(call)
        return None

    async def send(self, screen: Screen) -> int | None:
        return await self.attempt(partial(self.api.send, self.chat_id, None, screen))

    async def edit(self, message_id: int, screen: Screen, *, new_picture: bool = True) -> None:
        await self.attempt(partial(self.api.edit, self.chat_id, message_id, screen, new_picture=new_picture))

    def differences(self) -> list[str]:
        """What was not as assumed in the calls since this was last asked."""
        calls, self.recorder.calls = self.recorder.calls, []
        return [found for call in calls if not call.method.startswith("get") for found in echo.differences(call)]

    @contextmanager
    def unjudged(self) -> Iterator[None]:
        before = len(self.recorder.calls)
        yield
        del self.recorder.calls[before:]

    def judge(self, subject: str) -> None:
        self.report.judge(subject, self.differences())

    def judge_refusal(self, subject: str, words: str) -> None:
        """Check that the last call was refused in these words, by which the bot knows that refusal."""
        found = self.differences()
        others = [difference for difference in found if words not in difference.lower()]
        if not found:
            others.append(f'it was accepted, where the bot expects "{words}"')
        self.report.judge(subject, others, "refused, as assumed")

    async def clear_up(self, others: Iterable[tuple[int, int]]) -> None:
        """Delete what was sent, and `others`, each a chat and a message."""
        await self.recorder.finish_sending()
        left = [*((self.chat_id, message_id) for message_id in sorted(self.recorder.sent)), *others]
        if not left and not self.recorder.unsure:
            return
        cause = "Telegram did not answer"
        with suppress(TimeoutError):
            async with asyncio.timeout(CLEAR_UP_SECONDS):
                for place in tuple(left):
                    try:
                        with suppress(Missing):
                            await retrying(partial(self.api.bot.delete_message, *place))
                        left.remove(place)
                    except Trouble as error:
                        cause = str(error)
        if count := len(left) + self.recorder.unsure:
            self.report.fail(
                "clearing up", f"up to {count} of the check's messages stay ({cause}). Delete them by hand."
            )
        else:
            self.report.ok("clearing up", "the check's messages are deleted")
