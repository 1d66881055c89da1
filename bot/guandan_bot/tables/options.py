"""A table's options. Their names and words travel in buttons, so none may be renamed."""

from msgspec import Struct
from msgspec.structs import replace

from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.records.wallets import STAKES
from guandan_engine.computer.strengths import DEFAULT_STRENGTH, STRENGTHS, Strength
from guandan_engine.rules import PRESETS, Rules, preset_of

MOST_DEALS = 999


class Options(Struct, frozen=True):
    rules: Rules = PRESETS["standard"]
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
    "turn_seconds": _numbers(20, 30, 45, 60, 90, 120, 300),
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


def chosen(options: Options, name: str) -> str:
    """The word for an option's present value."""
    if name == "preset":
        return preset_of(options.rules) or "custom"
    if name == "deals":
        return str(options.rules.deals or 0)
    value = getattr(options.rules if name in RULE_CHOICES else options, name)
    return next((word for word, choice in CHOICES[name].items() if choice == value), str(value))


def choose(options: Options, name: str, word: str) -> Options:
    if name == "preset" and word in PRESETS:
        return replace(options, rules=replace(PRESETS[word], deals=options.rules.deals))
    if name == "deals" and word.isdecimal() and int(word) <= MOST_DEALS:
        return replace(options, rules=replace(options.rules, deals=int(word) or None))
    if word not in CHOICES.get(name, ()):
        raise Refusal(Why.STALE)
    change = {name: CHOICES[name][word]}
    return (
        replace(options, rules=replace(options.rules, **change)) if name in RULE_CHOICES else replace(options, **change)
    )
