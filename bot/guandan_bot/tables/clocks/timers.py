"""Waking each table when its next clock, computer move or deal is due. `master` thinks while it waits for that."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from guandan_bot.runtime import Tasks
from guandan_bot.tables import play
from guandan_bot.tables.change import Change
from guandan_bot.tables.clocks import turns
from guandan_bot.tables.counts import recount
from guandan_bot.tables.model import Table
from guandan_bot.tables.presence import Prompt, Sighting
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.updates import TableUpdate
from guandan_bot.tables.view import view_from
from guandan_data.database import StorageError
from guandan_engine.cards import SEATS, Seat
from guandan_engine.computer.steady import sparing_locks
from guandan_engine.computer.strengths import Strength
from guandan_engine.events import Phase
from guandan_engine.moves import Move
from guandan_engine.view import SeatView


@dataclass(frozen=True)
class NoMove:
    """What comes back when no worker has given a move."""

    seed: int
    # The player itself failed, so waiting for a worker would not help.
    failed: bool


class Chooser(Protocol):
    async def think(self, view: SeatView, strength: Strength) -> Move | NoMove:
        """Return a legal move."""

    async def ponder(self, view: SeatView, pause: float, spent: float) -> tuple[Move | NoMove, float]:
        """Return a legal move, and the seconds of CPU that it took."""

    def stand_in(self, view: SeatView, strength: Strength, missing: NoMove) -> Move:
        """Return the move of the nearest player that needs no worker."""


@dataclass
class _Search:
    """What the masters of one table have thought in one deal."""

    deal: int
    spent: list[float] = field(default_factory=lambda: [0.0] * len(SEATS))
    decision: int | None = None
    thought: asyncio.Task[Move | NoMove] | None = None


class MovePrefetcher:
    """Lets `master` think during the pause before its move, and counts each seat's CPU through the deal."""

    def __init__(self, chooser: Chooser, pace: float) -> None:
        self._chooser, self._pace = chooser, pace
        self._searches: dict[int, _Search] = {}

    def begin(self, table: Table, now: float) -> None:
        """Begin to think for a master that is due to play, unless it has begun."""
        match = table.match
        if not match or table.paused or match.deal.phase is not Phase.PLAY or not match.deal.due:
            return
        seat = match.deal.due[0]
        if not table.chairs[seat].by_computer or table.strength_at(seat) != "master":
            return
        search = self._searches.get(table.id)
        if search is None or search.deal != match.deal.number:
            search = self._searches[table.id] = _Search(match.deal.number)
        if search.decision != match.decision:
            pause = turns.computer_moves_at(table, seat, self._pace) - now
            search.decision = match.decision
            search.thought = asyncio.create_task(self._think(search, view_from(table, seat), pause))

    def take(self, table: Table, seat: Seat) -> asyncio.Task[Move | NoMove] | None:
        """Hand over, once, the search for the move that is due."""
        search = self._searches.get(table.id)
        is_master = table.strength_at(seat) == "master"
        if not (is_master and search and table.match and search.decision == table.match.decision):
            return None
        thought, search.thought = search.thought, None
        return thought

    def forget(self, table_id: int) -> None:
        if (search := self._searches.pop(table_id, None)) and search.thought:
            search.thought.cancel()

    def stop(self) -> None:
        for table_id in list(self._searches):
            self.forget(table_id)

    async def _think(self, search: _Search, view: SeatView, pause: float) -> Move | NoMove:
        move, cpu = await self._chooser.ponder(view, pause, search.spent[view.seat])
        search.spent[view.seat] += cpu
        return move


log = logging.getLogger(__name__)

RETRY = 0.5
FAILURES_TO_QUARANTINE = 3


class Timers:
    def __init__(self, tables: TableRegistry, chooser: Chooser, on_quarantine: Callable[[Table], None]) -> None:
        self._tables, self._chooser, self._on_quarantine = tables, chooser, on_quarantine
        self._now, self._pace, self._presence = tables.clock.now, tables.pace, tables.presence
        self._loop = asyncio.get_running_loop()
        self._timers: dict[int, asyncio.TimerHandle] = {}
        self._awake: set[int] = set()
        self._tasks = Tasks()
        self._prefetcher = MovePrefetcher(chooser, tables.pace)
        self._stopped = False

    def changed(self, update: TableUpdate) -> None:
        self.arm(update.table.id)

    def reachability_changed(self, user_id: int) -> None:
        """Start the clock of someone who has turned to the page, even if they turn away again at once."""
        table, now = self._tables.of_user(user_id), self._now()
        if table and (clock := table.chair_of(user_id).prompt) and not self._presence.reads_chat(user_id):
            self._presence.report_seen(user_id, Sighting(Prompt(table.id, clock.serial), now, now))
        if table:
            self.arm(table.id)

    def prompt_seen(self, user_id: int) -> None:
        """Wake the table to start the person's clock, unless that is running, as it is for a page."""
        table = self._tables.of_user(user_id)
        if table and not ((clock := table.chair_of(user_id).clock) and clock.deadline):
            self.arm(table.id)

    def arm(self, table_id: int) -> None:
        """Set the table's timer. One that is set for sooner is left to ring early, as most moves only put it off."""
        delay, timer = self._delay(table_id), self._timers.get(table_id)
        if timer and delay is not None and timer.when() <= self._loop.time() + delay:
            return
        if timer:
            self._timers.pop(table_id).cancel()
        if delay is not None:
            self._timers[table_id] = self._loop.call_later(delay, self._wake, table_id)

    def _delay(self, table_id: int) -> float | None:
        """Return the seconds until the table must be woken, and let a master that is due begin to think."""
        table = self._tables.whole(table_id)
        if table is None or table.closed:
            self._prefetcher.forget(table_id)
        if table is None or table_id in self._awake or self._stopped:
            return None
        try:
            wake, now = turns.next_wake(table, self._pace, self._presence), self._now()
            if not self._tables.awaits_worker(table):
                self._prefetcher.begin(table, now)
        except Exception:
            return 0  # waking it reports the fault and sets it aside
        # The extra millisecond keeps rounding from waking a table just too early.
        return None if wake is None else wake - now + 0.001 if wake > now else 0

    async def stop(self) -> None:
        self._stopped = True
        for timer in self._timers.values():
            timer.cancel()
        await self._tasks.finish(3)
        self._prefetcher.stop()

    def _wake(self, table_id: int) -> None:
        del self._timers[table_id]
        if self._delay(table_id) != 0:
            self.arm(table_id)
            return
        self._awake.add(table_id)
        self._tasks.start(self._run(table_id))

    async def _run(self, table_id: int) -> None:
        try:
            for _ in range(FAILURES_TO_QUARANTINE):
                try:
                    if not await self._step(table_id):
                        await asyncio.sleep(RETRY)
                    return
                except StorageError:
                    await asyncio.sleep(4 * RETRY)
                    return
                except Exception:
                    if self._tables.get(table_id) is None:
                        return  # it closed meanwhile
                    log.exception("Table %d failed a step.", table_id)
                    await asyncio.sleep(RETRY)
            with suppress(StorageError):
                if table := await self._tables.quarantine(table_id):
                    log.error("Table %d is set aside until the next start.", table_id)
                    self._on_quarantine(table)
        finally:
            self._awake.discard(table_id)
            self.arm(table_id)

    async def _step(self, table_id: int) -> bool:
        """Do what is due at the table. Return False if nothing could be done yet."""
        table = self._tables.whole(table_id)
        if table is None:
            return True
        seat = turns.computer_due(table, self._now(), self._pace, self._presence)
        if seat is None or table.match is None:
            await self._tables.apply(table_id, turns.tick)
            return self._tables.whole(table_id) is not table
        if self._tables.awaits_worker(table):
            self._tables.show_warm_up(table_id)
            return False
        view, strength = view_from(table, seat), table.strength_at(seat)
        found = await (self._prefetcher.take(table, seat) or self._chooser.think(view, strength))
        if isinstance(found, NoMove) and table.has_no_stand_in:
            if found.failed:
                raise RuntimeError("The computer player failed, and no other may stand in.")
            return False
        move = self._chooser.stand_in(view, strength, found) if isinstance(found, NoMove) else found

        def make(change: Change) -> None:
            # A person may have come back, or paused, while the computer thought.
            chair = change.table.chairs[seat]
            if chair.by_computer and chair.clock and not change.table.paused and change.match.decision == view.decision:
                play.make(change, seat, _sparing_locks(change.table, view, move))

        await self._tables.apply(table_id, make)
        return True


def _sparing_locks(table: Table, view: SeatView, move: Move) -> Move:
    """Return the computer's move, or one that keeps the locks of the person it plays for. A leaver's do not bind it."""
    arrangement = table.arrangement_at(view.seat)
    if not (arrangement.locked and table.chairs[view.seat].sitter):
        return move
    return sparing_locks(move, recount(view), arrangement.groups(view.level), arrangement.locked)
