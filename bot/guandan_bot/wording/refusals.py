"""Why something was not done, in words."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.refusal import Refusal
from guandan_bot.wording.markup import short_name
from guandan_engine import typed
from guandan_engine.moves import Fault, IllegalMove

_FAULTS = {
    Fault.NOT_DUE: N_("It is not your turn."),
    Fault.WRONG_PHASE: N_("That cannot be done at this point of the deal."),
    Fault.NOT_HELD: N_("You do not hold those cards."),
    Fault.LEADER_MUST_PLAY: N_("You lead this trick, so you cannot pass."),
    Fault.NO_COMBINATION: N_("Those cards are not a combination."),
    Fault.WRONG_KIND: N_("Follow with the same kind of play, or with a bomb."),
    Fault.TOO_LOW: N_("That is not high enough to beat the play."),
    Fault.NOT_HIGHEST: N_("Tribute must be your highest card, wilds apart."),
    Fault.NOT_RETURNABLE: N_("That card may not go back. Choose one of the green ones."),
}
_UNREADABLE = {
    typed.Why.TOO_LONG: N_("That is too long for a play: the limit is {n} characters. Nothing was played."),
    typed.Why.NOT_CARDS: N_(
        "I did not read that as cards, so nothing was played. You can type <code>33344</code>, "
        "<code>10 J Q K A</code>, <code>♠5 ♦5</code> or <code>pass</code>."
    ),
    typed.Why.NOT_HELD: _FAULTS[Fault.NOT_HELD],
}


def refusal_text(t: Translator, error: Refusal | IllegalMove | typed.Unreadable, at_bot: str = "") -> str:
    """Say why something was not done. `at_bot` follows each command, as a group needs."""
    if isinstance(error, IllegalMove):
        return t(_FAULTS[error.fault])
    if isinstance(error, typed.Unreadable):
        return t(_UNREADABLE[error.why], n=typed.LONGEST_TEXT)
    commands = {name: f"/{name}{at_bot}" for name in ("new", "leave", "checkin", "defaults", "end")}
    return t(error.why.value, name=short_name(error.name), n=error.number, **commands)
