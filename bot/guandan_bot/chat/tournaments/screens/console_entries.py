"""The organiser's pages for replacing and withdrawing entries."""

from functools import partial

from guandan_bot.chat.screen import PRIVATE_ROW, Button, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens.paging import page_of
from guandan_bot.locales import Translator
from guandan_bot.tournaments.board import TournamentView
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import short_name

ENTRIES, ENTRY, REPLACE, WITHDRAW = "entries", "entry", "replace", "withdraw"
ENTRIES_A_PAGE = 10


def _list_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen:
    tournament = view.tournament
    to = partial(taps.Console, tournament.id)
    shown, arrows = page_of(range(len(tournament.entries)), at.item, ENTRIES_A_PAGE, partial(to, ENTRIES))
    buttons = (
        Button(("🚪" if tournament.entries[n].withdrawn else "") + words.entry_name(t, tournament, n), to(ENTRY, n))
        for n in shown
    )
    return Screen(t("Which entry?"), [*packed(buttons, 2, PRIVATE_ROW), arrows, [Button(t("‹ Back"), to())]])


def _entry_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen | None:
    tournament = view.tournament
    if at.item not in range(len(tournament.entries)):
        return None
    entry, to = tournament.entries[at.item], partial(taps.Console, tournament.id)
    name = words.entry_name(t, tournament, at.item, 20)
    lines = [f"<b>{t('{name} (withdrawn)', name=name) if entry.withdrawn else name}</b>"]
    lines += [t("{name} (withdrawn)", name=words.member_name(t, m)) for m in entry.members if m.gone and entry.people]
    rows = [
        [Button(t("Replace {name}…", name=words.member_name(t, member)), to(REPLACE, at.item, place))]
        for place, member in enumerate(entry.members)
    ]
    if not entry.withdrawn:
        rows.append([Button(t("Withdraw this entry…"), to(WITHDRAW, at.item))])
    return Screen("\n".join(lines), [*rows, [Button(t("‹ Back"), to(ENTRIES, at.item // ENTRIES_A_PAGE))]])


def _replace_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen | None:
    tournament = view.tournament
    if at.item not in range(len(tournament.entries)) or at.part not in range(len(tournament.entries[at.item].members)):
        return None
    name = words.member_name(t, tournament.entries[at.item].members[at.part])
    if tournament.reserves:
        text = t("Who takes the place of {name}, at once? The entry keeps its results.", name=name)
    else:
        text = t("There is no reserve. Whoever is to stand in taps “Be a reserve” on the scoreboard first.")
    buttons = (
        Button(short_name(player.name), taps.Substitute(tournament.id, at.item, at.part, player.id))
        for player in tournament.reserves
    )
    last = [Button(t("‹ Back"), taps.Console(tournament.id, ENTRY, at.item)), Button(t("Refresh"), at)]
    return Screen(text, [*packed(buttons, 3, PRIVATE_ROW), last])


def _withdraw_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen | None:
    tournament = view.tournament
    if at.item not in range(len(tournament.entries)):
        return None
    text = t("<b>Withdraw {entry}?</b>", entry=words.entry_name(t, tournament, at.item, 20)) + "\n"
    if tournament.plan.is_individual:
        text += t("Their results stand, and a computer finishes any match in play.")
    else:
        text += t("Their results stand, and any match in play is forfeited.")
    back = Button(t("‹ Back"), taps.Console(tournament.id, ENTRY, at.item))
    return Screen(text, [[back, Button(t("Withdraw"), taps.WithdrawEntry(tournament.id, at.item), "danger")]])


PAGES = {ENTRIES: _list_page, ENTRY: _entry_page, REPLACE: _replace_page, WITHDRAW: _withdraw_page}
