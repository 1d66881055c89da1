"""/stats."""

from sqlite3 import Connection

from guandan_bot.handlers.records.guards import stale
from guandan_bot.handlers.request import Request, Said, Tapped
from guandan_bot.handlers.routes import routes
from guandan_bot.screens.records.stats import no_games, stats_screen
from guandan_bot.screens.records.taps import ShowStats
from guandan_bot.screens.screen import Screen
from guandan_data.records import accounts, stats
from guandan_data.records.boards import EVERYWHERE


@routes.command("stats")
async def show_stats(said: Said) -> None:
    who = said.replied_to if said.in_group and said.replied_to else said.user

    def find(db: Connection) -> tuple[int, bool] | None:
        account = accounts.find(db, who.id)
        if account is None or not stats.has_played(db, EVERYWHERE, account):
            return None
        return account, not (said.in_group and stats.has_played(db, said.chat_id, account))

    found = await said.bot.db.read(find)
    screen = await _screen(said, *found) if found else None
    said.reply(screen or no_games(await said.chat_words(), who.name, said.bot.links, said.in_group))


@routes.button(ShowStats)
async def switch_stats(tap: Tapped, button: ShowStats) -> None:
    offered = button.seal == await tap.bot.db.read(lambda db: accounts.seal(db, tap.chat_id, button.account))
    screen = offered and await _screen(tap, button.account, button.everywhere or not tap.in_group, button.computers)
    if not screen:
        raise stale(tap)
    tap.edit(screen)


async def _screen(request: Request, account: int, everywhere: bool, computers: bool | None = None) -> Screen | None:
    """None for a person who has been forgotten."""
    bot, chat_id = request.bot, request.chat_id

    def read(db: Connection) -> tuple[stats.Stats, int, int | None]:
        found = stats.load(db, account, chat_id, EVERYWHERE if everywhere else chat_id, computers)
        return found, accounts.seal(db, chat_id, account), accounts.user_of(db, account)

    found, seal, user_id = await bot.db.read(read)
    if user_id is None:
        return None
    theme = (await bot.people.get(user_id)).preferences.theme
    return stats_screen(await request.chat_words(), found, seal, theme, bot.links, request.in_group)
