"""The rules, as one table plays them."""

from guandan_bot.chat.screens.screen import Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.options import Options
from guandan_bot.wording.options import summary
from guandan_engine.rules import Rules


def rules_screen(t: Translator, options: Options, *, of_table: bool) -> Screen:
    rules = options.rules
    title = t("📖 This table's rules") if of_table else t("📖 The rules of the next table here")
    sections = [
        f"<b>{title}</b>\n{summary(t, options)}",
        _cards(t),
        _play(t, rules),
        _levels(t, rules),
        _tribute(t, rules),
    ]
    return Screen("\n\n".join(sections))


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
    best, middle, least = rules.points
    lines = [
        t(
            "<b>Levels and points</b>\n"
            "First out wins the deal for the team. With the partner 2nd, 3rd or last, it climbs 3, 2 or 1 levels "
            "and scores {best}, {middle} or {least} points.",
            best=best,
            middle=middle,
            least=least,
        ),
        t("Both teams start at a random level.") if rules.random_first_level else t("Both teams start at 2."),
        t("To win, finish 1st and 2nd in your own deal at A.")
        if rules.ace_gain == 3
        else t("To win, finish 1st and 2nd, or 1st and 3rd, in your own deal at A."),
    ]
    if rules.three_tries_at_ace:
        lines.append(t("Three failed deals at A send a team back to 2."))
    if rules.multipliers:
        lines.append(t("Each straight flush or bomb of six or more doubles the points, and four jokers make them ×4."))
        lines += [t("The multiplier stops at ×{n}.", n=rules.multiplier_cap)] if rules.multiplier_cap else []
    if rules.afresh_on_leave:
        lines.append(t("If someone leaves, that deal raises no level and the next starts afresh."))
    return "\n".join(lines)


def _tribute(t: Translator, rules: Rules) -> str:
    return t(
        "<b>Tribute</b>\n"
        "Last place gives first place their highest card, wilds apart; after 1st and 2nd, both losers pay. "
        "{returned} Whoever paid first place leads. "
        "Payers who hold both big jokers pay nothing, and first place leads.",
        returned=t("Any card but a wild goes back.")
        if rules.return_any
        else t("A card of 10 or lower goes back, but not a level card."),
    )
