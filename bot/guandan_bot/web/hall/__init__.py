"""What a visitor sees when there is no table to show."""

from msgspec.structs import replace

from guandan_bot.locales import Translator
from guandan_bot.tables.actions import available
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.conduct import leavers
from guandan_bot.tables.model import Player, Table
from guandan_bot.tables.seating import opening
from guandan_bot.web.replies import Nothing
from guandan_bot.web.requests import DAILY_PUZZLE, NEXT_PUZZLE
from guandan_bot.web.services import WebServices
from guandan_bot.web.state import PageButton
from guandan_bot.web.table.actions import menu
from guandan_bot.web.table.reader import adjournment
from guandan_bot.wording.actions import vote_lines
from guandan_bot.wording.markup import plain
from guandan_bot.wording.notices import left_lines


def unseated(t: Translator, services: WebServices, user_id: int) -> Nothing:
    """Return the screen of someone with no table: first any match that they can go back to, and then what else."""
    text = t("You are not at a table. Join one in your group, or play the computers.")
    aside = opening.suspended_game(services.tables, user_id)
    solo = PageButton("solo", t("Go on with my game") if aside else t("Play the computers"), style="primary")
    buttons = [
        solo,
        PageButton("puzzle", t("🧩 Puzzles"), to=NEXT_PUZZLE),
        PageButton("daily", t("📅 Daily puzzle"), to=DAILY_PUZZLE),
    ]
    if tournament := services.tournaments.of_user(user_id):
        text = t("Your table for the next round will open here.")
        buttons = [PageButton("standings", t("Standings"), style="primary", to=f"s{tournament.id}")]
    if held := [table for table in services.tables.holding(user_id) if table is not aside]:
        table = max(held, key=lambda table: (not table.adjourned, table.clocks.ready_by or 0, table.id))
        back = menu(t, table, available(table, Actor(Player(user_id, ""))), user_id)
        text, buttons = _held_text(t, table, user_id), [*back, *(replace(each, style="") for each in buttons[:2])]
    return Nothing(text, [*buttons, _to_chat(t, services)])


def _held_text(t: Translator, table: Table, user_id: int) -> str:
    if table.chairs[seat := table.holders[user_id]].leaving:
        lines = left_lines(t, leavers.cost_of_leaving(table, seat))
    else:
        lines = [adjournment(t, table), *(vote_lines(t, table)[:1] if table.votes.is_open else ())]
    return plain("\n".join(lines))


def refused(t: Translator, services: WebServices, why: str) -> Nothing:
    """Return the screen that says why something could not be opened. `why` is HTML."""
    return Nothing(plain(why), [PageButton("open", t("My table"), style="primary", to=""), _to_chat(t, services)])


def _to_chat(t: Translator, services: WebServices) -> PageButton:
    return PageButton("chat", t("Open the private chat"), link=services.chat_link)
