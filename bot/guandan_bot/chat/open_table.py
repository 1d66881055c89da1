"""Open table: the way from the chat to the graphical table. Where there is none, no screen changes."""

from msgspec.structs import replace

from guandan_bot.chat.hand.screens.keyboard import MOST_ROWS
from guandan_bot.chat.links import Links
from guandan_bot.chat.screen import Button, Row, Screen, WebApp
from guandan_bot.locales import Translator

MOST_A_ROW = 4


def private_row(t: Translator, links: Links, to: str = "") -> Row:
    """Return the button for a private chat. `to` is as in `web.requests.Open`."""
    url = f"{links.table_url}?to={to}" if to else links.table_url
    return [Button(t("🃏 Open table"), WebApp(url), "primary")] if links.table_url else []


def group_row(t: Translator, links: Links, to: str) -> Row:
    return [Button(t("🃏 Open table"), links.to_table(to), "primary")] if links.table_url else []


def offered(t: Translator, links: Links, screen: Screen, to: str = "") -> Screen:
    """Add the button to a private screen. On a full keyboard it replaces Group and Last trick, which the menu holds."""
    if not (row := private_row(t, links, to)):
        return screen
    rows = [row for row in screen.keyboard if row]
    if len(rows) < MOST_ROWS:
        return replace(screen, keyboard=[*rows, row])
    last = [button for button in rows[-1] if not isinstance(button.action, str)]
    if len(last) >= MOST_A_ROW:
        last = [button for button in last if button.label != t("Last trick")]
    if len(last) >= MOST_A_ROW:
        return screen
    return replace(screen, keyboard=[*rows[:-1], [*last, replace(row[0], label=t("Table"))]])


def open_in_app_screen(t: Translator, links: Links, to: str) -> Screen:
    return Screen(t("Your table opens here."), [private_row(t, links, to)])
