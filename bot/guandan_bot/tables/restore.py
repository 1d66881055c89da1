"""Bringing back the open tables after a restart."""

import logging
from sqlite3 import Connection

import msgspec

from guandan_bot.tables import format2, store
from guandan_bot.tables.clocks import match_time, turns
from guandan_bot.tables.model import Pause, Table
from guandan_data import tables

log = logging.getLogger(__name__)


def open_tables(db: Connection, now: float, pace: float) -> tuple[list[Table], set[int]]:
    """The tables that can go on, and the ids of those that cannot be read."""
    restored, broken, seats = [], set(), tables.seats(db)
    for table_id, origin_id, snapshot in tables.live(db):
        try:
            table = store.read_table(origin_id, snapshot)
            if format2.is_old(snapshot):
                format2.complete(db, table)
                store.save(db, table)
        except (msgspec.DecodeError, UnicodeDecodeError):
            log.error("Table %d cannot be read, and is set aside.", table_id)
            tables.free_seats(db, table_id)
            broken.add(table_id)
            continue
        turns.after_restart(table, now, pace)
        if unseated := [user_id for user_id in table.seated if seats.get(user_id) != table_id]:
            _reseat(db, table, unseated, now)
        restored.append(table)
    return restored, broken


def _reseat(db: Connection, table: Table, user_ids: list[int], now: float) -> None:
    """A table that was set aside comes back paused, with those who have not sat down elsewhere."""
    for user_id in user_ids:
        if not tables.sit(db, user_id, table.id):
            chair = table.chair_of(user_id)
            table.end_votes -= {user_id}
            table.end_now_votes -= {user_id}
            chair.player = chair.away = None
    if table.host not in table.seated:
        table.host = next(iter(table.seated), 0)
    if table.pause:
        match_time.extend(table, now - table.pause.since)
    table.pause = Pause(now) if table.match else None
    table.idle_since = now
    for chair in table.chairs:
        chair.clock = None
    store.save(db, table)
