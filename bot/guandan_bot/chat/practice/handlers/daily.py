"""The day's puzzle in a group."""

from guandan_bot.chat.practice import taps
from guandan_bot.chat.practice.panels import DailyPost
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request
from guandan_bot.chat.routing.router import Router
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data import practice

router = Router()


async def post_daily(message: MessageRequest) -> None:
    await _note_member(message)
    posts, day, t = message.services.daily_posts, message.services.practice.today, await message.chat_words()
    message.services.replies.send(
        message.chat_id,
        message.thread_id,
        await posts.screen(t, message.chat_id, day),
        on_sent=lambda chat_id, message_id: posts.note(chat_id, DailyPost(day, message_id, t)),
    )


@router.button(taps.SolveInPrivate)
async def solve_in_private(tap: CallbackRequest, button: taps.SolveInPrivate) -> None:
    """Open today's puzzle in the private chat, even from an earlier day's post."""
    await _note_tap(tap, button)
    tap.open("puzzle_daily")


@router.button(taps.RefreshSolvers)
async def refresh_solvers(tap: CallbackRequest, button: taps.RefreshSolvers) -> None:
    await _note_tap(tap, button)
    services, t = tap.services, tap.t
    tap.edit(await services.daily_posts.screen(await tap.chat_words(), tap.chat_id, button.day))
    if button.day == services.practice.today:
        tap.tell(t("The list is up to date."))
    else:
        command = services.links.command("puzzle", tap.in_group)
        tap.tell(t("This is an earlier day's puzzle. {command} shows today's.", command=command))


async def _note_tap(tap: CallbackRequest, button: taps.PostTap) -> None:
    if not (tap.in_group and tap.on_its_menu and 0 < button.day <= tap.services.practice.today):
        raise Refusal(Why.STALE)
    await _note_member(tap)
    tap.services.daily_posts.note(tap.chat_id, DailyPost(button.day, tap.message_id, await tap.chat_words()))


async def _note_member(request: Request) -> None:
    if request.user.id:
        await request.services.db.write(lambda db: practice.join(db, request.chat_id, request.user.id))
