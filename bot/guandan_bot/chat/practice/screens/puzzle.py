"""A puzzle's panel."""

from guandan_bot.chat.hand import taps as hand_taps
from guandan_bot.chat.hand.screens.keyboard import Keyboard
from guandan_bot.chat.hand.screens.sections import Sections, joined
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.practice import taps
from guandan_bot.chat.practice.screens.position import facing_text, position_text
from guandan_bot.chat.screen import Button, Row, Screen
from guandan_bot.locales import Translator
from guandan_bot.practice.model import Ending
from guandan_bot.practice.view import PuzzleView
from guandan_bot.wording import story
from guandan_bot.wording.practice import SeatNames, difficulty_text, puzzle_ending, puzzle_title
from guandan_engine.cards import Seat


def puzzle_screen(t: Translator, shown: PuzzleView, selection: Selection) -> Screen:
    task = shown.task
    heading = f"<b>{puzzle_title(t, task.day)}</b>\n{difficulty_text(t, task)}"
    if task.ending:
        # The explanation speaks of the first position, and a refutation of the one before the mistake.
        match = shown.match if task.mistake else task.puzzle.match()
        title, lines = puzzle_ending(t, shown)
        ending = "\n".join(lines if task.mistake else [f"<b>{title}</b>", *lines])
        position = position_text(t, task.puzzle, match) + "\n" + facing_text(t, match)
        return Screen(joined(heading, position, ending), _after(t, shown))
    sections = _Sections(t, shown, selection, True, SeatNames(t))
    latest = "\n".join(story.turn_lines(t, sections.names, shown.latest, shown.view.level))
    turn = (t("✅ Right so far.") + " " if latest else "") + t("👉 Your turn") + "\n" + sections.status()
    text = joined(heading, latest, position_text(t, task.puzzle, shown.match), turn)
    return Screen(text, _Keyboard(t, shown, selection, by_rank=True).rows())


def _after(t: Translator, shown: PuzzleView) -> list[Row]:
    go, failed = shown.table_id, shown.task.ending is Ending.FAILED
    again = Button(t("🔁 Retry"), taps.StartOver(go), "primary" if failed else None)
    following = Button(t("Next puzzle ›"), taps.NextPuzzle(), None if failed else "primary")
    answer = [Button(t("💡 Answer"), taps.ShowAnswer(go))] if failed else []
    daily = [] if shown.task.day else [Button(t("📅 Daily puzzle"), taps.DailyPuzzle())]
    return [[again, *answer], [*daily, following]]


class _Sections(Sections):
    def placed(self, seat: Seat) -> str:
        return self.names(seat)


class _Keyboard(Keyboard):
    def tools(self) -> Row:
        t, go = self.t, self.table.table_id
        clear = Button(t("Clear"), hand_taps.SelectCards(*self.hand_at, ""))
        return [Button(t("Close"), taps.PutAside(go)), Button(t("🏳 Give up"), taps.ShowAnswer(go)), clear]
