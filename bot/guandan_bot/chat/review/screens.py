"""The review of a deal."""

from guandan_bot.chat.hand.screens.sections import Layout, hand_text
from guandan_bot.chat.review import taps
from guandan_bot.chat.screen import PRIVATE_ROW, Button, Screen, packed
from guandan_bot.coach import DealReview
from guandan_bot.locales import Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.wording import coach
from guandan_engine.computer.review import Moment


def review_screen(t: Translator, review: DealReview) -> Screen:
    numbered = list(enumerate(review.moments, 1))
    head = "\n".join([f"<b>{coach.title(t, review)}</b>", *coach.summary_lines(t, review)])
    sections = [head, *(_moment(t, moment, number) for number, moment in numbered), f"<i>{coach.caveat(t)}</i>"]
    buttons = [
        Button(t("🔁 Try {n} again", n=number), taps.TryAgain(review.table_id, review.number, moment.view.decision))
        for number, moment in numbered
    ]
    return Screen("\n\n".join(sections), packed(buttons, most=2, room=PRIVATE_ROW))


def _moment(t: Translator, moment: Moment, number: int) -> str:
    view = moment.view
    lines = [
        f"<b>{coach.heading(t, moment, number)}</b>",
        *coach.situation_lines(t, view),
        hand_text(t, Layout(HandArrangement(view.hand), view.level)),
        *coach.verdict_lines(t, moment),
    ]
    return "\n".join(lines)
