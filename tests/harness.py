"""End-to-end tests in simulated time: real python-telegram-bot, the strict sandbox and a real SQLite file.

@simulated
async def test_something(club):
    await club.start("/new 1")      # four people at a table in club.group
    await club.play_out()
"""

import asyncio
import functools
import inspect
import logging
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random

import pytest

from guandan_bot.sandbox import virtual_time
from guandan_engine.view import seat_view
from testkit import players
from testkit.stage import Stage
from tests.sandbox.schema import check_requests

NAMES = ("East", "South", "West", "North")


def slow(*values):
    """Mark one case of a parametrized test as slow."""
    return pytest.param(*values, marks=pytest.mark.slow)


class Club:
    """A group of four who have not met the bot yet, and the bot."""

    def __init__(self, stage, language="en", kind="supergroup", guests=(), started=False):
        self.stage, self.telegram = stage, stage.telegram
        self.users = [self.telegram.user(name, language) for name in NAMES]
        self.group = self.telegram.group("Club", self.users, kind=kind)
        self.guests = [self.newcomer(name) for name in guests]
        for user in (*self.users, *self.guests):
            user.chat.started = started
        # Set these to False in a test that provokes a refusal or an error on purpose.
        self.expects_no_refusal = self.expects_no_error = True
        self._running = AsyncExitStack()

    async def boot(self):
        self.app = await self._running.enter_async_context(self.stage.bot())
        self.services = self.app.services

    async def shut_down(self):
        await self._running.aclose()

    async def restart(self, down_for=0):
        await self.shut_down()
        await asyncio.sleep(down_for)
        await self.boot()
        await self.settle()

    async def settle(self, seconds=0.5):
        await asyncio.sleep(seconds)

    def newcomer(self, name="Guest", language="en"):
        user = self.telegram.user(name, language)
        self.group.join(user)
        return user

    async def say(self, user, text, chat=None, **how):
        """Send a command or text, and return the bot's last message in that chat a moment later."""
        (user.command if text.startswith("/") else user.say)(text, chat, **how)
        await self.settle()
        return (chat or user.chat).last

    async def tap(self, user, label, chat=None):
        """Tap the newest button whose label contains `label`, and return the answer's text."""
        message = await (chat or user.chat).wait_for(button=label)
        exact = [button for button in message.buttons if button.label == label]
        answer = await user.tap(message, (exact or [b for b in message.buttons if label in b.label])[0])
        await self.settle()
        return answer.text

    async def leave(self, user):
        """Leave a match, saying yes to the question if there is one."""
        question = await self.say(user, "/leave")
        if button := players.labelled(question, "Leave and lose"):
            await user.tap(question, button)
            await self.settle()

    async def lobby(self, new="/new", people=4):
        message = await players.sit_down(self.group, self.users[:people], new)
        await self.settle()
        return self.group.by_id[message.id]

    async def start(self, new="/new", people=4, **options):
        """`options` are set as the lobby's buttons would, such as hints="on"."""
        lobby = await self.lobby(new, people)
        for name, word in options.items():
            await self.users[0].tap(lobby, data=f"opt:{self.table.id}:{name}:{word}")
        for user in self.users[1:people] if self.table.terms.revision else ():
            await user.tap(lobby, data=f"agree:{self.table.id}:{self.table.terms.revision}")
        await self.users[0].tap(lobby, data=f"start:{self.table.id}")
        await self.settle()

    @property
    def table(self):
        """The first user's table, or else the group's, with every hand."""
        tables = self.services.tables
        table = tables.of_user(self.users[0].id) or next(iter(tables.of_origin(self.group.id)), None)
        return table and tables.whole(table.id)

    @property
    def due(self):
        """A person whose turn it is."""
        seated = self.table.seated
        return next((user for user in self.users if seated.get(user.id) in self.table.match.deal.due), None)

    def view(self, user):
        table = self.services.tables.whole(self.services.tables.of_user(user.id).id)
        return seat_view(table.match, table.seat_of(user.id))

    def panel(self, user):
        return user.chat.by_id[self.services.panels.message_id(user.id, "hand")]

    async def play_until(self, condition, users=None, think=0, within=7200, choose=players.beginner):
        """The users play by green buttons until `condition()` holds. It is tried after every step of a table."""
        reached, rng = asyncio.Event(), Random(1)
        tasks = [asyncio.create_task(players.play(user, rng, think, choose)) for user in users or self.users]

        class Watcher:
            def changed(self, *_):
                if condition():
                    reached.set()

        self.services.tables.watchers.append(watcher := Watcher())
        try:
            watcher.changed()
            await asyncio.wait_for(reached.wait(), within)
        finally:
            self.services.tables.watchers.remove(watcher)
            for task in tasks:
                task.cancel()
        await self.settle()

    async def play_out(self, users=None, think=0):
        """Play until the table closes."""
        table_id = self.table.id
        await self.play_until(lambda: not self.services.tables.get(table_id), users, think)


@asynccontextmanager
async def club_on(stage, **how):
    """Whatever the test did, no request may have been refused, no tap left unanswered and no error logged."""
    club, errors = Club(stage, **how), []
    handler = logging.Handler(logging.ERROR)
    handler.emit = errors.append
    logging.getLogger().addHandler(handler)
    try:
        await club.boot()
        await club.settle()
        yield club
        await club.settle()
    finally:
        await club.shut_down()
        logging.getLogger().removeHandler(handler)
    assert not (club.expects_no_error and errors), [logging.Formatter().format(error) for error in errors[:3]]
    assert not (club.expects_no_refusal and club.telegram.refused), club.telegram.refused[:3]
    assert not club.telegram.unanswered
    check_requests(club.telegram.requests)


def simulated(test=None, *, stage=Stage, language="en", kind="supergroup", **stage_options):
    """Run an async test in simulated time, giving it a `club`. Its other arguments are fixtures."""
    if test is None:
        return functools.partial(simulated, stage=stage, language=language, kind=kind, **stage_options)
    wanted = inspect.signature(test).parameters

    @functools.wraps(test)
    def run(tmp_path, **fixtures):
        async def main():
            async with club_on(stage(tmp_path / "bot.db", **stage_options), language=language, kind=kind) as club:
                await test(club, **fixtures, **({"tmp_path": tmp_path} if "tmp_path" in wanted else {}))

        virtual_time.run(main())

    names = ["tmp_path", *(name for name in wanted if name not in ("club", "tmp_path"))]
    run.__signature__ = inspect.Signature([inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in names])
    return run
