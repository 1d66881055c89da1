"""The words after /new: a number of deals and a preset, in English or Chinese."""

import re
import unicodedata

from guandan_bot.tables.options import MOST_DEALS, Options, choose

_PRESETS = {
    "standard": "standard|标准|標準|竞技|競技|国标|國標|经典|經典",
    "doubling": "doubling|double|翻倍|加倍",
    "huaian": "huai'?an|淮安",
}
_DIGITS = {digit: n for n, digit in enumerate("一二三四五六七八九", 1)} | {"两": 2, "兩": 2}
_WORD = re.compile(
    r"[\s,，、]*(?:"
    + "".join(f"(?P<{name}>{words})(?:规则|規則|玩法|场|場)?|" for name, words in _PRESETS.items())
    + r"(?P<whole>(?:打到|打过|打過|过|過|through\s*)?a\b|full\b)|"
    + r"打?(?P<deals>[0-9]+|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二两兩三四五六七八九])"
    + r"\s*(?:副牌?|局|把|盘|盤|deals?)?"
    + r")[\s,，、]*"
)


class UnknownWord(ValueError):
    pass


class BadLength(ValueError):
    pass


def with_words(options: Options, text: str) -> Options:
    text, given = unicodedata.normalize("NFKC", text).lower().strip(), set()
    while text:
        found = _WORD.match(text)
        if not found or (name := "preset" if found.lastgroup in _PRESETS else "deals") in given:
            raise UnknownWord(text.split()[0])
        word = str(found.lastgroup) if name == "preset" else "0" if found["whole"] else str(_number(found["deals"]))
        options, text = choose(options, name, word), text[found.end() :]
        given.add(name)
    return options


def _number(word: str) -> int:
    tens, ten, ones = word.partition("十")
    number = int(word) if word.isascii() else _DIGITS.get(tens, 1) * 10 + _DIGITS.get(ones, 0) if ten else _DIGITS[word]
    if not 0 < number <= MOST_DEALS:
        raise BadLength(word)
    return number
