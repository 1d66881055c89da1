"""Answers to commands and menu taps. They are not stored: after a crash, the person asks again."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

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


class Replies:
    def __init__(self, api: Api, scheduler: Scheduler, panels: Panels) -> None:
        self._api, self._scheduler, self._panels = api, scheduler, panels
        # A chat's replies share one job of the scheduler, so that commands cannot crowd out a table.
        self._waiting: dict[int, dict[object, _Deliver]] = {}
        # What recent menus show, as an edit that changes nothing still spends the chat's allowance.
        self._menus: LRUCache[tuple[int, int], Screen] = LRUCache(MENUS_REMEMBERED)

    def send(
        self, chat_id: int, thread_id: int | None, screen: Screen, on_sent: Callable[[int, int], None] | None = None
    ) -> None:
        """Queue a message. Once it is sent, `on_sent` is given the chat's id and its own."""

        async def deliver(chat: int) -> None:
            message_id = await self._send(chat, thread_id, screen)
            if on_sent:
                on_sent(chat, message_id)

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
        waiting = self._waiting.setdefault(chat_id, {})
        if len(waiting) < MOST_WAITING:
            waiting[key] = deliver
        job = SendJob(partial(self._deliver_next, chat_id), partial(self._drop_all, chat_id))
        self._scheduler.submit(chat_id, "replies", job, Urgency.ASKED)

    async def _deliver_next(self, chat_id: int) -> JobResult:
        if not (waiting := self._waiting.get(chat_id)):
            return JobResult.IDLE
        key, deliver = next(iter(waiting.items()))
        skipped = False
        try:
            skipped = await deliver(chat_id) is JobResult.IDLE
        except errors.Moved as moved:
            with suppress(errors.Trouble):
                await deliver(moved.chat_id)
            self._drop_all(chat_id)
            raise
        except errors.ChatUnavailable:
            # An answer that came hours later, when a group let us speak again, would only puzzle it.
            if not is_group(chat_id):
                raise
        except errors.RETRYABLE:
            raise
        except Exception:
            log.exception("A reply could not be made or sent, and was skipped.")
        if waiting.get(key) is deliver:
            del waiting[key]
        if waiting:
            return await self._deliver_next(chat_id) if skipped else JobResult.MORE
        del self._waiting[chat_id]
        return JobResult.IDLE if skipped else JobResult.SENT

    def _drop_all(self, chat_id: int) -> None:
        self._waiting.pop(chat_id, None)
