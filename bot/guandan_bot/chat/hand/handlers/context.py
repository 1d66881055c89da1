"""The hand that a request from the chat is about, and how a table's is drawn afterwards."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from guandan_bot.chat.delivery.crowding import Level
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.guide.taps import Prefer
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.hand.showings import Showing
from guandan_bot.chat.presenter import HAND
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.hands import HandInPlay, TableHand
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.view import HandView
from guandan_bot.tables.wire import to_wire
from guandan_bot.wording.coach import move_text
from guandan_data.database import StorageError
from guandan_engine.deal import fault_in
from guandan_engine.moves import IllegalMove, Move, Pass
from guandan_engine.plays import legal_plays
from guandan_engine.view import SeatView

OFFER_AFTER = 3


async def count_pass(request: Request, view: SeatView) -> None:
    """Count a pass made in `view` with nothing to play, and offer automatic passing once after a few."""
    preferences, t = request.user.preferences, request.t
    if preferences.auto_pass or preferences.forced_passes >= OFFER_AFTER:
        return
    if legal_plays(view.hand, view.level, view.over):
        return
    preferences = replace(preferences, forced_passes=preferences.forced_passes + 1)
    # The pass has been made, so a count that cannot be saved must not be reported as a failed move.
    with suppress(StorageError):
        request.user = await request.services.people.change(request.user.id, preferences=preferences)
        if preferences.forced_passes == OFFER_AFTER:
            text = t("Shall I pass for you whenever nothing beats the play? I ask only once; /settings has it too.")
            request.reply(Screen(text, [[Button(t("Turn on auto-pass"), Prefer("auto_pass", True), "primary")]]))


class HandContext(ABC):
    """A hand in play, with what one request from the chat has selected in it. Each kind draws its own panel."""

    def __init__(self, request: Request, hand: HandInPlay, selection_in: Callable[[HandView], Selection]) -> None:
        self.request, self.services, self.user_id = request, request.services, request.user.id
        self.hand, self.table = hand, hand.view()
        self.view, self.selection = self.table.view, selection_in(self.table)

    async def show(self, selection: Selection, arrangement: HandArrangement | None = None) -> None:
        """Draw the hand with this selection, and lay it out anew if there is an `arrangement`."""
        await self.request.ask(lambda actor: self.hand.arrange(actor, (lambda _: arrangement) if arrangement else None))
        await self._draw(selection, rearranged=arrangement is not None)
        typed_in = self.request.message_id if isinstance(self.request, MessageRequest) else 0
        self.services.showings.note(self.user_id, Showing(self.table.table_id, self.view.decision, typed_in))

    async def move(self, move: Move) -> None:
        await self.request.ask(lambda actor: self.hand.move(actor, to_wire(move, self.view.decision)))
        await self._moved(move)

    def check(self, move: Move) -> None:
        if fault := fault_in(self.view, move):
            raise IllegalMove(fault)

    @abstractmethod
    async def _draw(self, selection: Selection, *, rearranged: bool) -> None: ...

    @abstractmethod
    async def _moved(self, move: Move) -> None: ...


class TableContext(HandContext):
    def __init__(self, request: Request, table_id: int) -> None:
        services, user_id = request.services, request.user.id
        hand = TableHand(services.tables, user_id, table_id)
        super().__init__(request, hand, lambda own: services.selections.get(user_id, own))

    async def show(self, selection: Selection, arrangement: HandArrangement | None = None) -> None:
        self.services.selections.keep(self.user_id, selection)
        await super().show(selection, arrangement)

    async def _draw(self, selection: Selection, *, rearranged: bool) -> None:
        # On their own turn there is no later prompt to save the chat's allowance for.
        # While the total rate is short, nothing but this redraw may be coming to answer their tap.
        is_quiet = self.services.scheduler.crowding.level is Level.QUIET
        urgency = Urgency.ASKED if is_quiet and not self.table.can_move else Urgency.PROMPT
        same_buttons = not rearranged and _buttons_of(selection) == _buttons_of(self.selection) and not selection.asking
        # Someone who saw no tick and tapped again has taken it off, and must see that before they play.
        unticked = not is_quiet and len(selection.selected) < len(self.selection.selected)
        if same_buttons and not unticked and isinstance(self.request, CallbackRequest):
            self.services.presenter.selection(self.user_id, urgency)
        else:
            self._redraw(urgency)

    async def _moved(self, move: Move) -> None:
        if isinstance(move, Pass):
            await count_pass(self.request, self.view)
        if not isinstance(self.request, CallbackRequest):
            self._redraw(Urgency.OWN)
            return
        self.services.presenter.after_move(self.user_id)
        scheduler = self.services.scheduler
        if scheduler.crowding.level is not Level.QUIET or scheduler.is_delayed(self.user_id, HAND):
            t = self.request.t
            self.request.tell("✅ " + t("You: {move}", move=move_text(t, move, self.view.level)))

    def _redraw(self, urgency: Urgency) -> None:
        was_typed = not isinstance(self.request, CallbackRequest)
        self.services.presenter.hand(self.user_id, urgency, resend_at_bottom=was_typed)


def _buttons_of(selection: Selection) -> object:
    return selection.page, selection.page_number, selection.asking, selection.edition
