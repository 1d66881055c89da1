"""Answers to commands and menu taps. They are not stored: after a crash, the person asks again."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import LRUCache

from guandan_bot.chat.delivery import errors
from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.panels import Panels
from guandan_bot.chat.delivery.rate_limit import Urgency, is_group
from guandan_bot.chat.delivery.scheduler import JobResult, Scheduler, SendJob
from guandan_bot.chat.screen import Screen

log = logging.getLogger(__name__)

MOST_WAITING, MENUS_REMEMBERED = 20, 1000
_Deliver = Callable[[int], Awaitable[object]]


@dataclass
class _Queue:
    """A chat's waiting replies. They take one place in its lane, so that commands cannot crowd out a table."""

    chat_id: int
    on_empty: Callable[[], object]
    waiting: dict[object, _Deliver] = field(default_factory=dict)

    async def run(self) -> JobResult:
        if not self.waiting:
            return JobResult.IDLE
        key, deliver = next(iter(self.waiting.items()))
        skipped = False
        try:
            skipped = await deliver(self.chat_id) is JobResult.IDLE
        except errors.Moved as moved:
            with suppress(errors.Trouble):
                await deliver(moved.chat_id)
            self.abandon()
            raise
        except errors.ChatUnavailable:
            # An answer that came hours later, when a group let us speak again, would only puzzle it.
            if not is_group(self.chat_id):
                raise
        except (errors.TransientError, errors.Throttled):
            raise
        except Exception:
            log.exception("A reply could not be made or sent, and was skipped.")
        if self.waiting.get(key) is deliver:
            del self.waiting[key]
        if self.waiting:
            return await self.run() if skipped else JobResult.MORE
        self.on_empty()
        return JobResult.IDLE if skipped else JobResult.SENT

    def abandon(self) -> None:
        self.waiting.clear()
        self.on_empty()


class Replies:
    def __init__(self, api: Api, scheduler: Scheduler, panels: Panels) -> None:
        self._api, self._scheduler, self._panels = api, scheduler, panels
        self._queues: dict[int, _Queue] = {}
        # What recent menus show, as an edit that changes nothing still spends the chat's allowance.
        self._menus: LRUCache[tuple[int, int], Screen] = LRUCache(MENUS_REMEMBERED)

    def send(
        self,
        chat_id: int,
        thread_id: int | None,
        screen: Screen,
        then: Callable[[], None] | None = None,
        on_sent: Callable[[int, int], None] | None = None,
    ) -> None:
        """Queue a message. Once it is sent, `on_sent` is given the chat's id and its own, and `then` is called."""

        async def deliver(chat: int) -> None:
            message_id = await self._send(chat, thread_id, screen)
            if on_sent:
                on_sent(chat, message_id)
            if then:
                then()

        self._submit(chat_id, object(), deliver)

    def document(self, chat_id: int, thread_id: int | None, filename: str, content: bytes, caption: str) -> None:
        self._submit(chat_id, object(), lambda chat: self._api.send_file(chat, thread_id, filename, content, caption))

    def edit(self, chat_id: int, thread_id: int | None, message_id: int, has_picture: bool, screen: Screen) -> None:
        """Queue an edit. A new message is sent instead if it must gain or lose a picture, or may not have one."""

        async def deliver(chat: int) -> JobResult:
            # Only a forged tap asks to write over a panel.
            if self._menus.get((chat, message_id)) == screen or self._panels.owns(chat, message_id):
                return JobResult.IDLE
            self._menus.pop((chat, message_id), None)
            if has_picture == (screen.picture is not None):
                with suppress(errors.NoPictures):
                    with suppress(errors.Missing):
                        await self._api.edit(chat, message_id, screen)
                        self._remember(chat, message_id, screen)
                    return JobResult.SENT
            await self._send(chat, thread_id, screen)
            self._panels.delete(chat, message_id)
            return JobResult.SENT

        self._submit(chat_id, ("edit", message_id), deliver)

    async def _send(self, chat_id: int, thread_id: int | None, screen: Screen) -> int:
        message_id = await self._api.send(chat_id, thread_id, screen)
        self._remember(chat_id, message_id, screen)
        return message_id

    def _remember(self, chat_id: int, message_id: int, screen: Screen) -> None:
        if screen.keyboard:
            self._menus[chat_id, message_id] = screen

    def _submit(self, chat_id: int, key: object, deliver: _Deliver) -> None:
        if (queue := self._queues.get(chat_id)) is None:
            queue = self._queues[chat_id] = _Queue(chat_id, lambda: self._queues.pop(chat_id, None))
        if len(queue.waiting) < MOST_WAITING:
            queue.waiting[key] = deliver
        self._scheduler.submit(chat_id, "replies", SendJob(queue.run, queue.abandon), Urgency.ASKED)
