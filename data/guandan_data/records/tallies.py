"""A person's running totals, kept for each scope, with and without computers at the table."""

from collections.abc import Sequence
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import astuple, replace

from guandan_engine.cards import ACE, Seat, team_of
from guandan_engine.combos import Kind
from guandan_engine.events import DealEnded, DealStarted, Event, Played, TributePaid, TributeRefused


class Tally(Struct, frozen=True):
    """Totals over deals and matches. Each field is a column of `tallies`."""

    deals: int = 0
    wins: int = 0
    points: int = 0
    firsts: int = 0
    seconds: int = 0
    thirds: int = 0
    lasts: int = 0
    doubles_up: int = 0
    doubles_down: int = 0
    aces: int = 0
    # Four jokers are among the bombs; straight flushes are counted apart.
    bombs: int = 0
    flushes: int = 0
    tributes: int = 0
    refusals: int = 0
    matches: int = 0
    match_wins: int = 0
    # Deals won in a row.
    streak: int = 0
    best_streak: int = 0

    @property
    def places(self) -> tuple[int, int, int, int]:
        return self.firsts, self.seconds, self.thirds, self.lasts


COLUMNS = ", ".join(Tally.__struct_fields__)


def ending(events: Sequence[Event]) -> DealEnded:
    for event in reversed(events):
        if isinstance(event, DealEnded):
            return event
    raise ValueError("the journal holds no end for this deal")


def of_deal(events: Sequence[Event], seat: Seat) -> Tally:
    ended = ending(events)
    won = team_of(seat) == ended.winner
    place = ended.place(seat)
    double = len(ended.out) == 2
    bombs = [e.play.kind for e in events if isinstance(e, Played) and e.seat == seat and e.play.is_bomb]
    owed = any(isinstance(e, DealStarted) and e.previous and seat not in e.previous for e in events)
    return Tally(
        1,
        won,
        ended.points_of(seat),
        place == 1,
        place == 2,
        place == 3,
        place == 4,
        doubles_up=double and won,
        doubles_down=double and not won,
        aces=won and ended.passed_ace and ended.after.levels[ended.winner] == ACE,
        bombs=len(bombs) - bombs.count(Kind.STRAIGHT_FLUSH),
        flushes=bombs.count(Kind.STRAIGHT_FLUSH),
        tributes=owed and any(isinstance(e, TributePaid) for e in events),
        refusals=owed and any(isinstance(e, TributeRefused) for e in events),
    )


def load(db: Connection, scope: int, account: int, computers: bool) -> Tally:
    key = (scope, account, computers)
    row = db.execute(f"SELECT {COLUMNS} FROM tallies WHERE scope = ? AND account = ? AND computers = ?", key).fetchone()
    return Tally(*row) if row else Tally()


def add(db: Connection, scope: int, account: int, computers: bool, more: Tally) -> None:
    """Count one deal or one match."""
    before = load(db, scope, account, computers)
    total = Tally(*(a + b for a, b in zip(astuple(before), astuple(more), strict=True)))
    if more.deals:
        streak = before.streak + 1 if more.wins else 0
        total = replace(total, streak=streak, best_streak=max(streak, before.best_streak))
    row = (scope, account, computers, *astuple(total))
    db.execute(
        f"INSERT OR REPLACE INTO tallies (scope, account, computers, {COLUMNS}) VALUES ({', '.join('?' * len(row))})",
        row,
    )
