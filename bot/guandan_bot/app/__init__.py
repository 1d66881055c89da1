"""Connecting the bot's parts, starting them in order, and stopping them in reverse."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random, SystemRandom

from aiohttp import web
from telegram.request import BaseRequest

from guandan_bot.app.alerts import Alerts
from guandan_bot.app.copies import CopyEditor
from guandan_bot.app.monitor import Monitor, TableLog
from guandan_bot.backups import recovery
from guandan_bot.backups.keeper import Backups
from guandan_bot.chat.delivery.api import AiohttpRequest, Api
from guandan_bot.chat.delivery.intake import Intake, Poller, WebhookServer, connect
from guandan_bot.chat.guide.handlers import commands_in, set_menus
from guandan_bot.chat.guide.profile import keep_described
from guandan_bot.chat.parsing.tournament import compile_patterns
from guandan_bot.chat.routing.dispatch import Dispatcher
from guandan_bot.chat.routing.gate import Gate
from guandan_bot.chat.routing.housekeeping import announce_weeks, apologise, drop_forgotten, follow_group
from guandan_bot.chat.services import Services
from guandan_bot.computer.pool import Pool, room_for_workers
from guandan_bot.computer.thinker import Thinker, Worker
from guandan_bot.locales import words
from guandan_bot.locales.terminal import t
from guandan_bot.runtime import SteadyClock, Tasks, loop_time
from guandan_bot.settings import Address, Settings
from guandan_bot.tables import store, updates
from guandan_bot.tables.clocks.timers import Timers
from guandan_bot.tables.model import Table
from guandan_bot.tournaments.director import Director
from guandan_bot.web import lesson
from guandan_bot.web.acceptor import SocketAcceptor
from guandan_bot.web.apologies import Apologies
from guandan_bot.web.connections import Connections, LimitedRunner
from guandan_bot.web.practice import PracticePages
from guandan_bot.web.projector import Boards
from guandan_bot.web.server import WebServer, build
from guandan_bot.web.services import WebServices
from guandan_bot.web.viewers import ViewerRegistry
from guandan_data.database import Database, StorageError
from guandan_data.link import Linker, on_thread

Listen = Callable[[web.Application, Address, str, Connections], AbstractAsyncContextManager[None]]


class CannotListen(Exception):
    def __init__(self, address: Address, error: OSError, advice: str) -> None:
        # asyncio's own text repeats the address.
        cause = t((error.strerror or str(error)).rpartition(": ")[2])
        where = f"{address.host}:{address.port}"
        super().__init__(t("Cannot listen on {address} ({cause}). {advice}", address=where, cause=cause, advice=advice))


@asynccontextmanager
async def listening(
    app: web.Application, address: Address, setting: str, connections: Connections | None = None
) -> AsyncIterator[None]:
    runner = LimitedRunner(app, connections or Connections(), access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, address.host, address.port).start()
        except OSError as error:
            advice = t("Stop what is using it, or change {setting}.", setting=setting)
            raise CannotListen(address, error, advice) from None
        yield
    finally:
        await runner.cleanup()


# Stored tables wake a few at a time, so that taps are answered meanwhile.
REVIVED_A_SECOND = 50
CHORES_EVERY = 60


@dataclass
class World:
    """What the bot takes from outside. Tests and simulations bring their own."""

    request: BaseRequest | None = None
    link: Linker = on_thread
    # The wall clock.
    now: Callable[[], float] = time.time
    rng: Random = field(default_factory=SystemRandom)
    # None for a pool of processes.
    worker: Worker | None = None
    # For the graphical table's port.
    listen: Listen = listening
    # Whether a new database gives ids from 1 until its first restart, so that a script can name them.
    counts_from_one: bool = False


@dataclass
class App:
    """The running bot."""

    services: Services
    intake: Intake
    # It ends only with an error that the operator must mend.
    receiving: asyncio.Task[None]
    backups: Backups
    # Where the graphical table's sockets come in.
    acceptor: SocketAcceptor | None = None


@asynccontextmanager
async def running(settings: Settings, world: World | None = None, *, drop_webhook: bool = False) -> AsyncIterator[App]:
    """Run the bot during the block. At the start it raises Unusable, CannotListen, BadToken or TokenConflict."""
    world, monitor, chores = world or World(), Monitor(), Tasks()
    worker = world.worker or Pool(settings.workers or room_for_workers())
    async with AsyncExitStack() as stack:
        db = await Database.open(settings.db, world.link)
        stack.push_async_callback(db.close)
        connections = Connections()
        if settings.metrics:
            await stack.enter_async_context(listening(monitor.app(), settings.metrics, "GUANDAN_METRICS", connections))
        api = Api(settings.token, settings.api_url, world.request or AiohttpRequest(settings.api_url))
        await stack.enter_async_context(api)
        links, clock = await connect(api, settings, drop_webhook), SteadyClock(world.now)
        services = Services(settings, clock, world.rng, db, Thinker(worker, world.rng), api, links)
        stack.push_async_callback(chores.finish, 0)
        stack.push_async_callback(services.scheduler.stop, 2)

        if isinstance(worker, Pool):
            worker.on_ready = services.tables.report_worker
            worker.on_ready(False)
        dispatcher = Dispatcher(services)
        intake = Intake(db, dispatcher, clock.now)
        timers = Timers(services.tables, services.thinker, partial(apologise, services))
        director = Director(services.tournaments)
        connect_parts(services, intake, timers, director)
        for part in (services.scoreboards, services.coach.reviews, dispatcher, timers, director, intake):
            stack.push_async_callback(part.stop)

        editor = CopyEditor(services, _restore)
        backups = Backups(settings, db, clock.wall, editor.forget_in_file)
        services.privacy.on_forgotten.append(lambda user: backups.forget(user.id))
        await editor.forget_in(db, await backups.listed_erasures())
        if not (db.is_new and world.counts_from_one):
            await recovery.resume(services.tournaments)
        restored = await _restore(services)
        await director.restore()
        hook = settings.webhook and WebhookServer(settings.webhook, api, intake, clock.now)
        acceptor = None
        if settings.web:
            registry = viewer_registry(services, dispatcher.gate)
            services.tables.watchers.append(Apologies(registry))
            await registry.endings.restore()
            chores.start(registry.run())
            services.privacy.on_forgotten.append(lambda user: registry.forget(user.id))
            acceptor = SocketAcceptor(registry, settings.token, build())
        compile_patterns(words(settings.language))
        await intake.resume()
        await _listen(stack, services, world, hook, acceptor, connections)
        alerts = Alerts(services, hook or None)
        backups.on_failure.append(alerts.backup_failed)
        chores.start(alerts.run())
        receiving = asyncio.create_task((hook or Poller(api, intake, clock.now)).run())
        stack.push_async_callback(_cancel, receiving)
        # The clocks stop first, as nobody can answer once the ports begin to close.
        stack.push_async_callback(timers.stop)
        for chore in (
            worker.run(),
            _revive(services, timers, restored),
            set_menus(services),
            keep_described(services),
            services.menus.run(commands_in),
            services.watch_panels.run(),
            services.matchmaker.run(),
            services.repeats.run(),
            _housekeeping(services, intake),
            backups.run(),
        ):
            chores.start(chore)
        monitor.watch(services, intake, worker if isinstance(worker, Pool) else None)
        yield App(services, intake, receiving, backups, acceptor)


async def _listen(
    stack: AsyncExitStack,
    services: Services,
    world: World,
    hook: WebhookServer | None,
    acceptor: SocketAcceptor | None,
    connections: Connections,
) -> None:
    """Open the ports of the webhook and the graphical table, which may share one."""
    settings, table_app = services.settings, web.Application()
    if hook and settings.webhook:
        if settings.web and settings.web.listen == settings.webhook.listen:
            table_app = hook.app()
        else:
            port = listening(hook.app(), settings.webhook.listen, "GUANDAN_WEBHOOK_LISTEN", connections)
            await stack.enter_async_context(port)
    if acceptor and settings.web:
        WebServer(settings.web, acceptor, Boards(services.tournaments)).add_to(table_app)
        await stack.enter_async_context(world.listen(table_app, settings.web.listen, "GUANDAN_WEB_LISTEN", connections))
        stack.callback(acceptor.shut)


async def _restore(services: Services) -> list[Table]:
    now, tables = services.steady_now(), services.tables
    restored, tables.broken = await services.db.write(lambda db: store.open_tables(db, now, tables.pace))
    # A lobby's Start needs to know who cannot be reached. At a table in play, drawing each panel finds that out.
    for user_id in (user_id for table in restored if not table.match for user_id in table.seated):
        await services.people.find(user_id)
    tables.admit(restored)
    tables.capacity.note_restored(restored, now)
    # Any player's page may come back, and must be expected before a clock can wake.
    for user_id in (user_id for table in restored if services.settings.web for user_id in table.seated):
        tables.presence.report_nearby(user_id, True)
    await services.tournaments.load()
    await services.selections.load()
    await services.learners.load()
    panels = await services.panels.load()
    services.presenter.restore(panels)
    services.watch_panels.restore(panels)
    services.room_panels.restore(panels)
    await services.sheet_panels.restore(panels, services.now())
    services.practice.restore()
    services.practice_panels.restore(panels)
    await services.matchmaker.load()
    services.search_panels.restore(panels)
    await services.feeds.load()
    services.scoreboards.restore(panels)
    services.evening_panels.restore(panels)
    return sorted(restored, key=lambda table: table.paused or not table.match)


async def _revive(services: Services, timers: Timers, restored: list[Table]) -> None:
    waiting = [table.id for table in reversed(restored)]
    restored.clear()
    while waiting:
        if table := services.tables.get(waiting.pop()):
            services.presenter.changed(updates.describe(None, table, []))
            timers.arm(table.id)
        await asyncio.sleep(1 / REVIVED_A_SECOND)


async def _housekeeping(services: Services, intake: Intake) -> None:
    began = services.steady_now()
    while True:
        with suppress(StorageError):
            await announce_weeks(services)
            await services.invitations.prune()
        # By then, any update that Telegram repeats from before the last stop has arrived.
        if intake.heard_until() > began + 10 * CHORES_EVERY:
            intake.prune()
        await asyncio.sleep(CHORES_EVERY)


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


@dataclass
class _ChatChannel:
    """Tells Presence how well the chat is carrying moves and prompts."""

    services: Services
    intake: Intake

    def heard_until(self) -> float:
        return self.intake.heard_until()

    def failing_until(self, user_id: int) -> float:
        hindered_until = self.services.steady_now() + self.services.scheduler.hindered_for(user_id)
        return max(self.intake.troubled_until, hindered_until)


@dataclass
class _DiskChannel:
    """Tells Presence when a move last could not be saved."""

    services: Services

    def heard_until(self) -> float:
        return math.inf

    def failing_until(self, user_id: int) -> float:
        failed_at = self.services.db.failed_at
        return -math.inf if failed_at is None else self.services.steady_now() - (loop_time() - failed_at)


def connect_parts(services: Services, intake: Intake, timers: Timers, director: Director) -> None:
    """Tell each part whom to tell of its changes. They are told in this order."""
    tables, practice, presenter = services.tables, services.practice, services.presenter
    scoreboards, watch_panels, practice_panels = services.scoreboards, services.watch_panels, services.practice_panels
    tables.watchers += [watch_panels, services.spectators, services.talk, services.matchmaker, services.selections]
    tables.watchers += [presenter, services.room_panels, scoreboards, practice.precedence, timers, director, TableLog()]
    tables.presence.listeners += [presenter, scoreboards, services.evening_panels, timers]
    tables.presence.channels += [_DiskChannel(services), _ChatChannel(services, intake)]
    services.tournaments.watchers += [scoreboards, services.evening_panels, director, services.repeats]
    services.seasons.on_changed.append(lambda _, posts: services.feeds.add(posts))
    services.privacy.on_forgotten.append(partial(drop_forgotten, services))
    services.tournaments.watchers.append(services.sheet_panels)
    services.keeper.listeners.append(services.sheet_panels.changed)
    services.searches.listeners.append(services.search_panels)
    services.matchmaker.call_backs.on_called.append(services.search_panels.called_back)
    services.spectators.on_stopped.append(watch_panels.stopped)
    services.talk.on_said += [presenter.said, watch_panels.said]
    services.narrator.on_posted += [presenter.posted, scoreboards.posted, practice_panels.posted]
    services.scheduler.on_unavailable = services.people.lose
    services.scheduler.on_moved = partial(follow_group, services)
    practice.precedence.on_needed.append(practice_panels.put_aside)
    practice.listeners.append(practice_panels.changed)
    practice.on_daily_solved.append(services.daily_posts.solved)


def viewer_registry(services: Services, gate: Gate) -> ViewerRegistry:
    """Build the graphical table's services. The stored tables must have been restored first."""
    web_services = WebServices(
        tables=services.tables,
        tournaments=services.tournaments,
        seasons=services.seasons,
        repeats=services.repeats,
        people=services.people,
        practice=services.practice,
        learners=services.learners,
        coach=services.coach,
        spectators=services.spectators,
        talk=services.talk,
        searches=services.searches,
        matchmaker=services.matchmaker,
        rooms=services.rooms,
        invitations=services.invitations,
        keeper=services.keeper,
        membership=gate,
        privacy=services.privacy,
        on_language=services.menus.choose,
        chat_link=services.links.private_chat,
        has_main_app=services.links.has_main_app,
    )
    registry = ViewerRegistry(web_services)
    PracticePages(registry).listen()
    gate.members.on_left.append(registry.hall.left_a_group)
    lesson.listen(registry)
    return registry
