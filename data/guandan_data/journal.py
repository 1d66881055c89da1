"""Every event of every match, in order."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

import msgspec

from guandan_engine.cards import Seat
from guandan_engine.events import Event

_EVENTS = msgspec.json.Decoder(list[Event])


class Step(NamedTuple):
    """A move and all that followed from it."""

    events: list[Event]
    # The seat, when the person who began the deal there chose the move; not a computer or a time-out.
    chosen_by: Seat | None


def append(db: Connection, table_id: int, deal: int, events: Sequence[Event], chosen_by: Seat | None = None) -> None:
    db.execute(
        """INSERT INTO events (table_id, deal, step, chosen_by, body) VALUES
        (:table, :deal, (SELECT coalesce(max(step), 0) + 1 FROM events WHERE table_id = :table AND deal = :deal),
        :chosen_by, :body)""",
        {"table": table_id, "deal": deal, "chosen_by": chosen_by, "body": msgspec.json.encode(events)},
    )


def last_deal(db: Connection, table_id: int) -> int:
    """Return the number of the table's latest deal, finished or not."""
    return int(db.execute("SELECT coalesce(max(deal), 0) FROM events WHERE table_id = ?", (table_id,)).fetchone()[0])


def steps(db: Connection, table_id: int, deal: int) -> list[Step]:
    rows = db.execute(
        "SELECT body, chosen_by FROM events WHERE table_id = ? AND deal = ? ORDER BY step", (table_id, deal)
    )
    return [Step(_EVENTS.decode(body), chosen_by) for body, chosen_by in rows]


def events(db: Connection, table_id: int, deal: int) -> list[Event]:
    return [event for step in steps(db, table_id, deal) for event in step.events]
