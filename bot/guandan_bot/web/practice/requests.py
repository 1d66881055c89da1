"""What a page asks of practice."""

import re
from collections.abc import Awaitable, Callable

from guandan_bot.practice.view import PracticeView
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.web import actions, hand, moves
from guandan_bot.web.hall import Hall
from guandan_bot.web.practice import links, pages
from guandan_bot.web.requests import Act, Arrange, AskHint, Asking, FindFlushes, MakeMove, Select
from guandan_bot.web.viewer import Viewer

_TRY_AGAIN = re.compile(r"a(\d{1,15})_(\d{1,4})_(\d{1,6})", re.ASCII)
_ACTIONS = ("start_over", "answer")


def is_address(to: str) -> bool:
    return to in (links.CURRENT, links.NEXT_PUZZLE, links.DAILY_PUZZLE) or bool(_TRY_AGAIN.fullmatch(to))


def is_request(request: Asking) -> bool:
    return request.name in _ACTIONS if isinstance(request, Act) else request.table < 0


async def open_address(hall: Hall, viewer: Viewer, to: str) -> None:
    practice, user_id = hall.parts.practice, viewer.user.id
    if position := _TRY_AGAIN.fullmatch(to):
        table_id, deal, decision = map(int, position.groups())
        await _ask(hall, viewer, lambda actor: practice.try_again(actor, table_id, deal, decision))
    elif to != links.CURRENT:
        await actions.meet(hall.parts, viewer)
        await _ask(hall, viewer, lambda actor: practice.puzzle(actor, daily=to == links.DAILY_PUZZLE))
    shown = await practice.find(user_id)
    # A page keeps its address, and comes back to it long after its reader has gone to a table.
    if shown is None or practice.precedence.is_needed(user_id):
        hall.go_home(viewer)
    else:
        viewer.practising = None
        pages.show(hall, viewer, shown)


async def answer(hall: Hall, viewer: Viewer, request: Asking) -> str:
    """Returns HTML for what the next State will not show."""
    practice = hall.parts.practice
    match request:
        case Act():
            step = practice.start_over if request.name == "start_over" else practice.show_answer
            await _ask(hall, viewer, lambda actor: step(actor, -request.value))
        case MakeMove():
            await _ask(hall, viewer, lambda actor: practice.move(actor, request.table, request.move))
        case AskHint():
            shown = await _due(hall, viewer, request)
            await moves.send_hint(hall.parts, viewer, shown)
        case FindFlushes():
            viewer.line.send(hand.flushes_of(viewer.t, (await _current(hall, viewer, request.table)).view))
        case Arrange():
            shown = await _current(hall, viewer, request.table)
            arrangement = moves.arranged(shown, request)
            await _ask(hall, viewer, lambda actor: practice.arrange(actor, request.table, arrangement))
    return ""


async def read_selection(hall: Hall, viewer: Viewer, request: Select) -> None:
    if shown := await hall.parts.practice.find(viewer.user.id):
        viewer.line.send(hand.Chooser(viewer.t, shown, viewer.user.preferences.confirm).reading(request.cards))


async def _ask(hall: Hall, viewer: Viewer, work: Callable[[Actor], Awaitable[None]]) -> None:
    await hall.parts.ask(viewer.user, work)


async def _current(hall: Hall, viewer: Viewer, go: int) -> PracticeView:
    shown = await hall.parts.practice.find(viewer.user.id)
    if shown is None or shown.table_id != go:
        raise Refusal(Why.STALE)
    return shown


async def _due(hall: Hall, viewer: Viewer, request: AskHint) -> PracticeView:
    shown = await _current(hall, viewer, request.table)
    if not shown.can_move or shown.view.decision != request.decision:
        raise Refusal(Why.STALE)
    return shown
