"""/checkin and /themes."""

from msgspec.structs import replace

from guandan_bot.chat.lobby.handlers.seating import send_to_private
from guandan_bot.chat.records.screens.coins import PRICES, THEME_NAMES, check_in_text, theme_screen
from guandan_bot.chat.records.taps import ShowTheme, TakeTheme
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, require_private, stale
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen
from guandan_bot.tables.seating import stakes
from guandan_data.records import wallets

router = Router()


@router.command("checkin")
async def check_in(message: MessageRequest) -> None:
    now = message.services.now()
    done = await message.write(lambda db: wallets.check_in(db, message.user.id, now))
    message.reply(check_in_text(message.t, message.user.name, done))


@router.command("themes")
@router.link("themes")
async def show_themes(message: MessageRequest) -> None:
    if message.in_group:
        send_to_private(message, "themes")
    else:
        in_use = message.user.preferences.theme
        message.reply(await _screen(message, in_use if in_use in PRICES else "classic"))


@router.button(ShowTheme)
async def preview(tap: CallbackRequest, button: ShowTheme) -> None:
    require_private(tap)
    if button.theme not in PRICES:
        raise stale(tap)
    tap.edit(await _screen(tap, button.theme))


@router.button(TakeTheme)
async def take(tap: CallbackRequest, button: TakeTheme) -> None:
    require_private(tap)
    if button.theme not in PRICES:
        raise stale(tap)
    if PRICES[button.theme] and button.theme not in await tap.services.db.read(
        lambda db: wallets.themes(db, tap.user.id)
    ):
        await _buy(tap, button)
    user = await tap.services.people.get(tap.user.id)
    tap.user = await tap.services.people.change(user.id, preferences=replace(user.preferences, theme=button.theme))
    t = tap.t
    tap.tell(t("Your theme is now {name}.", name=t(THEME_NAMES[button.theme])))
    tap.edit(await _screen(tap, button.theme))


async def _buy(tap: CallbackRequest, button: TakeTheme) -> None:
    t = tap.t
    user_id = tap.user.id
    now = tap.services.now()
    if button.price != PRICES[button.theme]:
        raise stale(tap)
    if any(stakes.holds_coins_of(table, user_id) for table in tap.services.tables.all()):
        raise Declined(t("Your coins are at stake at a table. Buy the theme when that game is over."))
    if not await tap.write(lambda db: wallets.buy(db, user_id, button.theme, button.price, now)):
        short = button.price - await tap.write(lambda db: wallets.balance(db, user_id, now))
        raise Declined(t("You need {n:,} more coins. Win them at a coin table, or use /checkin each day.", n=short))


async def _screen(request: Request, theme: str) -> Screen:
    user = request.user
    now = request.services.now()
    bought, balance = await request.write(lambda db: (wallets.themes(db, user.id), wallets.balance(db, user.id, now)))
    return theme_screen(request.t, theme, user.preferences.theme, bought, balance)
