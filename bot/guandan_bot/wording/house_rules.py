"""The house rules in words."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.options import house_rules
from guandan_bot.tables.options.house_rules import OFF
from guandan_engine.rules import Rules

NAMES = {
    "minutes": N_("Time limit"),
    "goal": N_("Goal"),
    "no_tribute": N_("No tribute"),
    "changing_partners": N_("Changing partners"),
    "fixed_level": N_("Fixed level"),
    "double_gains_four": N_("1st + 2nd climb 4"),
    "no_draws": N_("No draws"),
    "tries": N_("Tries"),
    "low_return_to_partner": N_("Low return to partner"),
}
ABOUT = {
    "minutes": N_("No deal starts after the time is up, and the one in play is finished. A pause stops the clock."),
    "goal": N_("This level takes the place of A: it cannot be skipped, and passing it wins the match."),
    "no_tribute": N_("Nobody pays tribute, and first place leads the next deal."),
    "changing_partners": N_("You have a new partner in each deal, and keep your own points. The most points win."),
    "fixed_level": N_("Every deal is at one level, or at one drawn for it. There is no tribute, and points decide."),
    "double_gains_four": N_("A team that finishes 1st and 2nd climbs 4 levels."),
    "no_draws": N_("A match that ends level plays one more deal, and its first player out wins."),
    "tries": N_("A team that fails at the goal in so many of its own deals goes back to 2 or to J."),
    "low_return_to_partner": N_("A partner gets back a 10 or lower, whatever may go to an opponent."),
}


def value_text(t: Translator, name: str, word: str) -> str:
    if word == OFF:
        return t("no limit") if name in ("minutes", "tries") else t("off")
    match name:
        case "minutes":
            return t("{n} min", n=word)
        case "goal":
            return t("pass {goal}", goal=word)
        case "fixed_level":
            return t("drawn") if word == "drawn" else t("level {level}", level=word)
        case "tries":
            tries, _, level = word.partition("-")
            return t("{n}, then back to {level}", n=tries, level=level)
    return t("on")


def choice_text(t: Translator, name: str, word: str) -> str:
    """A rule that is on, in a few words."""
    text = t(NAMES[name])
    return text if word == "on" else t("{option}: {value}", option=text, value=value_text(t, name, word))


def summary_lines(t: Translator, rules: Rules) -> list[str]:
    """A match with no number of deals has its goal in its length already."""
    chosen = [(name, word) for name, word in house_rules.in_force(rules) if name != "goal" or rules.deals]
    return [f"▪️{choice_text(t, name, word)}" for name, word in chosen]


def turned_off_text(t: Translator, before: Rules, name: str, word: str) -> str:
    """Which rules a choice has turned off, and why. Empty if none."""
    if name not in NAMES:
        return ""
    lost = [NAMES[other[0]] for other in house_rules.in_force(before) if house_rules.clash((name, word), other)]
    return t("Turned off, as they cannot be combined: {rules}", rules=t(", ").join(map(t, lost))) if lost else ""
