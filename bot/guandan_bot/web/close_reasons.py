"""Why a socket is closed, in the visitor's language."""

from guandan_bot.locales import Translator
from guandan_bot.web.init_data import BadLaunch
from guandan_bot.web.replies import Bye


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
