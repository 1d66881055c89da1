"""The commands and buttons of the records. Importing this package registers them."""

from guandan_bot.handlers.records import coins, history, privacy, stats, zones  # noqa: F401
from guandan_bot.handlers.records.boards import announce_weeks
from guandan_bot.locales import N_

# (name, menu description, in groups, in private)
COMMANDS = [
    ("stats", N_("Your statistics, or those of whoever you reply to"), True, True),
    ("leaderboard", N_("Rankings by rating, points and coins"), True, True),
    ("checkin", N_("Collect today's coins"), True, True),
    ("history", N_("Recent matches and replays"), True, True),
    ("themes", N_("Looks for your cards and table"), False, True),
    ("timezone", N_("When this group's week closes"), True, False),
    ("privacy", N_("What this bot stores"), True, True),
    ("forgetme", N_("Remove your name and records"), False, True),
]

__all__ = ["COMMANDS", "announce_weeks"]
