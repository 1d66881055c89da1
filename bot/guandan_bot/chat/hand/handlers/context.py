"""Offering automatic passing, once, to someone who keeps passing with nothing to play."""

from abc import ABC, abstractmethod
from contextlib import suppress

from msgspec.structs import replace

from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.guide.taps import Prefer
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.presenter import HAND
from guandan_bot.chat.routing.request import CallbackRequest, Request
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.tables import play
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.view import HandView, TableView
from guandan_bot.tables.wire import to_wire
from guandan_bot.wording.hints import move_text
from guandan_data.database import StorageError
from guandan_engine.deal import fault_in
from guandan_engine.moves import IllegalMove, Move, Pass
from guandan_engine.plays import legal_plays
from guandan_engine.view import SeatView

OFFER_AFTER = 3


async def count_pass(request: Request, view: SeatView) -> None:
    """`view` is the one that the person passed in."""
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
    def __init__(self, request: Request, table: HandView, selection: Selection) -> None:
        self.request, self.services, self.user_id = request, request.services, request.user.id
        self.table, self.view, self.selection = table, table.view, selection

    @abstractmethod
    async def show(self, selection: Selection, arrangement: HandArrangement | None = None) -> None:
        """With an `arrangement`, the hand is laid out anew."""

    @abstractmethod
    async def move(self, move: Move) -> None: ...

    @property
    def paused(self) -> bool:
        return False

    def check_still_due(self) -> None:  # noqa: B027
        """After a wait, in which a table may have gone on."""

    def check(self, move: Move) -> None:
        if fault := fault_in(self.view, move):
            raise IllegalMove(fault)


class TableContext(HandContext):
    table: TableView

    def __init__(self, request: Request, table_id: int) -> None:
        table = request.services.tables.view(table_id, request.user.id)
        super().__init__(request, table, request.services.selections.get(request.user.id, table))

    @property
    def paused(self) -> bool:
        return self.table.paused

    def check_still_due(self) -> None:
        now = self.services.tables.view(self.table.table_id, self.user_id).view
        if now.decision != self.view.decision or not now.is_due:
            raise Refusal(Why.STALE)

    async def show(self, selection: Selection, arrangement: HandArrangement | None = None) -> None:
        self.services.selections.keep(self.user_id, selection)
        await self.request.act(self.table.table_id, play.arrange, arrangement)
        # On their own turn there is no later prompt to save the chat's allowance for.
        urgency = Urgency.PROMPT if self.table.can_move else Urgency.ASKED
        same_buttons = arrangement is None and _page_of(selection) == _page_of(self.selection) and not selection.asking
        if same_buttons and isinstance(self.request, CallbackRequest):
            self.services.presenter.selection(self.user_id, urgency)
        else:
            self._redraw(urgency)

    async def move(self, move: Move) -> None:
        await self.request.act(self.table.table_id, play.choose, to_wire(move, self.view.decision))
        if isinstance(move, Pass):
            await count_pass(self.request, self.view)
        self._redraw(Urgency.OWN)
        if isinstance(self.request, CallbackRequest) and self.services.scheduler.is_delayed(self.user_id, HAND):
            t = self.request.t
            self.request.tell("✅ " + t("You: {move}", move=move_text(t, move, self.view.level)))

    def _redraw(self, urgency: Urgency) -> None:
        self.services.presenter.hand(
            self.user_id, urgency, resend_at_bottom=not isinstance(self.request, CallbackRequest)
        )


def _page_of(selection: Selection) -> object:
    return selection.page, selection.page_number, selection.asking
