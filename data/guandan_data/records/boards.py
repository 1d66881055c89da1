"""Leaderboards, kept in order as scores change, so that reading one costs the same at any size."""

from enum import IntEnum
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import Struct

from guandan_data.records import accounts
from guandan_data.records.accounts import AccountHolder

EVERYWHERE = ALL_TIME = 0
PAGE = 10
# Each size of bucket holds 32 of the one before; the largest has no bound.
SHIFTS = (0, 5, 10, 15)
_STEP = 5
_BEYOND = 2**62
_BOARD = "scope = ? AND week = ? AND measure = ?"


class Measure(IntEnum):
    """What a board ranks. For all time, ratings and coins are as they stand; for a week, what play gained."""

    RATING = 0
    POINTS = 1
    COINS = 2
    COMPUTER_POINTS = 3


class BoardKey(NamedTuple):
    scope: int
    week: int
    measure: Measure

    def names(self, person: AccountHolder) -> bool:
        """Return whether the board shows this name. The board for everywhere has only those who chose so."""
        return self.scope != EVERYWHERE or person.listed


class BoardLine(Struct, frozen=True):
    # Equal scores share a rank.
    rank: int
    score: int
    person: AccountHolder
    # On a board of ratings, the rating as it stands, even where the score is a week's gain.
    rating: int | None = None


class BoardPage(Struct, frozen=True):
    lines: list[BoardLine]
    people: int
    more_above: bool
    more_below: bool
    own: BoardLine | None


def score_of(db: Connection, board: BoardKey, account: int) -> int | None:
    row = db.execute(f"SELECT score FROM scores WHERE {_BOARD} AND account = ?", (*board, account)).fetchone()
    return int(row[0]) if row else None


def rating_of(db: Connection, account: int) -> int | None:
    """Return the person's shown rating, or None if they have had no rated deal."""
    return score_of(db, BoardKey(EVERYWHERE, ALL_TIME, Measure.RATING), account)


def put(db: Connection, board: BoardKey, account: int, score: int) -> None:
    """Set the person's score, unless they were forgotten."""
    if accounts.user_of(db, account):
        _move(db, board, account, score_of(db, board, account), score)


def add(db: Connection, board: BoardKey, account: int, gain: int) -> None:
    """Add to the score of someone who has not been forgotten."""
    before = score_of(db, board, account)
    _move(db, board, account, before, (before or 0) + gain)


def follow(db: Connection, measure: Measure, account: int, score: int) -> None:
    """Set the person's one rating or balance, everywhere and on each group's board that has them."""
    put(db, BoardKey(EVERYWHERE, ALL_TIME, measure), account, score)
    held = "SELECT scope, score FROM scores WHERE account = ? AND week = ? AND measure = ?"
    for scope, before in db.execute(held, (account, ALL_TIME, measure)).fetchall():
        _move(db, BoardKey(scope, ALL_TIME, measure), account, before, score)


def remove(db: Connection, account: int) -> None:
    held = "SELECT scope, week, measure, score FROM scores WHERE account = ?"
    for scope, week, measure, score in db.execute(held, (account,)).fetchall():
        _move(db, BoardKey(scope, week, measure), account, score, None)


def size(db: Connection, board: BoardKey) -> int:
    top = f"SELECT coalesce(sum(people), 0) FROM buckets WHERE {_BOARD} AND shift = ?"
    return int(db.execute(top, (*board, SHIFTS[-1])).fetchone()[0])


def rank(db: Connection, board: BoardKey, score: int) -> int:
    above = f"SELECT coalesce(sum(people), 0) FROM buckets WHERE {_BOARD} AND shift = ? AND bucket > ? AND bucket <= ?"
    place = 1
    for shift in SHIFTS:
        bucket = score >> shift
        last = _BEYOND if shift == SHIFTS[-1] else bucket | (1 << _STEP) - 1
        place += db.execute(above, (*board, shift, bucket, last)).fetchone()[0]
    return place


def line_of(db: Connection, board: BoardKey, account: int) -> BoardLine | None:
    score = score_of(db, board, account)
    return None if score is None else _line(db, board, rank(db, board, score), score, account)


def page(
    db: Connection, board: BoardKey, asker: int | None = None, edge: tuple[int, int] | None = None, up: bool = False
) -> BoardPage:
    """Return the top, or the lines below (or, with `up`, above) the line whose (score, account) is `edge`."""
    rows = _beside(db, board, edge, up, PAGE) if edge else []
    if not rows or (up and len(rows) < PAGE):
        rows = _beside(db, board, (_BEYOND, 0), False, PAGE)
    rows.sort(reverse=True)
    ranks = {score: rank(db, board, score) for score in {score for score, _ in rows}}
    return BoardPage(
        [_line(db, board, ranks[score], score, account) for score, account in rows],
        size(db, board),
        more_above=bool(rows and _beside(db, board, rows[0], True, 1)),
        more_below=bool(rows and _beside(db, board, rows[-1], False, 1)),
        own=line_of(db, board, asker) if asker else None,
    )


def _line(db: Connection, board: BoardKey, place: int, score: int, account: int) -> BoardLine:
    person = accounts.person(db, account)
    rating = rating_of(db, account) if board.measure == Measure.RATING else None
    return BoardLine(place, score, person if board.names(person) else person.unnamed(), rating)


def _beside(db: Connection, board: BoardKey, edge: tuple[int, int], up: bool, most: int) -> list[tuple[int, int]]:
    # Two searches, because SQLite would walk a long run of equal scores to compare the pair at once.
    sign, order = (">", "ASC") if up else ("<", "DESC")
    select = f"SELECT score, account FROM scores INDEXED BY scores_in_order WHERE {_BOARD}"
    equal = f"{select} AND score = ? AND account {sign} ? ORDER BY account {order} LIMIT ?"
    further = f"{select} AND score {sign} ? ORDER BY score {order}, account {order} LIMIT ?"
    rows = db.execute(equal, (*board, *edge, most)).fetchall()
    return rows + db.execute(further, (*board, edge[0], most - len(rows))).fetchall()


def _move(db: Connection, board: BoardKey, account: int, before: int | None, after: int | None) -> None:
    if before == after:
        return
    if after is None:
        db.execute(f"DELETE FROM scores WHERE {_BOARD} AND account = ?", (*board, account))
    else:
        db.execute(
            "INSERT OR REPLACE INTO scores (scope, week, measure, account, score) VALUES (?, ?, ?, ?, ?)",
            (*board, account, after),
        )
    where = f"WHERE {_BOARD} AND shift = ? AND bucket = ?"
    for shift in SHIFTS:
        old, new = (None if score is None else score >> shift for score in (before, after))
        if old == new:
            break
        if (
            old is not None
            and not db.execute(f"DELETE FROM buckets {where} AND people = 1", (*board, shift, old)).rowcount
        ):
            db.execute(f"UPDATE buckets SET people = people - 1 {where}", (*board, shift, old))
        if new is not None:
            db.execute(
                """INSERT INTO buckets (scope, week, measure, shift, bucket, people)
                VALUES (?, ?, ?, ?, ?, 1)
                ON CONFLICT (scope, week, measure, shift, bucket) DO UPDATE SET people = people + 1""",
                (*board, shift, new),
            )
