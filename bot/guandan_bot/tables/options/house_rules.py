"""The house rules as a table's options, and which of them cannot be combined."""

from collections.abc import Mapping

from msgspec.structs import asdict, replace

from guandan_engine.cards import LEVELS, TWO
from guandan_engine.notation import read_level, write_rank
from guandan_engine.rules import Rules

MOST_MINUTES = 600
# For a match that has no goal to end it. It pairs everyone with everyone twice.
USUAL_DEALS = 6
OFF = "off"

# An option's name, and the word for its value.
Choice = tuple[str, str]
Fields = dict[str, object]


def _switch(name: str) -> dict[str, Fields]:
    return _values(name, {OFF: False, "on": True})


def _values(name: str, values: Mapping[str, object]) -> dict[str, Fields]:
    return {word: {name: value} for word, value in values.items()}


_LEVELS = {write_rank(level): level for level in LEVELS}
# Each option's words, and the fields of Rules that they set. The commonest come first.
CHOICES: dict[str, dict[str, Fields]] = {
    "minutes": _values("minutes", {OFF: None, **{str(n): n for n in (20, 30, 40, 45, 50, 60, 70, 90, 120)}}),
    "goal": _values("goal", {word: level for word, level in _LEVELS.items() if level > TWO}),
    "no_tribute": _switch("no_tribute"),
    "changing_partners": _switch("changing_partners"),
    "fixed_level": _values("fixed_level", {OFF: None, "drawn": "drawn", **_LEVELS}),
    "double_gains_four": _switch("double_gains_four"),
    "no_draws": _switch("no_draws"),
    "tries": {
        OFF: {"tries": None, "back_to": TWO},
        **{f"{n}-{word}": {"tries": n, "back_to": _LEVELS[word]} for n in (2, 3) for word in ("2", "J")},
    },
    "low_return_to_partner": _switch("low_return_to_partner"),
}
_STAND_STILL = ("fixed_level", "changing_partners")
_NEED_CLIMBING = ("goal", "double_gains_four", "tries", "low_return_to_partner")


def chosen(rules: Rules, name: str) -> str:
    match name:
        case "minutes":
            return str(rules.minutes or OFF)
        case "goal":
            return write_rank(rules.goal) if rules.climbs else OFF
        case "fixed_level":
            level = rules.standing_level or OFF
            return level if isinstance(level, str) else write_rank(level)
        case "tries":
            return f"{rules.tries}-{write_rank(rules.back_to)}" if rules.tries else OFF
    return "on" if getattr(rules, name) else OFF


def in_force(rules: Rules) -> list[Choice]:
    return [(name, chosen(rules, name)) for name in CHOICES if _fields_of(rules, name) != _fields_of(Rules(), name)]


def is_choice(name: str, word: str) -> bool:
    if name == "minutes" and word.isascii() and word.isdecimal():
        return 0 < int(word) <= MOST_MINUTES
    return word in CHOICES.get(name, ())


def choose(rules: Rules, name: str, word: str) -> Rules:
    """Whatever cannot be combined with the choice is turned off."""
    for other in in_force(rules):
        if clash((name, word), other):
            rules = _turned_off(rules, other[0])
    return replace(rules, **CHOICES[name].get(word) or {name: int(word)})


def cleared(rules: Rules) -> Rules:
    for name in CHOICES:
        rules = _turned_off(rules, name)
    return rules


def put_back(rules: Rules, usual: Rules) -> Rules:
    """With the usual house rules in place of their own, and without a length that only their own needed."""
    restored = replace(rules, deals=rules.deals if rules.climbs else usual.deals)
    for name in CHOICES:
        restored = replace(restored, **_fields_of(usual, name))
    return rules if in_force(rules) == in_force(usual) else with_an_end(restored)


def with_an_end(rules: Rules) -> Rules:
    """Where nobody climbs, only deals or time can end the match."""
    return rules if rules.climbs or rules.deals or rules.minutes else replace(rules, deals=USUAL_DEALS)


def clash(first: Choice, second: Choice) -> bool:
    return _undoes(first, second) or _undoes(second, first)


def _undoes(choice: Choice, other: Choice) -> bool:
    """Whether the first leaves the other nothing to do."""
    (name, word), (other_name, other_word) = choice, other
    if OFF in (word, other_word):
        return False
    if name in _STAND_STILL:
        return other_name in _NEED_CLIMBING
    if (name, other_name) == ("goal", "tries"):
        return read_level(word) <= read_level(other_word.partition("-")[2])
    return (name, other_name) == ("no_tribute", "low_return_to_partner")


def _fields_of(rules: Rules, name: str) -> Fields:
    values = asdict(rules)
    return {field: values[field] for field in next(iter(CHOICES[name].values()))}


def _turned_off(rules: Rules, name: str) -> Rules:
    return replace(rules, **_fields_of(Rules(), name))
