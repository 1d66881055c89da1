"""/checkin and /themes."""

from guandan_bot.chat.pictures import ThemePicture
from guandan_bot.chat.records.taps import ShowTheme, TakeTheme
from guandan_bot.chat.screen import Button, Screen, packed, tab
from guandan_bot.locales import Translator
from guandan_bot.records.themes import Shop
from guandan_bot.wording.markup import countdown, short_name
from guandan_bot.wording.records import THEME_LOOKS, THEME_NAMES
from guandan_data.records.wallets import STAKES, TOPPED_UP_TO, CheckIn, minimum


def check_in_text(t: Translator, name: str, done: CheckIn) -> str:
    name = short_name(name)
    if done.reward:
        lines = [t("✅ <b>{name}</b> checked in: <b>+{n}</b> coins", name=name, n=done.reward)]
        lines.append(t.plural("🔥 {n} day in a row", "🔥 {n} days in a row", done.streak))
    else:
        lines = [t("<b>{name}</b> has already checked in today.", name=name)]
    if done.welcome:
        lines.append(t("🎁 Starting coins: +{n:,}", n=done.welcome))
    if done.relief:
        lines.append(t("🛟 Today's top-up, so that you can play again: +{n}", n=done.relief))
    elif done.balance < minimum(STAKES[0]):
        lines.append(t("Today's top-up to {n} is used. Friendly tables need no coins.", n=TOPPED_UP_TO))
    lines.append(t("💰 Coins <b>{coins:,}</b>", coins=done.balance))
    when = countdown(done.next_at, t("after midnight, Beijing time"))
    return "\n".join([*lines, t("Next check-in: +{n}, {when}", n=done.next_reward, when=when)])


def theme_screen(t: Translator, shop: Shop, theme: str) -> Screen:
    price = shop.prices[theme]
    keyboard = packed((tab(t(THEME_NAMES[other]), ShowTheme(other), other == theme) for other in shop.prices), 3)
    if theme == shop.in_use:
        status = t("You are using this theme.")
    elif price:
        status = t("It costs <b>{price:,}</b> coins, once.", price=price)
        keyboard.append([Button(t("Buy for {price:,} coins", price=price), TakeTheme(theme, price))])
    else:
        status = t("You own this theme.")
        keyboard.append([Button(t("Use this theme"), TakeTheme(theme, 0))])
    lines = [
        f"🎨 <b>{t(THEME_NAMES[theme])}</b>",
        t(THEME_LOOKS[theme]),
        "",
        status,
        t("💰 Coins <b>{coins:,}</b>", coins=shop.balance),
        t("<i>A theme changes the pictures of your hand, results and statistics.</i>"),
    ]
    return Screen("\n".join(lines), keyboard, ThemePicture(theme))
