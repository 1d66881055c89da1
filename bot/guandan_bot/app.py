"""Starting the bot's parts in order, and stopping them in reverse."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from random import Random, SystemRandom

from telegram.request import BaseRequest

from guandan_bot.delivery import polling, webhook
from guandan_bot.delivery.api import Api
from guandan_bot.delivery.courier import Courier
from guandan_bot.delivery.errors import Flaky, Rejected, Throttled
from guandan_bot.delivery.intake import Intake
from guandan_bot.delivery.replies import Replies
from guandan_bot.delivery.transport import AiohttpRequest
from guandan_bot.handlers.dispatch import Dispatcher
from guandan_bot.handlers.menus import set_menus
from guandan_bot.handlers.records import announce_weeks
from guandan_bot.locales import words
from guandan_bot.monitor import Monitor, TableLog
from guandan_bot.people import People
from guandan_bot.pickers import Pickers
from guandan_bot.presenter import Presenter
from guandan_bot.screens.links import Links
from guandan_bot.screens.screen import Screen
from guandan_bot.services import Services
from guandan_bot.serving import listening
from guandan_bot.settings import Settings
from guandan_bot.tables import restore
from guandan_bot.tables.hall import Hall
from guandan_bot.tables.model import Table
from guandan_bot.tables.timers import Timers
from guandan_bot.tasks import Tasks
from guandan_bot.thinking.process import WorkerProcess
from guandan_bot.thinking.thinker import Thinker, Worker
from guandan_data.database import Database, StorageError
from guandan_data.link import Linker, on_thread

log = logging.getLogger(__name__)

# Stored tables wake a few at a time, so that taps are answered meanwhile.
REVIVED_A_SECOND = 50
CHORES_EVERY = 60


@dataclass
class World:
    """What the bot takes from outside. Tests and simulations bring their own."""

    request: BaseRequest | None = None
    link: Linker = on_thread
    now: Callable[[], float] = time.time
    rng: Random = field(default_factory=SystemRandom)
    worker: Worker = field(default_factory=WorkerProcess)


@dataclass
class App:
    bot: Services
    intake: Intake
    # It ends only with an error that the operator must mend.
    receiving: asyncio.Task[None]


@dataclass
class _Reach:
    bot: Services
    intake: Intake

    def heard_until(self) -> float:
        return self.intake.heard_until()

    def hindered_until(self, user_id: int) -> float:
        now, db = self.bot.now(), self.bot.db
        disk = now - (asyncio.get_running_loop().time() - db.failed_at) if db.failed_at else -math.inf
        return max(self.intake.troubled_until, now + self.bot.courier.hindered_for(user_id), disk)


@asynccontextmanager
async def running(settings: Settings, world: World | None = None, *, drop_webhook: bool = False) -> AsyncIterator[App]:
    """Raises Unusable, CannotListen, BadToken or Rival before it has started."""
    world, monitor, chores = world or World(), Monitor(), Tasks()
    async with AsyncExitStack() as stack:
        db = await Database.open(settings.db, world.link)
        stack.push_async_callback(db.close)
        if settings.metrics:
            await stack.enter_async_context(listening(monitor.app(), settings.metrics, "GUANDAN_METRICS"))
        api = Api(settings.token, settings.api_url, world.request or AiohttpRequest(settings.api_url))
        await stack.enter_async_context(api)
        bot = _assemble(settings, world, db, api, await _introduce(api, settings, drop_webhook))
        stack.push_async_callback(chores.finish, 0)
        stack.push_async_callback(bot.courier.stop, 2)

        dispatcher = Dispatcher(bot)
        intake = Intake(db, dispatcher, world.now)
        timers = Timers(bot.tables, bot.thinker, _Reach(bot, intake), world.now, settings.pause, _apologise(bot))
        bot.tables.watchers += [bot.presenter, timers, TableLog()]
        for part in (dispatcher, timers, intake):
            stack.push_async_callback(part.stop)

        restored = await _restore(bot)
        await intake.resume()
        if settings.webhook:
            door = webhook.Door(settings.webhook, api, intake, world.now)
            await stack.enter_async_context(listening(door.app(), settings.webhook.listen, "GUANDAN_WEBHOOK_LISTEN"))
            receiving = asyncio.create_task(door.watch())
        else:
            receiving = asyncio.create_task(polling.poll(api, intake, world.now))
        stack.push_async_callback(_cancel, receiving)
        for chore in (world.worker.run(), _revive(bot, timers, restored), set_menus(bot), _keep_house(bot, intake)):
            chores.start(chore)
        monitor.watch(bot, intake)
        yield App(bot, intake, receiving)


async def _introduce(api: Api, settings: Settings, drop_webhook: bool) -> Links:
    """Wait for Telegram for as long as it takes."""
    wait = 0.0
    while True:
        try:
            me = await api.call("getMe")
            await webhook.claim(api, settings.webhook, drop=drop_webhook)
            return Links(me["username"])
        except (Flaky, Throttled, Rejected) as trouble:
            if not wait:
                log.warning("Telegram cannot be reached (%s). The bot waits, and starts when it can.", trouble)
            wait = trouble.seconds if isinstance(trouble, Throttled) else min(2 * wait or 0.25, 5)
            await asyncio.sleep(wait)


def _assemble(settings: Settings, world: World, db: Database, api: Api, links: Links) -> Services:
    people, pickers, courier = People(db, settings.language), Pickers(db), Courier(settings.rates)
    hall = Hall(db, world.now, settings.pause, world.rng)
    presenter = Presenter(db, api, courier, hall, people, pickers, links, world.now)
    replies, thinker = Replies(api, courier, presenter.panels), Thinker(world.worker, world.rng)
    bot = Services(settings, world.now, db, api, links, people, pickers, hall, courier, replies, presenter, thinker)
    courier.on_shut, courier.on_moved = presenter.unreachable, bot.migrate
    return bot


async def _restore(bot: Services) -> list[Table]:
    now = bot.now()
    restored, bot.tables.broken = await bot.db.write(lambda db: restore.open_tables(db, now))
    bot.tables.admit(restored)
    await bot.pickers.load()
    await bot.presenter.load()
    return sorted(restored, key=lambda table: table.paused or not table.match)


async def _revive(bot: Services, timers: Timers, restored: list[Table]) -> None:
    waiting = [table.id for table in reversed(restored)]
    restored.clear()
    while waiting:
        if table := bot.tables.get(waiting.pop()):
            bot.presenter.changed(None, table, [])
            timers.arm(table.id)
        await asyncio.sleep(1 / REVIVED_A_SECOND)


async def _keep_house(bot: Services, intake: Intake) -> None:
    began = bot.now()
    while True:
        with suppress(StorageError):
            await announce_weeks(bot)
        # Repeats from before a stop have all come by then.
        if intake.heard_until() > began + 10 * CHORES_EVERY:
            intake.prune()
        await asyncio.sleep(CHORES_EVERY)


def _apologise(bot: Services) -> Callable[[Table], None]:
    def apologise(table: Table) -> None:
        t = words(table.language)
        text = t("⚠️ A fault in the bot stopped this table. It is saved, and you are free to open another.")
        bot.replies.send(table.chat_id, table.thread_id, Screen(text))

    return apologise


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
