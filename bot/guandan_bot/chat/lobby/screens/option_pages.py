"""The pages on which options are chosen, for a lobby and for a group's defaults."""

from collections.abc import Callable
from dataclasses import dataclass

from guandan_bot.chat.lobby import taps
from guandan_bot.chat.screen import Button, Row, Screen, Tap, packed
from guandan_bot.locales import Translator
from guandan_bot.tables.options import Options, chosen, house_rules, offered
from guandan_bot.tables.options.catalogue import CATALOGUE, HOUSE, PAGES
from guandan_bot.tables.options.defaults import Defaults
from guandan_bot.tables.options.description import OFF, ON
from guandan_bot.tables.seating.lobby import MAIN_PAGE
from guandan_bot.wording.options import name_text, option_text, summary, value_text

MAIN, OPTIONS, RULES = MAIN_PAGE, "options", "rules"
# A page lists options, or the values of the option that it is named after.
OPTION_PAGES = (*PAGES, *CATALOGUE)


def page_of(name: str) -> str:
    """Return the page that lists an option. The button that turns every house rule off is on theirs."""
    return next((page for page, listed in PAGES.items() if CATALOGUE.get(name) in listed), HOUSE)


@dataclass
class OptionPages:
    t: Translator
    options: Options
    # The taps that turn to a page, and that give an option a value.
    turn: Callable[[str], Tap]
    choose: Callable[[str, str], Tap]
    left_out: tuple[str, ...] = ()

    def explanation(self, page: str) -> str:
        """Return the text above a page's buttons, which is empty on a page that lists plain options."""
        t = self.t
        if page == HOUSE:
            # A switch has no page of its own, so the ones that are on are explained here.
            on = [t(CATALOGUE[name].about) for name, word in house_rules.in_force(self.options.rules) if word == ON]
            return "\n".join(["<b>" + t("House rules") + "</b>", *(on or [t("Each goes with any preset.")])])
        if page not in CATALOGUE:
            return ""
        about = CATALOGUE[page].about
        return f"<b>{name_text(t, self.options.rules, page)}</b>" + (f"\n{t(about)}" if about else "")

    def rows(self, page: str) -> list[Row]:
        t = self.t
        if page not in PAGES:
            return self._values(page)
        rows = packed((self._option(option.name) for option in PAGES[page] if option.name not in self.left_out), 2)
        if page == OPTIONS:
            rows.append([Button(t("House rules…"), self.turn(HOUSE)), Button(t("Each rule…"), self.turn(RULES))])
        elif page == HOUSE and house_rules.in_force(self.options.rules):
            rows.append([Button(t("Turn them all off"), self.choose(HOUSE, OFF))])
        return rows

    def back(self, page: str) -> Button:
        t = self.t
        return Button(t("‹ Back"), self.turn({OPTIONS: MAIN, RULES: OPTIONS, HOUSE: OPTIONS}.get(page, page_of(page))))

    def _option(self, name: str) -> Button:
        """Return an option's button, which switches one that has two values, and opens the list of any other."""
        others = set(CATALOGUE[name].values) - {chosen(self.options, name)}
        tap = self.choose(name, others.pop()) if len(others) == 1 else self.turn(name)
        return Button(option_text(self.t, self.options, name), tap)

    def _values(self, name: str) -> list[Row]:
        now = chosen(self.options, name)

        def button(word: str) -> Button:
            label, tap = value_text(self.t, self.options.rules, name, word), self.choose(name, word)
            return Button(f"✓ {label}", tap, "primary") if word == now else Button(label, tap)

        return packed(map(button, offered(self.options, name)), 2 if name == "strength" else 3)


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
