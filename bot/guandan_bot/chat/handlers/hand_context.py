"""Where a hand is being played: at a table, or in the lesson. The panel's handlers serve both."""

from abc import ABC, abstractmethod

from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.handlers.request import CallbackRequest, Declined, Request
from guandan_bot.chat.presenter import HAND
from guandan_bot.chat.screens import lesson
from guandan_bot.chat.screens.hand.selection import Selection
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.tables import clocks, play
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.view import TableView, table_view
from guandan_engine.deal import fault_in
from guandan_engine.moves import IllegalMove, Move


class HandContext(ABC):
    def __init__(self, request: Request, seen: TableView) -> None:
        self.request, self.services, self.user_id = request, request.services, request.user.id
        self.table, self.view = seen, seen.view
        self.selection = self.services.selections.get(self.user_id, seen)

    @abstractmethod
    async def show(self, selection: Selection) -> None: ...

    @abstractmethod
    async def move(self, move: Move) -> None: ...

    def check(self, move: Move) -> None:
        if fault := fault_in(self.view, move):
            raise IllegalMove(fault)


class TableContext(HandContext):
    def __init__(self, request: Request, table: Table) -> None:
        seat = table.seat_of(request.user.id)
        if not table.match:
            raise Refusal(Why.NOT_STARTED)
        super().__init__(request, table_view(table, seat, request.services.now()))
        self.stored = table

    async def show(self, selection: Selection) -> None:
        self.services.selections.keep(self.user_id, selection)
        await self.services.tables.adjust(self.stored.id, lambda change: clocks.add_time(change, self.user_id))
        # On their own turn there is no later prompt to save the chat's allowance for.
        self._redraw(Urgency.PROMPT if self.table.can_move else Urgency.OWN)

    async def move(self, move: Move) -> None:
        await self.request.apply(
            self.stored.id, lambda change: play.choose(change, self.user_id, self.view.decision, move)
        )
        self._redraw(Urgency.OWN)

    def _redraw(self, urgency: Urgency) -> None:
        self.services.presenter.hand(self.user_id, urgency, bring_down=not isinstance(self.request, CallbackRequest))


class LessonContext(HandContext):
    def __init__(self, request: Request, step: int) -> None:
        if not 0 < step <= len(lesson.STEPS):
            raise Refusal(Why.STALE)
        super().__init__(request, lesson.position(step))
        self.step = step

    async def show(self, selection: Selection) -> None:
        self.services.selections.keep(self.user_id, selection)
        self._put(lesson.lesson_screen(self.request.t, self.step, selection, self.request.user.preferences.by_rank))

    async def move(self, move: Move) -> None:
        t = self.request.t
        self.check(move)
        if not lesson.reaches_goal(self.step, move):
            raise Declined(t(lesson.STEPS[self.step - 1].nudge))
        if isinstance(self.request, CallbackRequest):
            self.request.tell(t("✅ Well played."))
        if self.step < len(lesson.STEPS):
            following = LessonContext(self.request, self.step + 1)
            await following.show(following.selection)
        else:
            self.services.selections.end_lesson(self.user_id)
            self._put(lesson.graduation_screen(t, self.services.links))

    def _put(self, screen: Screen) -> None:
        if isinstance(self.request, CallbackRequest):
            self.request.edit(screen)
        else:
            self.request.reply(screen)


def tapped_hand(tap: CallbackRequest, table_id: int, step: int) -> HandContext:
    """`step` is the button's deal or decision, which in the lesson is its step."""
    if tap.in_group:
        raise Refusal(Why.STALE)
    if table_id == lesson.LESSON:
        return LessonContext(tap, step)
    table = tap.services.tables.get(table_id)
    if table is None:
        raise Refusal(Why.GONE)
    context, panels = TableContext(tap, table), tap.services.presenter.panels
    if panels.is_stray(tap.user.id, HAND, tap.message_id):
        tap.services.presenter.hand(tap.user.id, bring_down=True)
        panels.delete(tap.user.id, tap.message_id)
    return context
