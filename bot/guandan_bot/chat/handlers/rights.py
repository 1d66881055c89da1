"""Which table a request is about, and whether its sender may touch it. Anyone can send any button's data."""

from guandan_bot.chat.handlers.request import CallbackRequest, Declined, Request
from guandan_bot.chat.screens.taps import TableTap
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why


def tapped_table(tap: CallbackRequest, button: TableTap) -> Table:
    """The tap must come from the table's own chat, or from one of its players."""
    table = tap.services.tables.get(button.table)
    if table is None:
        raise Refusal(Why.GONE)
    if tap.chat_id != table.chat_id and (tap.in_group or tap.user.id not in table.seated):
        raise Refusal(Why.NOT_SEATED)
    return table


def own_table(request: Request) -> Table:
    table, t = request.services.tables.of_user(request.user.id), request.t
    if table is None:
        raise Declined(
            t(
                "You are not at a table. Open one with {new}.",
                new=request.services.links.command("new", request.in_group),
            )
        )
    return table


async def require_host(request: Request, table: Table) -> None:
    if request.user.id != table.host and not await is_admin_of(request, table):
        raise Refusal(Why.HOST_ONLY)


async def is_admin_of(request: Request, table: Table) -> bool:
    return request.chat_id == table.chat_id and await request.is_admin()
