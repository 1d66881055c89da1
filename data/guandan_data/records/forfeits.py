"""Who takes a lost match for leaving it, whatever its result."""

from sqlite3 import Connection


def add(db: Connection, table_id: int, account: int) -> bool:
    """False if they had already forfeited this match."""
    return db.execute("INSERT OR IGNORE INTO forfeits VALUES (?, ?)", (table_id, account)).rowcount == 1


def of_match(db: Connection, table_id: int) -> set[int]:
    return {account for (account,) in db.execute("SELECT account FROM forfeits WHERE table_id = ?", (table_id,))}
