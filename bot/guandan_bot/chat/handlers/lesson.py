"""/learn."""

from guandan_bot.chat.handlers import seating
from guandan_bot.chat.handlers.lesson_context import LessonContext
from guandan_bot.chat.handlers.request import CallbackRequest, MessageRequest, Request
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.screens import taps
from guandan_bot.tables.refusal import Refusal, Why

router = Router()


@router.command("learn")
@router.link("learn")
async def learn_command(message: MessageRequest) -> None:
    if message.in_group:
        seating.send_to_private(message, "learn")
    else:
        _learn(message, 1)


@router.button(taps.Learn)
async def learn_tapped(tap: CallbackRequest, button: taps.Learn) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    _learn(tap, button.step)


def _learn(request: Request, step: int) -> None:
    request.services.learners.drop(request.user.id)
    request.reply(LessonContext(request, step).screen())
