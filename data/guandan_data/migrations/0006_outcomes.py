"""Store each person's outcome for every match, as format 5 judged it, and let a deal be unrated."""

import json
from collections import defaultdict
from sqlite3 import Connection


def upgrade(db: Connection) -> None:
    db.execute("ALTER TABLE deals ADD COLUMN unrated INTEGER NOT NULL DEFAULT 0")
    db.execute(
        """CREATE TABLE outcomes (
            table_id INTEGER NOT NULL,
            account INTEGER NOT NULL,
            outcome TEXT NOT NULL,
            PRIMARY KEY (table_id, account)
        ) WITHOUT ROWID"""
    )
    db.execute("INSERT INTO outcomes (table_id, account, outcome) SELECT table_id, account, 'left' FROM forfeits")
    db.execute("DROP TABLE forfeits")
    for table_id, rules, ending, winner in db.execute(
        "SELECT table_id, rules, ending, winner FROM matches WHERE ending IS NOT NULL"
    ):
        judged = _judge(db, table_id, json.loads(rules).get("changing_partners", False), ending, winner)
        db.executemany(
            "INSERT OR IGNORE INTO outcomes (table_id, account, outcome) VALUES (?, ?, ?)",
            [(table_id, account, outcome) for account, outcome in judged.items()],
        )


def _judge(db: Connection, table_id: int, changing_partners: bool, ending: str, winner: int | None) -> dict[int, str]:
    deals = db.execute(
        "SELECT number, seat0, seat1, seat2, seat3 FROM deals WHERE table_id = ? ORDER BY id", (table_id,)
    ).fetchall()
    # Each account's (deal number, seat), in order.
    begun: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, *accounts in deals:
        for seat, account in enumerate(accounts):
            if account is not None:
                begun[account].append((number, seat))
    places = _winning_places(db, table_id, deals[-1][0]) if changing_partners else set()

    def outcome(own: list[tuple[int, int]]) -> str:
        first_number, first_seat = own[0]
        if ending == "broke_up" or (first_number != deals[0][0] and 2 * len(own) < len(deals)):
            return "no_result"
        if places:
            return "won" if any(_place(number, seat) in places for number, seat in own) else "lost"
        if winner is None:
            return "drawn"
        return "won" if first_seat % 2 == winner else "lost"

    return {account: outcome(own) for account, own in begun.items()}


def _winning_places(db: Connection, table_id: int, last_deal: int) -> set[int]:
    (body,) = db.execute(
        "SELECT body FROM events WHERE table_id = ? AND deal = ? ORDER BY step DESC LIMIT 1", (table_id, last_deal)
    ).fetchone()
    return {_place(last_deal, seat) for seat in json.loads(body)[-1].get("winners", ())}


def _place(number: int, seat: int) -> int:
    """Return where this seat's player sat in the first deal of a match with changing partners."""
    return seat and (seat - number) % 3 + 1
