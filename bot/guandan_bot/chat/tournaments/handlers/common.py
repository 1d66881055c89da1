"""What the tournaments' handlers share."""

from functools import partial
from typing import ParamSpec, TypeVar

from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request
from guandan_bot.chat.screen import Screen
from guandan_bot.tournaments import board, requests
from guandan_bot.tournaments.board import TournamentView
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.registry import Policy

T = TypeVar("T")
P = ParamSpec("P")


async def act(request: Request, tournament_id: int, policy: Policy[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    tournaments = request.services.tournaments
    return await request.ask(lambda actor: tournaments.act(tournament_id, actor, policy, *args, **kwargs))


async def readable(request: Request, tournament_id: int) -> Tournament:
    return await request.ask(partial(requests.readable, request.services.tournaments, tournament_id=tournament_id))


async def live_view(request: Request, tournament_id: int) -> TournamentView:
    """For a reader whose rights have been checked."""
    return await board.view_of(request.services.tournaments.require(tournament_id), request.services.tables)


def linked_numbers(message: MessageRequest, count: int = 1) -> list[int]:
    parts = message.text.split("_")
    if len(parts) != count or not all(part.isascii() and part.isdecimal() and len(part) < 16 for part in parts):
        raise TournamentRefusal(Cause.STALE)
    return list(map(int, parts))


def show(request: Request, screen: Screen) -> None:
    """In private: in place of the menu that was tapped, or as an answer."""
    if isinstance(request, CallbackRequest):
        request.edit(screen)
    else:
        request.reply(screen)
