"""Connecting the bot's parts to each other and to the graphical table."""

import math
from dataclasses import dataclass
from functools import partial

from guandan_bot.app.monitor import TableLog
from guandan_bot.chat.delivery.intake import Intake
from guandan_bot.chat.routing.gate import Gate
from guandan_bot.chat.routing.housekeeping import drop_forgotten, follow_group
from guandan_bot.chat.services import Services
from guandan_bot.runtime import loop_time
from guandan_bot.tables.clocks.timers import Timers
from guandan_bot.tournaments.director import Director
from guandan_bot.web.practice.pages import PracticePages
from guandan_bot.web.services import WebServices
from guandan_bot.web.viewers import ViewerRegistry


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
    tables.watchers += [presenter, scoreboards, practice.precedence, timers, director, TableLog()]
    tables.presence.listeners += [presenter, scoreboards, timers]
    tables.presence.channels += [_DiskChannel(services), _ChatChannel(services, intake)]
    services.tournaments.watchers += [scoreboards, director]
    services.privacy.on_forgotten.append(partial(drop_forgotten, services))
    services.searches.listeners.append(services.search_panels)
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
        people=services.people,
        practice=services.practice,
        coach=services.coach,
        spectators=services.spectators,
        talk=services.talk,
        membership=gate,
        chat_link=services.links.private_chat,
    )
    registry = ViewerRegistry(web_services)
    PracticePages(registry).listen()
    return registry
