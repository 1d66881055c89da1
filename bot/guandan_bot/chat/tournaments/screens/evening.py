"""The organiser's first page during an event with real cards: what the round waits for, and the next step."""

from functools import partial

from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import MORE, TABLES, ActionMenu, clock_lines, fitted, heading
from guandan_bot.chat.tournaments.screens.door import LATE
from guandan_bot.chat.tournaments.screens.draw import SWAP, draw_lines
from guandan_bot.locales import Translator
from guandan_bot.tournaments import draws, in_person, organiser, rounds, rulings
from guandan_bot.tournaments.model import LAST_MEDAL, Stage, Tournament
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.held import held_lines
from guandan_bot.wording.names import TEAM_MARKS, player_name

MOST_DISPUTES, MOST_LEADERS = 4, 8
# With more tables than this still out, each button shows only its number.
MOST_NAMED = 8


def disputed(tournament: Tournament) -> list[int]:
    return sorted(table for table, reports in tournament.reports.items() if len(reports) > 1)


def still_out(tournament: Tournament) -> list[int]:
    """Return the tables that have neither a result nor a report."""
    return [n for n, pairing in enumerate(tournament.pairings, 1) if not (pairing.outcome or n in tournament.reports)]


def all_are_in(tournament: Tournament) -> bool:
    """Say whether every table has a result, or a report that nobody disputes."""
    return bool(tournament.rounds) and not (still_out(tournament) or disputed(tournament))


def out_lines(t: Translator, tournament: Tournament) -> list[str]:
    """Count the results, and name the tables that are still playing."""
    done = sum(pairing.outcome is not None for pairing in tournament.pairings)
    lines = [t("Results in: {done} of {n}", done=done, n=len(tournament.pairings))]
    if (out := still_out(tournament)) and len(out) < len(tournament.pairings):
        lines.append(t("Tables still out: <b>{tables}</b>", tables=t(", ").join(map(str, out))))
    return lines


def confirm_label(t: Translator, count: int) -> str:
    return t.plural("Confirm {n} report", "Confirm {n} reports", count)


def next_label(t: Translator, tournament: Tournament) -> str:
    if not tournament.rounds:
        return t("Start")
    return t("Next round") if rounds.has_next(tournament) else t("Finish")


def evening_page(menu: ActionMenu) -> Screen:
    return fitted(partial(_round_page if menu.tournament.stage is Stage.ROUND else _break_page, menu))


def _round_page(menu: ActionMenu, name_width: int) -> Screen:
    t, tournament, round = menu.t, menu.tournament, menu.tournament.round_number
    disputes, title = disputed(tournament), words.round_title(t, tournament)
    # The first words are all that a phone's notification shows.
    if disputes:
        title = t("⚠️ Reports differ at table {tables}", tables=t(", ").join(map(str, disputes))) + f" · {title}"
    elif all_are_in(tournament):
        title = t("📝 Every table has reported") + f" · {title}"
    lines = [f"<b>{title}</b>", heading(t, tournament), *clock_lines(t, menu.view), *out_lines(t, tournament)]
    lines += words.reserves_lines(t, tournament, name_width)
    rows: list[Row] = []
    for table in disputes[:MOST_DISPUTES]:
        said, choices = _dispute(menu, table, name_width)
        lines, rows = lines + said, rows + packed(choices, 2, PRIVATE_ROW)
    if waiting := [(n, reports[0]) for n, reports in sorted(tournament.reports.items()) if len(reports) == 1]:
        lines += ["", t("⏳ Reported, and not yet confirmed:")]
    for table, report in waiting:
        winners = report.ruling.winner
        side = tournament.pairings[table - 1].sides[winners or 0]
        names = (
            "" if winners is None else " · " + t("{side} wins", side=words.side_name(t, tournament, side, name_width))
        )
        lines.append(t("Table {n}", n=table) + f"  {words.ruling_text(t, report.ruling)}{names}")
    for table, proposal in tournament.proposals.items():
        waits = t("⏳ Waiting for a yes: {ruling}", ruling=words.ruling_text(t, proposal.ruling))
        lines += ["", t("Table {n}", n=table) + f"  {waits}"]
    lines += held_lines(t, tournament)
    accept = in_person.AcceptReports(round, in_person.latest_report(tournament))
    rows.append(menu.button(confirm_label(t, len(accept.reports(tournament))), accept, "primary"))
    if out := still_out(tournament):
        lines += ["", t("Players report their results. To enter one, tap its table or send <code>/score 3 8:5</code>.")]
    labels = {table: t("Table {n}", n=table) if len(out) <= MOST_NAMED else str(table) for table in out}
    to_enter = (Button(labels[table], taps.DraftResult(tournament.id, round, table, 0, 0)) for table in out)
    rows += [*packed(to_enter, 8, PRIVATE_ROW), menu.button(t("▶ Resume"), organiser.SetPaused(False), "primary")]
    return Screen("\n".join(lines), [*rows, *_other_rows(menu)])


def _dispute(menu: ActionMenu, table: int, name_width: int) -> tuple[list[str], Row]:
    """Word a table's two reports, with a button to choose each."""
    t, tournament = menu.t, menu.tournament
    name = t("Table {n}", n=table)
    lines, buttons = (
        ["", f"⚠️ <b>{name}</b>", words.sides_text(t, tournament, tournament.pairings[table - 1].sides, name_width)],
        [],
    )
    for report in sorted(tournament.reports[table], key=lambda report: report.side):
        result, by = words.ruling_text(t, report.ruling), TEAM_MARKS[report.side] + player_name(t, report.by)
        lines.append(t("{name} reported: <b>{result}</b>", name=by, result=result))
        ruling = rulings.SetResult(tournament.round_number, table, report.ruling.levels, report.ruling.winner)
        buttons += menu.button(f"{name} {result}", ruling)
    return lines, buttons


def _break_page(menu: ActionMenu, name_width: int) -> Screen:
    t, tournament = menu.t, menu.tournament
    lines = [t("<b>✅ All results of round {n} are in</b>", n=tournament.round_number)] if tournament.rounds else []
    lines += [heading(t, tournament), *(clock_lines(t, menu.view) if tournament.paused else []), ""]
    if draws.is_under_way(tournament):
        return Screen("\n".join([*lines, t("One moment…")]), [menu.link(t("Refresh"))])
    if rounds.has_next(tournament):
        lines += draw_lines(t, tournament, name_width)
    else:
        leaders = [row for row in tournament.standings()[:MOST_LEADERS] if row.rank <= LAST_MEDAL]
        lines += [words.standing_text(t, tournament, row) for row in leaders]
        lines += ["", t("Finish makes the results final, and posts the podium.")]
    lines += held_lines(t, tournament)
    go_on = menu.button(next_label(t, tournament), organiser.SkipBreak(tournament.round_number), "primary")
    changes = menu.link(t("Swap…"), SWAP) if draws.movable(tournament) else []
    changes += menu.link(t("Correct a result…"), TABLES) if tournament.rounds else []
    return Screen("\n".join(lines), [go_on, changes, *_other_rows(menu)])


def _other_rows(menu: ActionMenu) -> list[Row]:
    """Return a button for whoever waits for the organiser, and the way to the rest of the menu."""
    t, tournament = menu.t, menu.tournament
    late, claims = sum(map(tournament.is_present, tournament.waiting)), len(tournament.claims)
    return [
        menu.link(t("👋 Latecomers: {n}…", n=late), LATE) if late else [],
        [Button(t("🔗 Claims to answer: {n}…", n=claims), taps.ManageGuests(tournament.id))] if claims else [],
        menu.link(t("More…"), MORE) + menu.in_app() + menu.refresh(),
    ]
