"""What a tournament does by itself, and when: its rounds, and the tables that they need.

Each turn works from what is stored, and doing it again changes nothing, so the next turn mends any crash.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

from msgspec.structs import replace

from guandan_bot.runtime import Tasks
from guandan_bot.tables.conduct.directing import Report
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Queued
from guandan_bot.tables.updates import TableUpdate
from guandan_bot.tournaments import draws, rounds, signups, store
from guandan_bot.tournaments.model import Stage, Tournament
from guandan_bot.tournaments.pairing import next_round
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_bot.tournaments.scoring import PairedRound
from guandan_bot.tournaments.step import NewsKind, TournamentStep
from guandan_bot.tournaments.tables import end_orphaned_tables, open_missing_tables, sync_tables
from guandan_data.database import StorageError

log = logging.getLogger(__name__)

DAY = 24 * 3600
ENTRIES_LIFE, PAUSED_LIFE = 8 * DAY, 3 * DAY
# Once an online round has been paused for so long, any player can resume it.
LONG_PAUSE = DAY
# An event with real cards waits so long for its organiser: after its set start, between rounds, and after the last.
UNSTARTED_LIFE, IDLE_LIFE, PLAYED_LIFE = DAY, 30 * DAY, DAY
RETRY_DISK, RETRY_FAULT = 2, 60
# Stored posts hold a cause's place here, so new ones go last.
WHY_NOT_STARTED = (
    Cause.TOO_FEW,
    Cause.TOO_FEW_FOR_DUPLICATE,
    Cause.TOO_MANY_FOR_ROUND_ROBIN,
    Cause.NO_ROOM,
    Cause.TIME_MISSED,
)


class Director:
    def __init__(self, registry: TournamentRegistry) -> None:
        self._registry, self._tables = registry, registry.tables
        self._now = registry.tables.clock.now
        self._wakeups: dict[int, asyncio.Event] = {}
        self._tasks = Tasks()
        self._stopping = False

    async def restore(self) -> None:
        """Carry on with the live tournaments after a restart."""
        live = [tournament.id for tournament in self._registry.all()]
        for tournament_id in live:
            self._wake(tournament_id)
        await end_orphaned_tables(self._tables, live)

    def tournament_changed(self, before: Tournament | None, after: Tournament, posts: list[Queued]) -> None:
        self._wake(after.id)

    def changed(self, update: TableUpdate) -> None:
        if update.table.closed and isinstance(origin := update.table.origin, Round):
            self._wake(origin.tournament)

    async def stop(self) -> None:
        self._stopping = True
        for wakeup in self._wakeups.values():
            wakeup.set()
        await self._tasks.finish(3)

    def _wake(self, tournament_id: int) -> None:
        if tournament_id not in self._wakeups and not self._stopping:
            self._wakeups[tournament_id] = asyncio.Event()
            self._tasks.start(self._direct(tournament_id))
        elif wakeup := self._wakeups.get(tournament_id):
            wakeup.set()

    async def _direct(self, tournament_id: int) -> None:
        wakeup = self._wakeups[tournament_id]
        while self._registry.get(tournament_id) and not self._stopping:
            wakeup.clear()
            try:
                async with self._registry.locked(tournament_id):
                    wait = await self._turn(tournament_id)
            except StorageError:
                wait = RETRY_DISK
            except Exception:
                log.exception("Tournament %d failed a step.", tournament_id)
                wait = RETRY_FAULT
            with suppress(TimeoutError):
                # The extra millisecond keeps rounding from waking it just too early.
                async with asyncio.timeout(None if wait is None else wait + 0.001):
                    await wakeup.wait()
        del self._wakeups[tournament_id]

    async def _turn(self, tournament_id: int) -> float | None:
        """Do what is due, and return the seconds until something next is."""
        tournament = self._registry.get(tournament_id)
        assert tournament is not None
        await sync_tables(self._tables, tournament)
        if tournament.has_ended:
            await self._registry.retire(tournament_id)
            return 0
        if tournament.stage is Stage.BREAK and tournament.plan.duplicate:
            # A table that a ruling stopped may have closed only after its round.
            await self._tables.db.write(partial(store.release_deals, tournament_id=tournament_id))
        if tournament.stage is Stage.ROUND and await self._follow_round(tournament):
            return 0
        if signups.has_place_for_next(tournament):
            await self._registry.apply(tournament_id, signups.promote)
            return 0
        if draws.is_due(tournament):
            await self._registry.apply(tournament_id, partial(draws.set_draw, round=await self._pair(tournament)))
            return 0
        if (due := _next_due(tournament)) is None:
            return None
        if due > self._now():
            return due - self._now()
        if _waits_for_organiser(tournament):
            await self._registry.apply(tournament_id, _alarm_in_person(tournament)[1])
        elif tournament.stage is Stage.ENTRIES:
            await self._entries_due(tournament)
        elif _holds_players(tournament):
            await self._registry.apply(tournament_id, rounds.let_players_resume)
        elif tournament.paused or not rounds.has_more(tournament):
            await self._registry.apply(tournament_id, rounds.finish)
        else:
            await self._next_round(tournament_id)
        return 0

    async def _follow_round(self, tournament: Tournament) -> bool:
        """Open the round's tables and record their results. Return whether the tournament took a step."""
        reports: dict[int, Report | None] = {}
        if not tournament.plan.in_person:
            reports = await self._tables.db.read(lambda db: store.reports(db, tournament))
            await open_missing_tables(self._tables, tournament, reports)

        def follow(step: TournamentStep) -> None:
            rounds.take_reports(step, reports)
            if step.tournament.rounds[-1].is_complete:
                rounds.end(step)

        await self._registry.apply(tournament.id, follow)
        return self._registry.get(tournament.id) is not tournament

    async def _entries_due(self, tournament: Tournament) -> None:
        apply, starts_at = partial(self._registry.apply, tournament.id), tournament.plan.starts_at
        if starts_at is None:
            await apply(rounds.finish)
        elif self._now() < starts_at:
            await apply(rounds.remind)
        elif self._now() > starts_at + rounds.LATEST_START:
            await apply(partial(_miss_start, Cause.TIME_MISSED))
        else:
            try:
                await apply(rounds.start, seeds=True)
            except TournamentRefusal as refusal:
                await apply(partial(_miss_start, refusal.cause))

    async def _next_round(self, tournament_id: int) -> None:
        await self._registry.apply(tournament_id, rounds.settle_field)
        tournament = self._registry.require(tournament_id)
        round = tournament.draw or await self._pair(tournament)
        change = partial(rounds.begin, round=round) if round and round != rounds.NO_DRAW else rounds.finish
        await self._registry.apply(tournament.id, change)

    async def _pair(self, tournament: Tournament) -> PairedRound | None:
        """Pair the next round. A large field takes a while, so it is paired in a thread."""
        return await asyncio.to_thread(
            next_round,
            tournament.plan.format,
            len(tournament.entries),
            rounds.still_in(tournament),
            tournament.rounds,
            Random(self._tables.rng.getrandbits(128)),
            tournament.planned_rounds,
        )


def _waits_for_organiser(tournament: Tournament) -> bool:
    return tournament.plan.in_person and (tournament.paused or tournament.break_ends is None)


def _holds_players(tournament: Tournament) -> bool:
    """Say whether a round is paused, and its players cannot yet resume it."""
    return tournament.paused and tournament.stage is Stage.ROUND and not tournament.players_may_resume


def _alarm_in_person(tournament: Tournament) -> tuple[float, Callable[[TournamentStep], None]]:
    """Return when an event with real cards next does something by itself, and what. It begins no round."""
    if tournament.stage is Stage.ENTRIES:
        if reminder := rounds.reminder_time(tournament):
            return reminder, rounds.remind
        starts_at = tournament.plan.starts_at
        return starts_at + UNSTARTED_LIFE if starts_at else tournament.opened_at + ENTRIES_LIFE, rounds.finish
    if tournament.round_ends is not None and not tournament.paused:
        return tournament.round_ends, rounds.call_time
    is_played = tournament.stage is Stage.BREAK and not rounds.has_next(tournament)
    return tournament.idle_since + (PLAYED_LIFE if is_played else IDLE_LIFE), rounds.finish


def _next_due(tournament: Tournament) -> float | None:
    if _waits_for_organiser(tournament):
        return _alarm_in_person(tournament)[0]
    if tournament.paused_at is not None:
        return tournament.paused_at + (LONG_PAUSE if _holds_players(tournament) else PAUSED_LIFE)
    if tournament.stage is not Stage.ENTRIES:
        return tournament.break_ends
    return rounds.reminder_time(tournament) or tournament.plan.starts_at or tournament.opened_at + ENTRIES_LIFE


def _miss_start(cause: Cause, step: TournamentStep) -> None:
    """Announce a missed start. The entries stay open, for the organiser to start by hand."""
    tournament = step.tournament
    tournament.plan, tournament.opened_at = replace(tournament.plan, starts_at=None), step.now
    news = step.happened(NewsKind.NOT_STARTED, number=WHY_NOT_STARTED.index(cause))
    step.announce(news, [tournament.organiser] if tournament.organiser else [])
