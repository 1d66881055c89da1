"""Every command, start link and button that the bot answers."""

from guandan_bot.chat.handlers import (
    coach,
    defaults,
    lesson,
    lobbies,
    moves,
    opening,
    picking,
    seating,
    settings,
    start,
    tables,
    votes,
)
from guandan_bot.chat.handlers.records import boards, coins, history, privacy, stats, zones
from guandan_bot.chat.handlers.router import Router

ROUTES = Router(
    coach.router,
    lesson.router,
    lobbies.router,
    moves.router,
    opening.router,
    picking.router,
    seating.router,
    settings.router,
    start.router,
    tables.router,
    votes.router,
    defaults.router,
    boards.router,
    coins.router,
    history.router,
    privacy.router,
    stats.router,
    zones.router,
)
