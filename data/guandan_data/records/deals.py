"""Finished deals as stored: when they were played, on what terms, and by whom."""

from collections.abc import Iterator
from sqlite3 import Connection

from msgspec import Struct


def is_rated(computers: bool, hints: bool) -> bool:
    """`computers`: one of them began the deal."""
    return not computers and not hints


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
    idle: tuple[int, ...] = ()

    @property
    def computers(self) -> bool:
        return None in self.seats

    @property
    def rated(self) -> bool:
        return is_rated(self.computers, self.hints)

    @property
    def people(self) -> dict[int, int]:
        """Accounts by seat."""
        return {seat: account for seat, account in enumerate(self.seats) if account is not None}


def find(db: Connection, table_id: int, number: int) -> FinishedDeal | None:
    return next(_select(db, "table_id = ? AND number = ?", table_id, number), None)


def of_match(db: Connection, table_id: int) -> list[FinishedDeal]:
    return list(_select(db, "table_id = ?", table_id))


def of_group(db: Connection, group_id: int) -> list[FinishedDeal]:
    return list(_select(db, "group_id = ?", group_id))


def every(db: Connection) -> Iterator[FinishedDeal]:
    return _select(db, "1")


def _select(db: Connection, condition: str, *values: int) -> Iterator[FinishedDeal]:
    rows = db.execute(
        f"""SELECT id, table_id, number, group_id, at, week, hints, stake, idle, seat0, seat1, seat2, seat3
        FROM deals JOIN matches USING (table_id) WHERE {condition} ORDER BY id""",
        values,
    )
    for deal_id, table_id, number, group_id, at, week, hints, stake, idle_bits, *seats in rows:
        idle = tuple(seat for seat in range(len(seats)) if idle_bits & (1 << seat))
        yield FinishedDeal(deal_id, table_id, number, group_id, at, week, bool(hints), stake, tuple(seats), idle)
