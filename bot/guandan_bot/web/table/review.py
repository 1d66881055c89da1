"""The review of a deal, in the table's place."""

from guandan_bot.coach import DealReview
from guandan_bot.locales import Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.refusal import Refusal
from guandan_bot.web import replies
from guandan_bot.web.hall.screen import refused
from guandan_bot.web.practice.links import try_again_action
from guandan_bot.web.state import Action
from guandan_bot.web.viewer import Viewer
from guandan_bot.web.viewers import ViewerRegistry
from guandan_bot.wording import coach as reviews
from guandan_bot.wording.markup import plain
from guandan_bot.wording.refusals import refusal_text
from guandan_engine.computer.review import Moment


async def show(registry: ViewerRegistry, viewer: Viewer, table_id: int, number: int) -> None:
    """Tell the page to wait, and send the review later unless it has turned away. Raises Refusal."""
    coach = registry.services.coach
    deal = await coach.reviews.find(viewer.user.id, (table_id, number))

    def deliver(review: DealReview | Refusal) -> None:
        t = viewer.t
        if viewer.review != deal.id:
            return
        if isinstance(review, Refusal):
            viewer.queue.send(refused(t, registry.services, refusal_text(t, review)))
        else:
            viewer.queue.send(_page(t, review))

    registry.look_away(viewer)
    viewer.review, t = deal.id, viewer.t
    viewer.queue.send(replies.ReviewReply(t("Review"), [t("Playing your choices out…")], [], "", [_done(t)]))
    coach.reviews.order(viewer, deal, deliver)


def _page(t: Translator, review: DealReview) -> replies.ReviewReply:
    moments = [_moment(t, review, moment, number) for number, moment in enumerate(review.moments, 1)]
    replay = Action("replay", t("Replay"), to=f"r{review.table_id}_{review.number}")
    lines = list(map(plain, reviews.summary_lines(t, review)))
    return replies.ReviewReply(reviews.title(t, review), lines, moments, reviews.caveat(t), [replay, _done(t)])


def _moment(t: Translator, review: DealReview, moment: Moment, number: int) -> replies.ReviewMoment:
    view = moment.view
    return replies.ReviewMoment(
        reviews.heading(t, moment, number),
        list(map(plain, reviews.situation_lines(t, view))),
        view.level,
        [cards for cards, _, _ in HandArrangement(view.hand).piles(view.level, False)],
        list(map(plain, reviews.verdict_lines(t, moment))),
        [try_again_action(t, review.table_id, review.number, view.decision)],
    )


def _done(t: Translator) -> Action:
    return Action("open", t("Done"), to="")
