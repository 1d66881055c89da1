"""The pages on which options are chosen, for a lobby and for a group's defaults."""

from collections.abc import Callable
from dataclasses import dataclass

from guandan_bot.chat.lobby import taps
from guandan_bot.chat.screen import Button, Row, Screen, Tap, packed
from guandan_bot.locales import Translator
from guandan_bot.tables.options import (
    CHOICES,
    HOUSE,
    MOST_DEALS,
    RULE_CHOICES,
    TABLE_CHOICES,
    Options,
    chosen,
    house_rules,
)
from guandan_bot.tables.options.defaults import Defaults
from guandan_bot.tables.seating.lobby import MAIN_PAGE
from guandan_bot.wording.options import ABOUT, NAMES, name_text, option_text, summary, value_text
from guandan_engine.rules import PRESETS

MAIN, OPTIONS, RULES = MAIN_PAGE, "options", "rules"
OPTION_PAGES = (OPTIONS, RULES, HOUSE, "preset", "deals", *CHOICES, *house_rules.CHOICES)
_LENGTHS = ("0", "1", "2", "3", "4", "6", "8", "12")


def page_of(option: str) -> str:
    """The page that lists an option."""
    if option in (HOUSE, *house_rules.CHOICES):
        return HOUSE
    return RULES if option in RULE_CHOICES else OPTIONS


@dataclass
class OptionPages:
    t: Translator
    options: Options
    # The taps that turn to a page, and that give an option a value.
    turn: Callable[[str], Tap]
    choose: Callable[[str, str], Tap]
    left_out: tuple[str, ...] = ()

    def explanation(self, page: str) -> str:
        """Empty on a page that lists plain options."""
        if page == HOUSE:
            return self._about_house_rules()
        if page not in NAMES:
            return ""
        about = ABOUT.get(page)
        return f"<b>{name_text(self.t, self.options.rules, page)}</b>" + (f"\n{self.t(about)}" if about else "")

    def rows(self, page: str) -> list[Row]:
        t = self.t
        if page == OPTIONS:
            names = [name for name in ("preset", "deals", *TABLE_CHOICES) if name not in self.left_out]
            further = [Button(t("House rules…"), self.turn(HOUSE)), Button(t("Each rule…"), self.turn(RULES))]
            return [*packed(map(self._option, names), 2), further]
        if page == HOUSE:
            rows = packed(map(self._option, house_rules.CHOICES), 2)
            clear = Button(t("Turn them all off"), self.choose(HOUSE, house_rules.OFF))
            return [*rows, [clear]] if house_rules.in_force(self.options.rules) else rows
        return packed(map(self._option, RULE_CHOICES), 2) if page == RULES else self._values(page)

    def back(self, page: str) -> Button:
        t = self.t
        return Button(t("‹ Back"), self.turn({OPTIONS: MAIN, RULES: OPTIONS, HOUSE: OPTIONS}.get(page, page_of(page))))

    def _about_house_rules(self) -> str:
        """A switch has no page of its own, so the ones that are on are explained here."""
        t, chosen_rules = self.t, house_rules.in_force(self.options.rules)
        switches = [t(ABOUT[name]) for name, word in chosen_rules if word == "on"]
        return "\n".join(["<b>" + t("House rules") + "</b>", *(switches or [t("Each goes with any preset.")])])

    def _option(self, name: str) -> Button:
        """One with two values switches at a tap; any other opens its list."""
        others = set(CHOICES.get(name) or house_rules.CHOICES.get(name) or ()) - {chosen(self.options, name)}
        tap = self.choose(name, others.pop()) if len(others) == 1 else self.turn(name)
        return Button(option_text(self.t, self.options, name), tap)

    def _values(self, name: str) -> list[Row]:
        now = chosen(self.options, name)

        def button(word: str) -> Button:
            label, tap = value_text(self.t, self.options.rules, name, word), self.choose(name, word)
            return Button(f"✓ {label}", tap, "primary") if word == now else Button(label, tap)

        return packed(map(button, self._words(name, now)), 2 if name == "strength" else 3)

    def _words(self, name: str, now: str) -> list[str]:
        rules = self.options.rules
        if name == "preset":
            return list(PRESETS)
        if name == "deals":
            # Each choice offers its neighbours, so any length can be reached.
            near = {n for step in (-1, 0, 1, 10) if 0 < (n := int(now) + step) <= MOST_DEALS and int(now)}
            return [str(n) for n in sorted(near.union(map(int, _LENGTHS))) if n or rules.climbs or rules.minutes]
        words = list(CHOICES.get(name) or house_rules.CHOICES[name])
        if name == "fixed_level" and rules.changing_partners:
            words.remove(house_rules.OFF)
        # Any number of minutes can be typed.
        return [*words, now] if name == "minutes" and now not in words else words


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
