"""The buttons that open and close the lesson."""

from guandan_bot.chat.screen import Tap


class Learn(Tap, frozen=True, tag="learn"):
    step: int = 1


class CloseLesson(Tap, frozen=True, tag="unlearn"):
    pass
