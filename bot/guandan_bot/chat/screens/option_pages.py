"""The pages on which options are chosen, for a lobby and for a group's defaults."""

from collections.abc import Callable
from dataclasses import dataclass

from guandan_bot.chat.screens.screen import Button, Row, Tap, packed
from guandan_bot.locales import Translator
from guandan_bot.tables.lobby import MAIN_PAGE
from guandan_bot.tables.options import CHOICES, MOST_DEALS, RULE_CHOICES, TABLE_CHOICES, Options, chosen
from guandan_bot.wording.options import ABOUT, NAMES, option_text, value_text
from guandan_engine.rules import PRESETS

MAIN, OPTIONS, RULES = MAIN_PAGE, "options", "rules"
OPTION_PAGES = (OPTIONS, RULES, "preset", "deals", *CHOICES)
_LENGTHS = ("0", "1", "2", "3", "4", "6", "8", "12")


def page_of(option: str) -> str:
    """The page that lists an option."""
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
        """Empty on a page that lists several options."""
        if page not in NAMES:
            return ""
        about = ABOUT.get(page)
        return f"<b>{self.t(NAMES[page])}</b>" + (f"\n{self.t(about)}" if about else "")

    def rows(self, page: str) -> list[Row]:
        t = self.t
        if page == OPTIONS:
            names = [name for name in ("preset", "deals", *TABLE_CHOICES) if name not in self.left_out]
            return [*packed(map(self._option, names), 2), [Button(t("Each rule…"), self.turn(RULES))]]
        return packed(map(self._option, RULE_CHOICES), 2) if page == RULES else self._values(page)

    def back(self, page: str) -> Button:
        t = self.t
        return Button(t("‹ Back"), self.turn({OPTIONS: MAIN, RULES: OPTIONS}.get(page, page_of(page))))

    def _option(self, name: str) -> Button:
        """One with two values switches at a tap; any other opens its list."""
        others = set(CHOICES.get(name, ())) - {chosen(self.options, name)}
        tap = self.choose(name, others.pop()) if len(others) == 1 else self.turn(name)
        return Button(option_text(self.t, self.options, name), tap)

    def _values(self, name: str) -> list[Row]:
        now = chosen(self.options, name)
        words = list(PRESETS if name == "preset" else _LENGTHS if name == "deals" else CHOICES[name])
        if name == "deals":
            # Each choice offers its neighbours, so any length can be reached.
            near = {n for step in (-1, 0, 1, 10) if 0 < (n := int(now) + step) <= MOST_DEALS and int(now)}
            words = [str(n) for n in sorted(near.union(map(int, words)))]

        def button(word: str) -> Button:
            label, tap = value_text(self.t, name, word), self.choose(name, word)
            return Button(f"✓ {label}", tap, "primary") if word == now else Button(label, tap)

        return packed(map(button, words), 3)
