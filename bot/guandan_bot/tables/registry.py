"""All open tables. Each takes one step at a time, and a step is stored before anyone hears of it.

What it hands out holds no hidden card: a public copy of a table, or one seat's view.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count
from random import Random
from sqlite3 import Connection
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from msgspec.structs import replace

from guandan_bot.runtime import SteadyClock, loop_time
from guandan_bot.tables import store, view
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.capacity import Capacity
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Table
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Queued
from guandan_bot.tables.presence import Presence
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.updates import TableUpdate, describe, rearranged
from guandan_bot.tables.wire import WireMove, was_made
from guandan_data import tables
from guandan_data.database import Database
from guandan_engine.cards import SEATS, Seat
from guandan_engine.view import PublicView

log = logging.getLogger(__name__)

# Moves that come within so many seconds for each open table are stored and shown together, which saves syncs and CPU.
GATHER_PER_TABLE, LEAST_GATHER, MOST_GATHER = 20e-6, 0.002, 0.02

T = TypeVar("T")
P = ParamSpec("P")
# A rule that says what a person's request does to a table, or refuses it.
Policy = Callable[Concatenate[Change, Actor, P], T]


class Watcher(Protocol):
    def changed(self, update: TableUpdate) -> None: ...


@dataclass
class _Slot:
    whole: Table
    public: Table
    # Whom `knowing` lists it for.
    known: set[int] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class TableRegistry:
    def __init__(
        self, db: Database, clock: SteadyClock, pace: float, rng: Random, presence: Presence, capacity: Capacity
    ) -> None:
        self.db, self.clock, self.pace, self.presence = db, clock, pace, presence
        self.rng, self.capacity = rng, capacity
        self._slots: dict[int, _Slot] = {}
        self._by_user: dict[int, int] = {}
        self._by_latecomer: dict[int, int] = {}
        self._by_origin: dict[int, set[int]] = defaultdict(set)
        self._by_known: dict[int, set[int]] = defaultdict(set)
        self._opening = asyncio.Lock()
        self.watchers: list[Watcher] = []
        # Tables that are kept on disk but cannot be played until the bot is mended and restarted.
        self.broken: set[int] = set()
        self._has_worker = True

    def __len__(self) -> int:
        return len(self._slots)

    def all(self) -> list[Table]:
        return [slot.public for slot in self._slots.values()]

    def get(self, table_id: int) -> Table | None:
        slot = self._slots.get(table_id)
        return slot.public if slot else None

    def require(self, table_id: int) -> Table:
        return self._slot(table_id).public

    def of_user(self, user_id: int) -> Table | None:
        return self.get(self._by_user.get(user_id, 0))

    def joined_late_by(self, user_id: int) -> Table | None:
        """Return the table at which the person waits for the next deal."""
        return self.get(self._by_latecomer.get(user_id, 0))

    def knowing(self, user_id: int) -> list[Table]:
        """Return the tables where the person has or had a seat, is invited or has one kept, oldest first."""
        return [self._slots[table_id].public for table_id in sorted(self._by_known.get(user_id, ()))]

    def holding(self, user_id: int) -> list[Table]:
        """Return the tables that the person may go back to: matches that they left in this deal, and adjourned ones."""
        return [t for t in self.knowing(user_id) if t.match and user_id in t.holders and user_id not in t.seated]

    def of_origin(self, origin_id: int) -> list[Table]:
        """Return a group's tables, or a person's solo games."""
        return [table for table in self._under(origin_id) if not table.origin.keeps_seats]

    def of_tournament(self, group_id: int, tournament_id: int) -> list[Table]:
        return [
            t for t in self._under(group_id) if isinstance(t.origin, Round) and t.origin.tournament == tournament_id
        ]

    def of_round(self, group_id: int, tournament_id: int, round: int) -> dict[int, Table]:
        """Return a round's open tables by number."""
        tables = self.of_tournament(group_id, tournament_id)
        return {t.origin.number: t for t in tables if isinstance(t.origin, Round) and t.origin.round == round}

    def view(self, table_id: int, user_id: int, now: float | None = None) -> view.TableView:
        table = self._slot(table_id).whole
        seat = table.seat_of(user_id)
        if not table.match:
            raise Refusal(Why.NOT_STARTED)
        return view.table_view(table, seat, now or self.clock.now(), self.clock.drift(), self.get(table_id))

    def arrangement(self, table_id: int, user_id: int) -> HandArrangement:
        """Return how the person's hand is laid out, as in their `view`."""
        table = self._slot(table_id).whole
        return table.arrangement_at(table.seat_of(user_id))

    def partner_hand(self, table_id: int, user_id: int) -> HandArrangement:
        """Return the hand of the person's partner. Raises Refusal unless they may see it."""
        table = self._slot(table_id).whole
        return view.partner_hand(table, table.seat_of(user_id))

    def has_taken(self, table_id: int, user_id: int, move: WireMove) -> bool:
        """Whether the person has already made this move there."""
        table = self.whole(table_id)
        seat = table.seated.get(user_id) if table else None
        return bool(table and table.match and seat is not None and was_made(table.match, seat, move))

    def audience_view(self, table_id: int) -> PublicView:
        return view.audience_view(self._slot(table_id).whole)

    def whole(self, table_id: int) -> Table | None:
        """Return a table with every hand, which no front end may be given."""
        slot = self._slots.get(table_id)
        return slot.whole if slot else None

    def admit(self, restored: Iterable[Table]) -> None:
        for table in restored:
            self._list(self._keep(table))

    def report_worker(self, ready: bool) -> None:
        """Note whether any worker is ready. While none is, each table says so from its next step."""
        self._has_worker = ready
        for slot in [slot for slot in self._slots.values() if ready and slot.public.warming_up]:
            self._publish(slot.whole, [])

    def awaits_worker(self, table: Table) -> bool:
        """Return whether the table's computers must wait for a worker."""
        return table.has_no_stand_in and not self._has_worker

    def show_warm_up(self, table_id: int) -> None:
        """Have a table that takes no step without a worker say so now."""
        if not (slot := self._slot(table_id)).public.warming_up:
            self._publish(slot.whole, [])

    def require_room(self, actor: Actor, table: Table) -> None:
        """Raise Refusal unless the person may open this table now."""
        if sum(not other.adjourned for other in self.of_origin(table.origin.id)) >= table.origin.most_tables:
            raise Refusal(Why.TOO_MANY_TABLES, number=table.origin.most_tables)
        self.capacity.check_open_rate(actor.id, table.origin)
        self.capacity.require_room(len(self), self.clock.now())

    async def open(self, table: Table, actor: Actor, first_step: Callable[[Change], object]) -> Table:
        async with self._opening:
            self.require_room(actor, table)
            label = next(_free_labels(self.of_origin(table.origin.id)))
            change = self._begin(replace(table, label=label))
            change.table.clocks.idle_since = change.now
            first_step(change)
            await self._commit(None, change, actor.request_id)
            self.capacity.note_opening(actor.id, table.origin)
            return self.require(change.table.id)

    async def open_kept(self, table: Table, first_step: Callable[[Change], object]) -> int:
        """Open a table whose seats are kept for named people, and give its id. The caller has seen to the room."""
        async with self._opening:
            change = self._begin(table)
            change.table.clocks.idle_since = change.now
            first_step(change)
            await self._commit(None, change, None)
            return change.table.id

    async def act(self, table_id: int, actor: Actor, policy: Policy[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do what a person asks. Raises Refusal, RoleNeeded or IllegalMove, and then nothing has changed."""
        return await self.apply(table_id, lambda change: policy(change, actor, *args, **kwargs), actor.request_id)

    async def apply(
        self, table_id: int, step: Callable[[Change], T], request_id: int | None = None, *, gather: bool = False
    ) -> T:
        """Take a step. If it raises, or cannot be stored, nothing has changed.

        With `gather`, a busy bot holds it for a moment, so that it shares its commit with other tables' steps.
        """
        async with self._slot(table_id).lock:
            if gather and (period := min(MOST_GATHER, GATHER_PER_TABLE * len(self._slots))) >= LEAST_GATHER:
                await asyncio.sleep(period - loop_time() % period)
            before = self._slot(table_id).whole
            change = self._begin(before)
            result = step(change)
            starts = change.table.match and not before.match
            if starts and not (before.origin.keeps_seats or before.clocks.next_deal_at):
                self.capacity.require_room(len(self), change.now)
            if change.news or (change.table != before and not change.lazy):
                await self._commit(before, change, request_id)
            elif change.table != before:
                self.db.write_soon(lambda db: store.save(db, change.table))
                self._publish(change.table, [])
            return result

    async def quarantine(self, table_id: int) -> Table | None:
        """Take a table that keeps failing out of play, and free its people to sit elsewhere."""
        slot = self._slots.get(table_id)
        if slot is None:
            return None
        async with slot.lock:
            if table_id not in self._slots:
                return None
            await self.db.write(lambda db: tables.free_seats(db, table_id))
            self.broken.add(table_id)
            self._publish(replace(slot.whole, closed=True), [])
            return slot.public

    async def rekey(self, old: int, new: int, moved: Callable[[], None]) -> None:
        """Follow a group to its new id. `moved` runs before any table steps again."""
        async with self._opening, AsyncExitStack() as locks:
            for slot in [self._slots[table.id] for table in self._under(old)]:
                await locks.enter_async_context(slot.lock)
            before, there = [self._slots[table.id].whole for table in self._under(old)], self.of_origin(new)
            # A table may have been opened under the new id before we heard of the move.
            free, taken = _free_labels(before + there), {table.label for table in there}
            after = [replace(table, origin=replace(table.origin, id=new)) for table in before]
            for table in after:
                if table.label in taken and not table.origin.keeps_seats:
                    table.label = next(free)
            await self.db.write(lambda db: store.rekey(db, old, new, after))
            moved()
            for table in after:
                self._publish(table, [])

    def _under(self, origin_id: int) -> list[Table]:
        return [self._slots[table_id].public for table_id in sorted(self._by_origin.get(origin_id, ()))]

    def _slot(self, table_id: int) -> _Slot:
        if table_id not in self._slots:
            raise Refusal(Why.GONE)
        return self._slots[table_id]

    def _begin(self, table: Table) -> Change:
        return Change(table.draft(), self.clock.now(), self.pace, self.rng, self.presence)

    async def _commit(self, before: Table | None, change: Change, request_id: int | None) -> None:
        wall = self.clock.wall()

        def write(db: Connection) -> list[Queued]:
            posts = store.commit(db, before, change, request_id, wall)
            if change.sequel:
                sequel = Change(change.sequel, change.now, self.pace, self.rng, self.presence)
                store.commit(db, None, sequel, None, wall)
            return posts

        def publish(posts: list[Queued]) -> None:
            self._publish(change.table, posts)
            if change.sequel:
                self._publish(change.sequel, [])

        await self.db.write_then(write, publish)

    def _publish(self, table: Table, posts: list[Queued]) -> None:
        before, with_new_piles = self.get(table.id), rearranged(self.whole(table.id), table)
        warming_up = () if self._has_worker else tuple(filter(table.needs_worker, SEATS))
        update = describe(before, self._keep(table, warming_up), posts)
        update.rearranged = with_new_piles
        if update.setting_changed:
            if before:
                self._unlist(before)
            self._list(update.table)
        self.capacity.note_step(update, self.clock.now())
        for watcher in self.watchers:
            try:
                watcher.changed(update)
            except Exception:
                # The step is stored, so it must still be acknowledged, and the table's clock still wound.
                log.exception("A step of table %d could not be shown.", table.id)

    def _keep(self, table: Table, warming_up: tuple[Seat, ...] = ()) -> Table:
        """Put the table in the place of its earlier self, and return its public copy."""
        slot = self._slots.get(table.id)
        # A move is told from any other step by the match's identity.
        same_match = slot is not None and slot.whole.match is table.match
        public = view.public_table(table, slot.public.match if slot and same_match else view.public_match(table))
        public.warming_up = warming_up
        if table.closed:
            if slot:
                self._list_known(self._slots.pop(table.id), set())
            return public
        if slot:
            slot.whole, slot.public = table, public
        else:
            slot = self._slots[table.id] = _Slot(table, public)
        self._list_known(slot, _known_to(table))
        return public

    def _list_known(self, slot: _Slot, known: set[int]) -> None:
        for user_id in slot.known ^ known:
            self._by_known[user_id] ^= {slot.whole.id}
            if not self._by_known[user_id]:
                del self._by_known[user_id]
        slot.known = known

    def _list(self, table: Table) -> None:
        if not table.closed:
            self._by_origin[table.origin.id].add(table.id)
            self._by_user.update(dict.fromkeys(table.seated, table.id))
            self._by_latecomer.update(dict.fromkeys(table.latecomers, table.id))

    def _unlist(self, table: Table) -> None:
        for index, user_ids in ((self._by_user, table.seated), (self._by_latecomer, table.latecomers)):
            for user_id in user_ids:
                if index.get(user_id) == table.id:
                    del index[user_id]
        self._by_origin[table.origin.id].discard(table.id)
        if not self._by_origin[table.origin.id]:
            del self._by_origin[table.origin.id]


def _known_to(table: Table) -> set[int]:
    seating = table.seating
    on_chairs = {person.id for chair in seating.chairs for person in (chair.player, chair.kept_for) if person}
    return on_chairs.union(seating.sat, seating.invited)


def _free_labels(neighbours: list[Table]) -> Iterator[int]:
    labels = {table.label for table in neighbours}
    return (label for label in count(1) if label not in labels)
