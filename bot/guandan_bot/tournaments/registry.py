"""All live tournaments. Each takes one step at a time, and a step is stored before anyone hears of it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from copy import copy
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Protocol

import msgspec
from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.posts import Queued
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tournaments import rounds, store, upgrade
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import TournamentAction, TournamentStep
from guandan_data import tournaments
from guandan_data.link import Work

log = logging.getLogger(__name__)


class TournamentWatcher(Protocol):
    def tournament_changed(self, before: Tournament | None, after: Tournament, posts: list[Queued]) -> None: ...


@dataclass
class _LiveTournament:
    tournament: Tournament
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    # The tournament as it stood when its people were last listed, and their ids.
    _listed: tuple[Tournament, frozenset[int]] | None = None

    @property
    def people(self) -> frozenset[int]:
        """Everyone whom it `involves`."""
        if self._listed is None or self._listed[0] is not self.tournament:
            organiser = self.tournament.organiser
            self._listed = (
                self.tournament,
                frozenset(self.tournament.named()).union([organiser.id] if organiser else ()),
            )
        return self._listed[1]


class TournamentRegistry:
    """The live tournaments. One that has ended stays here until its last table has closed."""

    def __init__(self, tables: TableRegistry) -> None:
        self.tables, self._db = tables, tables.db
        self.watchers: list[TournamentWatcher] = []
        # Each runs in a later step's transaction, given the tournament before it and the wall clock, and adds posts.
        self.recorders: list[Callable[[Connection, Tournament, TournamentStep, float], list[Queued]]] = []
        self._slots: dict[int, _LiveTournament] = {}
        self._opening = asyncio.Lock()

    def all(self) -> list[Tournament]:
        return [slot.tournament for slot in self._slots.values()]

    def get(self, tournament_id: int) -> Tournament | None:
        slot = self._slots.get(tournament_id)
        return slot.tournament if slot else None

    def require(self, tournament_id: int) -> Tournament:
        """Return a tournament, and refuse if it has ended."""
        tournament = self.get(tournament_id)
        if tournament is None or tournament.has_ended:
            raise TournamentRefusal(Cause.OVER)
        return tournament

    def of_group(self, group_id: int) -> Tournament | None:
        return next((t for t in self.all() if t.group_id == group_id and not t.has_ended), None)

    def of_user(self, user_id: int) -> Tournament | None:
        """Return the newest tournament that they play in or organise."""
        return next((t for t in reversed(self.involving(user_id)) if not t.has_ended), None)

    def involving(self, user_id: int) -> list[Tournament]:
        """Return the live tournaments in which the person has or had a part, oldest first."""
        return [slot.tournament for slot in self._slots.values() if user_id in slot.people]

    async def find(self, tournament_id: int) -> Tournament | None:
        """Return a tournament, live or past."""
        if tournament := self.get(tournament_id):
            return tournament
        stored = await self._db.read(lambda db: tournaments.load(db, tournament_id))
        return store.read(stored) if stored else None

    async def require_known(self, tournament_id: int) -> Tournament:
        """Return a tournament, live or past, and refuse an id that names none."""
        if (tournament := await self.find(tournament_id)) is None:
            raise TournamentRefusal(Cause.STALE)
        return tournament

    async def finished(self, group_id: int, most: int, skipped: int = 0) -> list[Tournament]:
        """Return a group's finished tournaments, newest first."""
        return list(map(store.read, await self._db.read(lambda db: tournaments.finished(db, group_id, most, skipped))))

    async def load(self) -> None:
        await self._db.write(upgrade.rebuild)
        for stored in await self._db.read(tournaments.live):
            try:
                tournament = store.read(stored)
            except msgspec.DecodeError:
                log.error("Tournament %d cannot be read, and is set aside.", stored.id)
                continue
            rounds.after_restart(tournament, self.tables.clock.now(), self.tables.pace)
            self._slots[tournament.id] = _LiveTournament(tournament)
            self.tables.capacity.reserve(tournament.id, tournament.tables_needed)

    async def open(self, tournament: Tournament, actor: Actor, first: TournamentAction) -> Tournament:
        async with self._opening:
            if self.of_group(tournament.group_id):
                raise TournamentRefusal(Cause.ALREADY_OPEN)
            step = self.begin(replace(tournament, opened_at=self.tables.clock.now()))
            first.check(step.tournament, actor)
            first.apply(step, actor)
            posts = await self._db.write(self._commit_of(step, actor.request_id))
            self._slots[step.tournament.id] = _LiveTournament(step.tournament)
            self._publish(None, step.tournament, posts)
            return step.tournament

    @asynccontextmanager
    async def locked(self, tournament_id: int) -> AsyncIterator[None]:
        """Hold a tournament's lock. It may have been retired by the time that the lock is had."""
        slot = self._slots.get(tournament_id)
        async with slot.lock if slot else self._opening:
            yield

    async def apply(
        self,
        tournament_id: int,
        change: Callable[[TournamentStep], object],
        request_id: int | None = None,
        *,
        seeds: bool = False,
    ) -> None:
        """Take a step, under the tournament's lock. If it raises, or cannot be stored, nothing has changed.

        The tournament may be live or past. A step that `seeds` the field is given the entrants' ratings.
        """
        slot = self._slots.get(tournament_id) or _LiveTournament(await self.require_known(tournament_id))
        before = slot.tournament
        ratings = await self._db.read(lambda db: store.ratings_of(db, before)) if seeds else {}
        step = self.begin(before)
        step.ratings = ratings

        def publish(posts: list[Queued]) -> None:
            slot.tournament = step.tournament
            self._publish(before, step.tournament, posts)

        try:
            change(step)
            if before.draw and not rounds.pairs_alike(before, step.tournament):
                step.tournament.draw = None
            if step.news or step.tournament != before:
                await self._db.write_then(self._commit_of(step, request_id, before), publish)
        finally:
            self.tables.capacity.reserve(tournament_id, slot.tournament.tables_needed)

    async def retire(self, tournament_id: int) -> None:
        await self._db.write(lambda db: store.close(db, tournament_id))
        self._slots.pop(tournament_id, None)

    @asynccontextmanager
    async def moving(self, old: int, new: int) -> AsyncIterator[None]:
        """Hold a group's tournaments still while its new id is stored."""
        async with self._opening, AsyncExitStack() as locks:
            slots = [slot for slot in self._slots.values() if slot.tournament.group_id == old]
            for slot in slots:
                await locks.enter_async_context(slot.lock)
            yield
            for slot in slots:
                before, slot.tournament = slot.tournament, replace(slot.tournament, group_id=new)
                self._publish(before, slot.tournament, [])

    def begin(self, tournament: Tournament) -> TournamentStep:
        return TournamentStep(copy(tournament), self.tables.clock.now(), self.tables)

    def _commit_of(
        self, step: TournamentStep, request_id: int | None, before: Tournament | None = None
    ) -> Work[list[Queued]]:
        wall = self.tables.clock.wall()

        def commit(db: Connection) -> list[Queued]:
            posts = store.commit(db, step, request_id, wall)
            return posts + [post for record in self.recorders if before for post in record(db, before, step, wall)]

        return commit

    def _publish(self, before: Tournament | None, after: Tournament, posts: list[Queued]) -> None:
        for watcher in self.watchers:
            try:
                watcher.tournament_changed(before, after, posts)
            except Exception:
                # The step is stored, so it must still be acknowledged.
                log.exception("A step of tournament %d could not be shown.", after.id)
