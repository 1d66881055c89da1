"""Working out the derived tables: a deal at a time as play goes on, or all over again."""

from collections.abc import Sequence
from itertools import permutations
from sqlite3 import Connection

from guandan_data import journal
from guandan_data.records import accounts, boards, deals, ledger, outcomes, ratings, tallies, weeks
from guandan_data.records.boards import ALL_TIME, EVERYWHERE, BoardKey, Measure
from guandan_data.records.deals import FinishedDeal
from guandan_data.records.outcomes import MatchOutcome
from guandan_data.records.tallies import Tally
from guandan_engine.cards import SEATS, team_of
from guandan_engine.events import Event

SCOPED = ("tallies", "pairs", "scores", "buckets", "scoped_deals")
TABLES = ("wallets", "ratings", "results", "parts", *SCOPED)


def count_deal(db: Connection, deal: FinishedDeal, events: Sequence[Event]) -> None:
    """Add a deal to its players' results, ratings, totals and boards. Its coins are in the ledger already."""
    ended = tallies.ending(events)
    rated = ratings.rate(db, list(deal.people.values()), ended.winner, deal.idle) if deal.rated else None
    for seat, account in deal.people.items():
        place = ended.place(SEATS[seat])
        points = ended.points_of(SEATS[seat])
        rating, change = rated[seat] if rated else (None, None)
        db.execute(
            "INSERT INTO results (account, deal, seat, place, points, rating, change) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (account, deal.id, seat, place, points, rating, change),
        )
        db.execute(
            """INSERT INTO parts (account, table_id, group_id, team, deals, points) VALUES (?, ?, ?, ?, 1, ?)
            ON CONFLICT (account, table_id) DO UPDATE SET deals = deals + 1, points = points + excluded.points""",
            (account, deal.table_id, deal.group_id, team_of(SEATS[seat]), points),
        )
    in_group = {deal.group_id: deal.week} if deal.group_id else {}
    _count_in(db, {EVERYWHERE: weeks.week_of(deal.at)} | in_group, deal, events)


def rating_changes(db: Connection, deal: FinishedDeal) -> tuple[int, ...]:
    change = "SELECT change FROM results WHERE account = ? AND deal = ?"
    return tuple(db.execute(change, (account, deal.id)).fetchone()[0] for account in deal.seats) if deal.rated else ()


def count_outcome(
    db: Connection,
    first: FinishedDeal,
    account: int,
    outcome: MatchOutcome,
    *,
    times: int = 1,
    only_group: bool = False,
) -> None:
    """Add a match to the person's totals, or take it away with `times` of -1.

    Its first deal says whether it was a game with computers.
    """
    if outcome is MatchOutcome.NO_RESULT:
        return
    tally = Tally(matches=times, match_wins=times * (outcome is MatchOutcome.WON))
    if not only_group:
        tallies.add(db, EVERYWHERE, account, first.computers, tally)
    if first.group_id:
        tallies.add(db, first.group_id, account, first.computers, tally)


def rebuild(db: Connection) -> int:
    """Regenerate every derived table, and return from how many deals."""
    for table in TABLES:
        db.execute(f"DELETE FROM {table}")
    ledger.add_up(db)
    counted = 0
    for deal in deals.every(db):
        try:
            count_deal(db, deal, journal.events(db, deal.table_id, deal.number))
        except ValueError as error:
            raise ValueError(f"deal {deal.number} of table {deal.table_id} is damaged: {error}") from error
        counted += 1
    for (table_id,) in db.execute("SELECT table_id FROM matches"):
        _recount_match(db, table_id, only_group=False)
    return counted


def rekey(db: Connection, old: int, new: int) -> None:
    """Move a group's totals to its supergroup's id. Deals already played under the new id count on top."""
    earlier = deals.of_group(db, old) if old != new else []
    if not earlier:
        return
    later = deals.of_group(db, new)
    # Streaks need the deals in order, and a match must be counted whole.
    start_over = bool(later) and later[0].id < earlier[-1].id
    for table in SCOPED:
        db.execute(f"DELETE FROM {table} WHERE scope IN (?, ?)", (new, old if start_over else new))
        db.execute(f"UPDATE {table} SET scope = ? WHERE scope = ?", (new, old))
    for table in ("matches", "parts"):
        db.execute(f"UPDATE {table} SET group_id = ? WHERE group_id = ?", (new, old))
    weeks.rekey(db, old, new)
    again = deals.of_group(db, new) if start_over else later
    for deal in again:
        _count_in(db, {new: deal.week}, deal, journal.events(db, deal.table_id, deal.number))
    for table_id in {deal.table_id for deal in again}:
        _recount_match(db, table_id, only_group=True)


def _recount_match(db: Connection, table_id: int, *, only_group: bool) -> None:
    first = deals.of_match(db, table_id)[0]
    for account, outcome in outcomes.by_account(db, table_id).items():
        count_outcome(db, first, account, outcome, only_group=only_group)


def _count_in(db: Connection, week_of_scope: dict[int, int], deal: FinishedDeal, events: Sequence[Event]) -> None:
    coins, changes, people = ledger.moved_in(db, deal.id), rating_changes(db, deal), deal.people.items()
    points = Measure.COMPUTER_POINTS if deal.computers else Measure.POINTS
    for seat, account in people:
        tally, wallet = tallies.of_deal(events, SEATS[seat]), ledger.wallet(db, account)
        for scope in week_of_scope:
            tallies.add(db, scope, account, deal.computers, tally)
            row = scope, account, deal.computers, deal.id
            db.execute("INSERT INTO scoped_deals (scope, account, computers, deal) VALUES (?, ?, ?, ?)", row)
        # Someone who was forgotten is on no board.
        for scope, week in week_of_scope.items() if accounts.user_of(db, account) else ():
            for period in (ALL_TIME, week):
                boards.add(db, BoardKey(scope, period, points), account, tally.points)
            if changes:
                boards.add(db, BoardKey(scope, week, Measure.RATING), account, changes[seat])
                boards.put(db, BoardKey(scope, ALL_TIME, Measure.RATING), account, ratings.current(db, account))
            if account in coins:
                boards.add(db, BoardKey(scope, week, Measure.COINS), account, coins[account])
            if wallet:
                boards.put(db, BoardKey(scope, ALL_TIME, Measure.COINS), account, wallet.balance)
    winner = tallies.ending(events).winner
    db.executemany(
        """INSERT INTO pairs (scope, account, computers, partners, other, deals, wins) VALUES (?, ?, ?, ?, ?, 1, ?)
        ON CONFLICT (scope, account, computers, partners, other)
        DO UPDATE SET deals = deals + 1, wins = wins + excluded.wins""",
        [
            (scope, account, deal.computers, seat % 2 == across % 2, other, seat % 2 == winner)
            for scope in week_of_scope
            for (seat, account), (across, other) in permutations(people, 2)
        ],
    )
