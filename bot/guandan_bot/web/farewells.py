"""What a visitor is told in place of a table."""

from guandan_bot.locales import Translator
from guandan_bot.tables.model import Table
from guandan_bot.tables.seating import opening
from guandan_bot.web.init_data import BadLaunch
from guandan_bot.web.parts import Parts
from guandan_bot.web.practice.links import puzzle_actions
from guandan_bot.web.replies import Bye, Nothing
from guandan_bot.web.state import Action
from guandan_bot.wording.markup import plain


def bad_launch(t: Translator, error: BadLaunch) -> Bye:
    if error.why == "expired":
        return Bye("expired", t("This page was opened too long ago. Close it, and tap Open table in the chat."))
    return Bye("forged", t("Telegram has not vouched for this page. Tap Open table in the chat with the bot."))


def members_only(t: Translator) -> Bye:
    return Bye("unlisted", t("This bot is only for the members of certain groups."))


def replaced(t: Translator) -> Bye:
    return Bye("replaced", t("The table is open in too many places, so this one has closed."))


def forgotten(t: Translator) -> Bye:
    return Bye("forgotten", t("You have been forgotten, as you asked."))


def misused(t: Translator) -> Bye:
    return Bye("misused", t("This page sent something that I cannot read. Close it and open it again."))


def too_fast(t: Translator) -> Bye:
    return Bye("misused", t("Too much at once. Connecting again…"), retry=True)


def restarting(t: Translator) -> Bye:
    return Bye("restarting", t("The bot will be back in a moment. Clocks wait."), retry=True)


def unseated(t: Translator, parts: Parts, user_id: int, was_at: Table | None) -> Nothing:
    aside = opening.suspended_game(parts.tables, user_id)
    solo = Action("solo", t("Go on with my game") if aside else t("Play the computers"), style="primary")
    actions = [solo, _to_chat(t, parts)]
    if was_at and was_at.match and user_id in was_at.played:
        back = Action("sit", t("Back to my seat"), was_at.id)
        return Nothing(t("🚪 You have left, and the computer plays your seat."), [back, *actions])
    if tournament := parts.tournaments.of_user(user_id):
        standings = Action("standings", t("Standings"), style="primary", to=f"s{tournament.id}")
        return Nothing(t("Your table for the next round will open here."), [standings, _to_chat(t, parts)])
    with_puzzles = [solo, *puzzle_actions(t), _to_chat(t, parts)]
    return Nothing(t("You are not at a table. Join one in your group, or play the computers."), with_puzzles)


def refused(t: Translator, parts: Parts, why: str) -> Nothing:
    """`why` is HTML."""
    return Nothing(plain(why), [Action("open", t("My table"), style="primary", to=""), _to_chat(t, parts)])


def _to_chat(t: Translator, parts: Parts) -> Action:
    return Action("chat", t("Open the private chat"), link=parts.chat_link)
