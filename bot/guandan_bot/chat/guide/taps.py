"""The buttons of the settings."""

from guandan_bot.chat.screen import Tap


class Prefer(Tap, frozen=True, tag="set"):
    name: str
    on: bool


class SetLanguage(Tap, frozen=True, tag="lang"):
    language: str
    in_settings: bool = False
