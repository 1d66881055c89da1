"""Every coin that ever moved, and the wallets that add them up."""

from contextlib import closing
from enum import StrEnum
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import astuple, replace

from guandan_data.records import boards, weeks
from guandan_data.records.boards import Measure

_OWN_ENTRIES = "FROM ledger WHERE deal IS NULL AND account = ? AND kind = ?"


class EntryKind(StrEnum):
    START = "start"
    CHECK_IN = "check_in"
    RELIEF = "relief"
    DEAL = "deal"
    FEE = "fee"
    THEME = "theme"
    CLOSE = "close"


class Wallet(Struct, frozen=True):
    balance: int = 0
    # The days of the last check-in and the last top-up.
    checked_in: int = 0
    streak: int = 0
    relieved: int = 0


def wallet(db: Connection, account: int) -> Wallet | None:
    row = db.execute(
        "SELECT balance, checked_in, streak, relieved FROM wallets WHERE account = ?", (account,)
    ).fetchone()
    return Wallet(*row) if row else None


def enter(
    db: Connection,
    at: float,
    account: int | None,
    kind: EntryKind,
    amount: int,
    *,
    deal: int | None = None,
    theme: str | None = None,
) -> None:
    """Add an entry and apply it. Raises sqlite3.IntegrityError rather than take a balance below zero."""
    added = db.execute(
        "INSERT INTO ledger (at, account, kind, amount, deal, theme) VALUES (?, ?, ?, ?, ?, ?)",
        (at, account, kind, amount, deal, theme),
    )
    assert added.lastrowid is not None
    if account is not None:
        _apply(db, added.lastrowid, at, account, kind, amount)


def days_paid(db: Connection, account: int, kind: EntryKind, since: int) -> set[int]:
    """Return the days from `since` on that have had this daily gift, even those paid by a clock that was ahead."""
    rows = db.execute(f"SELECT at {_OWN_ENTRIES} AND at >= ?", (account, kind, weeks.midnight(since)))
    return {weeks.day_of(at) for (at,) in rows}


def streak_before(db: Connection, account: int, day: int, last_entry: int | None = None) -> int:
    """Return how many days in a row before `day` have a check-in, in whatever order they were entered."""
    earlier = f"SELECT at {_OWN_ENTRIES} AND at < ? AND id <= coalesce(?, id) ORDER BY at DESC"
    streak = 0
    with closing(db.execute(earlier, (account, EntryKind.CHECK_IN, weeks.midnight(day), last_entry))) as rows:
        for (at,) in rows:
            if weeks.day_of(at) != day - streak - 1:
                break
            streak += 1
    return streak


def moved_in(db: Connection, deal: int) -> dict[int, int]:
    """Return each account's net change, fee included; empty if the deal was not for coins."""
    sums = "SELECT account, sum(amount) FROM ledger WHERE deal = ? AND account IS NOT NULL GROUP BY account"
    return dict(db.execute(sums, (deal,)))


def add_up(db: Connection) -> None:
    """Fill empty wallets from the whole ledger."""
    for row in db.execute("SELECT id, at, account, kind, amount FROM ledger WHERE account IS NOT NULL ORDER BY id"):
        _apply(db, *row)


def _apply(db: Connection, entry: int, at: float, account: int, kind: str, amount: int) -> None:
    held = wallet(db, account) or Wallet()
    day = weeks.day_of(at)
    held = replace(held, balance=held.balance + amount)
    if kind == EntryKind.CHECK_IN:
        earlier = held.streak if held.checked_in == day - 1 else streak_before(db, account, day, entry)
        held = replace(held, checked_in=day, streak=earlier + 1)
    elif kind == EntryKind.RELIEF:
        held = replace(held, relieved=day)
    db.execute(
        "INSERT OR REPLACE INTO wallets (account, balance, checked_in, streak, relieved) VALUES (?, ?, ?, ?, ?)",
        (account, *astuple(held)),
    )
    boards.follow(db, Measure.COINS, account, held.balance)
