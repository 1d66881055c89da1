"""The language of a group and its tables."""

from contextlib import suppress

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.change import Change
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.registry import TableRegistry
from guandan_data import groups


async def set_for_group(tables: TableRegistry, actor: Actor, group_id: int, language: str) -> None:
    """Set the language of a group and its tables. While people are at one, only a host or an admin may."""
    hosts = [table.seating.host for table in tables.of_origin(group_id) if table.seated]
    if hosts and actor.id not in hosts and not actor.is_admin_of(group_id):
        raise Refusal(Why.HOST_ONLY)

    def translate(change: Change) -> None:
        change.table.language = language

    await tables.db.write(lambda db: groups.change(db, group_id, language=language))
    for table in tables.of_origin(group_id):
        with suppress(Refusal):
            await tables.apply(table.id, translate)
