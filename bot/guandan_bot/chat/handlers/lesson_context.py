"""A hand that is played in the lesson."""

from guandan_bot.chat.handlers.hand_context import HandContext
from guandan_bot.chat.handlers.request import CallbackRequest, Declined, Request
from guandan_bot.chat.learners import Progress
from guandan_bot.chat.screens import lesson
from guandan_bot.chat.screens.hand.selection import Selection
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.moves import Move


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
