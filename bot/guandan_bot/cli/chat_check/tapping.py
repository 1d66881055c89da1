"""The part that needs a person: a tap answered with text, one answered with a link, and a burst of them."""

import asyncio
from collections.abc import Collection
from functools import partial

from guandan_bot.chat.delivery.api import Answered
from guandan_bot.chat.delivery.update_types import CallbackQuery
from guandan_bot.chat.links import Links
from guandan_bot.chat.screen import Button, Screen, Tap
from guandan_bot.cli.chat_check.report import CannotGoOn
from guandan_bot.cli.chat_check.sender import Sender
from guandan_bot.cli.chat_check.updates import UpdateReader
from guandan_bot.locales import Translator

TAP_SECONDS = 120
LINK_SECONDS = 45
# A burst is over when no tap has come for this long.
QUIET_SECONDS = 10
BURST = range(1, 9)


class CheckTap(Tap, frozen=True, tag="check"):
    name: str


_TEXT, _LINK = CheckTap("text"), CheckTap("link")
_NUMBERS = {CheckTap(str(number)).data: number for number in BURST}


class Tapping:
    def __init__(self, sender: Sender, updates: UpdateReader, t: Translator, links: Links) -> None:
        self._sender = sender
        self._api = sender.api
        self._report = sender.report
        self._updates = updates
        self._t = t
        self._links = links
        self._now = asyncio.get_running_loop().time

    async def try_all(self) -> None:
        await self._text_answer()
        await self._link_answer()
        await self._burst()

    async def _text_answer(self) -> None:
        t = self._t
        text = t(
            "🔧 <b>1 of 3</b>\nLook at the samples above: the clock should count down, and the plays should be "
            "green. Then tap the button."
        )
        await self._ask(Screen(text, [[Button(t("Tap me"), _TEXT, "primary")]]))
        first, *more = await self._first_taps("tap answered with text", [_TEXT.data])
        answered = await self._api.answer(first.id, t("Your tap arrived."))
        await self._dismiss(more)
        self._report.judge("tap answered with text", self._differences(answered))

    async def _link_answer(self) -> None:
        t, subject = self._t, "tap answered with a start link"
        text = t(
            "🔧 <b>2 of 3</b>\nThis button should open your private chat with me. "
            "Tap Start there if you see it, and come back."
        )
        await self._ask(Screen(text, [[Button(t("Open the private chat"), _LINK, "primary")]]))
        first, *more = await self._first_taps(subject, [_LINK.data])
        answered = await self._api.answer_with_link(first.id, self._links.start(self._updates.payload))
        await self._dismiss(more)
        differences = self._differences(answered)
        until = self._now() + LINK_SECONDS
        while not differences and not self._updates.starts:
            if self._now() >= until:
                differences.append(f"no /start came within {LINK_SECONDS} s, so the link may not have opened")
            else:
                await self._fetch([], until - self._now())
        self._report.judge(subject, differences, "the link opened the private chat")

    async def _burst(self) -> None:
        sender, subject = self._sender, "burst of taps during edits"
        arrived: set[int] = set()
        await sender.rest()
        message_id = await self._ask(self._grid(arrived))
        taps = await self._first_taps(subject, _NUMBERS)
        shown: set[int] = set()
        edits = overlapped = 0
        until = self._now() + QUIET_SECONDS
        while True:
            await self._dismiss(taps)
            if fresh := {_NUMBERS[tap.data] for tap in taps} - arrived:
                arrived |= fresh
                overlapped = edits
                until = self._now() + QUIET_SECONDS
            if len(arrived) == len(BURST) or self._now() >= until:
                break
            if arrived != shown and sender.may_write:
                shown = set(arrived)
                await sender.edit(message_id, self._grid(shown))
                edits += 1
            taps = await self._fetch(_NUMBERS, 1)
        differences = sender.differences()
        if lost := [str(number) for number in BURST if number not in arrived]:
            differences.append(f"no tap came from {', '.join(lost)}; if you tapped them, taps are lost during edits")
        elif not overlapped:
            self._report.tell("The taps came before the first edit, so an edit's effect on them was not tried.")
        self._report.judge(subject, differences, f"all {len(BURST)} arrived; edits among them: {overlapped}")

    def _differences(self, answered: Answered) -> list[str]:
        found = self._sender.differences()
        return found if found or answered is Answered.SHOWN else ["the answer did not reach Telegram in time"]

    def _grid(self, ticked: Collection[int]) -> Screen:
        """Build the test keyboard. As on a hand, an edit changes a button's label and style, and keeps its data."""
        t = self._t
        text = t("🔧 <b>3 of 3</b>\nTap all {n} numbers once each, quickly. Do not wait for the ticks.", n=len(BURST))
        keys = [
            Button(f"✓{n}", CheckTap(str(n)), "primary") if n in ticked else Button(str(n), CheckTap(str(n)))
            for n in BURST
        ]
        return Screen(text, [keys[:4], keys[4:]])

    async def _ask(self, screen: Screen) -> int:
        sender = self._sender
        message_id = await sender.attempt(partial(self._api.send, sender.chat_id, None, screen, alert=True))
        if message_id is None:
            raise CannotGoOn("taps", f"There is nothing to tap: {'; '.join(sender.differences())}.")
        self._report.tell(f"Do what the newest message in the chat asks, within {TAP_SECONDS} s.")
        return message_id

    async def _first_taps(self, subject: str, wanted: Collection[str]) -> list[CallbackQuery]:
        until = self._now() + TAP_SECONDS
        while self._now() < until:
            if taps := await self._fetch(wanted, until - self._now()):
                return taps
        raise CannotGoOn(subject, f"No tap came within {TAP_SECONDS} s. Open the chat, and run the check again.")

    async def _fetch(self, wanted: Collection[str], seconds: float) -> list[CallbackQuery]:
        """Fetch new updates, answering any taps on the samples and on earlier steps."""
        t = self._t
        taps = [update.callback_query for update in await self._updates.fetch(seconds) if update.callback_query]
        for tap in taps:
            if tap.data not in wanted:
                # One made while the samples were being sent may be too old to answer, which is no difference.
                with self._sender.unjudged():
                    await self._api.answer(tap.id, t("This is only a sample. Use the newest message."))
        return [tap for tap in taps if tap.data in wanted]

    async def _dismiss(self, taps: list[CallbackQuery]) -> None:
        await asyncio.gather(*(self._api.answer(tap.id) for tap in taps))
