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

from guandan_bot.app.monitor import Monitor, TableLog
from guandan_bot.app.serving import listening
from guandan_bot.chat.delivery import polling, webhook
from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.connecting import connect
from guandan_bot.chat.delivery.intake import Intake
from guandan_bot.chat.delivery.replies import Replies
from guandan_bot.chat.delivery.scheduler import Scheduler
from guandan_bot.chat.delivery.transport import AiohttpRequest
from guandan_bot.chat.handlers.dispatch import Dispatcher
from guandan_bot.chat.handlers.menus import set_menus
from guandan_bot.chat.handlers.records.boards import announce_weeks
from guandan_bot.chat.people import People
from guandan_bot.chat.presenter import Presenter
from guandan_bot.chat.screens.links import Links
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.chat.selections import Selections
from guandan_bot.chat.services import Services
from guandan_bot.computer.process import WorkerProcess
from guandan_bot.computer.thinker import Thinker, Worker
from guandan_bot.locales import words
from guandan_bot.runtime.tasks import Tasks
from guandan_bot.settings import Settings
from guandan_bot.tables import restore
from guandan_bot.tables.model import Table
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.timers import Timers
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
    services: Services
    intake: Intake
    # It ends only with an error that the operator must mend.
    receiving: asyncio.Task[None]


@dataclass
class _Reach:
    services: Services
    intake: Intake

    def heard_until(self) -> float:
        return self.intake.heard_until()

    def hindered_until(self, user_id: int) -> float:
        now, db = self.services.now(), self.services.db
        disk = now - (asyncio.get_running_loop().time() - db.failed_at) if db.failed_at else -math.inf
        return max(self.intake.troubled_until, now + self.services.scheduler.hindered_for(user_id), disk)


@asynccontextmanager
async def running(settings: Settings, world: World | None = None, *, drop_webhook: bool = False) -> AsyncIterator[App]:
    """Raises Unusable, CannotListen, BadToken or TokenConflict before it has started."""
    world, monitor, chores = world or World(), Monitor(), Tasks()
    async with AsyncExitStack() as stack:
        db = await Database.open(settings.db, world.link)
        stack.push_async_callback(db.close)
        if settings.metrics:
            await stack.enter_async_context(listening(monitor.app(), settings.metrics, "GUANDAN_METRICS"))
        api = Api(settings.token, settings.api_url, world.request or AiohttpRequest(settings.api_url))
        await stack.enter_async_context(api)
        services = _assemble(settings, world, db, api, await connect(api, settings, drop_webhook))
        stack.push_async_callback(chores.finish, 0)
        stack.push_async_callback(services.scheduler.stop, 2)

        dispatcher = Dispatcher(services)
        intake = Intake(db, dispatcher, world.now)
        timers = Timers(
            services.tables, services.thinker, _Reach(services, intake), world.now, settings.pause, _apologise(services)
        )
        services.tables.watchers += [services.presenter, timers, TableLog()]
        for part in (dispatcher, timers, intake):
            stack.push_async_callback(part.stop)

        restored = await _restore(services)
        await intake.resume()
        if settings.webhook:
            server = webhook.WebhookServer(settings.webhook, api, intake, world.now)
            await stack.enter_async_context(listening(server.app(), settings.webhook.listen, "GUANDAN_WEBHOOK_LISTEN"))
            receiving = asyncio.create_task(server.watch())
        else:
            receiving = asyncio.create_task(polling.poll(api, intake, world.now))
        stack.push_async_callback(_cancel, receiving)
        for chore in (
            world.worker.run(),
            _revive(services, timers, restored),
            set_menus(services),
            _keep_house(services, intake),
        ):
            chores.start(chore)
        monitor.watch(services, intake)
        yield App(services, intake, receiving)


def _assemble(settings: Settings, world: World, db: Database, api: Api, links: Links) -> Services:
    people, selections, scheduler = People(db, settings.language), Selections(db), Scheduler(settings.rates)
    registry = TableRegistry(db, world.now, settings.pause, world.rng)
    presenter = Presenter(db, api, scheduler, registry, people, selections, links, world.now)
    replies, thinker = Replies(api, scheduler, presenter.panels), Thinker(world.worker, world.rng)
    services = Services(
        settings, world.now, db, api, links, people, selections, registry, scheduler, replies, presenter, thinker
    )
    scheduler.on_unavailable, scheduler.on_moved = presenter.unreachable, services.migrate
    return services


async def _restore(services: Services) -> list[Table]:
    now = services.now()
    restored, services.tables.broken = await services.db.write(lambda db: restore.open_tables(db, now))
    services.tables.admit(restored)
    await services.selections.load()
    await services.presenter.load()
    return sorted(restored, key=lambda table: table.paused or not table.match)


async def _revive(services: Services, timers: Timers, restored: list[Table]) -> None:
    waiting = [table.id for table in reversed(restored)]
    restored.clear()
    while waiting:
        if table := services.tables.get(waiting.pop()):
            services.presenter.changed(None, table, [])
            timers.arm(table.id)
        await asyncio.sleep(1 / REVIVED_A_SECOND)


async def _keep_house(services: Services, intake: Intake) -> None:
    began = services.now()
    while True:
        with suppress(StorageError):
            await announce_weeks(services)
        # Repeats from before a stop have all come by then.
        if intake.heard_until() > began + 10 * CHORES_EVERY:
            intake.prune()
        await asyncio.sleep(CHORES_EVERY)


def _apologise(services: Services) -> Callable[[Table], None]:
    def apologise(table: Table) -> None:
        t = words(table.language)
        text = t("⚠️ A fault in the bot stopped this table. It is saved, and you are free to open another.")
        services.replies.send(table.chat_id, table.thread_id, Screen(text))

    return apologise


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
