"""Answering taps, and saying it in the chat when Telegram refuses the answer."""

import math
from html import escape

from guandan_bot.chat.delivery.api import Answered
from guandan_bot.chat.guide.screens import guide
from guandan_bot.chat.routing.request import CallbackRequest, LinkAnswer, Toast
from guandan_bot.chat.services import Services
from guandan_bot.runtime.caches import ExpiringSet
from guandan_bot.runtime.tasks import Tasks
from guandan_bot.wording.markup import plain, short_name

LONGEST_ANSWER = 200
# A shorter wait is over before the answer has been read.
WAIT_WORTH_TELLING = 3
FALL_BACK_EVERY = 10


class Answers:
    """Answers taps in the background, so that the sender's next tap does not wait for the network."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._tasks = Tasks()
        self._fell_back = ExpiringSet(FALL_BACK_EVERY)

    def give(self, query_id: str, tap: CallbackRequest, *, declined: bool) -> None:
        """Answer a tap. With `declined` it did nothing, so only its answer tells what came of it."""
        if isinstance(tap.answer, LinkAnswer):
            self._tasks.start(self._open(query_id, tap, tap.answer))
        else:
            self._tasks.start(self._show(query_id, tap, tap.answer, declined))

    def give_briefly(self, query_id: str, text: str) -> None:
        """Answer a tap, with no message to fall back on."""
        self._tasks.start(self._services.api.answer(query_id, text))

    async def stop(self) -> None:
        await self._tasks.finish(1)

    async def _show(self, query_id: str, tap: CallbackRequest, toast: Toast, declined: bool) -> None:
        text = plain(toast.text)
        shown = _fitted(text, self._wait_note(tap))
        answered = await self._services.api.answer(query_id, shown, alert=toast.alert)
        still_of_use = answered is Answered.TOO_LATE and declined and not tap.in_group
        if text and (answered is Answered.REFUSED or still_of_use) and self._may_fall_back(tap):
            whose = f"{short_name(tap.user.name)}: " if tap.in_group else ""
            tap.reply(whose + escape(text, quote=False))

    async def _open(self, query_id: str, tap: CallbackRequest, link: LinkAnswer) -> None:
        api, t = self._services.api, tap.t
        if await api.answer_with_link(query_id, link.url) is not Answered.REFUSED:
            return
        if self._may_fall_back(tap):
            tap.reply(guide.to_private_screen(t, tap.user.name, link.url))
        await api.answer(query_id, t("Tap “Open the private chat” below."))

    def _may_fall_back(self, tap: CallbackRequest) -> bool:
        """Say whether a lost answer may be sent as a message. A run of taps must not become a run of messages."""
        in_their_chat = tap.in_group or tap.chat_id == tap.user.id
        return in_their_chat and self._fell_back.add_if_new((tap.chat_id, tap.user.id))

    def _wait_note(self, tap: CallbackRequest) -> str:
        wait, t = self._services.scheduler.wait_in(tap.chat_id), tap.t
        if wait < WAIT_WORTH_TELLING:
            return ""
        return t("⏳ Telegram is slowing this chat, which catches up in {n} s.", n=math.ceil(wait))


def _fitted(text: str, note: str) -> str:
    """Cut the text, and never the note, to fit Telegram's limit."""
    tail = f"\n{note}" if text and note else note
    while len((text + tail).encode("utf-16-le")) > 2 * LONGEST_ANSWER:
        text = text[: min(len(text) - 2, LONGEST_ANSWER)] + "…"
    return text + tail
