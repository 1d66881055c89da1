"""A hand that is played in a puzzle or in Try again."""

from guandan_bot.chat.hand.handlers.context import HandContext
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.routing.request import CallbackRequest, Request
from guandan_bot.practice.view import PracticeView
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.wire import to_wire
from guandan_engine.moves import Move


class PracticeContext(HandContext):
    table: PracticeView

    def __init__(self, request: Request, shown: PracticeView) -> None:
        super().__init__(request, shown, request.services.practice_panels.selection(request.user.id, shown))

    async def show(self, selection: Selection, arrangement: HandArrangement | None = None) -> None:
        if arrangement:
            await self.request.ask(
                lambda actor: self.services.practice.arrange(actor, self.table.table_id, arrangement)
            )
        show_panel(self.request, selection)

    async def move(self, move: Move) -> None:
        wire = to_wire(move, self.view.decision)
        await self.request.ask(lambda actor: self.services.practice.move(actor, self.table.table_id, wire))
        show_panel(self.request, Selection())


def practice_in_use(request: Request) -> PracticeContext | None:
    """The unfinished go whose panel is in the chat."""
    services, user_id = request.services, request.user.id
    shown = services.practice.in_memory(user_id) if services.practice_panels.is_open(user_id) else None
    return PracticeContext(request, shown) if shown and not shown.is_over else None


def show_panel(request: Request, selection: Selection | None = None) -> None:
    tapped = request.message_id if isinstance(request, CallbackRequest) else None
    request.services.practice_panels.show(request.user.id, selection, tapped=tapped)
