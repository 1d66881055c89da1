"""Finished deals as stored: when they were played, on what terms, and by whom."""

from collections.abc import Iterator
from sqlite3 import Connection

import msgspec
from msgspec import Struct

from guandan_engine.rules import Rules


def is_rated(computers: bool, hints: bool, unrated: bool = False) -> bool:
    """Return whether a deal moves ratings: no computer began it, hints are off, and its table did not opt out."""
    return not (computers or hints or unrated)


class FinishedDeal(Struct, frozen=True):
    id: int
    table_id: int
    number: int
    group_id: int | None
    at: float
    week: int
    hints: bool
    stake: int
    # The accounts that began it; None for a computer.
    seats: tuple[int | None, ...]
    # Seats whose person left most of their moves to others.
    idle: tuple[int, ...]
    # Its table's terms rule out ratings, whoever plays.
    unrated: bool

    @property
    def computers(self) -> bool:
        return None in self.seats

    @property
    def rated(self) -> bool:
        return is_rated(self.computers, self.hints, self.unrated)

    @property
    def people(self) -> dict[int, int]:
        """Return accounts by seat."""
        return {seat: account for seat, account in enumerate(self.seats) if account is not None}


def find(db: Connection, table_id: int, number: int) -> FinishedDeal | None:
    return next(_select(db, "table_id = ? AND number = ?", table_id, number), None)


def of_match(db: Connection, table_id: int) -> list[FinishedDeal]:
    return list(_select(db, "table_id = ?", table_id))


def of_group(db: Connection, group_id: int) -> list[FinishedDeal]:
    return list(_select(db, "group_id = ?", group_id))


def every(db: Connection) -> Iterator[FinishedDeal]:
    return _select(db, "1")


def rules_of(db: Connection, table_id: int) -> Rules:
    (stored,) = db.execute("SELECT rules FROM matches WHERE table_id = ?", (table_id,)).fetchone()
    return msgspec.json.decode(stored, type=Rules)


def _select(db: Connection, condition: str, *values: int) -> Iterator[FinishedDeal]:
    rows = db.execute(
        f"""SELECT id, table_id, number, group_id, at, week, hints, stake, idle, unrated, seat0, seat1, seat2, seat3
        FROM deals JOIN matches USING (table_id) WHERE {condition} ORDER BY id""",
        values,
    )
    for deal_id, table_id, number, group_id, at, week, hints, stake, idle_bits, unrated, *seats in rows:
        idle = tuple(seat for seat in range(len(seats)) if idle_bits & (1 << seat))
        yield FinishedDeal(
            deal_id, table_id, number, group_id, at, week, bool(hints), stake, tuple(seats), idle, bool(unrated)
        )
