"""Checks that several handlers share. Anyone can send any button's data."""

from guandan_bot.handlers.request import Declined, Said, Tapped
from guandan_bot.screens.screen import Button, Screen


def stale(tap: Tapped) -> Declined:
    return Declined(tap.t("This button is out of date. Send the command again."))


def require_private(tap: Tapped) -> None:
    if tap.in_group:
        raise Declined(tap.t("This works only in your private chat with the bot."))


def send_to_private(said: Said, link: str) -> None:
    button = Button(said.t("Open the private chat"), said.bot.links.start(link))
    said.reply(Screen(said.t("This works only in your private chat with the bot."), [[button]]))
