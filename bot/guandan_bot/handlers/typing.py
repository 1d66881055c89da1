"""Text in the private chat, which may be a move."""

from collections.abc import Callable

from msgspec.structs import replace

from guandan_bot.handlers.desks import Desk, LessonDesk, TableDesk
from guandan_bot.handlers.request import Declined, Said
from guandan_bot.presenter import HAND, alert_of
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.combos import Play
from guandan_engine.moves import IllegalMove
from guandan_engine.typed import Unreadable, read_typed


async def typed(said: Said, may_answer: Callable[[], bool]) -> None:
    """Moves are never limited, but explanations are."""
    table, step, t = said.bot.tables.of_user(said.user.id), said.bot.pickers.lesson_step(said.user.id), said.t
    if not table and not step:
        raise Declined(
            t("You are not in a game, so nothing was played. /start begins one, and /help lists the commands.")
        )
    try:
        await _read(said, TableDesk(said, table) if table else LessonDesk(said, step or 1))
    except (Declined, Refusal, IllegalMove, Unreadable):
        if not table or may_answer():
            raise


async def _read(said: Said, desk: Desk) -> None:
    view, picker, t = desk.view, desk.picker, said.t
    meant = read_typed(said.text, view, picker.arrangement(view.level), picker.locked)
    if desk.glance.paused:
        raise Refusal(Why.PAUSED)
    if isinstance(desk, TableDesk) and _written_before_the_prompt(said, desk):
        raise Declined(t("That was sent before this turn began, so nothing was played."))
    plays = tuple(move for move in meant.moves if isinstance(move, Play))
    if meant.sure and not (plays and said.user.preferences.confirm):
        await desk.move(meant.moves[0])
    else:
        if not plays:
            said.reply(t("I am not sure what you meant, so nothing was played. Tap your choice below."))
        await desk.show(replace(picker, asking=plays))


def _written_before_the_prompt(said: Said, desk: TableDesk) -> bool:
    """Text names no decision, so a second "pass" must not answer the next turn."""
    clock = desk.table.chairs[desk.view.seat].prompt
    if clock is None or said.sent_at > clock.asked:
        return False
    return not said.bot.presenter.panels.alerted_before(
        said.user.id, HAND, alert_of(desk.table, clock), said.message_id
    )
