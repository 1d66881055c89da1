"""Which basic group became which supergroup."""

from sqlite3 import Connection


def note_title(db: Connection, group_id: int, title: str) -> None:
    db.execute(
        "INSERT INTO basic_groups (id, title) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET title = excluded.title",
        (group_id, title),
    )


def note_move(db: Connection, old: int, new: int) -> None:
    db.execute(
        """INSERT INTO basic_groups (id, supergroup_id) VALUES (?, ?)
        ON CONFLICT (id) DO UPDATE SET supergroup_id = excluded.supergroup_id""",
        (old, new),
    )


def note_leaving(db: Connection, supergroup_id: int) -> None:
    db.execute("UPDATE basic_groups SET stayed = 0 WHERE supergroup_id = ?", (supergroup_id,))


def titled(db: Connection, title: str, most: int) -> list[int]:
    """Return basic groups of this title that are not known to have moved."""
    query = "SELECT id FROM basic_groups WHERE supergroup_id IS NULL AND title = ? LIMIT ?"
    return [group_id for (group_id,) in db.execute(query, (title, most))]


def former_id(db: Connection, supergroup_id: int) -> int | None:
    row = db.execute("SELECT id FROM basic_groups WHERE supergroup_id = ?", (supergroup_id,)).fetchone()
    return row[0] if row else None


def present_id(db: Connection, group_id: int) -> int:
    row = db.execute("SELECT coalesce(supergroup_id, id) FROM basic_groups WHERE id = ?", (group_id,)).fetchone()
    return row[0] if row else group_id


def stayed_in(db: Connection, supergroup_id: int) -> bool:
    """Return whether the bot came with the move, and has not been removed since."""
    query = "SELECT 1 FROM basic_groups WHERE supergroup_id = ? AND stayed"
    return db.execute(query, (supergroup_id,)).fetchone() is not None
