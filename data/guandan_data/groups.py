"""What a group has chosen. A private chat has a row too, for the options of its solo games."""

from sqlite3 import Connection

from msgspec import Struct, structs


class Group(Struct, frozen=True):
    id: int
    # None until its first table.
    language: str | None = None
    timezone: str = "Asia/Shanghai"
    # The options of its last table, as the tables store them.
    options: bytes | None = None


def load(db: Connection, chat_id: int) -> Group:
    row = db.execute("SELECT id, language, timezone, options FROM groups WHERE id = ?", (chat_id,)).fetchone()
    return Group(*row) if row else Group(chat_id)


def change(db: Connection, chat_id: int, **fields: object) -> None:
    db.execute(
        """INSERT INTO groups (id, language, timezone, options) VALUES (?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET
            language = excluded.language, timezone = excluded.timezone, options = excluded.options""",
        structs.astuple(structs.replace(load(db, chat_id), **fields)),
    )


def rekey(db: Connection, old: int, new: int) -> None:
    """A group became a supergroup. Its old messages cannot be edited under the new id."""
    db.execute("UPDATE OR REPLACE groups SET id = ? WHERE id = ?", (new, old))
    db.execute("UPDATE tables SET chat_id = ? WHERE chat_id = ?", (new, old))
    db.execute("UPDATE posts SET chat_id = ? WHERE chat_id = ?", (new, old))
    db.execute("DELETE FROM panels WHERE chat_id = ?", (old,))
