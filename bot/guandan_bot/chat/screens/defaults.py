"""A group's defaults."""

from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.option_pages import MAIN, OPTIONS, OptionPages
from guandan_bot.chat.screens.screen import Button, Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.defaults import Defaults
from guandan_bot.wording.options import summary


def defaults_screen(t: Translator, defaults: Defaults, page: str = MAIN) -> Screen:
    head = "<b>" + t("⚙️ This group's defaults") + "</b>\n" + summary(t, defaults.options) + "\n\n"
    if page != MAIN:
        pages = OptionPages(t, defaults.options, taps.DefaultsPage, taps.SetDefault)
        about = pages.explanation(page) or t("An admin taps an option to change it.")
        return Screen(head + about, [*pages.rows(page), [pages.back(page)]])
    if defaults.locked:
        about = t("🔒 Every new table here uses these. Only an admin can change them.")
        lock = Button(t("Unlock"), taps.LockDefaults(False))
    else:
        about = t(
            "New tables start from these, or from their host's last table here. An admin can change or lock them."
        )
        lock = Button(t("🔒 Lock them"), taps.LockDefaults(True))
    return Screen(head + about, [[Button(t("Options"), taps.DefaultsPage(OPTIONS)), lock]])
