"""/review: a finished deal's turning points and best move."""

from guandan_bot.chat.lobby import handlers as seating
from guandan_bot.chat.review import taps
from guandan_bot.chat.review.screens import review_screen
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, Router
from guandan_bot.chat.screen import Screen
from guandan_bot.coach import DealReview
from guandan_bot.tables.refusal import Refusal
from guandan_bot.wording.refusals import refusal_text

router = Router()


@router.command("review")
@router.link("review")
async def review_command(message: MessageRequest) -> None:
    if message.in_group:
        seating.send_to_private(message, "review")
    else:
        await _review(message)


@router.button(taps.Review)
async def review_tapped(tap: CallbackRequest, button: taps.Review) -> None:
    if tap.in_group:
        tap.open("review")
    else:
        await _review(tap, (button.table, button.deal))
        tap.tell(tap.t("Playing your choices out…"))


async def _review(request: Request, deal: tuple[int, int] | None = None) -> None:
    services, user_id, t = request.services, request.user.id, request.t
    reviews = services.coach.reviews

    def deliver(review: DealReview | Refusal) -> None:
        screen = review_screen(t, review) if isinstance(review, DealReview) else Screen(refusal_text(t, review))
        services.replies.send(user_id, None, screen, then=lambda: services.presenter.unbury(user_id))

    def say_to_wait() -> None:
        # A tap has had its answer. At a table, one more message would only move the panel again.
        if isinstance(request, MessageRequest) and not services.tables.of_user(user_id):
            request.tell(t("Playing your choices out…"))

    reviews.order(user_id, await reviews.find(user_id, deal), deliver, say_to_wait)
