"""Chats that have a command menu of their own."""

from sqlite3 import Connection


def every(db: Connection) -> list[tuple[int, str, str | None]]:
    """Return (chat, language, a digest of what was last sent)."""
    return db.execute("SELECT chat_id, language, sent FROM menus").fetchall()


def language_of(db: Connection, chat_id: int) -> str | None:
    row = db.execute("SELECT language FROM menus WHERE chat_id = ?", (chat_id,)).fetchone()
    return row[0] if row else None


def choose(db: Connection, chat_id: int, language: str) -> None:
    db.execute("INSERT OR REPLACE INTO menus (chat_id, language) VALUES (?, ?)", (chat_id, language))


def note_sent(db: Connection, chat_id: int, digest: str) -> None:
    db.execute("UPDATE menus SET sent = ? WHERE chat_id = ?", (digest, chat_id))


def remove(db: Connection, chat_id: int) -> None:
    db.execute("DELETE FROM menus WHERE chat_id = ?", (chat_id,))
