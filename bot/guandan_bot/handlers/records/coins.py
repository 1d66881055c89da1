"""/checkin and /themes."""

from msgspec.structs import replace

from guandan_bot.handlers.records.guards import require_private, stale
from guandan_bot.handlers.request import Declined, Request, Said, Tapped
from guandan_bot.handlers.routes import routes
from guandan_bot.handlers.seating import send_to_private
from guandan_bot.screens.records.coins import PRICES, THEME_NAMES, check_in_text, theme_screen
from guandan_bot.screens.records.taps import ShowTheme, TakeTheme
from guandan_bot.screens.screen import Screen
from guandan_data.records import wallets


@routes.command("checkin")
async def check_in(said: Said) -> None:
    now = said.bot.now()
    done = await said.write(lambda db: wallets.check_in(db, said.user.id, now))
    said.reply(check_in_text(said.t, said.user.name, done))


@routes.command("themes")
@routes.link("themes")
async def show_themes(said: Said) -> None:
    if said.in_group:
        send_to_private(said, "themes")
    else:
        in_use = said.user.preferences.theme
        said.reply(await _screen(said, in_use if in_use in PRICES else "classic"))


@routes.button(ShowTheme)
async def preview(tap: Tapped, button: ShowTheme) -> None:
    require_private(tap)
    if button.theme not in PRICES:
        raise stale(tap)
    tap.edit(await _screen(tap, button.theme))


@routes.button(TakeTheme)
async def take(tap: Tapped, button: TakeTheme) -> None:
    require_private(tap)
    if button.theme not in PRICES:
        raise stale(tap)
    if PRICES[button.theme] and button.theme not in await tap.bot.db.read(lambda db: wallets.themes(db, tap.user.id)):
        await _buy(tap, button)
    user = await tap.bot.people.get(tap.user.id)
    tap.user = await tap.bot.people.change(user.id, preferences=replace(user.preferences, theme=button.theme))
    t = tap.t
    tap.tell(t("Your theme is now {name}.", name=t(THEME_NAMES[button.theme])))
    tap.edit(await _screen(tap, button.theme))


async def _buy(tap: Tapped, button: TakeTheme) -> None:
    t, user_id, now = tap.t, tap.user.id, tap.bot.now()
    if button.price != PRICES[button.theme]:
        raise stale(tap)
    if tap.bot.tables.has_stake(user_id):
        raise Declined(t("Your coins are at stake at a table. Buy the theme when that game is over."))
    if not await tap.write(lambda db: wallets.buy(db, user_id, button.theme, button.price, now)):
        short = button.price - await tap.write(lambda db: wallets.balance(db, user_id, now))
        raise Declined(t("You need {n:,} more coins. Win them at a coin table, or use /checkin each day.", n=short))


async def _screen(request: Request, theme: str) -> Screen:
    user, now = request.user, request.bot.now()
    bought, balance = await request.write(lambda db: (wallets.themes(db, user.id), wallets.balance(db, user.id, now)))
    return theme_screen(request.t, theme, user.preferences.theme, bought, balance)
