"""Building the bot's parts, and connecting them to each other and to the graphical table."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.chat_menus import ChatMenus
from guandan_bot.chat.delivery.feeds import Feeds
from guandan_bot.chat.delivery.intake import Intake
from guandan_bot.chat.delivery.panels import Panels
from guandan_bot.chat.delivery.rate_limit import RateLimit
from guandan_bot.chat.delivery.replies import Replies
from guandan_bot.chat.delivery.scheduler import Scheduler
from guandan_bot.chat.delivery.solo_pace import SoloPace
from guandan_bot.chat.find.panels import SearchPanels
from guandan_bot.chat.guide.handlers.menus import commands_in
from guandan_bot.chat.hand.panels import Selections
from guandan_bot.chat.lesson.panels import Learners
from guandan_bot.chat.links import Links
from guandan_bot.chat.practice.panels import DailyPosts, PracticePanels
from guandan_bot.chat.presenter import Presenter
from guandan_bot.chat.routing.gate import Gate
from guandan_bot.chat.routing.housekeeping import drop_forgotten, follow_group
from guandan_bot.chat.services import Services
from guandan_bot.chat.story.panels import Narrator
from guandan_bot.chat.tournaments.panels import Scoreboards
from guandan_bot.chat.watch.panels import WatchPanels
from guandan_bot.coach import Coach
from guandan_bot.computer.thinker import Thinker
from guandan_bot.matchmaking.matchmaker import Matchmaker
from guandan_bot.matchmaking.search import Searches
from guandan_bot.practice.registry import Practice
from guandan_bot.records.privacy import Privacy
from guandan_bot.runtime import SteadyClock
from guandan_bot.settings import Rates, Settings
from guandan_bot.tables.actor import Role
from guandan_bot.tables.capacity import Capacity
from guandan_bot.tables.company.talk import Talk
from guandan_bot.tables.company.watching import Spectators
from guandan_bot.tables.origin import Group, Origin, Quick, Solo
from guandan_bot.tables.people import People
from guandan_bot.tables.presence import Presence
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_bot.web.practice.pages import PracticePages
from guandan_bot.web.services import WebServices
from guandan_bot.web.viewers import ViewerRegistry
from guandan_data.database import Database


@dataclass
class ChatChannel:
    intake: Intake
    scheduler: Scheduler
    now: Callable[[], float]

    def heard_until(self) -> float:
        return self.intake.heard_until()

    def failing_until(self, user_id: int) -> float:
        return max(self.intake.troubled_until, self.now() + self.scheduler.hindered_for(user_id))


# What a table in play sends a second that cannot be put off.
TABLE_MESSAGES_A_SECOND = 0.6
# One person may open a table for every so many messages that its chat can take.
MESSAGES_A_GROUP_TABLE, MESSAGES_A_SOLO_GAME, MESSAGES_A_SEARCH = 20, 6, 30


@dataclass
class _DiskChannel:
    db: Database
    clock: SteadyClock

    def heard_until(self) -> float:
        return math.inf

    def failing_until(self, user_id: int) -> float:
        if self.db.failed_at is None:
            return -math.inf
        return self.clock.now() - (asyncio.get_running_loop().time() - self.db.failed_at)


def assemble(
    settings: Settings, clock: SteadyClock, rng: Random, db: Database, thinker: Thinker, api: Api, links: Links
) -> Services:
    scheduler = Scheduler(settings.rates)
    presence = Presence()
    tables = TableRegistry(db, clock, settings.pause, rng, presence, _capacity(settings.rates, scheduler, presence))
    people = People(db, presence, settings.language)
    spectators, talk = Spectators(tables), Talk(tables)
    searches = Searches(tables)
    matchmaker = Matchmaker(tables, searches, settings.language)
    selections = Selections(db)
    panels = Panels(db, api, scheduler)
    tournaments = TournamentRegistry(tables)
    narrator = Narrator(tournaments, people, links)
    feeds = Feeds(db, api, scheduler, panels, narrator)
    presenter = Presenter(tables, people, selections, panels, feeds, links, SoloPace(scheduler), talk)
    watch_panels = WatchPanels(tables, spectators, talk, people, panels, scheduler, settings.rates, links)
    search_panels = SearchPanels(tables, searches, people, panels, links)
    scoreboards = Scoreboards(tournaments, people, panels, feeds)
    practice = Practice(tables, thinker)
    practice_panels = PracticePanels(practice, tables, people, panels, links)
    replies = Replies(api, scheduler, panels)
    services = Services(
        settings=settings,
        now=clock.wall,
        steady_now=clock.now,
        db=db,
        tables=tables,
        tournaments=tournaments,
        spectators=spectators,
        talk=talk,
        searches=searches,
        matchmaker=matchmaker,
        thinker=thinker,
        practice=practice,
        coach=Coach(db, thinker, tournaments),
        privacy=Privacy(tables, tournaments, matchmaker, spectators, practice, people),
        api=api,
        links=links,
        people=people,
        selections=selections,
        learners=Learners(db),
        scheduler=scheduler,
        panels=panels,
        feeds=feeds,
        replies=replies,
        menus=ChatMenus(db, api, commands_in),
        presenter=presenter,
        scoreboards=scoreboards,
        watch_panels=watch_panels,
        search_panels=search_panels,
        practice_panels=practice_panels,
        daily_posts=DailyPosts(db, replies),
    )
    tables.watchers += [watch_panels, spectators, talk, matchmaker, selections, presenter]
    services.privacy.on_forgotten.append(partial(drop_forgotten, services))
    searches.listeners.append(search_panels)
    spectators.on_stopped.append(watch_panels.stopped)
    talk.on_said += [presenter.said, watch_panels.said]
    tables.watchers.append(scoreboards)
    tournaments.watchers.append(scoreboards)
    presence.listeners += [presenter, scoreboards]
    presence.channels.append(_DiskChannel(db, clock))
    narrator.on_posted += [presenter.posted, scoreboards.posted]
    tables.watchers.append(practice.precedence)
    practice.precedence.on_needed.append(practice_panels.put_aside)
    practice.listeners.append(practice_panels.changed)
    practice.on_daily_solved.append(services.daily_posts.solved)
    narrator.on_posted.append(practice_panels.posted)
    scheduler.on_unavailable = people.lose
    scheduler.on_moved = partial(follow_group, services)
    return services


def _capacity(rates: Rates, scheduler: Scheduler, presence: Presence) -> Capacity:
    table_load = TABLE_MESSAGES_A_SECOND / RateLimit.for_all(rates.total).per_second
    openings: dict[type[Origin], float] = {
        Group: rates.group / MESSAGES_A_GROUP_TABLE,
        Quick: rates.private / MESSAGES_A_SEARCH,
        Solo: rates.private / MESSAGES_A_SOLO_GAME,
    }
    return Capacity(scheduler.load, table_load, openings, presence.is_attending)


@dataclass
class _Membership:
    gate: Gate

    async def role_in(self, group_id: int, user_id: int) -> Role:
        return await self.gate.members.role_in(group_id, user_id)

    async def admits(self, user_id: int, *, opens_table: bool = False, like: int | None = None) -> bool:
        return await self.gate.admits_visitor(user_id, opens_table=opens_table, like=like)


def viewer_registry(services: Services, gate: Gate) -> ViewerRegistry:
    """Build the graphical table's services. The stored tables must have been restored first."""
    web_services = WebServices(
        tables=services.tables,
        tournaments=services.tournaments,
        people=services.people,
        practice=services.practice,
        coach=services.coach,
        spectators=services.spectators,
        talk=services.talk,
        membership=_Membership(gate),
        chat_link=services.links.private_chat,
    )
    registry = ViewerRegistry(web_services)
    PracticePages(registry).listen()
    return registry
