"""Text in the private chat, which may be a move."""

from collections.abc import Callable

from guandan_bot.chat.handlers.hand_context import HandContext, TableContext
from guandan_bot.chat.handlers.lesson_context import LessonContext
from guandan_bot.chat.handlers.moves import make_typed
from guandan_bot.chat.handlers.request import Declined, MessageRequest
from guandan_bot.chat.presenter import HAND, alert_of
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.moves import IllegalMove
from guandan_engine.typed import Unreadable, read_typed


async def typed(message: MessageRequest, may_answer: Callable[[], bool]) -> None:
    """Moves are never limited, but explanations are."""
    table, t = message.services.tables.of_user(message.user.id), message.t
    progress = message.services.learners.get(message.user.id)
    step = progress.step if progress else 0
    if not table and not step:
        raise Declined(
            t("You are not in a game, so nothing was played. /start begins one, and /help lists the commands.")
        )
    try:
        await _read(message, TableContext(message, table.id) if table else LessonContext(message, step))
    except (Declined, Refusal, IllegalMove, Unreadable):
        if not table or may_answer():
            raise


async def _read(message: MessageRequest, context: HandContext) -> None:
    view, t = context.view, message.t
    meant = read_typed(message.text, view, context.table.groups, context.table.arrangement.locked)
    if context.table.paused:
        raise Refusal(Why.PAUSED)
    if isinstance(context, TableContext) and _written_before_the_prompt(message, context):
        raise Declined(t("That was sent before this turn began, so nothing was played."))
    await make_typed(context, meant.moves, sure=meant.sure)


def _written_before_the_prompt(message: MessageRequest, context: TableContext) -> bool:
    """Text names no decision, so a second "pass" must not answer the next turn."""
    table = message.services.tables.require(context.table.table_id)
    clock = table.chair_of(message.user.id).prompt
    if clock is None:
        return False
    return not message.services.panels.alerted_before(message.user.id, HAND, alert_of(table, clock), message.message_id)
