"""/stats."""

from sqlite3 import Connection

from msgspec.structs import replace

from guandan_bot.chat.records.screens.stats import no_games, stats_screen
from guandan_bot.chat.records.taps import ShowStats
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, stale
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen
from guandan_bot.wording.practice import record_text
from guandan_data import practice, tournaments
from guandan_data.records import accounts, stats
from guandan_data.records.boards import EVERYWHERE

router = Router()


@router.command("stats")
async def show_stats(message: MessageRequest) -> None:
    who = message.replied_to if message.in_group and message.replied_to else message.user

    def find(db: Connection) -> tuple[int, bool] | None:
        account = accounts.find(db, who.id)
        if account is None or not stats.has_played(db, EVERYWHERE, account):
            return None
        return account, not (message.in_group and stats.has_played(db, message.chat_id, account))

    found = await message.services.db.read(find)
    screen = await _screen(message, *found) if found else None
    if screen is None:
        screen = no_games(await message.chat_words(), who.name, message.services.links, message.in_group)
        screen = await _with_puzzles(message, screen, who.id)
    message.reply(screen)


@router.button(ShowStats)
async def switch_stats(tap: CallbackRequest, button: ShowStats) -> None:
    offered = button.seal == await tap.services.db.read(lambda db: accounts.seal(db, tap.chat_id, button.account))
    screen = offered and await _screen(tap, button.account, button.everywhere or not tap.in_group, button.computers)
    if not screen:
        raise stale(tap)
    tap.edit(screen)


async def _screen(request: Request, account: int, everywhere: bool, computers: bool | None = None) -> Screen | None:
    """None for a person who has been forgotten."""
    services = request.services
    chat_id = request.chat_id

    def read(db: Connection) -> tuple[stats.Stats, int, int | None]:
        found = stats.load(db, account, chat_id, EVERYWHERE if everywhere else chat_id, computers)
        return found, accounts.seal(db, chat_id, account), accounts.user_of(db, account)

    found, seal, user_id = await services.db.read(read)
    if user_id is None:
        return None
    titles = await services.db.read(lambda db: tournaments.titles(db, user_id, None if everywhere else chat_id))
    theme = (await services.people.get(user_id)).preferences.theme
    trend = await services.coach.scores.trend(account, found.scope, found.computers)
    t = await request.chat_words()
    screen = stats_screen(t, found, seal, theme, services.links, request.in_group, titles, trend)
    return await _with_puzzles(request, screen, user_id)


async def _with_puzzles(request: Request, screen: Screen, user_id: int) -> Screen:
    today = request.services.practice.today
    record = await request.services.db.read(lambda db: practice.record(db, user_id, today))
    text = record_text(await request.chat_words(), record)
    return replace(screen, text=f"{screen.text}\n\n{text}") if text else screen
