"""Try again's panel."""

from guandan_bot.chat.hand.screens.keyboard import Keyboard
from guandan_bot.chat.hand.screens.sections import Sections, joined
from guandan_bot.chat.hand.screens.selection import Page, Selection
from guandan_bot.chat.practice import taps
from guandan_bot.chat.review.taps import Review
from guandan_bot.chat.screen import Button, Row, Screen
from guandan_bot.locales import Translator
from guandan_bot.practice.view import RetryView
from guandan_bot.wording import story
from guandan_bot.wording.names import Names
from guandan_bot.wording.practice import retry_ending, retry_note, retry_title
from guandan_engine.cards import SEATS

# Of what has followed the reader's last move.
MOST_LINES = 8


def retry_screen(t: Translator, shown: RetryView, selection: Selection, by_rank: bool) -> Screen:
    task, view = shown.task, shown.view
    names = Names(t, (None,) * len(SEATS), view.seat, view.first_seats)
    title = f"<b>{retry_title(t, shown)}</b>"
    if shown.is_over:
        lines = story.turn_lines(t, names, shown.latest, view.level)
        finish = "\n".join(["…", *lines[-MOST_LINES:]] if len(lines) > MOST_LINES else lines)
        verdict, comparison = retry_ending(t, shown)
        again = Button(t("🔁 Another go"), taps.StartOver(shown.table_id), "primary")
        review = Button(t("‹ Review"), Review(task.table, task.deal))
        return Screen(joined(title, finish, "\n".join([f"<b>{verdict}</b>", *comparison])), [[review, again]])
    by_rank = by_rank if shown.arrangement.by_rank is None else shown.arrangement.by_rank
    sections = Sections(t, shown, selection, by_rank, names)
    if selection.page is Page.LAST_TRICK and view.deal.tricks:
        above = sections.last_trick()
    else:
        counter = sections.counter() if task.counter else ""
        above = joined(f"{title}\n{retry_note(t, shown)}", sections.seats(), sections.exchange(), counter)
    return Screen(joined(above, sections.hand(), sections.status()), _Keyboard(t, shown, selection, by_rank).rows())


class _Keyboard(Keyboard):
    def tools(self) -> Row:
        return [Button(self.t("Close"), taps.PutAside(self.table.table_id)), *super().tools()]
