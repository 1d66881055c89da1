"""A lobby's options, and Start."""

from guandan_bot.chat.handlers import seating
from guandan_bot.chat.handlers.request import CallbackRequest, MessageRequest, Request
from guandan_bot.chat.handlers.rights import require_host, tapped_table
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.lobby import PAGES, page_of
from guandan_bot.chat.screens.options import option_text
from guandan_bot.tables import lobby
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why

router = Router()


@router.button(taps.LobbyPage)
async def turn_page(tap: CallbackRequest, button: taps.LobbyPage) -> None:
    table = tapped_table(tap, button)
    if button.page not in PAGES:
        raise Refusal(Why.STALE)
    # Any player may turn back to the seats, in case the host has wandered off.
    if button.page or tap.user.id not in table.seated:
        await require_host(tap, table)
    await tap.apply(table.id, lambda change: lobby.turn_to(change, button.page))


@router.button(taps.SetOption)
async def set_option(tap: CallbackRequest, button: taps.SetOption) -> None:
    table = tapped_table(tap, button)
    await require_host(tap, table)
    options = await tap.apply(table.id, lambda c: lobby.set_option(c, button.name, button.word, page_of(button.name)))
    tap.tell(option_text(tap.t, options, button.name))


@router.button(taps.Remove)
async def remove(tap: CallbackRequest, button: taps.Remove) -> None:
    table = tapped_table(tap, button)
    await require_host(tap, table)
    await tap.apply(table.id, lambda change: lobby.remove(change, button.user))


@router.button(taps.Start)
async def start_tapped(tap: CallbackRequest, button: taps.Start) -> None:
    await _start(tap, tapped_table(tap, button))


@router.link("go")
async def start_link(message: MessageRequest) -> None:
    """The host tapped Start before ever opening the private chat."""
    table = seating.linked_table(message)
    if table and message.user.id in table.seated and not table.match:
        await _start(message, table)
    else:
        await seating.arrive(message, table)


async def _start(request: Request, table: Table) -> None:
    services, user = request.services, request.user
    if table.match:
        raise Refusal(Why.STARTED)
    # At a full table nobody is left out by a start, so any player may give it.
    if len(table.seated) < 4 or user.id not in table.seated:
        await require_host(request, table)
    if user.id in table.seated and not user.reachable:
        seating.send_to_private(request, f"go_{table.id}")
        return
    for player in filter(None, table.players):
        if not (await services.people.get(player.id)).reachable:
            raise Refusal(Why.UNREACHABLE, player.name)
    services.require_room()
    await request.apply(table.id, lobby.start)
    services.expect_table()
