"""A hand that is played in a puzzle or in Try again."""

from guandan_bot.chat.hand.handlers.context import HandContext
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.routing.request import CallbackRequest, Request
from guandan_bot.hands import PracticeHand
from guandan_bot.practice.view import PracticeView
from guandan_engine.moves import Move


class PracticeContext(HandContext):
    def __init__(self, request: Request, shown: PracticeView) -> None:
        services, user_id = request.services, request.user.id
        hand = PracticeHand(services.practice, user_id, shown.table_id)
        super().__init__(request, hand, lambda own: services.practice_panels.selection(user_id, own))

    async def _draw(self, selection: Selection, *, rearranged: bool) -> None:
        show_panel(self.request, selection)

    async def _moved(self, move: Move) -> None:
        show_panel(self.request, Selection())


def practice_in_use(request: Request) -> PracticeContext | None:
    """Return the unfinished attempt whose panel is in the chat."""
    services, user_id = request.services, request.user.id
    shown = services.practice.in_memory(user_id) if services.practice_panels.is_open(user_id) else None
    return PracticeContext(request, shown) if shown and not shown.is_over else None


def show_panel(request: Request, selection: Selection | None = None) -> None:
    tapped = request.message_id if isinstance(request, CallbackRequest) else None
    request.services.practice_panels.show(request.user.id, selection, tapped=tapped)
