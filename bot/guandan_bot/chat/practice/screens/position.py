"""A puzzle's four open hands, and the group's post of the day's puzzle, which tells nothing of its answer."""

from guandan_bot.chat.hand.screens.layout import LINE_WIDTH
from guandan_bot.chat.hand.screens.sections import joined
from guandan_bot.chat.practice import taps
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.locales import Translator
from guandan_bot.wording import puzzles
from guandan_bot.wording.cards import cards_text, play_text
from guandan_bot.wording.markup import plain, short_name, width
from guandan_bot.wording.names import PLACES, TEAM_MARKS
from guandan_bot.wording.practice import SeatNames, level_text, puzzle_title
from guandan_bot.wording.story import count_text
from guandan_data.practice import Solver
from guandan_engine.cards import SEATS, Seat, in_order, team_of
from guandan_engine.puzzles import Puzzle
from guandan_engine.state import Match


def position_text(t: Translator, puzzle: Puzzle, match: Match) -> str:
    """Return the four hands and the goal. The solver's come last, where a small screen still shows them."""
    hands = "\n".join(f"<blockquote>{_hand(t, match, seat)}</blockquote>" for seat in (*SEATS[1:], SEATS[0]))
    return f"{hands}\n{level_text(t, puzzle.level)}\n🎯 <b>{puzzles.goal_text(t, puzzle)}</b>"


def facing_text(t: Translator, match: Match) -> str:
    if (top := match.deal.top) is None:
        return t("<b>Your lead:</b> play anything.")
    play = t("<b>To beat:</b> {play}", play=play_text(t, top.play, match.deal.level))
    return _on_a_line(play, t("({name})", name=SeatNames(t)(top.seat)))


def _hand(t: Translator, match: Match, seat: Seat) -> str:
    deal = match.deal
    name = f"{TEAM_MARKS[team_of(seat)]}<b>{SeatNames(t)(seat)}</b>"
    if seat in deal.out:
        return f"{name} {t(PLACES[deal.out.index(seat)])}"
    hand = in_order(match.hands[seat], deal.level)[::-1]
    return _on_a_line(f"{name} {count_text(t, len(hand), announced=False)}", cards_text(t, hand, deal.level))


def _on_a_line(first: str, second: str) -> str:
    """Join two texts on one line, or on two if a phone would break the line inside the second."""
    return first + (" " if width(plain(first + second)) < LINE_WIDTH else "\n") + second


MOST_NAMED = 15


def daily_screen(t: Translator, day: int, puzzle: Puzzle, named: list[Solver], solvers: int) -> Screen:
    title, match = f"<b>{puzzle_title(t, day)}</b>\n" + t("Difficulty {n}", n=puzzle.rating), puzzle.match()
    text = joined(title, position_text(t, puzzle, match) + "\n" + facing_text(t, match), _solvers(t, named, solvers))
    solve = Button(t("🧩 Solve it in private"), taps.SolveInPrivate(day), "primary")
    return Screen(text, [[solve], [Button(t("🔄 Who has solved it?"), taps.RefreshSolvers(day))]])


def _solvers(t: Translator, named: list[Solver], solvers: int) -> str:
    if not solvers:
        return t("Nobody here has solved it yet.")
    lines = [t("<b>Solved here: {n}</b> (⭐ first attempt, 🔥 days in a row)", n=solvers)]
    for solver in named:
        streak = f" 🔥{solver.streak}" if solver.streak > 1 else ""
        lines.append(f"{'⭐' if solver.first_attempt else '✅'} {short_name(solver.name)}{streak}")
    if solvers > len(named):
        lines.append("…")
    return "\n".join(lines)
