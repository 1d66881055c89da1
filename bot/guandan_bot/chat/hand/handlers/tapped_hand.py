"""Which hand a panel's button belongs to."""

from guandan_bot.chat.hand.handlers.context import HandContext, TableContext
from guandan_bot.chat.lesson.handlers import LessonContext
from guandan_bot.chat.practice.handlers import practice_in_use
from guandan_bot.chat.presenter import HAND
from guandan_bot.chat.routing.request import CallbackRequest
from guandan_bot.practice import lesson
from guandan_bot.tables.refusal import Refusal, Why


def tapped_hand(tap: CallbackRequest, table_id: int, step: int) -> HandContext:
    """Return the hand that a button names. `step` is its deal or decision, which in the lesson is its step."""
    if tap.in_group:
        raise Refusal(Why.STALE)
    if table_id == lesson.LESSON:
        return LessonContext(tap, step)
    # A button's id says what it is for, even once that has gone: an attempt's is below the lesson's.
    if table_id < lesson.LESSON:
        practising = practice_in_use(tap)
        if practising is None or practising.table.table_id != table_id:
            raise Refusal(Why.STALE)
        return practising
    context, panels = TableContext(tap, table_id), tap.services.panels
    if panels.is_stray(tap.user.id, HAND, tap.message_id):
        tap.services.presenter.hand(tap.user.id, resend_at_bottom=True)
        panels.delete(tap.user.id, tap.message_id)
    return context
