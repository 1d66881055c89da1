"""Table talk's phrases, as people type them. None of them is a play or a pass."""

import re

from guandan_bot.tables.company.talk import Phrase
from guandan_bot.wording.talk import REACTIONS
from guandan_engine.text import fold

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
_ASIDES = re.compile(r"[\s,.。!~啊呀啦吧嘛儿]")


def read_phrase(text: str) -> Phrase | None:
    return _PHRASES.get(_ASIDES.sub("", fold(text)))
