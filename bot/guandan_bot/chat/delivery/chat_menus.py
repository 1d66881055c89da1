"""The command menus of chats that chose a language. Telegram's own menus follow only the client's."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import blake2b

from telegram import BotCommand, BotCommandScopeChat

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import RETRYABLE, Rejected, Trouble, retrying
from guandan_bot.chat.delivery.rate_limit import is_group
from guandan_data import menus
from guandan_data.database import Database, StorageError

log = logging.getLogger(__name__)

MENUS_A_SECOND = 5
# It is given a language, and whether the chat is a group.
CommandsIn = Callable[[str, bool], list[BotCommand]]


class ChatMenus:
    """Sends each chat's command menu, one at a time and apart from its messages, so that no prompt waits."""

    def __init__(self, db: Database, api: Api) -> None:
        self._db, self._api = db, api
        self._waiting: OrderedDict[int, None] = OrderedDict()
        self._wake = asyncio.Event()

    async def choose(self, chat_id: int, language: str) -> None:
        await self._db.write(lambda db: menus.choose(db, chat_id, language))
        self.send(chat_id)

    def send(self, chat_id: int) -> None:
        """Give the chat its stored menu, or take its menu away if none is stored."""
        self._waiting[chat_id] = None
        self._waiting.move_to_end(chat_id, last=False)
        self._wake.set()

    async def send_if_chosen(self, chat_id: int) -> None:
        if await self._db.read(lambda db: menus.language_of(db, chat_id)):
            self.send(chat_id)

    async def run(self, commands_in: CommandsIn) -> None:
        """Send menus until cancelled, beginning with those that a stop cut short or a new release has changed."""
        stored = await retrying(lambda: self._db.read(menus.every), on=(StorageError,))
        for chat_id, language, sent in stored:
            if sent != _digest(commands_in(language, is_group(chat_id))):
                self._waiting.setdefault(chat_id)
        while True:
            if not self._waiting:
                self._wake.clear()
                await self._wake.wait()
            chat_id, _ = self._waiting.popitem(last=False)
            # A chat that is shut to us is tried again at the next start.
            with suppress(Trouble):
                await retrying(partial(self._send, chat_id, commands_in), on=(*RETRYABLE, StorageError))
            await asyncio.sleep(1 / MENUS_A_SECOND)

    async def _send(self, chat_id: int, commands_in: CommandsIn) -> None:
        language = await self._db.read(lambda db: menus.language_of(db, chat_id))
        scope = BotCommandScopeChat(chat_id)
        if language is None:
            await self._api.bot.delete_my_commands(scope)
            return
        commands = commands_in(language, is_group(chat_id))
        try:
            await self._api.bot.set_my_commands(commands, scope)
        except Rejected as error:
            log.warning("Telegram refused a chat's command menu (%s).", error)
            return
        self._db.write_soon(lambda db: menus.note_sent(db, chat_id, _digest(commands)))


def _digest(commands: list[BotCommand]) -> str:
    text = "\n".join(f"{command.command} {command.description}" for command in commands)
    return blake2b(text.encode(), digest_size=8).hexdigest()
