"""The organiser's menu, in private."""

from collections.abc import Callable
from functools import partial

from guandan_bot.chat.screen import Button, Row, Screen
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import console_entries, console_plan, console_tables
from guandan_bot.chat.tournaments.screens.entry import heading
from guandan_bot.chat.tournaments.screens.scoreboard import break_text
from guandan_bot.locales import Translator
from guandan_bot.tournaments import plan, rounds
from guandan_bot.tournaments.board import TableStage, TournamentView
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.organiser import MORE_MINUTES
from guandan_bot.wording import tournaments as words

FINISH = "finish"


def console_screen(t: Translator, view: TournamentView, at: taps.Console) -> Screen:
    """A page that does not fit the present stage gives the first."""
    pages: dict[str, Callable[[Translator, TournamentView, taps.Console], Screen | None]] = {FINISH: _finish_page}
    if view.tournament.stage is Stage.ENTRIES:
        pages |= dict.fromkeys(plan.CHOICES, console_plan.choice_page)
        pages[console_plan.PEOPLE] = console_plan.people_page
    else:
        pages |= console_entries.PAGES | console_tables.PAGES
    page = pages.get(at.page)
    return (page and page(t, view, at)) or _first_page(t, view)


def _first_page(t: Translator, view: TournamentView) -> Screen:
    tournament = view.tournament
    to = partial(taps.Console, tournament.id)
    lines = [heading(t, tournament), *words.plan_lines(t, view), ""]
    if tournament.stage is Stage.ENTRIES:
        lines += [t("<b>Entered: {n}</b>", n=len(tournament.entrants)), words.start_text(t, view), ""]
        lines.append(
            t("For a set time or other rules, send words in the group: <code>/tournament 20:00 huaian</code>.")
        )
        rest = [Button(t("Remove…"), to(console_plan.PEOPLE)), Button(t("Call off…"), to(FINISH))]
        start = Button(t("Start"), taps.Start(tournament.id), "primary")
        return Screen("\n".join(lines), [*console_plan.option_rows(t, tournament), rest, [start]])
    if tournament.stage is Stage.ROUND:
        finished = sum(line.state is TableStage.FINISHED for line in view.lines)
        progress = t("{done} of {n} tables have finished", done=finished, n=len(view.lines))
        lines.append(f"{words.round_title(t, tournament)} · {progress}")
    if tournament.stage is Stage.ROUND and tournament.added_minutes:
        lines.append(t("⏱ Minutes added: {n}", n=tournament.added_minutes))
    if tournament.stage is Stage.BREAK or tournament.paused:
        lines.append(break_text(t, view))
    rows = [
        _clock_row(t, view),
        [Button(t("Forfeit or correct a result…"), to(console_tables.TABLES))],
        [Button(t("Replace or withdraw an entry…"), to(console_entries.ENTRIES))],
        [Button(t("Finish early…"), to(FINISH)), Button(t("Refresh"), to())],
    ]
    return Screen("\n".join(lines), rows)


def _clock_row(t: Translator, view: TournamentView) -> Row:
    tournament = view.tournament
    label = t("▶ Resume") if tournament.paused else t("⏸ Pause")
    row = [Button(label, taps.Pause(tournament.id, not tournament.paused), "primary" if tournament.paused else None)]
    if tournament.stage is Stage.BREAK:
        label = t("Next round now") if rounds.has_more(tournament) else t("Podium now")
        row.append(Button(label, taps.SkipBreak(tournament.id, tournament.round_number)))
    elif tournament.plan.minutes:
        more = taps.AddTime(tournament.id, tournament.round_number, tournament.added_minutes + MORE_MINUTES)
        row.append(Button(t("Add {n} minutes", n=MORE_MINUTES), more))
    return row


def _finish_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen:
    tournament = view.tournament
    finish = partial(taps.Finish, tournament.id, tournament.round_number)
    if tournament.rounds_played:
        text = t(
            "<b>Finish early?</b>\nFinishing now ranks by the rounds that are complete: {n}.",
            n=tournament.rounds_played,
        )
        rows = [[Button(t("Finish now"), finish(now=True), "danger")]]
    else:
        text = t("<b>Call the tournament off?</b>\nNo round is complete, so there would be no standings.")
        rows = [[Button(t("Call it off"), finish(now=True), "danger")]]
    if tournament.stage is Stage.ROUND and tournament.round_number < tournament.planned_rounds:
        rows.insert(0, [Button(t("Finish after this round"), finish(now=False), "primary")])
    return Screen(text, [*rows, [Button(t("‹ Back"), taps.Console(tournament.id))]])
