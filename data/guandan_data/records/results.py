"""What a table calls, inside the move's own transaction, when a deal or a match ends."""

from sqlite3 import Connection

import msgspec
from msgspec import Struct

from guandan_data import journal
from guandan_data.records import accounts, deals, derived, forfeits, ledger, tallies, wallets, weeks
from guandan_data.records.deals import FinishedDeal
from guandan_engine.events import MatchEnded
from guandan_engine.rules import Rules

# In place of the id of a person who was forgotten during the deal, so that it still counts for the other three.
FORGOTTEN = 0


class Sitting(Struct, frozen=True):
    table_id: int
    # None for a solo game.
    group_id: int | None
    rules: Rules
    # The users who began the deal; None for a computer.
    players: tuple[int | None, ...]
    hints: bool
    # 0 at a friendly table.
    stake: int
    # Seats whose person left most of their moves to others.
    idle: tuple[int, ...] = ()
    # Seats whose person takes a lost match for leaving.
    forfeits: tuple[int, ...] = ()
    # By seat, the account that a FORGOTTEN player had.
    former_accounts: dict[int, int] = {}


class Settlement(Struct, frozen=True):
    # Each seat's net change; empty when no coins moved.
    coins: tuple[int, ...] = ()
    fee: int = 0
    # Each seat's change in shown rating; empty when the deal is unrated.
    ratings: tuple[int, ...] = ()


def record_deal(db: Connection, sitting: Sitting, number: int, at: float) -> Settlement:
    """The deal's events, to its end, are in the journal. A second call changes nothing and answers the same."""
    deal = deals.find(db, sitting.table_id, number) or _store(db, sitting, number, at)
    moved = ledger.moved_in(db, deal.id)
    coins = tuple(moved.get(account, 0) if account else 0 for account in deal.seats) if moved else ()
    return Settlement(coins, wallets.fee(deal.stake) if moved else 0, derived.rating_changes(db, deal))


def record_match(db: Connection, sitting: Sitting, ended: MatchEnded, at: float) -> None:
    """A match with no finished deal leaves no record."""
    closed = db.execute(
        "UPDATE matches SET ending = ?, winner = ?, ended_at = ? WHERE table_id = ? AND ending IS NULL",
        (ended.ending, ended.winner, at, sitting.table_id),
    )
    if closed.rowcount:
        if sitting.forfeits:
            _forfeit(db, sitting, deals.of_match(db, sitting.table_id)[-1])
        derived.count_match(db, sitting.table_id)


def _store(db: Connection, sitting: Sitting, number: int, at: float) -> FinishedDeal:
    events = journal.events(db, sitting.table_id, number)
    seats = [_account_at(db, sitting, seat) for seat in range(len(sitting.players))]
    for user in filter(None, sitting.players):
        # Everyone who has played has a wallet, so a group's coin board does not depend on when it was opened.
        wallets.balance(db, user, at)
    db.execute(
        "INSERT OR IGNORE INTO matches (table_id, group_id, rules) VALUES (?, ?, ?)",
        (sitting.table_id, sitting.group_id, msgspec.json.encode(sitting.rules)),
    )
    (group_id,) = db.execute("SELECT group_id FROM matches WHERE table_id = ?", (sitting.table_id,)).fetchone()
    week = weeks.current(db, group_id, at)
    idle_bits = sum(1 << seat for seat in set(sitting.idle))
    db.execute(
        "INSERT INTO deals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (sitting.table_id, number, at, week, sitting.hints, sitting.stake, *seats, idle_bits),
    )
    deal = deals.find(db, sitting.table_id, number)
    assert deal is not None
    if group_id:
        weeks.note_play(db, group_id, week)
    # A forgotten person's wallet is closed, so like a computer they neither pay nor are paid.
    with_wallets = [account if account and accounts.user_of(db, account) else None for account in seats]
    wallets.settle(db, deal.id, with_wallets, tallies.ending(events), sitting.stake, at)
    derived.count_deal(db, deal, events)
    _forfeit(db, sitting, deal)
    return deal


def _forfeit(db: Connection, sitting: Sitting, deal: FinishedDeal) -> None:
    for seat, account in deal.people.items():
        if seat in sitting.forfeits and forfeits.add(db, sitting.table_id, account):
            derived.count_forfeit(db, sitting.table_id, account)


def _account_at(db: Connection, sitting: Sitting, seat: int) -> int | None:
    user = sitting.players[seat]
    if user is None:
        return None
    if user == FORGOTTEN:
        return sitting.former_accounts.get(seat) or accounts.of(db, None)
    return accounts.of(db, user)
