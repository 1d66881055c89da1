"""Statistics, boards, coins, themes, history and privacy, as messages."""

from guandan_bot.chat.screens.records.taps import OpenReplay

__all__ = ["OpenReplay"]
