"""Offering automatic passing, once, to someone who keeps passing with nothing to play."""

from contextlib import suppress

from msgspec.structs import replace

from guandan_bot.chat.handlers.request import Request
from guandan_bot.chat.screens.screen import Button, Screen
from guandan_bot.chat.screens.taps import Prefer
from guandan_data.database import StorageError
from guandan_engine.plays import legal_plays
from guandan_engine.view import SeatView

OFFER_AFTER = 3


async def count_pass(request: Request, view: SeatView) -> None:
    """`view` is the one that the person passed in."""
    preferences, t = request.user.preferences, request.t
    if preferences.auto_pass or preferences.forced_passes >= OFFER_AFTER:
        return
    if legal_plays(view.hand, view.level, view.over):
        return
    preferences = replace(preferences, forced_passes=preferences.forced_passes + 1)
    # The pass has been made, so a count that cannot be saved must not be reported as a failed move.
    with suppress(StorageError):
        request.user = await request.services.people.change(request.user.id, preferences=preferences)
        if preferences.forced_passes == OFFER_AFTER:
            text = t("Shall I pass for you whenever nothing beats the play? I ask only once; /settings has it too.")
            request.reply(Screen(text, [[Button(t("Turn on auto-pass"), Prefer("auto_pass", True), "primary")]]))
