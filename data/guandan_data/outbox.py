"""What the bot still has to say, and the messages that it keeps editing."""

from collections.abc import Iterable
from sqlite3 import Connection


def add_post(db: Connection, chat_id: int, body: bytes) -> int:
    added = db.execute("INSERT INTO posts (chat_id, body) VALUES (?, ?)", (chat_id, body))
    assert added.lastrowid is not None
    return added.lastrowid


def rewrite_post(db: Connection, post_id: int, body: bytes) -> None:
    db.execute("UPDATE posts SET body = ? WHERE id = ?", (body, post_id))


def remove_posts(db: Connection, post_ids: Iterable[int]) -> None:
    db.executemany("DELETE FROM posts WHERE id = ?", [(post_id,) for post_id in post_ids])


def posts(db: Connection) -> list[tuple[int, int, bytes]]:
    """Return (id, chat, body), oldest first."""
    return db.execute("SELECT id, chat_id, body FROM posts ORDER BY id").fetchall()


def save_panel(db: Connection, chat_id: int, name: str, shown: bytes | None) -> None:
    if shown is None:
        db.execute("DELETE FROM panels WHERE chat_id = ? AND name = ?", (chat_id, name))
    else:
        db.execute("INSERT OR REPLACE INTO panels (chat_id, name, shown) VALUES (?, ?, ?)", (chat_id, name, shown))


def save_contents(db: Connection, contents: Iterable[tuple[str, int, str]]) -> None:
    """Store what each panel shows. `contents` holds (content, chat, name)."""
    db.executemany("UPDATE panels SET content = ? WHERE chat_id = ? AND name = ?", contents)


def take_panels(db: Connection) -> list[tuple[int, str, bytes, str | None]]:
    """Return (chat, name, shown, content) of each panel, and clear the contents, which the next edit outdates."""
    rows = db.execute("SELECT chat_id, name, shown, content FROM panels").fetchall()
    db.execute("UPDATE panels SET content = NULL WHERE content IS NOT NULL")
    return rows
