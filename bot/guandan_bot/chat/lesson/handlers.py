"""/learn, a hand that is played in the lesson, and leaving the lesson for a table."""

from contextlib import suppress

from msgspec.structs import replace

from guandan_bot.chat import open_table
from guandan_bot.chat.conduct import taps as conduct_taps
from guandan_bot.chat.hand.handlers.context import HandContext
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.hand.taps import HandTap, MoveTap
from guandan_bot.chat.lesson import screens as lesson
from guandan_bot.chat.lesson import taps
from guandan_bot.chat.lesson.progress import ChatProgress, Focus
from guandan_bot.chat.lobby import taps as lobby_taps
from guandan_bot.chat.panel_contents import alert_of
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, Router
from guandan_bot.chat.screen import Screen, Tap
from guandan_bot.hands import LessonHand, WrongAnswer
from guandan_bot.practice.lesson import LESSON, LESSON_ADDRESS, STEPS
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.database import StorageError
from guandan_engine.combos import Play
from guandan_engine.moves import Move, Pass


class LessonContext(HandContext):
    hand: LessonHand

    def __init__(self, request: Request, step: int, *, afresh: bool = False) -> None:
        progress = request.services.learners.get(request.user.id)
        if afresh or progress is None or progress.step != step:
            progress = ChatProgress(step)
        hand = LessonHand(step, progress.arrangement)
        super().__init__(request, hand, lambda own: progress.selection.at(own.table_id, own.view))
        self.step, self._opened_at = step, progress.opened_at or self.services.now()

    async def open(self) -> Screen:
        """Store that the learner is at this step, and draw it."""
        request, turn, services = self.request, real_turn(self.request), self.services
        table = services.tables.of_user(self.user_id)
        progress = ChatProgress(
            self.step,
            self.table.arrangement,
            selection=self.selection,
            real_turn=turn,
            table=table.id if table else 0,
            in_match=bool(table and table.match),
            shown_at=services.now(),
            opened_at=self._opened_at,
        )
        await services.learners.keep(self.user_id, progress, request.write)
        services.practice_panels.put_aside(self.user_id)
        screen = lesson.lesson_screen(request.t, progress, self.table, request.user.preferences.by_rank)
        if services.practice.precedence.is_needed(self.user_id):
            return screen
        return open_table.offered(request.t, services.links, screen, LESSON_ADDRESS)

    async def show_hint(self) -> None:
        """Select the step's answer."""
        move = self.hand.step.answer(self.view)
        cards = move.cards if isinstance(move, Play) else () if isinstance(move, Pass) else (move.card,)
        text = lesson.hint_text(self.request.t, move, self.view.level)
        await self.show(replace(self.selection.select(cards), hint=text))

    async def move(self, move: Move) -> None:
        try:
            await super().move(move)
        except WrongAnswer as wrong:
            raise Declined(self.request.t(str(wrong))) from None

    async def _draw(self, selection: Selection, *, rearranged: bool) -> None:
        self.selection, self.table = selection, self.hand.view()
        self.request.show(await self.open())

    async def _moved(self, move: Move) -> None:
        t, step = self.request.t, self.hand.step
        if step.following:
            screen = await LessonContext(self.request, step.following.id, afresh=True).open()
        else:
            await self._graduate()
            screen = lesson.graduation_screen(t, self.services.links)
        is_late = step.is_late(self.services.now() - self._opened_at)
        self.request.show(lesson.after_late_answer(t, screen) if is_late else screen)
        if isinstance(self.request, CallbackRequest) and not is_late:
            self.request.tell(t("✅ Well played."))

    async def _graduate(self) -> None:
        services, request = self.services, self.request
        table, turn = services.tables.of_user(self.user_id), real_turn(request)
        if not (table and turn):
            await services.learners.close(self.user_id, request.write)
            return
        graduated = ChatProgress(self.step, attention=Focus.GRADUATED, real_turn=turn)
        await services.learners.keep(self.user_id, graduated, request.write)


def lesson_in_use(request: Request) -> ChatProgress | None:
    """Return the lesson that text may be for. One left before they sat down or the match began takes only taps."""
    progress = request.services.learners.under_way(request.user.id)
    if progress is None or not progress.in_chat:
        return None
    table = request.services.tables.of_user(request.user.id)
    if table and (progress.table, progress.in_match) != (table.id, table.match is not None):
        return None
    return progress


def real_turn(request: Request) -> str:
    """Return a name for the turn that waits for the person at their table, or nothing if none does."""
    table = request.services.tables.of_user(request.user.id)
    clock = table.chair_of(request.user.id).prompt if table else None
    return alert_of(table, clock) if table and clock else ""


router = Router()


@router.private_command("learn")
async def learn_command(message: MessageRequest) -> None:
    message.reply(await _carry_on(message))


@router.button(taps.Learn)
async def learn_tapped(tap: CallbackRequest, button: taps.Learn) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    tap.reply(await (_carry_on(tap) if button.step == 1 else LessonContext(tap, button.step, afresh=True).open()))


async def _carry_on(request: Request) -> Screen:
    """Open the step that the learner has reached, or the first if they have no lesson under way."""
    progress = request.services.learners.under_way(request.user.id)
    step = progress.step if progress else STEPS[0].id
    screen = await LessonContext(request, step, afresh=True).open()
    return lesson.resumed(request.t, screen) if step != STEPS[0].id else screen


@router.private_button(taps.RestartLesson)
async def restart_lesson(tap: CallbackRequest, _: taps.RestartLesson) -> None:
    tap.show(await LessonContext(tap, STEPS[0].id, afresh=True).open())


async def answered(message: MessageRequest, name: str) -> bool:
    """Apply a table's command, such as /hand, to the lesson of someone with no table. Return whether it was one."""
    if message.in_group or name not in ("hand", "last", "resume", "leave", "end"):
        return False
    services, user_id = message.services, message.user.id
    tables, progress = services.tables, lesson_in_use(message)
    if progress is None or progress.attention is not Focus.LESSON:
        return False
    if tables.of_user(user_id) or tables.joined_late_by(user_id) or services.tournaments.of_user(user_id):
        return False
    # The other commands also act on a match that has been put aside.
    if name not in ("hand", "last") and tables.holding(user_id):
        return False
    if name in ("leave", "end"):
        await services.learners.close(user_id, message.write)
        message.reply(message.t("The lesson is closed. /learn opens it again, and /start begins a game."))
    else:
        message.reply(await LessonContext(message, progress.step).open())
    return True


@router.button(taps.CloseLesson)
async def close_lesson(tap: CallbackRequest, _: taps.CloseLesson) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    await tap.services.learners.close(tap.user.id, tap.write)
    tap.show(Screen(tap.t("The lesson is closed, and what you type goes to your table. /learn opens it again.")))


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
    if progress is None or not progress.in_chat:
        return
    # What they asked for is done, so a failure here must not be reported as its failure.
    with suppress(StorageError):
        if progress.attention in (Focus.ASKED, Focus.GRADUATED):
            await services.learners.close(user_id, services.db.write)
        else:
            await services.learners.keep(user_id, replace(progress, attention=Focus.TABLE), services.db.write)
