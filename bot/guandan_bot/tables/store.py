"""Writing a step: its events, results, posts and snapshot go in one transaction."""

from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Table
from guandan_bot.tables.options import Options
from guandan_bot.tables.posts import News, NoticeNews, Post, Queued, ResultNews, Scene, TrickNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data import groups, inbox, journal, outbox, records, tables
from guandan_data.records import results, wallets

_TABLES = msgspec.json.Decoder(Table)


def read_table(chat_id: int, snapshot: bytes) -> Table:
    """The row's chat wins, because a group's id can change under a stored table."""
    return replace(_TABLES.decode(snapshot), chat_id=chat_id)


def closed_table(db: Connection, table_id: int) -> Table | None:
    """What is kept of a table that has closed: its place and its options."""
    chat_id, snapshot = tables.load(db, table_id) or (None, b"")
    table = read_table(chat_id, snapshot) if chat_id and snapshot else None
    return table if table and table.closed else None


def last_options(group: groups.Group) -> Options:
    return msgspec.json.decode(group.options, type=Options) if group.options else Options()


def commit(db: Connection, before: Table | None, change: Change, update_id: int | None) -> list[Queued]:
    """`before` is None for a new table, which gets its id here."""
    table = change.table
    if update_id is not None:
        inbox.finish(db, update_id, change.now)
    if before is None:
        table.id = tables.create(db, table.chat_id)
    if before is None or before.options != table.options:
        language = None if table.solo else table.language
        groups.change(db, table.chat_id, options=msgspec.json.encode(table.options), language=language)
    _seat(db, set(before.seated if before else ()), change)
    for step in change.steps:
        journal.append(db, table.id, change.match.deal.number, step.events, step.chosen_by)
    posts, scene = [], Scene.of(table)
    for news in change.news:
        post = Post(scene, _record(db, change, news) if isinstance(news, ResultNews) else news, change.now)
        body = msgspec.json.encode(post)
        posts += [Queued(outbox.add_post(db, chat, body), chat, post) for chat in _readers(table, news)]
    save(db, table)
    return posts


def save(db: Connection, table: Table) -> None:
    if not table.closed:
        tables.save(db, table.id, msgspec.json.encode(table))
        return
    remains = Table(table.id, thread_id=table.thread_id, title=table.title, options=table.options, closed=True)
    last_seats = [(player.id, seat) for seat, player in enumerate(table.players) if player and table.match]
    tables.close(db, table.id, msgspec.json.encode(remains), last_seats)


def rekey(db: Connection, old: int, new: int, moved: list[Table]) -> None:
    groups.rekey(db, old, new)
    records.rekey(db, old, new)
    for table in moved:
        save(db, table)


def _seat(db: Connection, before: set[int], change: Change) -> None:
    table = change.table
    for user_id in before - table.seated.keys():
        tables.stand(db, user_id, table.id)
    for user_id in table.seated.keys() - before:
        if not tables.sit(db, user_id, table.id):
            raise Refusal(Why.SEATED_ELSEWHERE)
    for player in change.must_afford if table.options.stake else ():
        minimum = wallets.minimum(table.options.stake)
        if wallets.balance(db, player.id, change.now) < minimum:
            raise Refusal(Why.TOO_POOR, player.name, minimum)


def _record(db: Connection, change: Change, news: ResultNews) -> ResultNews:
    table = change.table
    began = tuple(chair.began for chair in table.chairs)
    group_id = None if table.solo else table.chat_id
    sitting = results.Sitting(table.id, group_id, table.options.rules, began, table.hints, table.options.stake)
    if news.fresh:
        news = replace(news, settlement=results.record_deal(db, sitting, news.number, change.now))
    if news.ended:
        results.record_match(db, sitting, news.ended, change.now)
    return news


def _readers(table: Table, news: News) -> list[int]:
    """Results go to every player too. A private panel shows the rest, but for a solo game's tricks."""
    players = [player.id for player in table.players if player]
    if isinstance(news, ResultNews):
        return players if table.solo else [table.chat_id, *players]
    if table.solo:
        return players if isinstance(news, TrickNews) and not table.options.quiet else []
    return [table.chat_id] if not table.options.quiet or (isinstance(news, NoticeNews) and news.needs_answer) else []
