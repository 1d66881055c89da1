"""What the tournaments' handlers share."""

from functools import partial

from guandan_bot.chat.routing.request import MessageRequest, Request
from guandan_bot.chat.tournaments.screens import ActionMenu
from guandan_bot.tournaments import actions, board
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import TournamentAction


async def perform(request: Request, tournament_id: int, action: TournamentAction) -> None:
    await request.ask(partial(actions.perform, request.services.tournaments, tournament_id, action=action))


async def menu_of(request: Request, tournament_id: int, kind: type[TournamentAction]) -> ActionMenu:
    """Return what the sender can do in a live tournament. The caller has checked their right to see it."""
    view = await live_view(request, tournament_id)
    return await request.check(lambda actor: ActionMenu(request.t, view, actor, kind))


async def readable(request: Request, tournament_id: int) -> Tournament:
    return await request.ask(partial(actions.readable, request.services.tournaments, tournament_id=tournament_id))


async def live_view(request: Request, tournament_id: int) -> board.TournamentView:
    """Return a live tournament's view, for a reader whose rights have been checked."""
    return await board.view_of(request.services.tournaments.require(tournament_id), request.services.tables)


def linked_numbers(message: MessageRequest, count: int = 1) -> list[int]:
    """Return the numbers in a start link, such as 12 and 345 in `partner_12_345`."""
    parts = message.text.split("_")
    if len(parts) != count or not all(part.isascii() and part.isdecimal() and len(part) < 16 for part in parts):
        raise TournamentRefusal(Cause.STALE)
    return list(map(int, parts))
