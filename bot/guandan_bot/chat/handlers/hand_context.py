"""Where a hand is being played: at a table, or in the lesson. The panel's handlers serve both."""

from abc import ABC, abstractmethod

from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.handlers.request import CallbackRequest, Declined, Request
from guandan_bot.chat.learners import Progress
from guandan_bot.chat.presenter import HAND
from guandan_bot.chat.screens import lesson
from guandan_bot.chat.screens.hand.selection import Selection
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.tables import play
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.view import TableView
from guandan_bot.tables.wire import to_wire
from guandan_engine.deal import fault_in
from guandan_engine.moves import IllegalMove, Move


class HandContext(ABC):
    def __init__(self, request: Request, table: TableView, selection: Selection) -> None:
        self.request, self.services, self.user_id = request, request.services, request.user.id
        self.table, self.view, self.selection = table, table.view, selection

    @abstractmethod
    async def show(self, selection: Selection, arrangement: HandArrangement | None = None) -> None:
        """With an `arrangement`, the hand is laid out anew."""

    @abstractmethod
    async def move(self, move: Move) -> None: ...

    def check(self, move: Move) -> None:
        if fault := fault_in(self.view, move):
            raise IllegalMove(fault)


class TableContext(HandContext):
    def __init__(self, request: Request, table_id: int) -> None:
        table = request.services.tables.view(table_id, request.user.id)
        super().__init__(request, table, request.services.selections.get(request.user.id, table))

    async def show(self, selection: Selection, arrangement: HandArrangement | None = None) -> None:
        self.services.selections.keep(self.user_id, selection)
        await self.request.act(self.table.table_id, play.arrange, arrangement)
        # On their own turn there is no later prompt to save the chat's allowance for.
        self._redraw(Urgency.PROMPT if self.table.can_move else Urgency.OWN)

    async def move(self, move: Move) -> None:
        await self.request.act(self.table.table_id, play.choose, to_wire(move, self.view.decision))
        self._redraw(Urgency.OWN)

    def _redraw(self, urgency: Urgency) -> None:
        self.services.presenter.hand(self.user_id, urgency, bring_down=not isinstance(self.request, CallbackRequest))


class LessonContext(HandContext):
    def __init__(self, request: Request, step: int) -> None:
        if not 0 < step <= len(lesson.STEPS):
            raise Refusal(Why.STALE)
        progress = request.services.learners.get(request.user.id)
        if progress is None or progress.step != step:
            progress = Progress(step)
        table = lesson.position(step, progress.arrangement)
        super().__init__(request, table, progress.selection.at(lesson.LESSON, table.view))
        self.step = step

    def screen(self) -> Screen:
        self.services.learners.keep(self.user_id, Progress(self.step, self.selection, self.table.arrangement))
        by_rank = self.request.user.preferences.by_rank
        return lesson.lesson_screen(self.request.t, self.step, self.table, self.selection, by_rank)

    async def show(self, selection: Selection, arrangement: HandArrangement | None = None) -> None:
        self.selection = selection
        self.table = lesson.position(self.step, arrangement or self.table.arrangement)
        self._put(self.screen())

    async def move(self, move: Move) -> None:
        t, step = self.request.t, lesson.STEPS[self.step - 1]
        self.check(move)
        if not step.exercise.is_solved_by(move):
            raise Declined(t(step.nudge))
        if isinstance(self.request, CallbackRequest):
            self.request.tell(t("✅ Well played."))
        if self.step < len(lesson.STEPS):
            self._put(LessonContext(self.request, self.step + 1).screen())
        else:
            self.services.learners.drop(self.user_id)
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
    context, panels = TableContext(tap, table_id), tap.services.panels
    if panels.is_stray(tap.user.id, HAND, tap.message_id):
        tap.services.presenter.hand(tap.user.id, bring_down=True)
        panels.delete(tap.user.id, tap.message_id)
    return context
