"""Who is waiting for a quick match."""

from sqlite3 import Connection
from typing import NamedTuple


class Seeker(NamedTuple):
    user_id: int
    partner_id: int | None
    since: float
    invite: str


def load(db: Connection) -> list[Seeker]:
    """Return all who wait, the longest waiting first."""
    rows = db.execute("SELECT user_id, partner_id, since, invite FROM seekers ORDER BY since")
    return [Seeker(*row) for row in rows]


def save(db: Connection, seeker: Seeker) -> None:
    db.execute("INSERT OR REPLACE INTO seekers (user_id, partner_id, since, invite) VALUES (?, ?, ?, ?)", seeker)


def remove(db: Connection, user_id: int) -> None:
    db.execute("DELETE FROM seekers WHERE ? IN (user_id, partner_id)", (user_id,))
