"""Working out the derived tables: a deal at a time as play goes on, or all over again."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from sqlite3 import Connection

from guandan_data import journal
from guandan_data.records import boards, deals, forfeits, ledger, ratings, tallies, weeks, winners
from guandan_data.records.boards import ALL_TIME, EVERYWHERE, Board, Measure
from guandan_data.records.deals import FinishedDeal
from guandan_data.records.tallies import Tally
from guandan_engine.cards import SEATS, team_of
from guandan_engine.events import Ending, Event

SCOPED = ("tallies", "pairs", "scores", "buckets")
TABLES = ("wallets", "ratings", "results", "parts", *SCOPED)


def count_deal(db: Connection, deal: FinishedDeal, events: Sequence[Event]) -> None:
    """Its coins must be in the ledger already."""
    ended = tallies.ending(events)
    rated = ratings.rate(db, list(deal.people.values()), ended.winner, deal.idle) if deal.rated else None
    for seat, account in deal.people.items():
        place = ended.place(SEATS[seat])
        points = ended.points_of(SEATS[seat])
        rating, change = rated[seat] if rated else (None, None)
        db.execute(
            "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)", (account, deal.id, seat, place, points, rating, change)
        )
        db.execute(
            """INSERT INTO parts VALUES (?, ?, ?, 1, ?)
            ON CONFLICT DO UPDATE SET deals = deals + 1, points = points + excluded.points""",
            (account, deal.table_id, team_of(SEATS[seat]), points),
        )
    _count_in(db, EVERYWHERE, weeks.week_of(deal.at), deal, events)
    if deal.group_id:
        _count_in(db, deal.group_id, deal.week, deal, events)


def rating_changes(db: Connection, deal: FinishedDeal) -> tuple[int, ...]:
    change = "SELECT change FROM results WHERE account = ? AND deal = ?"
    return tuple(db.execute(change, (account, deal.id)).fetchone()[0] for account in deal.seats) if deal.rated else ()


def credited(played: Sequence[FinishedDeal]) -> dict[int, int]:
    """Teams by account, of those for whom a match counts: who began its first finished deal, or half of them."""
    teams = {account: seat % 2 for deal in reversed(played) for seat, account in deal.people.items()}
    begun = Counter(account for deal in played for account in deal.seats)
    return {who: team for who, team in teams.items() if who in played[0].seats or 2 * begun[who] >= len(played)}


def count_match(db: Connection, table_id: int, *, only_group: bool = False) -> None:
    """Credit its result to all but those who forfeited. A match that broke up, or is still going, has none."""
    ending, winner = db.execute("SELECT ending, winner FROM matches WHERE table_id = ?", (table_id,)).fetchone()
    if ending in (None, Ending.BROKE_UP):
        return
    played = deals.of_match(db, table_id)
    forfeited = forfeits.of_match(db, table_id)
    teams, rules = credited(played), winners.rules_of(db, table_id)
    if rules.changing_partners:
        won = winners.of_changing_partners(db, rules, played) or set()
    else:
        won = {account for account, team in teams.items() if team == winner}
    for account in teams:
        if account not in forfeited:
            _add_match(db, played[0], account, won=account in won, only_group=only_group)


def count_forfeit(db: Connection, table_id: int, account: int, *, only_group: bool = False) -> None:
    """A lost match, counted at once, however the match goes on."""
    _add_match(db, deals.of_match(db, table_id)[0], account, won=False, only_group=only_group)


def rebuild(db: Connection) -> int:
    """Regenerate every derived table, and say from how many deals."""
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
    """A group became a supergroup. Its totals move over, and deals already played under the new id count on top."""
    earlier = deals.of_group(db, old) if old != new else []
    if not earlier:
        return
    later = deals.of_group(db, new)
    # Streaks need the deals in order, and a match must be counted whole.
    start_over = bool(later) and later[0].id < earlier[-1].id
    for table in SCOPED:
        db.execute(f"DELETE FROM {table} WHERE scope IN (?, ?)", (new, old if start_over else new))
        db.execute(f"UPDATE {table} SET scope = ? WHERE scope = ?", (new, old))
    db.execute("UPDATE matches SET group_id = ? WHERE group_id = ?", (new, old))
    weeks.rekey(db, old, new)
    again = deals.of_group(db, new) if start_over else later
    for deal in again:
        _count_in(db, new, deal.week, deal, journal.events(db, deal.table_id, deal.number))
    for table_id in {deal.table_id for deal in again}:
        _recount_match(db, table_id, only_group=True)


def _recount_match(db: Connection, table_id: int, *, only_group: bool) -> None:
    for account in forfeits.of_match(db, table_id):
        count_forfeit(db, table_id, account, only_group=only_group)
    count_match(db, table_id, only_group=only_group)


def _add_match(db: Connection, first: FinishedDeal, account: int, *, won: bool, only_group: bool) -> None:
    """The match's first deal says whether it was a game with computers."""
    tally = Tally(matches=1, match_wins=won)
    if not only_group:
        tallies.add(db, EVERYWHERE, account, first.computers, tally)
    if first.group_id:
        tallies.add(db, first.group_id, account, first.computers, tally)


def _count_in(db: Connection, scope: int, week: int, deal: FinishedDeal, events: Sequence[Event]) -> None:
    coins = ledger.moved_in(db, deal.id)
    changes = rating_changes(db, deal)
    points = Measure.COMPUTER_POINTS if deal.computers else Measure.POINTS
    for seat, account in deal.people.items():
        tally = tallies.of_deal(events, SEATS[seat])
        tallies.add(db, scope, account, deal.computers, tally)
        for period in (ALL_TIME, week):
            boards.add(db, Board(scope, period, points), account, tally.points)
        if changes:
            boards.add(db, Board(scope, week, Measure.RATING), account, changes[seat])
            boards.put(db, Board(scope, ALL_TIME, Measure.RATING), account, ratings.current(db, account))
        if account in coins:
            boards.add(db, Board(scope, week, Measure.COINS), account, coins[account])
        if held := ledger.wallet(db, account):
            boards.put(db, Board(scope, ALL_TIME, Measure.COINS), account, held.balance)
    winner = tallies.ending(events).winner
    db.executemany(
        """INSERT INTO pairs VALUES (?, ?, ?, ?, ?, 1, ?)
        ON CONFLICT DO UPDATE SET deals = deals + 1, wins = wins + excluded.wins""",
        [
            (scope, account, deal.computers, seat % 2 == across % 2, other, seat % 2 == winner)
            for (seat, account), (across, other) in permutations(deal.people.items(), 2)
        ],
    )
