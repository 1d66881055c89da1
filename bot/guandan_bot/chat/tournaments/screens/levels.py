"""Choosing a table's result by buttons: a grid of levels for each side."""

from collections.abc import Callable
from itertools import product

from msgspec.structs import replace

from guandan_bot.chat.scorekeeper.taps import KeepScore
from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, Screen, Tap, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import TABLE, ActionMenu
from guandan_bot.locales import Translator
from guandan_bot.tournaments.board import TableLine
from guandan_bot.tournaments.rulings import SetResult
from guandan_bot.tournaments.scoring import FIRST_LEVEL, PASSED_ACE
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.names import TEAM_MARKS

_A_ROW = 5


def level_grid(t: Translator, tap_for: Callable[[int], Tap | None]) -> list[Row]:
    """Return a button for each level that has a tap."""
    chosen = ((level, tap_for(level)) for level in range(FIRST_LEVEL, PASSED_ACE + 1))
    buttons = [Button(words.level_text(t, level), tap) for level, tap in chosen if tap]
    return [buttons[start : start + _A_ROW] for start in range(0, len(buttons), _A_ROW)]


def result_page(menu: ActionMenu, draft: taps.DraftResult) -> Screen | None:
    """Ask the organiser for each side's level, and then for whatever those leave open."""
    line = line_of(menu, draft.table)
    if line is None or draft.round != menu.tournament.round_number:
        return None
    if menu.tournament.plan.duplicate or (draft.red and draft.blue):
        return _last_page(menu, line, draft)
    t, side = menu.t, int(draft.red > 0)

    def tap_for(level: int) -> Tap | None:
        if not side:
            return replace(draft, red=level)
        results = _results(menu, replace(draft, blue=level))
        if len(results) == 1 and not results[0].excuses:
            return taps.tap_for(draft.tournament, results[0])
        return replace(draft, blue=level) if results else None

    name = TEAM_MARKS[side] + words.side_name(t, menu.tournament, line.sides[side])
    lines = [*about_table(menu, line), *warnings(menu, line), ""]
    if side and FIRST_LEVEL <= draft.red <= PASSED_ACE:
        lines.append(TEAM_MARKS[0] + words.level_text(t, draft.red))
    lines.append(t("<b>Which level did {name} reach?</b>", name=name))
    last = [Button(t("‹ Back"), replace(draft, red=0))] if side else _ways_out(menu, line)
    return Screen("\n".join(lines), [*level_grid(t, tap_for), last])


def _ways_out(menu: ActionMenu, line: TableLine) -> Row:
    """Return Back and, for a real table that is still playing, the other ways to give it a result."""
    t, tournament = menu.t, menu.tournament
    if line.outcome or not tournament.plan.in_person:
        return menu.link(t("‹ Back"), TABLE, line.number)
    keep = Button(t("Scorekeeper"), KeepScore(tournament.id, tournament.round_number, line.number))
    return [*menu.link(t("‹ Back")), *menu.link(t("Forfeit…"), TABLE, line.number), keep]


def _last_page(menu: ActionMenu, line: TableLine, draft: taps.DraftResult) -> Screen | None:
    """Ask who won a duplicate match or a level one in a knockout, or whether to excuse those who never came."""
    t, lines = menu.t, [*about_table(menu, line), ""]
    # A button already sent can ask for a level below the first.
    results = _results(menu, replace(draft, red=max(draft.red, FIRST_LEVEL), blue=max(draft.blue, FIRST_LEVEL)))
    if not results:
        return None
    back = menu.link(t("‹ Back"), TABLE, line.number)
    if levels := results[0].levels:
        lines.append(t("New result: <b>{levels}</b>", levels=words.levels_text(t, levels)))
        back = [Button(t("‹ Back"), replace(draft, red=0, blue=0))]
    confirm: Row = []
    has_choice = len({result.winner for result in results}) > 1
    for result in results:
        label = t("Drawn") if result.winner is None else t("{side} wins", side=TEAM_MARKS[result.winner])
        label = label if has_choice else t("Set this result")
        if result.excuses:
            confirm += menu.button(t("{result}, and excuse them", result=label), result)
        else:
            confirm += menu.button(label, result, "primary")
    return Screen("\n".join(lines + warnings(menu, line)), [*packed(confirm, 2, PRIVATE_ROW), back])


def _results(menu: ActionMenu, draft: taps.DraftResult) -> list[SetResult]:
    """Return the results that can be set with these levels."""
    table = menu.tournament.plan, draft.round, draft.table, (draft.red, draft.blue)
    every = (SetResult.of(*table, winner, excuses) for excuses, winner in product((False, True), (0, 1, None)))
    return list(filter(menu.allows, dict.fromkeys(every)))


def line_of(menu: ActionMenu, number: int) -> TableLine | None:
    return next((line for line in menu.view.lines if line.number == number), None)


def about_table(menu: ActionMenu, line: TableLine) -> list[str]:
    t = menu.t
    title = f"{words.round_title(t, menu.tournament)} · " + t("Table {n}", n=line.number)
    sides, state = words.sides_text(t, menu.tournament, line.sides), words.state_text(t, line, menu.view)
    return [f"<b>{title}</b>", sides, state, *words.absent_lines(t, menu.tournament, line.outcome)]


def warnings(menu: ActionMenu, line: TableLine) -> list[str]:
    return words.ruling_warnings(menu.t, menu.tournament, menu.actor.id, line.number)
