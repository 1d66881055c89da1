"""The number by which records know a person, and the only link from it to their Telegram id."""

import hmac
from sqlite3 import Connection

from msgspec import Struct


class AccountHolder(Struct, frozen=True):
    account: int
    # None once they are forgotten, and when it is withheld from this reader.
    name: str | None
    # They chose to be named among strangers.
    listed: bool
    withheld: bool = False

    def unnamed(self) -> "AccountHolder":
        """Return the person as someone sees them who may not learn their name."""
        return self if self.name is None else AccountHolder(self.account, None, self.listed, withheld=True)


def find(db: Connection, user_id: int) -> int | None:
    row = db.execute("SELECT id FROM accounts WHERE user_id = ?", (user_id,)).fetchone()
    return int(row[0]) if row else None


def of(db: Connection, user_id: int | None) -> int:
    """Return the person's account, opened if need be. None opens one that belongs to nobody."""
    account = (user_id and find(db, user_id)) or db.execute(
        "INSERT INTO accounts (user_id) VALUES (?)", (user_id,)
    ).lastrowid
    assert account is not None
    return account


def user_of(db: Connection, account: int) -> int | None:
    row = db.execute("SELECT user_id FROM accounts WHERE id = ? AND user_id IS NOT NULL", (account,)).fetchone()
    return int(row[0]) if row else None


def person(db: Connection, account: int) -> AccountHolder:
    row = db.execute(
        "SELECT name, listed FROM accounts LEFT JOIN users ON users.id = user_id WHERE accounts.id = ?", (account,)
    ).fetchone()
    return AccountHolder(account, row[0], bool(row[1])) if row else AccountHolder(account, None, False)


def set_listed(db: Connection, user_id: int, listed: bool) -> None:
    db.execute("UPDATE accounts SET listed = ? WHERE id = ?", (listed, of(db, user_id)))


def keyed_hash(db: Connection, *parts: object) -> bytes:
    (key,) = db.execute("SELECT key FROM secret").fetchone()
    return hmac.digest(key, " ".join(map(str, parts)).encode(), "sha256")


def seal(db: Connection, chat_id: int, account: int) -> int:
    """Return the proof, carried by a button, that the bot offered this account's statistics in this chat."""
    return int.from_bytes(keyed_hash(db, "seal", chat_id, account)[:6])
