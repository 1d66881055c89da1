"""The organiser's menu, in private. Its pages lay out the available actions, and hide a page that has none."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, Screen, packed, tab
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import ActionMenu, break_text, heading, page_of
from guandan_bot.locales import N_, Translator
from guandan_bot.tournaments import organiser, rounds
from guandan_bot.tournaments.board import TableLine, TableStage
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.scoring import FIRST_LEVEL, Format
from guandan_bot.tournaments.step import TournamentAction
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.names import TEAM_MARKS

# The pages' names travel in buttons. Each of the plan's choices has a page too, under its own name.
PEOPLE, FINISH = "people", "finish"
ENTRIES, ENTRY, REPLACE, WITHDRAW = "entries", "entry", "replace", "withdraw"
TABLES, TABLE, FORFEIT = "tables", "table", "forfeit"
PEOPLE_A_PAGE, ENTRIES_A_PAGE = 18, 10

_NAMES = {
    "format": N_("Format"),
    "rounds": N_("Rounds"),
    "deals": N_("Deals"),
    "minutes": N_("Minutes"),
    "turn_seconds": N_("Turn"),
    "duplicate": N_("Duplicate"),
    "people_only": N_("People only"),
    "fill_to": N_("Fill to"),
}
_ABOUT = {
    "format": N_(
        "Swiss: entries with near totals meet, with no rematch.\n"
        "Round robin: everyone meets once.\n"
        "Knockout: the loser is out, and the top seeds have the byes.\n"
        "Individual: a new partner each round."
    ),
    "rounds": N_("By the field means 3 to 5 rounds, and fewer for very few entries."),
    "deals": N_("A round ends after so many deals or at its time, whichever comes first. Allow 7 minutes a deal."),
    "minutes": N_("When time is up, the deal in play is finished and no other starts."),
    "duplicate": N_(
        "Every table gets the same cards, and is scored against the others who held them. Nobody can watch."
    ),
    "people_only": N_("An odd one out then waits as a reserve, rather than getting a computer partner."),
    "fill_to": N_("Computers make the field up to so many players. One person can try a tournament this way."),
}


def console_screen(menu: ActionMenu, at: taps.Console) -> Screen:
    """Draw a page of the menu, or the first page if that one has nothing to offer now."""
    page = _choice_page if at.page in _NAMES else _PAGES.get(at.page)
    first = _plan_page if menu.tournament.stage is Stage.ENTRIES else _play_page
    return (page and page(menu, at)) or first(menu)


def page_after(tournament_id: int, action: TournamentAction) -> taps.Console:
    """Return the page to show once an action is done."""
    match action:
        case organiser.RemoveEntrant():
            return taps.Console(tournament_id, PEOPLE)
        case organiser.WithdrawEntry() | organiser.Substitute():
            return taps.Console(tournament_id, ENTRY, action.entry)
        case organiser.AwardForfeit() | organiser.SetResult():
            return taps.Console(tournament_id, TABLE, action.table)
    return taps.Console(tournament_id)


def result_page(menu: ActionMenu, draft: taps.DraftResult) -> Screen | None:
    """Draw a result whose levels are set by steps, and then confirmed. A duplicate match is only won or drawn."""
    t, line = menu.t, _line(menu, draft.table)
    results = [r for r in menu.offered(organiser.SetResult) if (r.round, r.table) == (draft.round, draft.table)]
    # A button already sent can ask for a level below the first.
    asked = max(draft.red, FIRST_LEVEL), max(draft.blue, FIRST_LEVEL)
    shown = [result for result in results if result.levels in (None, asked)]
    if line is None or not shown:
        return None
    lines, rows = [*_about_table(menu, line), ""], []
    if levels := shown[0].levels:
        lines.append(t("New result: <b>{levels}</b>", levels=words.levels_text(t, levels)))
        possible = {result.levels for result in results}

        def stepped(side: int, by: int) -> taps.DraftResult:
            # At either end the button stays and does nothing, so that the next tap lands on no other.
            red, blue = (level + by * (side == own) for own, level in enumerate(levels))
            return replace(draft, red=red, blue=blue) if (red, blue) in possible else draft

        for side, mark in enumerate(TEAM_MARKS):
            down, up = t("{side} level down", side=mark), t("{side} level up", side=mark)
            rows.append([Button(down, stepped(side, -1)), Button(up, stepped(side, 1))])
    confirm: Row = []
    for result in shown:
        label = t("Drawn") if result.winner is None else t("{side} wins", side=TEAM_MARKS[result.winner])
        confirm += menu.button(label if len(shown) > 1 else t("Set this result"), result, "primary")
    back = _link(menu, t("‹ Back"), TABLE, line.number)
    return Screen("\n".join(lines + _warning(t, line)), [*rows, *packed(confirm, 2, PRIVATE_ROW), back])


def _plan_page(menu: ActionMenu) -> Screen:
    t, tournament, plan = menu.t, menu.tournament, menu.tournament.plan
    lines = [heading(t, tournament), *words.plan_lines(t, menu.view), ""]
    lines.append(t("<b>Entered: {n}</b>", n=len(tournament.entrants)))
    lines += [*(menu.why_not(organiser.StartTournament()) or [words.start_text(t, menu.view)]), ""]
    lines.append(t("For a set time or other rules, send words in the group: <code>/tournament 20:00 huaian</code>."))
    changes = {c.name: c for c in menu.offered(organiser.SetPlan) if c.value != getattr(plan, c.name)}
    options: Row = []
    for name in (name for name in _NAMES if name in changes):
        label = t("{option}: {value}", option=t(_NAMES[name]), value=_value(t, name, getattr(plan, name)))
        options += _link(menu, label, name)
    remove = _link(menu, t("Remove…"), PEOPLE) if menu.offered(organiser.RemoveEntrant) else []
    rows = [
        *packed(options, 2, PRIVATE_ROW),
        menu.button(t("Drop the set time"), changes["starts_at"]) if "starts_at" in changes else [],
        remove + _link(menu, t("Call off…"), FINISH),
        menu.button(t("Start"), organiser.StartTournament(), "primary"),
        _link(menu, t("Refresh")),
    ]
    return Screen("\n".join(lines), rows)


def _choice_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, name, now = menu.t, at.page, getattr(menu.tournament.plan, at.page)
    choices = [choice for choice in menu.offered(organiser.SetPlan) if choice.name == name]
    buttons = [tab(_value(t, name, c.value), taps.tap_for(at.tournament, c), c.value == now) for c in choices]
    text = f"<b>{t(_NAMES[name])}</b>" + (f"\n{t(_ABOUT[name])}" if name in _ABOUT else "")
    return Screen(text, [*packed(buttons, 4, PRIVATE_ROW), _link(menu, t("‹ Back"))]) if buttons else None


def _people_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, people = menu.t, menu.tournament.entrants
    buttons = [b for p in people for b in menu.button(f"✕ {short_name(p.name)}", organiser.RemoveEntrant(p.id))]
    shown, arrows = page_of(buttons, at.item, PEOPLE_A_PAGE, partial(taps.Console, at.tournament, PEOPLE))
    text = t("Whom to take off the list? They are told, and cannot enter again.")
    return Screen(text, [*packed(shown, 3, PRIVATE_ROW), arrows, _link(menu, t("‹ Back"))]) if buttons else None


def _play_page(menu: ActionMenu) -> Screen:
    t, view, tournament = menu.t, menu.view, menu.tournament
    lines = [heading(t, tournament), *words.plan_lines(t, view), ""]
    if tournament.stage is Stage.ROUND:
        finished = sum(line.state is TableStage.FINISHED for line in view.lines)
        progress = t("{done} of {n} tables have finished", done=finished, n=len(view.lines))
        lines.append(f"{words.round_title(t, tournament)} · {progress}")
        if tournament.added_minutes:
            lines.append(t("⏱ Minutes added: {n}", n=tournament.added_minutes))
    if tournament.stage is Stage.BREAK or tournament.paused:
        lines.append(break_text(t, view))
    clock = menu.button(t("⏸ Pause"), organiser.SetPaused(True))
    clock += menu.button(t("▶ Resume"), organiser.SetPaused(False), "primary")
    for skip in menu.offered(organiser.SkipBreak):
        clock += menu.button(t("Next round now") if rounds.has_more(tournament) else t("Podium now"), skip)
    for more in menu.offered(organiser.AddTime):
        clock += menu.button(t("Add {n} minutes", n=organiser.MORE_MINUTES), more)
    rows = [
        clock,
        _link(menu, t("Forfeit or correct a result…"), TABLES) if menu.offered(organiser.SetResult) else [],
        _link(menu, t("Replace or withdraw an entry…"), ENTRIES),
        _link(menu, t("Finish early…"), FINISH) + _link(menu, t("Refresh")),
    ]
    return Screen("\n".join(lines), rows)


def _finish_page(menu: ActionMenu, at: taps.Console) -> Screen:
    t, finish = menu.t, partial(organiser.FinishEarly, menu.tournament.round_number)
    if played := menu.tournament.rounds_played:
        text = t("<b>Finish early?</b>\nFinishing now ranks by the rounds that are complete: {n}.", n=played)
    else:
        text = t("<b>Call the tournament off?</b>\nNo round is complete, so there would be no standings.")
    later = menu.button(t("Finish after this round"), finish(now=False), "primary")
    now = menu.button(t("Finish now") if played else t("Call it off"), finish(now=True), "danger")
    return Screen(text, [later, now, _link(menu, t("‹ Back"))])


def _entries_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    buttons: Row = []
    for number, entry in enumerate(tournament.entries):
        buttons += _link(menu, "🚪" * entry.withdrawn + words.entry_name(t, tournament, number), ENTRY, number)
    shown, arrows = page_of(buttons, at.item, ENTRIES_A_PAGE, partial(taps.Console, at.tournament, ENTRIES))
    rows = [*packed(shown, 2, PRIVATE_ROW), arrows, _link(menu, t("‹ Back"))]
    return Screen(t("Which entry?"), rows) if buttons else None


def _entry_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    if at.item not in range(len(tournament.entries)):
        return None
    entry = tournament.entries[at.item]
    lines = [f"<b>{words.ranked_name(t, tournament, at.item, 20)}</b>"]
    lines += [t("{name} (withdrawn)", name=words.member_name(t, m)) for m in entry.members if m.gone and entry.people]
    # These lead to a page that says how to get a reserve, so they are shown even when there is none.
    rows = [
        _link(menu, t("Replace {name}…", name=words.member_name(t, member)), REPLACE, at.item, place)
        for place, member in enumerate(entry.members)
    ]
    if _withdraw_page(menu, at):
        rows.append(_link(menu, t("Withdraw this entry…"), WITHDRAW, at.item))
    return Screen("\n".join(lines), [*rows, _link(menu, t("‹ Back"), ENTRIES, at.item // ENTRIES_A_PAGE)])


def _replace_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    if at.item not in range(len(tournament.entries)) or at.part not in range(len(tournament.entries[at.item].members)):
        return None
    name = words.member_name(t, tournament.entries[at.item].members[at.part])
    if tournament.reserves:
        lines = [t("Who takes the place of {name}, at once? The entry keeps its results.", name=name)]
    else:
        lines = [t("There is no reserve. Whoever is to stand in taps “Be a reserve” on the scoreboard first.")]
    buttons: Row = []
    for reserve in tournament.reserves:
        action = organiser.Substitute(at.item, at.part, reserve.id)
        buttons += menu.button(short_name(reserve.name), action)
        lines += menu.why_not(action)
    last = [*_link(menu, t("‹ Back"), ENTRY, at.item), Button(t("Refresh"), at)]
    return Screen("\n".join(lines), [*packed(buttons, 3, PRIVATE_ROW), last])


def _withdraw_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    if not (withdraw := menu.button(t("Withdraw"), organiser.WithdrawEntry(at.item), "danger")):
        return None
    text = t("<b>Withdraw {entry}?</b>", entry=words.entry_name(t, tournament, at.item, 20)) + "\n"
    if tournament.plan.is_individual:
        text += t("Their results stand, and a computer finishes any match in play.")
    else:
        text += t("Their results stand, and any match in play is forfeited.")
    return Screen(text, [_link(menu, t("‹ Back"), ENTRY, at.item) + withdraw])


def _tables_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t = menu.t
    buttons = [b for line in menu.view.lines for b in _link(menu, t("Table {n}", n=line.number), TABLE, line.number)]
    in_break = menu.tournament.stage is Stage.BREAK
    hold = menu.button(t("⏸ Hold the next round"), organiser.SetPaused(True)) if in_break else []
    text = t("Which table? A result can be changed until the next round begins.")
    return Screen(text, [*packed(buttons, 4, PRIVATE_ROW), hold, _link(menu, t("‹ Back"))]) if buttons else None


def _table_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t = menu.t
    if (line := _line(menu, at.item)) is None:
        return None
    known = line.outcome.levels if line.outcome else line.progress and line.progress.levels
    draft = taps.DraftResult(at.tournament, menu.tournament.round_number, at.item, *(known or (FIRST_LEVEL,) * 2))
    forfeits: Row = []
    for side in (forfeit.side for forfeit in menu.offered(organiser.AwardForfeit) if forfeit.table == at.item):
        forfeits += _link(menu, t("{side} forfeits", side=TEAM_MARKS[side]) + "…", FORFEIT, at.item, side)
    rows = [forfeits, [Button(t("Set the result…"), draft)], _link(menu, t("‹ Back"), TABLES)]
    return Screen("\n".join(_about_table(menu, line)), rows)


def _forfeit_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament, line = menu.t, menu.tournament, _line(menu, at.item)
    award = menu.button(t("Award it"), organiser.AwardForfeit(tournament.round_number, at.item, at.part), "danger")
    if line is None or not award:
        return None
    name = words.side_name(t, tournament, line.sides[at.part], 20)
    lines = [*_about_table(menu, line), "", t("<b>Award a forfeit against {name}?</b>", name=name), *_warning(t, line)]
    return Screen("\n".join(lines), [_link(menu, t("‹ Back"), TABLE, at.item) + award])


_PAGES: dict[str, Callable[[ActionMenu, taps.Console], Screen | None]] = {
    PEOPLE: _people_page,
    FINISH: _finish_page,
    ENTRIES: _entries_page,
    ENTRY: _entry_page,
    REPLACE: _replace_page,
    WITHDRAW: _withdraw_page,
    TABLES: _tables_page,
    TABLE: _table_page,
    FORFEIT: _forfeit_page,
}


def _link(menu: ActionMenu, label: str, page: str = "", item: int = 0, part: int = 0) -> Row:
    return [Button(label, taps.Console(menu.tournament.id, page, item, part))]


def _line(menu: ActionMenu, number: int) -> TableLine | None:
    return next((line for line in menu.view.lines if line.number == number), None)


def _about_table(menu: ActionMenu, line: TableLine) -> list[str]:
    t = menu.t
    title = f"{words.round_title(t, menu.tournament)} · " + t("Table {n}", n=line.number)
    return [f"<b>{title}</b>", words.sides_text(t, menu.tournament, line.sides), words.state_text(t, line, menu.view)]


def _warning(t: Translator, line: TableLine) -> list[str]:
    return [] if line.state is TableStage.FINISHED else [t("⚠️ The match ends at once.")]


def _value(t: Translator, name: str, value: object) -> str:
    if isinstance(value, Format):
        return t(words.FORMATS[value])
    if isinstance(value, bool) or (name == "fill_to" and not value):
        return t("on") if value else t("off")
    if value is None:
        return t("by the field") if name == "rounds" else t("no limit")
    return t("{n} s", n=value) if name == "turn_seconds" else str(value)
