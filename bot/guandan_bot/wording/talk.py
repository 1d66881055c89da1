"""Table talk's phrases, as they are shown and as people type them. None of them is a play or a pass."""

import re

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.company.talk import Phrase
from guandan_engine.text import fold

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
    """Return a phrase as plain text, which is also safe as HTML."""
    return REACTIONS.get(phrase) or t(SAYINGS[phrase])


_WORDS = {
    Phrase.HELLO: "大家好 你们好 helloall hiall",
    Phrase.HURRY: "快点 快一点 快点出 hurry hurryup",
    Phrase.WELL_PLAYED: "打得好 打的好 wellplayed",
    Phrase.ONE_MOMENT: "让我想想 稍等 onemoment",
    Phrase.SORRY: "不好意思 抱歉 对不起 sorry",
    Phrase.THANKS: "谢谢 多谢 thanks thankyou",
    **REACTIONS,
}
_PHRASES = {word: phrase for phrase, words in _WORDS.items() for word in words.split()}
_FILLERS = re.compile(r"[\s,.。!~啊呀啦吧嘛儿]")


def read_phrase(text: str) -> Phrase | None:
    return _PHRASES.get(_FILLERS.sub("", fold(text)))
