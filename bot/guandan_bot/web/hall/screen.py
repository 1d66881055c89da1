"""What a visitor sees when there is no table to show."""

from msgspec.structs import replace

from guandan_bot.locales import Translator
from guandan_bot.tables.actions import available
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Player
from guandan_bot.tables.seating import opening
from guandan_bot.web.practice.links import puzzle_actions
from guandan_bot.web.replies import Nothing
from guandan_bot.web.services import WebServices
from guandan_bot.web.state import Action
from guandan_bot.web.table.actions import button
from guandan_bot.wording.markup import plain


def unseated(t: Translator, services: WebServices, user_id: int) -> Nothing:
    aside = opening.suspended_game(services.tables, user_id)
    solo = Action("solo", t("Go on with my game") if aside else t("Play the computers"), style="primary")
    if held := [table for table in services.tables.holding(user_id) if table.origin.has_company]:
        table = max(held, key=lambda table: (not table.adjourned, table.id))
        buttons = [button(t, table, action, user_id) for action in available(table, Actor(Player(user_id, "")))[:1]]
        text = (
            t("The match is adjourned.")
            if table.adjourned
            else t("🚪 You have left, and the computer plays your seat.")
        )
        return Nothing(text, [*buttons, replace(solo, style=""), _to_chat(t, services)])
    if tournament := services.tournaments.of_user(user_id):
        standings = Action("standings", t("Standings"), style="primary", to=f"s{tournament.id}")
        return Nothing(t("Your table for the next round will open here."), [standings, _to_chat(t, services)])
    with_puzzles = [solo, *puzzle_actions(t), _to_chat(t, services)]
    return Nothing(t("You are not at a table. Join one in your group, or play the computers."), with_puzzles)


def refused(t: Translator, services: WebServices, why: str) -> Nothing:
    """Return the screen that says why something could not be opened. `why` is HTML."""
    return Nothing(plain(why), [Action("open", t("My table"), style="primary", to=""), _to_chat(t, services)])


def _to_chat(t: Translator, services: WebServices) -> Action:
    return Action("chat", t("Open the private chat"), link=services.chat_link)
