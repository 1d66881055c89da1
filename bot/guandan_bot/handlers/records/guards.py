"""Checks that several handlers share. Anyone can send any button's data."""

from guandan_bot.handlers.request import Declined, Tapped


def stale(tap: Tapped) -> Declined:
    return Declined(tap.t("This button is out of date. Send the command again."))


def require_private(tap: Tapped) -> None:
    if tap.in_group:
        raise Declined(tap.t("This works only in your private chat with the bot."))
