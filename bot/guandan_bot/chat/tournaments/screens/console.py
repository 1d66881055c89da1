"""The organiser's menu, in private. Its pages lay out the available actions, and hide a page that has none."""

from collections.abc import Callable
from functools import partial

from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import (
    FINISH,
    MORE,
    TABLE,
    TABLES,
    ActionMenu,
    break_text,
    door,
    draw,
    heading,
    page_of,
)
from guandan_bot.chat.tournaments.screens.evening import evening_page
from guandan_bot.chat.tournaments.screens.levels import about_table, line_of, result_page, warnings
from guandan_bot.chat.tournaments.screens.setup import PEOPLE, PLAN, board_button, list_rows, setup_screen
from guandan_bot.tournaments import draws, organiser, reserves, rounds, rulings, setup
from guandan_bot.tournaments.board import TableStage
from guandan_bot.tournaments.door import Admit, SetPresent
from guandan_bot.tournaments.model import Stage, Tournament
from guandan_bot.tournaments.step import TournamentAction
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.held import held_lines
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.names import TEAM_MARKS
from guandan_bot.wording.plan import plan_lines

# The pages' names travel in buttons.
ENTRIES, ENTRY, REPLACE, WITHDRAW, ADD = "entries", "entry", "replace", "withdraw", "add"
FORFEIT = "forfeit"
ENTRIES_A_PAGE = 10


ConsolePage = taps.Console | taps.DraftResult


def console_screen(menu: ActionMenu, at: ConsolePage) -> Screen:
    """Draw a page of the menu, or the first page if that one has nothing to offer now."""
    if isinstance(at, taps.DraftResult):
        return result_page(menu, at) or console_screen(menu, taps.Console(at.tournament))
    if screen := (page := _PAGES.get(at.page)) and page(menu, at):
        return screen
    if menu.tournament.stage is Stage.ENTRIES:
        return setup_screen(menu, at)
    return evening_page(menu) if menu.tournament.plan.in_person and at.page != MORE else _play_page(menu)


def page_after(tournament: Tournament, action: TournamentAction) -> taps.Console:
    """Return the page to show once an action is done."""
    tournament_id = tournament.id
    match action:
        case setup.SetPlan() if tournament.plan.in_person and action.name != "in_person":
            return taps.Console(tournament_id, PLAN)
        case SetPresent():
            return door.page_with(tournament, action.user)
        case rulings.SetResult() if tournament.plan.in_person:
            return taps.Console(tournament_id)
        case setup.RemoveEntrant():
            return taps.Console(tournament_id, PEOPLE)
        case organiser.WithdrawEntry() | reserves.Substitute():
            return taps.Console(tournament_id, ENTRY, action.entry)
        case rulings.AwardForfeit() | rulings.SetResult():
            return taps.Console(tournament_id, TABLE, action.table)
    return taps.Console(tournament_id)


def _play_page(menu: ActionMenu) -> Screen:
    """Draw the first page online. With real cards it lies behind More."""
    t, view, tournament = menu.t, menu.view, menu.tournament
    in_person = tournament.plan.in_person
    lines = [heading(t, tournament), *plan_lines(t, view), ""]
    if tournament.stage is Stage.ROUND:
        finished = sum(line.state is TableStage.FINISHED for line in view.lines)
        progress = t("Tables finished: {done} of {n}", done=finished, n=len(view.lines))
        lines.append(f"{words.round_title(t, tournament)} · {progress}")
        if tournament.added_minutes:
            lines.append(t("⏱ Minutes added: {n}", n=tournament.added_minutes))
    if tournament.stage is Stage.BREAK or tournament.paused:
        lines.append(break_text(t, view))
    lines += words.reserves_lines(t, tournament) + held_lines(t, tournament)
    clock = menu.button(t("⏸ Pause"), organiser.SetPaused(True))
    clock += menu.button(t("▶ Resume"), organiser.SetPaused(False), "primary")
    for skip in () if in_person else menu.offered(organiser.SkipBreak):
        clock += menu.button(t("Next round now") if rounds.has_more(tournament) else t("Podium now"), skip)
    for more in menu.offered(organiser.AddTime):
        clock += menu.button(t("Add {n} minutes", n=organiser.MORE_MINUTES), more)
    rows = [
        clock,
        menu.link(t("Forfeit or correct a result…"), TABLES) if view.lines else [],
        menu.link(t("Replace or withdraw an entry…"), ENTRIES),
        menu.link(t("Make a new entry of reserves…"), ADD) if menu.offered(reserves.AddEntry) else [],
    ]
    if in_person:
        swap = menu.link(t("Swap…"), draw.SWAP) if draws.movable(tournament) else []
        late = menu.link(t("Let someone in…"), door.LATE) if menu.offered(Admit) else []
        rows += [swap + late, *list_rows(menu)]
    else:
        rows.append(board_button(menu) + menu.in_app())
    rows.append(menu.link(t("Finish early…"), FINISH) + menu.link(t("‹ Back") if in_person else t("Refresh")))
    return Screen("\n".join(lines), rows)


def _finish_page(menu: ActionMenu, at: taps.Console) -> Screen:
    t, finish = menu.t, partial(organiser.FinishEarly, menu.tournament.round_number)
    if played := menu.tournament.rounds_played:
        text = t("<b>Finish early?</b>\nFinishing now ranks by the rounds that are complete: {n}.", n=played)
    else:
        text = t("<b>Call the tournament off?</b>\nNo round is complete, so there would be no standings.")
    later = menu.button(t("Finish after this round"), finish(now=False), "primary")
    now = menu.button(t("Finish now") if played else t("Call it off"), finish(now=True), "danger")
    return Screen(text, [later, now, menu.link(t("‹ Back"))])


def _entries_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    buttons: Row = []
    for number, entry in enumerate(tournament.entries):
        buttons += menu.link("🚪" * entry.withdrawn + words.entry_name(t, tournament, number), ENTRY, number)
    shown, arrows = page_of(buttons, at.item, ENTRIES_A_PAGE, partial(taps.Console, at.tournament, ENTRIES))
    rows = [*packed(shown, 2, PRIVATE_ROW), arrows, menu.link(t("‹ Back"))]
    return Screen(t("Which entry?"), rows) if buttons else None


def _entry_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    if at.item not in range(len(tournament.entries)):
        return None
    entry = tournament.entries[at.item]
    lines = [f"<b>{words.ranked_name(t, tournament, at.item, 20)}</b>{words.team_text(t, entry)}"]
    lines += [t("{name} (withdrawn)", name=words.member_name(t, m)) for m in entry.members if m.gone and entry.people]
    # These lead to a page that says how to get a reserve, so they are shown even when there is none.
    rows = [
        menu.link(t("Replace {name}…", name=words.seated_name(t, member)), REPLACE, at.item, place)
        for place, member in enumerate(entry.members)
    ]
    if _withdraw_page(menu, at):
        rows.append(menu.link(t("Withdraw this entry…"), WITHDRAW, at.item))
    lines += held_lines(t, tournament)
    return Screen("\n".join(lines), [*rows, menu.link(t("‹ Back"), ENTRIES, at.item // ENTRIES_A_PAGE)])


def _replace_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    if at.item not in range(len(tournament.entries)) or at.part not in range(len(tournament.entries[at.item].members)):
        return None
    name = words.seated_name(t, tournament.member_at((at.item, at.part)))
    if substitutes := reserves.substitutes_for(tournament, (at.item, at.part)):
        lines = [t("Who takes the place of {name}, at once? The entry keeps its results.", name=name)]
    elif tournament.plan.in_person:
        lines = [t("There is no reserve. To make one, send /entries with their name.")]
    else:
        lines = [t("There is no reserve. Whoever is to stand in taps “Be a reserve” on the scoreboard first.")]
    buttons: Row = []
    for reserve in substitutes:
        action = reserves.Substitute(at.item, at.part, reserve.id)
        buttons += menu.button(short_name(reserve.name), action)
        for_now = t("{name} has an entry of their own, and would play this round only.", name=short_name(reserve.name))
        is_borrowed = tournament.is_reserve(reserve.id) and rounds.has_own_place(tournament, reserve.id)
        lines += menu.why_not(action) or [for_now] * is_borrowed
    last = [*menu.link(t("‹ Back"), ENTRY, at.item), *menu.refresh(REPLACE, at.item, at.part)]
    return Screen("\n".join(dict.fromkeys(lines)), [*packed(buttons, 3, PRIVATE_ROW), last])


def _add_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    """Draw the choice of a new entry's first player or, once `at.item` names them, of their partner."""
    t, tournament, offered = menu.t, menu.tournament, menu.offered(reserves.AddEntry)
    names = {player.id: short_name(player.name) for player in tournament.reserves} | {0: t("🤖Bot")}
    if chosen := [add for add in offered if add.user == at.item]:
        text, back = t("Who is {name}'s partner?", name=names[at.item]), ADD
        buttons = [
            b for add in sorted(chosen, key=lambda add: not add.partner) for b in menu.button(names[add.partner], add)
        ]
    elif tournament.plan.is_individual:
        text, back = t("Who joins the tournament?"), ""
        buttons = [button for add in offered for button in menu.button(names[add.user], add)]
    else:
        text, back = t("Who is the new pair's first player?"), ""
        buttons = [b for user in dict.fromkeys(add.user for add in offered) for b in menu.link(names[user], ADD, user)]
    text += "\n" + t("A new entry plays from the next round, with nothing for the rounds that it missed.")
    return Screen(text, [*packed(buttons, 3, PRIVATE_ROW), menu.link(t("‹ Back"), back)]) if buttons else None


def _withdraw_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    if not (withdraw := menu.button(t("Withdraw"), organiser.WithdrawEntry(at.item), "danger")):
        return None
    text = t("<b>Withdraw {entry}?</b>", entry=words.entry_name(t, tournament, at.item, 20)) + "\n"
    if tournament.plan.in_person:
        text += t("Their results stand. A match that they are in still needs its result, or a forfeit.")
    elif tournament.plan.is_individual:
        text += t("Their results stand. They forfeit any match in play, and a computer finishes it for their partner.")
    else:
        text += t("Their results stand, and any match in play is forfeited.")
    return Screen(text, [menu.link(t("‹ Back"), ENTRY, at.item) + withdraw])


def _tables_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t = menu.t
    buttons = [b for line in menu.view.lines for b in menu.link(t("Table {n}", n=line.number), TABLE, line.number)]
    in_break = menu.tournament.stage is Stage.BREAK and not menu.tournament.plan.in_person
    hold = menu.button(t("⏸ Hold the next round"), organiser.SetPaused(True)) if in_break else []
    text = t("Which table? A result can be changed until the next round begins.")
    return Screen(text, [*packed(buttons, 4, PRIVATE_ROW), hold, menu.link(t("‹ Back"))]) if buttons else None


def _table_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t = menu.t
    if (line := line_of(menu, at.item)) is None:
        return None
    draft = taps.DraftResult(at.tournament, menu.tournament.round_number, at.item, 0, 0)
    forfeits: Row = []
    for side in (forfeit.side for forfeit in menu.offered(rulings.AwardForfeit) if forfeit.table == at.item):
        forfeits += menu.link(t("{side} forfeits", side=TEAM_MARKS[side]) + "…", FORFEIT, at.item, side)
    rows = [forfeits, [Button(t("Set the result…"), draft)], menu.link(t("‹ Back"), TABLES)]
    lines = about_table(menu, line)
    if proposal := menu.tournament.proposals.get(at.item):
        lines += ["", t("⏳ Waiting for a yes: {ruling}", ruling=words.ruling_text(t, proposal.ruling))]
    return Screen("\n".join(lines), rows)


def _forfeit_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament, line = menu.t, menu.tournament, line_of(menu, at.item)
    award = menu.button(t("Award it"), rulings.AwardForfeit(tournament.round_number, at.item, at.part), "danger")
    if line is None or not award:
        return None
    name = words.side_name(t, tournament, line.sides[at.part], 20)
    lines = [
        *about_table(menu, line),
        "",
        t("<b>Award a forfeit against {name}?</b>", name=name),
        *warnings(menu, line),
    ]
    return Screen("\n".join(lines), [menu.link(t("‹ Back"), TABLE, at.item) + award])


_PAGES: dict[str, Callable[[ActionMenu, taps.Console], Screen | None]] = {
    FINISH: _finish_page,
    ENTRIES: _entries_page,
    ENTRY: _entry_page,
    REPLACE: _replace_page,
    WITHDRAW: _withdraw_page,
    ADD: _add_page,
    TABLES: _tables_page,
    TABLE: _table_page,
    FORFEIT: _forfeit_page,
    **door.PAGES,
    **draw.PAGES,
}
