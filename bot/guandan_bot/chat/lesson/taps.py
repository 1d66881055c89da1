"""The button that opens a step of the lesson."""

from guandan_bot.chat.screen import Tap


class Learn(Tap, frozen=True, tag="learn"):
    step: int = 1
