"""Updates are stored before Telegram is told that we have them, and ticked off with their effect."""

from collections.abc import Iterable
from sqlite3 import Connection


def add(db: Connection, updates: Iterable[tuple[int, bytes]], at: float) -> set[int]:
    """Store (id, body) pairs, and return the ids that are not repeats."""
    insert = "INSERT OR IGNORE INTO inbox (update_id, at, body) VALUES (?, ?, ?)"
    return {update_id for update_id, body in updates if db.execute(insert, (update_id, at, body)).rowcount}


def known(db: Connection, update_ids: Iterable[int]) -> set[int]:
    query = "SELECT 1 FROM inbox WHERE update_id = ?"
    return {update_id for update_id in update_ids if db.execute(query, (update_id,)).fetchone()}


def finish(db: Connection, update_id: int, at: float) -> None:
    db.execute(
        "INSERT INTO inbox (update_id, at) VALUES (?, ?) ON CONFLICT (update_id) DO UPDATE SET body = NULL",
        (update_id, at),
    )


def waiting(db: Connection) -> list[bytes]:
    return [body for (body,) in db.execute("SELECT body FROM inbox WHERE body IS NOT NULL ORDER BY arrival")]


def prune(db: Connection, before: float) -> None:
    """Drop old ids, up to the first recent one. An id dated after the newest had a wrong clock, and is stepped over."""
    db.execute(
        """DELETE FROM inbox WHERE body IS NULL AND at < :before AND arrival < coalesce((
            SELECT arrival FROM inbox WHERE at BETWEEN :before AND (SELECT at FROM inbox ORDER BY arrival DESC LIMIT 1)
            ORDER BY arrival LIMIT 1
        ), 1 << 62)""",
        {"before": before},
    )
