"""The pages that show the hall. Each is drawn again when something that it shows has changed, and none is polled."""

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Raw

from guandan_bot.matchmaking.matchmaker import awaits_ready
from guandan_bot.matchmaking.search import End
from guandan_bot.runtime import Tasks
from guandan_bot.scorekeeper.sheet import PAGE_ADDRESS, Sheet
from guandan_bot.tables.model import Table
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Queued, ResultNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.updates import TableUpdate
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import TournamentRefusal
from guandan_bot.web.hall import refused
from guandan_bot.web.hall.memberships import Memberships
from guandan_bot.web.hall.screens import ACTIONS, SCREENS, SEARCH
from guandan_bot.web.hall.visit import Visit
from guandan_bot.web.replies import HallReply, Note
from guandan_bot.web.requests import FRIENDS, Act, ListPart
from guandan_bot.web.send_queue import encode, encode_verbatim
from guandan_bot.web.table.actions import admit_visitor
from guandan_bot.web.tournaments import CONSOLE, OWN_EVENT, lists
from guandan_bot.web.tournaments.bystanders import bystanders
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.in_app import WithoutCommands
from guandan_bot.wording.markup import plain
from guandan_bot.wording.notices import Declined, refusal_text
from guandan_bot.wording.search import call_text, end_text
from guandan_bot.wording.tournaments import problem_text
from guandan_data.database import StorageError
from guandan_data.records import weeks

if TYPE_CHECKING:
    from guandan_bot.web.viewers import ViewerRegistry

log = logging.getLogger(__name__)

# One step of a large event redraws over a hundred pages, and moves must not wait for them all.
MOST_DRAWN_AT_ONCE = 16
# Seconds that a console waits after a table's step, as a round's tables all open or pause one after another.
GATHER_TABLES = 0.2
_ADDRESS = re.compile(r"([a-z]+)(-?\d{1,15}(?:_-?\d{1,15})*)?", re.ASCII)


class HallPages:
    def __init__(self, registry: "ViewerRegistry") -> None:
        self._registry, self._services = registry, registry.services
        self._tasks = Tasks()
        self.memberships = Memberships(self._services, self._tasks, self.refresh)
        self._visits: dict[Viewer, Visit] = {}
        # By group, the visits that show what is open there.
        self._following: dict[int, dict[Visit, None]] = defaultdict(dict)
        # The groups whose consoles are about to be drawn for their tables.
        self._gathering: set[int] = set()
        self._is_stopped = False
        self._turns = asyncio.Semaphore(MOST_DRAWN_AT_ONCE)
        # A workbook is opened by a process of its own, which may take much memory.
        self._reading_list = asyncio.Lock()
        self._services.tables.watchers.append(self)
        self._services.tournaments.watchers.append(self)
        self._services.seasons.on_changed.append(lambda group_id, _: self._refresh_group(group_id))
        self._services.searches.listeners.append(self)
        self._services.keeper.listeners.append(self._sheet_changed)
        self._services.people.listeners.append(self.refresh)
        self._services.matchmaker.call_backs.on_changed.append(self.refresh)
        self._services.matchmaker.call_backs.on_called.append(self._called_back)
        self._services.matchmaker.has_page = lambda user_id: bool(registry.pages_of(user_id))

    def show(self, viewer: Viewer, address: str) -> None:
        """Begin to show a screen on a page that has left whatever it showed. Raises Refusal if there is none such."""
        found = _ADDRESS.fullmatch(address)
        if found is None or found[1] not in SCREENS:
            raise Refusal(Why.STALE)
        numbers = tuple(map(int, found[2].split("_"))) if found[2] else ()
        awaited_at = self._registry.awaited_at
        visit = Visit(viewer, self._services, self.memberships, awaited_at, self._follow, found[1], numbers)
        self._visits[viewer] = visit
        self._mark(visit)

    def leave(self, viewer: Viewer) -> None:
        if visit := self._visits.pop(viewer, None):
            for group_id in visit.groups:
                del self._following[group_id][visit]
                if not self._following[group_id]:
                    del self._following[group_id]

    def calls(self, viewer: Viewer, table: Table) -> bool:
        """Return whether the page's screen itself asks its reader to be ready at this table."""
        return awaits_ready(table) and viewer in self._visits and self._visits[viewer].screen == SEARCH

    def refresh(self, *user_ids: int) -> None:
        """Draw again whatever screens of the hall these people have open."""
        for visit in self._visits_of(user_ids):
            self._mark(visit)

    async def catch_up(self, viewer: Viewer) -> None:
        """Return once the page has been sent all that is due to it."""
        if visit := self._visits.get(viewer):
            await self._draw(visit)

    def pinged(self, viewer: Viewer) -> None:
        """Follow the date, as each day has its own check-in."""
        if (visit := self._visits.get(viewer)) and visit.day != weeks.day_of(visit.now):
            self._mark(visit)

    async def perform(self, viewer: Viewer, request: Act) -> str:
        """Do one of `ACTIONS`, and return HTML for the reader. Raises Refusal, TournamentRefusal or Declined."""
        if (visit := self._visits.get(viewer)) is None:
            raise Refusal(Why.STALE)
        action, user_id = ACTIONS[request.name], viewer.user.id
        try:
            await admit_visitor(self._services, viewer, opens_table=action.opens_table)
            said = await action.perform(visit, request)
        finally:
            self.refresh(user_id)
        if action.takes_a_seat and self._visits.get(viewer) is visit:
            self._registry.go_home(viewer)
        return said or ""

    async def take_list(self, viewer: Viewer, part: ListPart) -> None:
        if (visit := self._visits.get(viewer)) is None:
            raise Refusal(Why.STALE)
        if await lists.take(visit, part, self._reading_list):
            self._mark(visit)

    async def stop(self) -> None:
        self._is_stopped = True
        await self._tasks.finish(0)

    def changed(self, update: TableUpdate) -> None:
        self.refresh(*update.guests_changed)
        has_result = any(isinstance(queued.post.news, ResultNews) for queued in update.posts)
        if not (self._visits and (update.setting_changed or update.vote_changed or has_result)):
            return
        table = update.table
        if update.started:
            for visit in self._visits_of(table.seated):
                if visit.screen in (SEARCH, FRIENDS):
                    self._registry.go_home(visit.viewer)
        people = (person for chair in table.chairs for person in (chair.player, chair.kept_for) if person)
        self.refresh(*(person.id for person in people), *table.latecomers, *table.seating.guests)
        self.refresh(*update.stood, *update.released, *update.unqueued)
        self._refresh_group(table.group_id)
        if isinstance(table.origin, Round) and not (table.origin.id in self._gathering or self._is_stopped):
            self._gathering.add(table.origin.id)
            self._tasks.start(self._refresh_consoles(table.origin.id))

    def tournament_changed(self, before: Tournament | None, after: Tournament, posts: list[Queued]) -> None:
        people = *after.named(), *([after.organiser.id] if after.organiser else [])
        visits = [*self._visits_of(people), *self._following.get(after.group_id, ())]
        own_events = {visit for visit in visits if (visit.screen, visit.numbers) == (OWN_EVENT, (after.id,))}
        untouched = bystanders(before, after) if before and own_events else set()
        for visit in visits:
            if not (visit in own_events and visit.viewer.user.id in untouched):
                self._mark(visit)

    def left_a_group(self, user_id: int) -> None:
        self.memberships.forget(user_id)
        self.refresh(user_id)

    def search_changed(self, user_id: int) -> None:
        self.refresh(user_id)

    def search_ended(self, user_id: int, end: End) -> None:
        for viewer in self._registry.pages_of(user_id):
            if (visit := self._visits.get(viewer)) and visit.screen == SEARCH:
                visit.search_end = end
            elif end not in (End.MOVED_ON, End.CANCELLED):
                viewer.queue.send(Note(plain(end_text(viewer.t, end))))
        self.refresh(user_id)

    def time_passed(self) -> None:
        searching = (player.id for ticket in self._services.searches.tickets() for player in ticket.players)
        for visit in self._visits_of(searching):
            if visit.screen == SEARCH:
                self._mark(visit)

    def _sheet_changed(self, sheet: Sheet) -> None:
        if sheet.owner:
            self.refresh(sheet.owner)
        elif (at := sheet.event) and (tournament := self._services.tournaments.get(at.tournament)):
            for visit in self._following.get(tournament.group_id, ()):
                if (visit.screen, visit.numbers) == (PAGE_ADDRESS, (at.tournament, at.round, at.table)):
                    self._mark(visit)

    def _called_back(self, user_id: int) -> None:
        """Pass the call on to the person's pages, as the chat's lies behind them."""
        for viewer in self._registry.pages_of(user_id):
            if not (viewer in self._visits and self._visits[viewer].screen == SEARCH):
                viewer.queue.send(Note(plain(call_text(viewer.t))))

    def _visits_of(self, user_ids: Iterable[int]) -> list[Visit]:
        pages = (viewer for user_id in user_ids for viewer in self._registry.pages_of(user_id))
        return [self._visits[viewer] for viewer in pages if viewer in self._visits]

    def _follow(self, visit: Visit, group_ids: set[int]) -> None:
        if self._visits.get(visit.viewer) is visit:
            visit.groups |= group_ids
            for group_id in group_ids:
                self._following[group_id][visit] = None

    def _refresh_group(self, group_id: int | None) -> None:
        for visit in self._following.get(group_id or 0, ()):
            self._mark(visit)

    async def _refresh_consoles(self, group_id: int) -> None:
        await asyncio.sleep(GATHER_TABLES)
        self._gathering.remove(group_id)
        for visit in self._following.get(group_id, ()):
            if visit.screen == CONSOLE:
                self._mark(visit)

    def _mark(self, visit: Visit) -> None:
        """Have a screen drawn soon, once for any number of changes, and outside the step that made them."""
        if not (visit.is_stale or self._is_stopped):
            visit.is_stale = True
            self._tasks.start(self._draw_in_turn(visit))

    async def _draw_in_turn(self, visit: Visit) -> None:
        async with self._turns:
            await self._draw(visit)

    async def _draw(self, visit: Visit) -> None:
        viewer, screen = visit.viewer, SCREENS[visit.screen]
        async with visit.drawing:
            if not visit.is_stale or self._visits.get(viewer) is not visit:
                return
            visit.is_stale, visit.day = False, weeks.day_of(visit.now)
            try:
                content = encode(await screen.content(visit))
            except Exception as error:
                self._fail(visit, error)
                return
            if self._visits.get(viewer) is not visit:
                return
            if viewer.sent.get(b"hall") != content:
                viewer.sent[b"hall"] = content
                now = round(self._services.tables.clock.now(), 2)
                viewer.queue.send(encode_verbatim(HallReply(screen.script, now, Raw(content))))

    def _fail(self, visit: Visit, error: Exception) -> None:
        viewer, t = visit.viewer, visit.t
        if isinstance(error, Refusal | Declined):
            why = refusal_text(WithoutCommands(t), error) if isinstance(error, Refusal) else str(error)
        elif isinstance(error, TournamentRefusal):
            why = problem_text(WithoutCommands(t), error)
        else:
            why = t("Something went wrong on my side, so nothing changed.")
            # The next ping tries again.
            visit.day = 0
            if not isinstance(error, StorageError):
                log.error("A screen of the hall failed.", exc_info=error)
        if self._visits.get(viewer) is visit:
            viewer.sent.pop(b"hall", None)
            viewer.queue.send(refused(t, self._services, why))
