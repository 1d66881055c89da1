"""Writing a step: its events, results, posts and snapshot go in one transaction."""

from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from guandan_bot.tables import format2, reports
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Forgotten, Table
from guandan_bot.tables.options import defaults
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Post, Queued, ResultNews, Scene
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import stakes
from guandan_data import groups, inbox, journal, outbox, practice, tables, tournaments
from guandan_data.records import derived, held, results, wallets

_TABLES = msgspec.json.Decoder(Table)


def read_table(origin_id: int, snapshot: bytes) -> Table:
    """The row's id wins, because a group's id can change under a stored table."""
    if format2.is_old(snapshot):
        return format2.read_table(origin_id, snapshot)
    table = _TABLES.decode(snapshot)
    return replace(table, origin=replace(table.origin, id=origin_id))


def closed_table(db: Connection, table_id: int) -> Table | None:
    """What is kept of a table that has closed: its origin and its options."""
    origin_id, snapshot = tables.load(db, table_id) or (None, b"")
    table = read_table(origin_id, snapshot) if origin_id and snapshot else None
    return table if table and table.closed else None


def commit(db: Connection, before: Table | None, change: Change, request_id: int | None, at: float) -> list[Queued]:
    """`before` is None for a new table, which gets its id here. `at` is by the wall clock, for the records."""
    table = change.table
    if request_id is not None:
        inbox.finish(db, request_id, change.now)
    if before is None:
        table.id = tables.create(db, table.origin.id)
    if isinstance(origin := table.origin, Round):
        if before is None:
            tournaments.add_table(db, origin.tournament, origin.round, origin.number, table.id)
        if table.closed:
            tournaments.report(db, table.id, msgspec.json.encode(reports.report_of(table)))
    if not origin.keeps_seats and (before is None or before.options != table.options):
        defaults.remember(db, table)
    _seat(db, set(before.seated if before else ()), table)
    stakes.check_balances(change, lambda user_id: wallets.balance(db, user_id, at))
    for step in change.steps:
        journal.append(db, table.id, change.match.deal.number, step.events, step.chosen_by)
    posts = []
    for news, readers in change.news:
        post = Post(Scene.of(table), _record(db, table, news, at) if isinstance(news, ResultNews) else news, at)
        body = msgspec.json.encode(post)
        posts += [Queued(outbox.add_post(db, reader, body), reader, post) for reader in readers]
    save(db, table)
    return posts


def save(db: Connection, table: Table) -> None:
    if not table.closed:
        tables.save(db, table.id, msgspec.json.encode(table))
        return
    # A solo game's id is its player's, so it is kept only in the row, from which it can be removed.
    remains = Table(table.id, replace(table.origin, id=0), options=table.options, closed=True)
    holders = (chair.player or chair.starting_player for chair in table.chairs)
    last_seats = {
        player.id: seat for seat, player in zip(table.first_seats, holders, strict=True) if player and player.id
    }
    tables.close(db, table.id, msgspec.json.encode(remains), last_seats.items() if table.match else ())


def rekey(db: Connection, old: int, new: int, moved: list[Table]) -> None:
    groups.rekey(db, old, new)
    derived.rekey(db, old, new)
    practice.rekey(db, old, new)
    tournaments.rekey(db, old, new)
    for table in moved:
        save(db, table)


def _seat(db: Connection, before: set[int], table: Table) -> None:
    for user_id in before - table.seated.keys():
        tables.stand(db, user_id, table.id)
    for user_id in table.seated.keys() - before:
        if not tables.sit(db, user_id, table.id):
            raise Refusal(Why.SEATED_ELSEWHERE)


def _record(db: Connection, table: Table, news: ResultNews, at: float) -> ResultNews:
    starters = [chair.starter for chair in table.chairs]
    sitting = results.Sitting(
        table.id,
        table.origin.club_id,
        table.options.rules,
        tuple(chair.starting_player.id if chair.starting_player else None for chair in table.chairs),
        table.hints,
        table.options.stake,
        idle=news.idle,
        forfeits=(*(absence.seat for absence in news.absences if absence.forfeits), *news.quitters),
        former_accounts={seat: s.account for seat, s in enumerate(starters) if isinstance(s, Forgotten) and s.account},
    )
    if table.is_duplicate:
        held.add(db, held.Result(sitting, news.number if news.fresh else None, news.ended, at))
        return news
    if news.fresh:
        news = replace(news, settlement=results.record_deal(db, sitting, news.number, at))
    if news.ended:
        results.record_match(db, sitting, news.ended, at)
    return news
