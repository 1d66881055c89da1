"""Who won a match. With changing partners that is no team, so it is read from the match's last event."""

from collections.abc import Sequence
from sqlite3 import Connection

import msgspec

from guandan_data import journal
from guandan_data.records.deals import FinishedDeal
from guandan_engine.events import MatchEnded
from guandan_engine.partners import first_seats
from guandan_engine.rules import Rules


def rules_of(db: Connection, table_id: int) -> Rules:
    (stored,) = db.execute("SELECT rules FROM matches WHERE table_id = ?", (table_id,)).fetchone()
    return msgspec.json.decode(stored, type=Rules)


def of_changing_partners(db: Connection, rules: Rules, played: Sequence[FinishedDeal]) -> set[int] | None:
    """The accounts that have held a winning player's place; None if nobody won."""
    last = played[-1]
    ended = journal.events(db, last.table_id, last.number)[-1]
    if not (isinstance(ended, MatchEnded) and ended.winners):
        return None
    places = {first_seats(rules, last.number)[seat] for seat in ended.winners}
    return {
        account
        for deal in played
        for seat, account in deal.people.items()
        if first_seats(rules, deal.number)[seat] in places
    }
