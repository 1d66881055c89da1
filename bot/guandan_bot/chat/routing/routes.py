"""Every command, start link and button that the bot answers."""

from guandan_bot.chat.conduct import handlers as conduct
from guandan_bot.chat.find import handlers as search
from guandan_bot.chat.guide.handlers import settings, start
from guandan_bot.chat.hand.handlers import moves, picking
from guandan_bot.chat.lesson import handlers as lesson
from guandan_bot.chat.lobby.handlers import defaults, lobbies, opening, seating
from guandan_bot.chat.mini_app import handlers as open_table
from guandan_bot.chat.practice import handlers as practice
from guandan_bot.chat.records import handlers as records
from guandan_bot.chat.review import handlers as review
from guandan_bot.chat.routing.request import Router
from guandan_bot.chat.tournaments.handlers import console, entering, standings
from guandan_bot.chat.watch import handlers as watch

ROUTES = Router(
    review.router,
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
    conduct.router,
    watch.router,
    defaults.router,
    records.router,
    console.router,
    entering.router,
    standings.router,
)
