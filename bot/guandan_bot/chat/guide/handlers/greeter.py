"""Greeting a group once, however many updates tell of the bot's arrival."""

import asyncio
from contextlib import suppress

from guandan_bot.chat.delivery.errors import Trouble
from guandan_bot.chat.guide.screens import guide
from guandan_bot.chat.links import is_supergroup
from guandan_bot.chat.routing.housekeeping import follow_if_moved
from guandan_bot.chat.routing.request import Request
from guandan_bot.chat.services import Services
from guandan_bot.runtime import ExpiringSet, Tasks
from guandan_data import supergroups
from guandan_data.database import StorageError

# Telegram reports a move to a supergroup as a join, and may say only afterwards that it was a move.
WAIT_FOR_WORD_OF_A_MOVE = 1
MOST_NAMESAKES = 10


class Greeter:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._tasks = Tasks()
        self._greeted = ExpiringSet(60)
        self._noted = ExpiringSet(3600)

    def note_group(self, request: Request) -> None:
        """Store a group's title. A supergroup keeps it, and it is then the only sign of which group that was."""
        chat_id = request.chat_id
        if request.in_group and not is_supergroup(chat_id) and self._noted.add_if_new((chat_id, request.title)):
            self._services.db.write_soon(lambda db: supergroups.note_title(db, chat_id, request.title))

    async def joined(self, request: Request) -> None:
        if is_supergroup(request.chat_id):
            self._tasks.start(self._greet_unless_moved(request))
        else:
            await self.greet(request, unless_just_greeted=True)

    async def left(self, chat_id: int) -> None:
        await self._services.db.write(lambda db: supergroups.note_leaving(db, chat_id))

    async def greet(self, request: Request, *, unless_just_greeted: bool) -> None:
        """Greet a group. Adding the bot by a link both adds it and sends /start, which need only one greeting."""
        former_id = await self._services.db.read(lambda db: supergroups.former_id(db, request.chat_id))
        if unless_just_greeted and (request.chat_id in self._greeted or former_id in self._greeted):
            return
        self._greeted.add(request.chat_id)
        request.reply(guide.greeting_screen(await request.chat_words(), self._services.links))

    async def stop(self) -> None:
        await self._tasks.finish(0)

    async def _greet_unless_moved(self, request: Request) -> None:
        await asyncio.sleep(WAIT_FOR_WORD_OF_A_MOVE)
        with suppress(StorageError):
            if not await self._moved_with_us(request):
                await self.greet(request, unless_just_greeted=True)

    async def _moved_with_us(self, request: Request) -> bool:
        database, chat_id = self._services.db, request.chat_id
        if await database.read(lambda db: supergroups.former_id(db, chat_id)) is None:
            for namesake in await database.read(lambda db: supergroups.titled(db, request.title, MOST_NAMESAKES)):
                with suppress(Trouble):
                    await follow_if_moved(self._services, namesake)
        return await database.read(lambda db: supergroups.stayed_in(db, chat_id))
