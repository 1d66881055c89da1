"""Spectators' panels. They take turns at what is left of the total rate once the players have been served."""

import asyncio
from contextlib import suppress
from functools import partial

from guandan_bot.chat import open_table
from guandan_bot.chat.delivery.crowding import Level
from guandan_bot.chat.delivery.panels import PanelContent, Panels
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.delivery.scheduler import Scheduler
from guandan_bot.chat.links import Links
from guandan_bot.chat.watch import screens as watch
from guandan_bot.settings import Rates
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.company.talk import Remark, Talk
from guandan_bot.tables.company.watching import Spectator, Spectators
from guandan_bot.tables.model import Player, Table
from guandan_bot.tables.people import People
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.updates import TableUpdate

VIA = "chat"
# The panel's name ends with its table's id, which is how a restart knows who was watching what.
WATCH = "watch"
# Together, spectators get at most this share of the total rate.
SHARE = 0.25
# Each gets at most this share of their own chat's rate: one edit in 4 s by default.
SHARE_OF_A_CHAT = 0.25
# Seconds, while there is no rate to spare or every panel has just been drawn.
LOOK_AGAIN = 0.05

# A spectator and their table.
_Key = tuple[int, int]


class WatchPanels:
    def __init__(
        self,
        tables: TableRegistry,
        spectators: Spectators,
        talk: Talk,
        people: People,
        panels: Panels,
        scheduler: Scheduler,
        rates: Rates,
        links: Links,
    ) -> None:
        self._tables, self._spectators, self._talk, self._people = tables, spectators, talk, people
        self._panels, self._scheduler, self._links = panels, scheduler, links
        self._between_any = 60 / (rates.total * SHARE)
        self._between_own = 60 / (rates.private * SHARE_OF_A_CHAT)
        # The panels that are out of date, the longest waiting first.
        self._stale: dict[_Key, None] = {}
        self._drawn_at: dict[_Key, float] = {}
        # Closed tables, until their spectators have been shown the end.
        self._closed: dict[_Key, Table] = {}
        self._wake = asyncio.Event()

    def restore(self, panels: list[tuple[int, str]]) -> None:
        for user_id, name in panels:
            kind, _, number = name.partition(":")
            if kind == WATCH:
                self._spectators.resume(user_id, int(number), VIA)
                self._mark((user_id, int(number)))

    def open(self, user_id: int, table_id: int) -> None:
        """Send the panel at the foot of the chat. From then on it is only edited, and so buries nothing."""
        self._draw((user_id, table_id), Urgency.GROUP, resend_at_bottom=True)

    def open_for_latecomer(self, user_id: int, table_id: int) -> None:
        """Show a latecomer the table until their first deal, if it can be watched."""
        with suppress(Refusal):
            self._spectators.watch(Actor(Player(user_id, "")), table_id, VIA)
            self.open(user_id, table_id)

    def changed(self, update: TableUpdate) -> None:
        """Mark the table's panels as out of date. It must hear of a closed table before `Spectators` does."""
        after = update.table
        # A player who sorts their hand changes nothing that a spectator sees.
        if not (update.moved or update.setting_changed):
            return
        for user_id in self._spectators.at(after.id, VIA):
            if after.closed:
                self._closed[user_id, after.id] = after
            self._mark((user_id, after.id))
        for user_id in () if update.opened else update.queued:
            self.open_for_latecomer(user_id, after.id)

    def said(self, remark: Remark) -> None:
        for user_id in self._spectators.at(remark.table_id, VIA):
            self._mark((user_id, remark.table_id))

    def stopped(self, spectator: Spectator, table_id: int) -> None:
        key = spectator.user_id, table_id
        if spectator.via == VIA and key not in self._closed:
            self._stale.pop(key, None)
            self._drawn_at.pop(key, None)
            self._panels.remove(spectator.user_id, _name(table_id))

    async def run(self) -> None:
        while True:
            await self._wake.wait()
            key = self._next() if self._scheduler.has_spare_rate() else None
            if key:
                self._draw(key, Urgency.LATER)
            if not self._stale:
                self._wake.clear()
            await asyncio.sleep(self._between_any if key else LOOK_AGAIN)

    def _mark(self, key: _Key) -> None:
        self._stale[key] = None
        self._wake.set()

    def _next(self) -> _Key | None:
        rested = self._tables.clock.now() - self._between_own
        return next((key for key in self._stale if self._drawn_at.get(key, rested) <= rested), None)

    def _draw(self, key: _Key, urgency: Urgency, *, resend_at_bottom: bool = False) -> None:
        user_id, table_id = key
        self._stale.pop(key, None)
        closed = self._closed.pop(key, None)
        if self._is_watching(user_id, table_id):
            self._drawn_at[key] = self._tables.clock.now()
        else:
            self._drawn_at.pop(key, None)
        render = partial(self._content, user_id, table_id, closed)
        self._panels.refresh(user_id, _name(table_id), render, urgency, resend_at_bottom=resend_at_bottom)

    def _is_watching(self, user_id: int, table_id: int) -> bool:
        table = self._spectators.table_of(user_id, VIA)
        return table is not None and table.id == table_id

    async def _content(self, user_id: int, table_id: int, closed: Table | None) -> PanelContent | None:
        user = await self._people.get(user_id)
        t = self._people.words(user)
        if not user.reachable:
            self._spectators.stop(user_id, VIA)
            return None
        if closed := closed or self._closed.get((user_id, table_id)):
            return PanelContent(watch.over_screen(t, closed), final=True)
        if not self._is_watching(user_id, table_id):
            return None
        # Its rest counts from now, as it may have waited for the total rate.
        self._drawn_at[user_id, table_id] = self._tables.clock.now()
        table = self._tables.require(table_id)
        if not table.match:
            return PanelContent(watch.unstarted_screen(t, table))
        remarks = self._talk.fresh(table_id, user)
        view, now = self._tables.audience_view(table_id), self._tables.clock.now()
        screen = watch.watch_screen(t, table, view, remarks, now, user_id)
        if self._scheduler.crowding.level is not Level.QUIET:
            screen = watch.lagging(t, screen)
        return PanelContent(open_table.offered(t, self._links, screen, f"t{table_id}"))


def _name(table_id: int) -> str:
    return f"{WATCH}:{table_id}"
