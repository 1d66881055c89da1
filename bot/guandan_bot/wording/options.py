"""Options in words."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.options import HOUSE, RULE_CHOICES, Options, chosen
from guandan_bot.wording import house_rules
from guandan_engine.notation import write_rank
from guandan_engine.rules import PRESETS, Rules

NAMES = {
    "preset": N_("Rules"),
    "deals": N_("Length"),
    "turn_seconds": N_("Turn"),
    "strength": N_("Bots"),
    "hints": N_("Hints"),
    "hide_counts": N_("Card counts"),
    "counter": N_("Counter"),
    "quiet": N_("Group posts"),
    "people_only": N_("People only"),
    "stake": N_("Stake"),
    "random_first_level": N_("First level"),
    "ace_gain": N_("To pass {goal}"),
    "return_any": N_("Return"),
    "announce_at": N_("Announce at"),
    "points": N_("Points"),
    "multipliers": N_("Multipliers"),
    "multiplier_cap": N_("Multiplier cap"),
    "afresh_on_leave": N_("If someone leaves"),
    "three_tries_at_ace": N_("Three fails at {goal}"),
} | house_rules.NAMES
ABOUT = {
    "preset": N_(
        "standard: the 2022 competition rules.\n"
        "doubling: a random first level, and big bombs double the points.\n"
        "huaian: return any card, and first with second scores 4."
    ),
    "deals": N_("A short match goes to the higher level, then to more points."),
    "strength": N_("master guesses the hidden hands from the play, and tries its moves out. No bot sees your cards."),
    "turn_seconds": N_("With no clock a turn never runs out. Such a table is unrated, and has no stake."),
    "hints": N_("A deal is rated only when four people play it without hints."),
    "stake": N_("Each deal moves points × stake in play coins, and costs each player a fee of 20% of the stake."),
} | house_rules.ABOUT
_WORDS = {
    "preset": {"standard": N_("standard"), "doubling": N_("doubling"), "huaian": N_("huaian"), "custom": N_("custom")},
    "turn_seconds": {"0": N_("no clock (unrated)")},
    "deals": {"0": N_("through {goal}")},
    "strength": {"easy": N_("easy"), "steady": N_("steady"), "strong": N_("strong"), "master": N_("master")},
    "hints": {"auto": N_("with bots")},
    "hide_counts": {"off": N_("shown"), "on": N_("hidden until announced")},
    "quiet": {"off": N_("every trick"), "on": N_("results only")},
    "stake": {"0": N_("friendly")},
    "random_first_level": {"off": "2", "on": N_("random")},
    "ace_gain": {"2": N_("1st with 2nd or 3rd"), "3": N_("1st with 2nd only")},
    "return_any": {"off": N_("10 or lower"), "on": N_("any but a wild")},
    "points": {"321": "3 / 2 / 1", "421": "4 / 2 / 1"},
    "multiplier_cap": {"0": N_("none")},
    "afresh_on_leave": {"off": N_("play on"), "on": N_("start afresh")},
    "three_tries_at_ace": {"off": N_("stay at {goal}"), "on": N_("back to 2")},
}
_SWITCH = {"off": N_("off"), "on": N_("on")}


def name_text(t: Translator, rules: Rules, name: str) -> str:
    return t(NAMES[name], goal=write_rank(rules.goal))


def value_text(t: Translator, rules: Rules, name: str, word: str) -> str:
    if name in house_rules.NAMES:
        return house_rules.value_text(t, name, word)
    if (name, word) == ("deals", "0") and not rules.climbs:
        return t("no limit")
    if special := _WORDS.get(name, {}).get(word) or _SWITCH.get(word):
        return t(special, goal=write_rank(rules.goal))
    match name:
        case "deals":
            return t.plural("{n} deal", "{n} deals", int(word))
        case "turn_seconds":
            return t("{n} s", n=word)
        case "announce_at":
            return t.plural("{n} card", "{n} cards", int(word))
    return f"🪙{word}" if name == "stake" else f"×{word}"


def option_text(t: Translator, options: Options, name: str) -> str:
    value = value_text(t, options.rules, name, chosen(options, name))
    return t("{option}: {value}", option=name_text(t, options.rules, name), value=value)


def change_text(t: Translator, before: Options, after: Options, name: str) -> str:
    """The answer to choosing an option. Further lines say what else that has changed."""
    if name == HOUSE:
        return t("Every house rule is off.")
    lines = [option_text(t, after, name), house_rules.turned_off_text(t, before.rules, name, chosen(after, name))]
    for other in ("stake", "turn_seconds"):
        if other != name and chosen(before, other) != chosen(after, other):
            lines.append(t("Turned off, as they cannot be combined: {rules}", rules=option_text(t, before, other)))
    if name != "deals" and before.rules.deals != after.rules.deals:
        lines.append(t("With no goal to pass, the match now has {n} deals.", n=after.rules.deals))
    return "\n".join(filter(None, lines))


def summary(t: Translator, options: Options) -> str:
    """The main options, and every other that differs from the usual."""
    usual = Options(rules=PRESETS.get(chosen(options, "preset"), PRESETS["standard"]))
    main = ("preset", "deals", "turn_seconds", "strength")
    others = (name for name in NAMES if name not in (*main, *house_rules.NAMES))
    unusual = [name for name in others if chosen(options, name) != chosen(usual, name)]
    unusual.sort(key=lambda name: name not in RULE_CHOICES)
    texts = [option_text(t, options, name) for name in (*main, *unusual)]
    house = house_rules.summary_lines(t, options.rules)
    return "\n".join([" · ".join(texts[:2]), " · ".join(texts[2:4]), *house, *texts[4:]])
