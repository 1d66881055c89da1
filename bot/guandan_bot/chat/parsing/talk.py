"""Table talk's phrases, as people type them. None of them is a play or a pass."""

import re
import unicodedata

from guandan_bot.tables.company.talk import Phrase
from guandan_bot.wording.talk import REACTIONS

_WORDS = {
    Phrase.HELLO: "大家好 你们好 你們好 helloall hiall",
    Phrase.HURRY: "快点 快點 快一点 快一點 快点出 快點出 hurry hurryup",
    Phrase.WELL_PLAYED: "打得好 打的好 wellplayed",
    Phrase.ONE_MOMENT: "让我想想 讓我想想 稍等 onemoment",
    Phrase.SORRY: "不好意思 抱歉 对不起 對不起 sorry",
    Phrase.THANKS: "谢谢 謝謝 多谢 多謝 thanks thankyou",
    **REACTIONS,
}
_PHRASES = {word: phrase for phrase, words in _WORDS.items() for word in words.split()}
_ASIDES = re.compile(r"[\s,.。!~啊呀啦吧嘛儿兒]")


def read_phrase(text: str) -> Phrase | None:
    return _PHRASES.get(_ASIDES.sub("", unicodedata.normalize("NFKC", text).lower()))
