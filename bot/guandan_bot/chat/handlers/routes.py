"""Every command, start link and button that the bot answers."""

from guandan_bot.chat.handlers import (
    coach,
    company,
    defaults,
    lesson,
    lobbies,
    moves,
    open_table,
    opening,
    picking,
    practice,
    search,
    seating,
    settings,
    start,
    tables,
    votes,
    watch,
)
from guandan_bot.chat.handlers.records import boards, coins, history, privacy, stats, zones
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.handlers.tournaments import console, entering, event, standings

ROUTES = Router(
    coach.router,
    company.router,
    lesson.router,
    lobbies.router,
    moves.router,
    open_table.router,
    opening.router,
    picking.router,
    practice.router,
    search.router,
    seating.router,
    settings.router,
    start.router,
    tables.router,
    votes.router,
    watch.router,
    defaults.router,
    boards.router,
    coins.router,
    history.router,
    privacy.router,
    stats.router,
    zones.router,
    console.router,
    entering.router,
    event.router,
    standings.router,
)
