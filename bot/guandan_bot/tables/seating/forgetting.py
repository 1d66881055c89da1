"""Removing a person from live tables, and from all that play stores."""

from contextlib import suppress
from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from guandan_bot.tables.change import Change
from guandan_bot.tables.model import FORMER_PLAYER, Computer, Forgotten, Table
from guandan_bot.tables.posts import Post
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.seating import seats, stakes
from guandan_data import outbox, users
from guandan_data import tables as stored_tables
from guandan_data.link import Work
from guandan_data.records import accounts, held


def require_settled(tables: TableRegistry, user_id: int) -> None:
    if any(stakes.is_unsettled(table, user_id) for table in tables.all()):
        raise Refusal(Why.COINS_AT_STAKE)


async def forget(tables: TableRegistry, user_id: int, work: Work[object]) -> None:
    """`work` runs in the last transaction. Raises Refusal while a deal has yet to move the person's coins."""
    require_settled(tables, user_id)
    account = await tables.db.read(lambda db: accounts.find(db, user_id))
    for table in tables.all():
        if user_id in _known_to(table) and tables.get(table.id):
            try:
                await tables.apply(table.id, lambda change: erase(change, user_id, account))
            except Refusal as refusal:
                if refusal.why is not Why.GONE:
                    raise
    broken = list(tables.broken)

    def erase_stored(db: Connection) -> None:
        work(db)
        for table_id in broken:
            stored_tables.discard_naming(db, table_id, user_id)
        held.forget(db, user_id, account)
        users.forget(db, user_id)
        for post_id, _, body in outbox.posts(db):
            if b"%d" % user_id in body:
                with suppress(msgspec.DecodeError):
                    post = msgspec.json.decode(body, type=Post).without(user_id)
                    outbox.rewrite_post(db, post_id, msgspec.json.encode(post))

    await tables.db.write(erase_stored)


def erase(change: Change, user_id: int, account: int | None) -> None:
    """A solo game ends; elsewhere the computer finishes the person's deal, which still counts for the others."""
    table = change.table
    if stakes.is_unsettled(table, user_id):
        raise Refusal(Why.COINS_AT_STAKE)
    if not table.origin.has_company:
        table.closed = True
        for chair in table.chairs:
            chair.player, chair.starter = None, Computer()
        return
    if user_id in table.seated:
        seats.stand_up(change, table.seated[user_id])
        # Their going may end the match, whose result is no longer theirs to get.
        change.news = [news._replace(readers=tuple(r for r in news.readers if r != user_id)) for news in change.news]
    if (seen := table.seen.pop(user_id, None)) is not None:
        table.seen_by_strangers |= {seen}
    for by_user in (table.invited, table.reserved, table.arrangements, table.played, table.spent):
        by_user.pop(user_id, None)
    table.places = tuple(None if kept and kept.id == user_id else kept for kept in table.places)
    table.sat -= {user_id}
    table.removed -= {user_id}
    table.forfeited -= {user_id}
    if table.pause:
        by = FORMER_PLAYER.id if table.pause.by == user_id else table.pause.by
        table.pause = replace(table.pause, by=by, agreed=table.pause.agreed - {user_id})
    for chair in table.chairs:
        if chair.begun_by(user_id):
            chair.starter = Forgotten(account)
        if chair.substitute and chair.substitute.id == user_id:
            chair.substitute = FORMER_PLAYER


def _known_to(table: Table) -> set[int]:
    known = {table.origin.id, *table.seated, *table.starters, *table.sat, *table.played, *table.seen, *table.spent}
    known |= {*table.invited, *table.reserved, *table.removed, *table.forfeited}
    known |= {kept.id for kept in table.places if kept}
    if table.pause:
        known |= {table.pause.by or 0, *table.pause.agreed}
    return known
