"""The rules, as one table plays them."""

from guandan_bot.chat.screen import Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.options import Options, house_rules
from guandan_bot.tables.options.catalogue import CATALOGUE
from guandan_bot.wording.options import summary
from guandan_engine.notation import write_rank
from guandan_engine.rules import Rules

# The house rules that the sections work into their own sentences. Any other is given by its explanation.
_IN_THE_SECTIONS = (
    "minutes",
    "goal",
    "no_tribute",
    "changing_partners",
    "fixed_level",
    "double_gains_four",
    "no_draws",
    "tries",
    "low_return_to_partner",
)


def rules_screen(t: Translator, options: Options, *, of_table: bool) -> Screen:
    rules = options.rules
    title = t("📖 This table's rules") if of_table else t("📖 The rules of the next table here")
    sections = [
        f"<b>{title}</b>\n{summary(t, options)}",
        _cards(t),
        _play(t, rules),
        _levels(t, rules) if rules.climbs else _points(t, rules),
        _tribute(t, rules),
        _ending(t, rules),
        _other_rules(t, options),
        _conduct(t, rules),
    ]
    return Screen("\n\n".join(filter(None, sections)))


def _other_rules(t: Translator, options: Options) -> str:
    names = [name for name, _ in house_rules.in_force(options.rules) if name not in _IN_THE_SECTIONS]
    if options.stake:
        names.append("stake")
    if not options.turn_seconds:
        names.append("turn_seconds")
    return "\n".join(["<b>" + t("Also") + "</b>", *(t(CATALOGUE[name].about) for name in names)]) if names else ""


def _conduct(t: Translator, rules: Rules) -> str:
    return t(
        "<b>At the table</b>\n"
        "A latecomer plays from the next deal, with a yes from an opponent.\n"
        "A leaver still takes that deal's result, and loses the match unless they are back before it ends. {then}\n"
        "Ending early or adjourning takes one player of each team, and resigning takes both partners. "
        "In a tournament only the organiser ends a table.",
        then=t("Otherwise their opponents win it, and the others start a new one.")
        if rules.afresh_on_leave
        else t("The computer plays their seat."),
    )


def _cards(t: Translator) -> str:
    return t(
        "<b>Cards</b>\n"
        "Big joker &gt; small joker &gt; level card &gt; A &gt; K … 2. "
        "The two hearts of the level are wild (★): any card but a joker.\n"
        "Single 5 · pair 55 · triple 555\n"
        "Full house 555+88 · straight 34567\n"
        "Tube 334455 · plate 333444\n"
        "In a run the level card keeps its place, and A is low (A2345) or high (10JQKA).\n"
        "💣 Bombs beat all of those: 5555 &lt; 55555 &lt; straight flush &lt; six to ten of a rank &lt; four jokers."
    )


def _play(t: Translator, rules: Rules) -> str:
    return t(
        "<b>Play</b>\n"
        "Beat the play with a higher one of its kind or a bomb, or pass. When all others pass, its player leads; "
        "if they are out, their partner does. Going down to {n} cards or fewer is announced.",
        n=rules.announce_at,
    )


def _levels(t: Translator, rules: Rules) -> str:
    (best, middle, least), goal = rules.points, write_rank(rules.goal)
    lines = [
        t(
            "<b>Levels and points</b>\n"
            "First out wins the deal for the team. With the partner 2nd, 3rd or last, it climbs {most}, 2 or 1 levels "
            "and scores {best}, {middle} or {least} points.",
            most=4 if rules.double_gains_four else 3,
            best=best,
            middle=middle,
            least=least,
        ),
        t("Both teams start at a random level.") if rules.random_first_level else t("Both teams start at 2."),
        t("Nobody can skip {goal}. To win, finish 1st and 2nd in your own deal at {goal}.", goal=goal)
        if rules.ace_gain == 3
        else t(
            "Nobody can skip {goal}. To win, finish 1st and 2nd, or 1st and 3rd, in your own deal at {goal}.", goal=goal
        ),
    ]
    if tries := rules.tries_allowed:
        level = write_rank(rules.fallback_level)
        lines.append(t("{n} failed deals at {goal} send a team back to {level}.", n=tries, goal=goal, level=level))
    lines += _multipliers(t, rules)
    return "\n".join(lines)


def _points(t: Translator, rules: Rules) -> str:
    """Return the section on scoring for a match in which nobody climbs."""
    (best, middle, least), level = rules.points, rules.standing_level
    lines = [
        t(
            "<b>Points</b>\n"
            "First out wins the deal for the team. With the partner 2nd, 3rd or last, each winner gains "
            "{best}, {middle} or {least} points, and each loser pays as many.",
            best=best,
            middle=middle,
            least=least,
        ),
        t("Nobody climbs: every deal is at {level}.", level=write_rank(level))
        if isinstance(level, int)
        else t("Nobody climbs: each deal's level is drawn."),
        t(CATALOGUE["changing_partners"].about)
        if rules.changing_partners
        else t("The team with more points wins the match."),
    ]
    return "\n".join(lines + _multipliers(t, rules))


def _multipliers(t: Translator, rules: Rules) -> list[str]:
    if not rules.multipliers:
        return []
    cap = [t("The multiplier stops at ×{n}.", n=rules.multiplier_cap)] if rules.multiplier_cap else []
    return [t("Each straight flush or bomb of six or more doubles the points, and four jokers make them ×4."), *cap]


def _ending(t: Translator, rules: Rules) -> str:
    lines = [t(CATALOGUE["minutes"].about)] if rules.minutes else []
    if rules.climbs and (rules.deals or rules.minutes):
        by_level = t("The higher level wins, and equal levels draw.")
        lines.append(
            by_level if rules.equal_levels_draw else t("A short match goes to the higher level, then to more points.")
        )
    if rules.no_draws and rules.changing_partners:
        lines.append(t("If the lead is shared there is one more deal, and the first of the leaders to go out wins."))
    elif rules.no_draws:
        lines.append(t(CATALOGUE["no_draws"].about))
    return "\n".join(["<b>" + t("The end") + "</b>", *lines]) if lines else ""


def _tribute(t: Translator, rules: Rules) -> str:
    if not rules.has_tribute:
        return "<b>" + t("Tribute") + "</b>\n" + t(CATALOGUE["no_tribute"].about)
    return t(
        "<b>Tribute</b>\n"
        "Last place gives first place their highest card, wilds apart; after 1st and 2nd, both losers pay. "
        "{returned} Whoever paid first place leads. "
        "Payers who hold both big jokers pay nothing, and first place leads.",
        returned=_returned(t, rules),
    )


def _returned(t: Translator, rules: Rules) -> str:
    if not rules.return_any:
        return t("A card of 10 or lower goes back, but not a level card.")
    if rules.low_return_to_partner:
        return t("Any card but a wild goes back to an opponent, and one of 10 or lower to a partner.")
    return t("Any card but a wild goes back.")
