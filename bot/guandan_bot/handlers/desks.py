"""Where a hand is being played: at a table, or in the lesson. The picker's handlers serve both."""

from abc import ABC, abstractmethod

from guandan_bot.delivery.budget import Urgency
from guandan_bot.handlers.request import Declined, Request, Tapped
from guandan_bot.presenter import HAND
from guandan_bot.screens import lesson
from guandan_bot.screens.hand.picker import Picker
from guandan_bot.screens.screen import Screen
from guandan_bot.tables import clocks, play
from guandan_bot.tables.glance import Glance, glance
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.deal import fault_in
from guandan_engine.moves import IllegalMove, Move


class Desk(ABC):
    def __init__(self, request: Request, seen: Glance) -> None:
        self.request, self.bot, self.user_id = request, request.bot, request.user.id
        self.glance, self.view = seen, seen.view
        self.picker = self.bot.pickers.get(self.user_id, seen)

    @abstractmethod
    async def show(self, picker: Picker) -> None: ...

    @abstractmethod
    async def move(self, move: Move) -> None: ...

    def check(self, move: Move) -> None:
        if fault := fault_in(self.view, move):
            raise IllegalMove(fault)


class TableDesk(Desk):
    def __init__(self, request: Request, table: Table) -> None:
        seat = table.seat_of(request.user.id)
        if not table.match:
            raise Refusal(Why.NOT_STARTED)
        super().__init__(request, glance(table, seat, request.bot.now()))
        self.table = table

    async def show(self, picker: Picker) -> None:
        self.bot.pickers.keep(self.user_id, picker)
        await self.bot.tables.adjust(self.table.id, lambda change: clocks.add_time(change, self.user_id))
        # On their own turn there is no later prompt to save the chat's allowance for.
        self._redraw(Urgency.PROMPT if self.glance.can_move else Urgency.OWN)

    async def move(self, move: Move) -> None:
        await self.request.apply(
            self.table.id, lambda change: play.choose(change, self.user_id, self.view.decision, move)
        )
        self._redraw(Urgency.OWN)

    def _redraw(self, urgency: Urgency) -> None:
        self.bot.presenter.hand(self.user_id, urgency, bring_down=not isinstance(self.request, Tapped))


class LessonDesk(Desk):
    def __init__(self, request: Request, step: int) -> None:
        if not 0 < step <= len(lesson.STEPS):
            raise Refusal(Why.STALE)
        super().__init__(request, lesson.position(step))
        self.step = step

    async def show(self, picker: Picker) -> None:
        self.bot.pickers.keep(self.user_id, picker)
        self._put(lesson.lesson_screen(self.request.t, self.step, picker, self.request.user.preferences.by_rank))

    async def move(self, move: Move) -> None:
        t = self.request.t
        self.check(move)
        if not lesson.reaches_goal(self.step, move):
            raise Declined(t(lesson.STEPS[self.step - 1].nudge))
        if isinstance(self.request, Tapped):
            self.request.tell(t("✅ Well played."))
        if self.step < len(lesson.STEPS):
            following = LessonDesk(self.request, self.step + 1)
            await following.show(following.picker)
        else:
            self.bot.pickers.end_lesson(self.user_id)
            self._put(lesson.graduation_screen(t, self.bot.links))

    def _put(self, screen: Screen) -> None:
        if isinstance(self.request, Tapped):
            self.request.edit(screen)
        else:
            self.request.reply(screen)


def tapped_desk(tap: Tapped, table_id: int, step: int) -> Desk:
    """`step` is the button's deal or decision, which in the lesson is its step."""
    if tap.in_group:
        raise Refusal(Why.STALE)
    if table_id == lesson.LESSON:
        return LessonDesk(tap, step)
    table = tap.bot.tables.get(table_id)
    if table is None:
        raise Refusal(Why.GONE)
    desk, panels = TableDesk(tap, table), tap.bot.presenter.panels
    if panels.is_stray(tap.user.id, HAND, tap.message_id):
        tap.bot.presenter.hand(tap.user.id, bring_down=True)
        panels.delete(tap.user.id, tap.message_id)
    return desk
