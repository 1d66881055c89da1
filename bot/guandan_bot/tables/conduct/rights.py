"""Who directs a table."""

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why


def directs(table: Table, actor: Actor) -> bool:
    """Its host does, and so do its group's admins."""
    is_host = actor.id == table.host and actor.id in table.seated
    return is_host or actor.is_admin_of(table.group_id)


def require_director(table: Table, actor: Actor) -> None:
    if not directs(table, actor):
        raise Refusal(Why.HOST_ONLY)


def require_say(table: Table, actor: Actor) -> None:
    """Who has a say in pausing or ending it: its players and its group's admins, unless it has an organiser."""
    if table.origin.has_organiser:
        raise Refusal(Why.ORGANISER_ONLY)
    if table.origin.keeps_seats and not table.match:
        raise Refusal(Why.NOT_STARTED)
    if actor.id not in table.seated and not actor.is_admin_of(table.group_id):
        raise Refusal(Why.NOT_SEATED)
