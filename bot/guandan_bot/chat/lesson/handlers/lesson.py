"""/learn, and leaving the lesson for a table."""

from contextlib import suppress

from msgspec.structs import replace

from guandan_bot.chat.conduct import taps as conduct_taps
from guandan_bot.chat.hand.taps import HandTap, MoveTap
from guandan_bot.chat.lesson import taps
from guandan_bot.chat.lesson.handlers.context import LessonContext
from guandan_bot.chat.lesson.panels import Focus
from guandan_bot.chat.lobby import taps as lobby_taps
from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen, Tap
from guandan_bot.practice.lesson import LESSON
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.database import StorageError

router = Router()


@router.command("learn")
@router.link("learn")
async def learn_command(message: MessageRequest) -> None:
    if message.in_group:
        seating.send_to_private(message, "learn")
    else:
        await _learn(message, 1)


@router.button(taps.Learn)
async def learn_tapped(tap: CallbackRequest, button: taps.Learn) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    await _learn(tap, button.step)


async def _learn(request: Request, step: int) -> None:
    request.reply(await LessonContext(request, step, afresh=True).open())


@router.button(taps.CloseLesson)
async def close_lesson(tap: CallbackRequest, _: taps.CloseLesson) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    t = tap.t
    await tap.services.learners.close(tap.user.id, tap.write)
    tap.edit(Screen(t("The lesson is closed, and what you type goes to your table. /learn opens it again.")))


def is_for_a_table(button: Tap) -> bool:
    if isinstance(button, MoveTap | HandTap):
        return button.table > LESSON
    return isinstance(button, lobby_taps.PlaySolo | conduct_taps.ShowHand)


async def note_leaving(request: Request) -> None:
    """Note that a learner has left their table, so that returning to it counts as sitting down anew."""
    services, user_id = request.services, request.user.id
    progress, table = services.learners.get(user_id), services.tables.of_user(user_id)
    if progress and progress.table and not (table and table.id == progress.table):
        await services.learners.keep(user_id, replace(progress, table=0), services.db.write)


async def turn_to_table(request: Request) -> None:
    """Note that the person has used their real hand. If they had been asked to choose, that ends the lesson."""
    services, user_id = request.services, request.user.id
    progress = services.learners.get(user_id)
    if progress is None:
        return
    # What they asked for is done, so a failure here must not be reported as its failure.
    with suppress(StorageError):
        if progress.attention in (Focus.ASKED, Focus.GRADUATED):
            await services.learners.close(user_id, services.db.write)
        else:
            await services.learners.keep(user_id, replace(progress, attention=Focus.TABLE), services.db.write)
