"""Checks that several handlers share. Anyone can send any button's data."""

from guandan_bot.chat.handlers.request import CallbackRequest, Declined, Request


def stale(tap: CallbackRequest) -> Declined:
    return Declined(tap.t("This button is out of date. Send the command again."))


def require_private(tap: CallbackRequest) -> None:
    if tap.in_group:
        raise Declined(tap.t("This works only in your private chat with the bot."))


def held_back(request: Request) -> Declined:
    return Declined(request.t("Other tables play the same cards, so replays and reviews wait until the round is over."))
