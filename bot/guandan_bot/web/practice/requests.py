"""What a page asks of practice."""

import re
from collections.abc import Awaitable, Callable

from guandan_bot.practice.view import PracticeView
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.web.practice import links, pages
from guandan_bot.web.requests import Act, Arrange, AskHint, Asking, FindFlushes, MakeMove, Select
from guandan_bot.web.table import actions, hand, moves
from guandan_bot.web.viewer import Viewer
from guandan_bot.web.viewers import ViewerRegistry

_TRY_AGAIN = re.compile(r"a(\d{1,15})_(\d{1,4})_(\d{1,6})", re.ASCII)
_ACTIONS = ("start_over", "answer")


def is_address(to: str) -> bool:
    return to in (links.CURRENT, links.NEXT_PUZZLE, links.DAILY_PUZZLE) or bool(_TRY_AGAIN.fullmatch(to))


def is_request(request: Asking) -> bool:
    return request.name in _ACTIONS if isinstance(request, Act) else request.table < 0


async def open_address(registry: ViewerRegistry, viewer: Viewer, to: str) -> None:
    practice, user_id = registry.services.practice, viewer.user.id
    if position := _TRY_AGAIN.fullmatch(to):
        table_id, deal, decision = map(int, position.groups())
        await _ask(registry, viewer, lambda actor: practice.try_again(actor, table_id, deal, decision))
    elif to != links.CURRENT:
        await actions.meet(registry.services, viewer)
        await _ask(registry, viewer, lambda actor: practice.puzzle(actor, daily=to == links.DAILY_PUZZLE))
    shown = await practice.find(user_id)
    # A page keeps its address, and comes back to it long after its reader has gone to a table.
    if shown is None or practice.precedence.is_needed(user_id):
        registry.go_home(viewer)
    else:
        viewer.practising = None
        pages.show(registry, viewer, shown)


async def answer(registry: ViewerRegistry, viewer: Viewer, request: Asking) -> str:
    """Returns HTML for what the next State will not show."""
    practice = registry.services.practice
    match request:
        case Act():
            step = practice.start_over if request.name == "start_over" else practice.show_answer
            await _ask(registry, viewer, lambda actor: step(actor, -request.value))
        case MakeMove():
            await _ask(registry, viewer, lambda actor: practice.move(actor, request.table, request.move))
        case AskHint():
            shown = await _due(registry, viewer, request)
            await moves.send_hint(registry.services, viewer, shown)
        case FindFlushes():
            viewer.queue.send(hand.flushes_of(viewer.t, (await _current(registry, viewer, request.table)).view))
        case Arrange():
            shown = await _current(registry, viewer, request.table)
            arrangement = moves.arranged(shown, request)
            await _ask(registry, viewer, lambda actor: practice.arrange(actor, request.table, arrangement))
    return ""


async def read_selection(registry: ViewerRegistry, viewer: Viewer, request: Select) -> None:
    if shown := await registry.services.practice.find(viewer.user.id):
        viewer.queue.send(hand.Chooser(viewer.t, shown, viewer.user.preferences.confirm).reading(request.cards))


async def _ask(registry: ViewerRegistry, viewer: Viewer, work: Callable[[Actor], Awaitable[None]]) -> None:
    await registry.services.ask(viewer.user, work)


async def _current(registry: ViewerRegistry, viewer: Viewer, go: int) -> PracticeView:
    shown = await registry.services.practice.find(viewer.user.id)
    if shown is None or shown.table_id != go:
        raise Refusal(Why.STALE)
    return shown


async def _due(registry: ViewerRegistry, viewer: Viewer, request: AskHint) -> PracticeView:
    shown = await _current(registry, viewer, request.table)
    if not shown.can_move or shown.view.decision != request.decision:
        raise Refusal(Why.STALE)
    return shown
