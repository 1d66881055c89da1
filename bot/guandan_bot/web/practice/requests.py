"""Opening an attempt on a page, and performing its actions."""

import re

from guandan_bot.practice.model import PAGE_ADDRESS, PracticeAction
from guandan_bot.web.practice import links, pages
from guandan_bot.web.requests import Act
from guandan_bot.web.services import WebServices
from guandan_bot.web.table import actions
from guandan_bot.web.viewer import Viewer
from guandan_bot.web.viewers import ViewerRegistry

_TRY_AGAIN = re.compile(r"a(\d{1,15})_(\d{1,4})_(\d{1,6})", re.ASCII)
# The other actions are addresses, or a table's.
PERFORMED = (PracticeAction.START_OVER, PracticeAction.GIVE_UP, PracticeAction.ANSWER)


def is_address(to: str) -> bool:
    return to in (PAGE_ADDRESS, links.NEXT_PUZZLE, links.DAILY_PUZZLE) or bool(_TRY_AGAIN.fullmatch(to))


async def open_address(registry: ViewerRegistry, viewer: Viewer, to: str) -> None:
    practice, user_id = registry.services.practice, viewer.user.id
    if position := _TRY_AGAIN.fullmatch(to):
        table_id, deal, decision = map(int, position.groups())
        await registry.services.ask(viewer.user, lambda actor: practice.try_again(actor, table_id, deal, decision))
    elif to != PAGE_ADDRESS:
        await actions.meet(registry.services, viewer)
        await registry.services.ask(viewer.user, lambda actor: practice.puzzle(actor, daily=to == links.DAILY_PUZZLE))
    shown = await practice.find(user_id)
    # A page keeps its address, and comes back to it long after its reader has gone to a table.
    if shown is None or practice.precedence.is_needed(user_id):
        registry.go_home(viewer)
    else:
        viewer.practising = None
        pages.show(registry, viewer, shown)


async def perform(services: WebServices, viewer: Viewer, request: Act) -> None:
    """Do one of `PERFORMED` in the attempt that the request names."""
    practice = services.practice
    step = practice.start_over if request.name == PracticeAction.START_OVER else practice.show_answer
    await services.ask(viewer.user, lambda actor: step(actor, request.table))
