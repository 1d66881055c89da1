"""The words of table talk."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.company.talk import Phrase

SAYINGS = {
    Phrase.HELLO: N_("Hello, all"),
    Phrase.HURRY: N_("Hurry up!"),
    Phrase.WELL_PLAYED: N_("Well played"),
    Phrase.ONE_MOMENT: N_("One moment"),
    Phrase.SORRY: N_("Sorry"),
    Phrase.THANKS: N_("Thanks"),
}
REACTIONS = {Phrase.THUMBS_UP: "👍", Phrase.LAUGH: "😂", Phrase.CRY: "😭", Phrase.ROSE: "🌹", Phrase.TEA: "🍵"}


def phrase_text(t: Translator, phrase: Phrase) -> str:
    """Plain text, which is also safe as HTML."""
    return REACTIONS.get(phrase) or t(SAYINGS[phrase])
