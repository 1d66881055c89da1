"""What a visitor sees when there is no table to show."""

from guandan_bot.locales import Translator
from guandan_bot.tables.model import Table
from guandan_bot.tables.seating import opening
from guandan_bot.web.practice.links import puzzle_actions
from guandan_bot.web.replies import Nothing
from guandan_bot.web.services import WebServices
from guandan_bot.web.state import Action
from guandan_bot.wording.markup import plain


def unseated(t: Translator, services: WebServices, user_id: int, was_at: Table | None) -> Nothing:
    aside = opening.suspended_game(services.tables, user_id)
    solo = Action("solo", t("Go on with my game") if aside else t("Play the computers"), style="primary")
    actions = [solo, _to_chat(t, services)]
    if was_at and was_at.match and user_id in was_at.played:
        back = Action("sit", t("Back to my seat"), was_at.id)
        return Nothing(t("🚪 You have left, and the computer plays your seat."), [back, *actions])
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
