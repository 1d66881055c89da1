"""A table's options. Their names and words travel in buttons, so none may be renamed."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from guandan_bot.tables.options import house_rules
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.records.wallets import STAKES
from guandan_engine.computer.strengths import DEFAULT_STRENGTH, STRENGTHS, Strength
from guandan_engine.rules import PRESETS, Rules, preset_of, with_preset

MOST_DEALS = 999


class Options(Struct, frozen=True):
    rules: Rules = PRESETS["standard"]
    # 0: no clock.
    turn_seconds: int = 60
    strength: Strength = DEFAULT_STRENGTH
    # None: on unless four people began the deal.
    hints: bool | None = None
    hide_counts: bool = False
    counter: bool = False
    quiet: bool = False
    people_only: bool = False
    stake: int = 0


SWITCH: dict[str, object] = {"off": False, "on": True}


def _numbers(*numbers: int) -> dict[str, object]:
    return {str(number): number for number in numbers}


TABLE_CHOICES: dict[str, dict[str, object]] = {
    "turn_seconds": _numbers(20, 30, 45, 60, 90, 120, 300, 0),
    "strength": {word: word for word in STRENGTHS},
    "hints": {"auto": None, **SWITCH},
    "hide_counts": SWITCH,
    "counter": SWITCH,
    "quiet": SWITCH,
    "people_only": SWITCH,
    "stake": _numbers(0, *STAKES),
}
RULE_CHOICES: dict[str, dict[str, object]] = {
    "random_first_level": SWITCH,
    "ace_gain": _numbers(2, 3),
    "return_any": SWITCH,
    "announce_at": _numbers(10, 6),
    "points": {"321": (3, 2, 1), "421": (4, 2, 1)},
    "multipliers": SWITCH,
    "multiplier_cap": {"0": None, **_numbers(4, 8, 16, 32, 64)},
    "afresh_on_leave": SWITCH,
    "three_tries_at_ace": SWITCH,
}
CHOICES = TABLE_CHOICES | RULE_CHOICES
NEEDS_COMPANY = ("people_only", "stake")
# With the word "off", this name turns every house rule off.
HOUSE = "house"


def chosen(options: Options, name: str) -> str:
    """The word for an option's present value."""
    if name == "preset":
        return preset_of(options.rules) or "custom"
    if name == "deals":
        return str(options.rules.deals or 0)
    if name in house_rules.CHOICES:
        return house_rules.chosen(options.rules, name)
    value = getattr(options.rules if name in RULE_CHOICES else options, name)
    return next((word for word, choice in CHOICES[name].items() if choice == value), str(value))


def clash(first: tuple[str, str], second: tuple[str, str]) -> bool:
    words = dict([first, second])
    return (words.get("turn_seconds") == "0" and words.get("stake", "0") != "0") or house_rules.clash(first, second)


def choose(options: Options, name: str, word: str) -> Options:
    if word in TABLE_CHOICES.get(name, ()):
        if clash((name, word), ("stake", chosen(options, "stake"))):
            options = replace(options, stake=0)
        if clash((name, word), ("turn_seconds", chosen(options, "turn_seconds"))):
            options = replace(options, turn_seconds=Options().turn_seconds)
        return replace(options, **{name: TABLE_CHOICES[name][word]})
    return replace(options, rules=house_rules.with_an_end(_choose_rule(options.rules, name, word)))


def choose_all(options: Options, choices: Mapping[str, str]) -> Options:
    """A length that is asked for replaces the whole of the old one, be that deals or minutes."""
    rules = options.rules
    if any(choices.get(name, house_rules.OFF) != house_rules.OFF for name in ("deals", "minutes", "goal")):
        rules = replace(rules, deals=None, minutes=None)
    for name, word in sorted(choices.items(), key=lambda choice: choice[0] != HOUSE):
        if name in TABLE_CHOICES:
            options = choose(options, name, word)
        else:
            rules = _choose_rule(rules, name, word)
    return replace(options, rules=house_rules.with_an_end(rules))


def _choose_rule(rules: Rules, name: str, word: str) -> Rules:
    if name == "preset" and word in PRESETS:
        return with_preset(rules, word)
    if name == "deals" and word.isdecimal() and int(word) <= MOST_DEALS:
        return replace(rules, deals=int(word) or None)
    if (name, word) == (HOUSE, house_rules.OFF):
        return house_rules.cleared(rules)
    # The presets' three tries and the house rule's say the same thing, so only one is on.
    if name == "tries":
        rules = replace(rules, three_tries_at_ace=False)
    elif name == "three_tries_at_ace":
        rules = house_rules.choose(rules, "tries", house_rules.OFF)
    if house_rules.is_choice(name, word):
        return house_rules.choose(rules, name, word)
    if word in RULE_CHOICES.get(name, ()):
        return replace(rules, **{name: RULE_CHOICES[name][word]})
    raise Refusal(Why.STALE)
