"""The day's puzzle in a group: its position and its solvers, and nothing of its answer."""

from guandan_bot.chat.hand.screens.sections import joined
from guandan_bot.chat.practice import taps
from guandan_bot.chat.practice.screens.position import facing_text, position_text
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.locales import Translator
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.practice import puzzle_title
from guandan_data.practice import Solver
from guandan_engine.puzzles import Puzzle

MOST_NAMED = 15


def daily_screen(t: Translator, day: int, puzzle: Puzzle, named: list[Solver], solvers: int) -> Screen:
    title, match = f"<b>{puzzle_title(t, day)}</b>\n" + t("Difficulty {n}", n=puzzle.rating), puzzle.match()
    text = joined(title, position_text(t, puzzle, match) + "\n" + facing_text(t, match), _solvers(t, named, solvers))
    solve = Button(t("🧩 Solve it in private"), taps.SolveInPrivate(day), "primary")
    return Screen(text, [[solve], [Button(t("🔄 Who has solved it?"), taps.RefreshSolvers(day))]])


def _solvers(t: Translator, named: list[Solver], solvers: int) -> str:
    if not solvers:
        return t("Nobody here has solved it yet.")
    lines = [t("<b>Solved here: {n}</b> (⭐ first go, 🔥 days in a row)", n=solvers)]
    for solver in named:
        streak = f" 🔥{solver.streak}" if solver.streak > 1 else ""
        lines.append(f"{'⭐' if solver.first_go else '✅'} {short_name(solver.name)}{streak}")
    if solvers > len(named):
        lines.append("…")
    return "\n".join(lines)
