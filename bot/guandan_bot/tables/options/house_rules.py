"""The house rules taken together, since a new table does not always keep those of the last."""

from msgspec.structs import replace

from guandan_bot.tables.options import Options, changed, reset, with_an_end
from guandan_bot.tables.options.catalogue import HOUSE_RULES
from guandan_bot.tables.options.description import Choice
from guandan_engine.rules import Rules


def in_force(rules: Rules) -> list[Choice]:
    """Return the house rules that are on."""
    return changed(Options(rules), HOUSE_RULES)


def put_back(rules: Rules, usual: Rules) -> Rules:
    """Return the rules with the usual house rules for their own, and without a length that only those needed."""
    if in_force(rules) == in_force(usual):
        return rules
    restored = replace(rules, deals=rules.deals if rules.climbs else usual.deals)
    return with_an_end(reset(Options(restored), HOUSE_RULES, Options(usual))).rules
