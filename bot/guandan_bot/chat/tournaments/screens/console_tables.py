"""The organiser's pages for awarding a forfeit and setting a result."""

from functools import partial

from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.locales import Translator
from guandan_bot.tournaments.board import TableLine, TableStage, TournamentView
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.outcomes import FIRST_LEVEL, PASSED_ACE, Format
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.names import TEAM_MARKS

TABLES, TABLE, FORFEIT = "tables", "table", "forfeit"


def result_page(t: Translator, view: TournamentView, draft: taps.DraftResult) -> Screen | None:
    """Levels are set by steps, and then confirmed. A duplicate match has none, so it is only won or drawn."""
    tournament = view.tournament
    if draft.round != tournament.round_number or (line := _line(view, draft.table)) is None:
        return None
    red, blue = (max(FIRST_LEVEL, min(level, PASSED_ACE)) for level in (draft.red, draft.blue))
    correct = partial(taps.Correct, tournament.id, draft.round, line.number, red, blue)
    winners = [Button(t("{side} wins", side=mark), correct(side), "primary") for side, mark in enumerate(TEAM_MARKS)]
    lines = [*_about(t, view, line), ""]
    if tournament.plan.duplicate:
        rows = [winners, [Button(t("Drawn"), correct(), "primary")]]
    else:
        lines.append(t("New result: <b>{levels}</b>", levels=words.levels_text(t, (red, blue))))
        needs_winner = red == blue and tournament.plan.format is Format.KNOCKOUT
        confirm = winners if needs_winner else [Button(t("Set this result"), correct(), "primary")]
        rows = [*_steppers(t, taps.DraftResult(tournament.id, draft.round, line.number, red, blue)), confirm]
    if line.state is not TableStage.FINISHED:
        lines.append(t("⚠️ The match ends at once."))
    return Screen("\n".join(lines), [*rows, [Button(t("‹ Back"), taps.Console(tournament.id, TABLE, line.number))]])


def _list_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen:
    tournament = view.tournament
    to = partial(taps.Console, tournament.id)
    text = t("Which table? A result can be changed until the next round begins.")
    buttons = (Button(t("Table {n}", n=line.number), to(TABLE, line.number)) for line in view.lines)
    hold: Row = []
    if tournament.stage is Stage.BREAK and not tournament.paused:
        hold = [Button(t("⏸ Hold the next round"), taps.Pause(tournament.id, True))]
    return Screen(text, [*packed(buttons, 4, PRIVATE_ROW), hold, [Button(t("‹ Back"), to())]])


def _table_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen | None:
    tournament = view.tournament
    if (line := _line(view, at.item)) is None:
        return None
    to = partial(taps.Console, tournament.id)
    known = line.outcome.levels if line.outcome else line.progress and line.progress.levels
    draft = taps.DraftResult(tournament.id, tournament.round_number, line.number, *(known or (FIRST_LEVEL,) * 2))
    forfeits = [
        Button(t("{side} forfeits", side=mark) + "…", to(FORFEIT, line.number, side))
        for side, mark in enumerate(TEAM_MARKS)
    ]
    rows = [forfeits, [Button(t("Set the result…"), draft)], [Button(t("‹ Back"), to(TABLES))]]
    return Screen("\n".join(_about(t, view, line)), rows)


def _forfeit_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen | None:
    tournament = view.tournament
    if (line := _line(view, at.item)) is None or at.part not in (0, 1):
        return None
    name = words.side_name(t, tournament, line.sides[at.part], 20)
    lines = [*_about(t, view, line), "", t("<b>Award a forfeit against {name}?</b>", name=name)]
    if line.state is not TableStage.FINISHED:
        lines.append(t("⚠️ The match ends at once."))
    award = taps.Forfeit(tournament.id, tournament.round_number, line.number, at.part)
    back = Button(t("‹ Back"), taps.Console(tournament.id, TABLE, line.number))
    return Screen("\n".join(lines), [[back, Button(t("Award it"), award, "danger")]])


def _steppers(t: Translator, draft: taps.DraftResult) -> list[Row]:
    to = partial(taps.DraftResult, draft.tournament, draft.round, draft.table)
    red, blue = draft.red, draft.blue
    steps = (to(red - 1, blue), to(_higher(red, blue), blue)), (to(red, blue - 1), to(red, _higher(blue, red)))
    return [
        [Button(t("{side} level down", side=mark), down), Button(t("{side} level up", side=mark), up)]
        for mark, (down, up) in zip(TEAM_MARKS, steps, strict=True)
    ]


def _higher(level: int, other: int) -> int:
    """Only one side can pass A."""
    return min(level + 1, PASSED_ACE - 1 if other == PASSED_ACE else PASSED_ACE)


def _line(view: TournamentView, number: int) -> TableLine | None:
    return next((line for line in view.lines if line.number == number), None)


def _about(t: Translator, view: TournamentView, line: TableLine) -> list[str]:
    title = f"{words.round_title(t, view.tournament)} · " + t("Table {n}", n=line.number)
    return [f"<b>{title}</b>", words.sides_text(t, view.tournament, line.sides), words.state_text(t, line, view)]


PAGES = {TABLES: _list_page, TABLE: _table_page, FORFEIT: _forfeit_page}
