"""The draw of a round with real cards, and the organiser's pages for swapping two entries in it."""

from collections.abc import Callable
from functools import partial

from guandan_bot.chat.screen import Row, Screen
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import ActionMenu, page_of
from guandan_bot.locales import Translator
from guandan_bot.tournaments import draws
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.scoring import EntryId
from guandan_bot.wording import tournaments as words

# The pages' names travel in buttons. The second one's item is the entry that was chosen first.
SWAP, SWAP_WITH = "swap", "swapwith"
ENTRIES_A_PAGE = 10


def draw_lines(t: Translator, tournament: Tournament, name_width: int) -> list[str]:
    """List the next round's tables."""
    round, again = draws.open_round(tournament), draws.rematches(tournament)
    lines = [t("<b>The tables for round {n}</b>", n=tournament.round_number + 1)]
    for number, pairing in enumerate(round.pairings, 1):
        sides = words.sides_text(t, tournament, pairing.sides, name_width).replace("\n", "\n     ")
        lines.append(f"{number}. {sides}" + " ⚠️" * (number in again))
    if round.byes:
        lines.append(t("Bye: {names}", names=t(", ").join(words.entry_name(t, tournament, e) for e in round.byes)))
    if again:
        lines += ["", t("⚠️ A rematch at table {tables}.", tables=t(", ").join(map(str, again)))]
    return lines


def _swap_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t = menu.t
    rows = [menu.link(_label(menu, entry), SWAP_WITH, entry) for entry in draws.movable(menu.tournament)]
    shown, arrows = page_of(rows, at.item, ENTRIES_A_PAGE, partial(taps.Console, at.tournament, SWAP))
    text = t("<b>Swap two entries</b>\nWhich one moves?")
    return Screen(text, [*shown, arrows, menu.link(t("‹ Back"))]) if rows and menu.tournament.plan.in_person else None


def _swap_with_page(menu: ActionMenu, at: taps.Console) -> Screen | None:
    t, tournament = menu.t, menu.tournament
    if at.item not in draws.movable(tournament) or not tournament.plan.in_person:
        return None
    others = draws.partners_for(tournament, at.item)
    shown, arrows = page_of(others, at.part, ENTRIES_A_PAGE, partial(taps.Console, at.tournament, SWAP_WITH, at.item))
    again = draws.rematch_swaps(tournament)[at.item].intersection(shown)
    swaps = [draws.Swap(tournament.draw_serial, at.item, other) for other in shown]
    rows: list[Row] = [menu.button("⚠️" * (swap.other in again) + _label(menu, swap.other), swap) for swap in swaps]
    name = _label(menu, at.item) + words.team_text(t, tournament.entries[at.item])
    lines = [f"<b>{name}</b>", t("With whom do they change places?")]
    lines += [t("⚠️ marks a swap that makes a rematch.")] if again else []
    return Screen("\n".join(lines), [*rows, arrows, menu.link(t("‹ Back"), SWAP)])


def _label(menu: ActionMenu, entry: EntryId) -> str:
    t, pairings = menu.t, draws.open_round(menu.tournament).pairings
    table = next((number for number, pairing in enumerate(pairings, 1) if entry in pairing.entries), 0)
    return f"{t('Table {n}', n=table) if table else t('Bye')} · {words.entry_name(t, menu.tournament, entry)}"


PAGES: dict[str, Callable[[ActionMenu, taps.Console], Screen | None]] = {SWAP: _swap_page, SWAP_WITH: _swap_with_page}
