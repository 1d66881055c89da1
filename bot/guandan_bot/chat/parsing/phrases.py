"""Splitting the words after a command into the phrases that are known, and the rest.

A phrase's pattern is a regular expression over folded text (lower case, simplified Chinese), with these additions:

- A space stands for any spaces or hyphens, or none.
- <number>, <duration> and <level> find a value, which takes the place of {} in the phrase's word.
- <deals> is any word for a deal.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from guandan_engine.text import fold

_DIGITS = {digit: n for n, digit in enumerate("一二三四五六七八九", 1)} | {"两": 2}
_DIGIT = f"[{''.join(_DIGITS)}]"
_UNITS = {"十": 10, "百": 100}
_ENGLISH = {word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight"), 1)}
NUMBER = (
    f"(?:[0-9]+|{_DIGIT}百(?:{_DIGIT}十{_DIGIT}?|零{_DIGIT})?|{_DIGIT}?十{_DIGIT}?|{_DIGIT}"
    f"|(?:{'|'.join(_ENGLISH)})(?![a-z]))"
)

_MINUTES = r"(?:分钟?|minutes?|mins?|m)(?![a-z])"
_HOURS = r"(?:小时|钟头?|hours?|hrs?|h)(?![a-z])"
# The 30 of 1h30, unless it counts something else.
_BARE_MINUTES = r"[0-5][0-9](?![0-9]|[副局把盘秒]|轮(?![流换])|\s*(?:deal|game|hand|round|s(?:ec|\b)))"
_DURATION = re.compile(
    rf"(?:半个?|half\s*(?:an\s*)?){_HOURS}"
    rf"|(?P<hours>[0-9]+\.[0-9]+|{NUMBER}|an)[\s-]*(?P<half>个半)?个?{_HOURS}"
    rf"(?:(?P<and_half>半)|\s*(?P<more>{NUMBER})\s*{_MINUTES}|(?P<bare>{_BARE_MINUTES}))?"
    rf"|(?P<minutes>{NUMBER})[\s-]*{_MINUTES}"
)
DURATION = "(?:" + re.sub(r"\?P<\w+>", "?:", _DURATION.pattern) + ")"


def read_number(text: str) -> int:
    """Return the value of a text that matches NUMBER."""
    if text.isascii():
        return _ENGLISH.get(text) or int(text)
    total = digit = 0
    for character in text:
        if character in _UNITS:
            total, digit = total + (digit or 1) * _UNITS[character], 0
        else:
            digit = _DIGITS.get(character, 0)
    return total + digit


def read_minutes(text: str) -> int:
    """Return the minutes in a text that matches DURATION, or the value of a bare NUMBER."""
    found = _DURATION.fullmatch(text)
    if not found or found["minutes"]:
        return read_number(found["minutes"] if found else text)
    if not (hours := found["hours"]):
        return 30
    whole, _, fraction = ("1" if hours == "an" else hours).partition(".")
    half = 30 if found["half"] or found["and_half"] else 0
    more = read_number(found["more"] or found["bare"] or "0")
    return 60 * read_number(whole) + round(60 * float(f"0.{fraction}")) + half + more


_LEVEL_WORDS = {"jack": "J", "queen": "Q", "king": "K", "ace": "A", "勾": "J", "钩": "J", "圈": "Q", "尖": "A"}
_LEVEL_WORDS |= {letter: letter.upper() for letter in "jqka"}
_DEALS = "(?:副牌?|局|把|盘|铺|deals?|games?|hands?)"
# A number that counts something is not a level.
_LEVEL = (
    rf"(?!{DURATION}|{NUMBER}\s*(?:{_DEALS}|[秒轮](?![流换])|(?:s|secs?|seconds?|rounds?)(?![a-z])))"
    rf"(?:[0-9]+|[二三四五六七八九十]|{'|'.join(_LEVEL_WORDS)})(?![a-z])"
)
_VALUES = {"number": NUMBER, "duration": DURATION, "level": _LEVEL}
_SEPARATORS = re.compile(r"(?:[\s,、。;+/!|·~()【】]|\.(?![0-9]))+")
# An unknown word that ends in one of these changes the meaning of the next, as in "no doubling".
_BINDS_NEXT = re.compile(r"(?:\b(?:no|not|never|without|except|don't|first)|[不别非无没][要用许打有]?|取消)$")


@dataclass(frozen=True)
class OptionPhrase:
    """One way to ask for an option's value."""

    # Empty for words that set nothing.
    option: str
    # The value's word, or a function that works it out from the match.
    word: str | Callable[[re.Match[str]], str]
    pattern: str | re.Pattern[str]
    # Why it is not used: always if it sets nothing, and otherwise beside an unknown word or one of its rivals.
    doubt: str = ""
    rivals: tuple[str, ...] = ()

    @cached_property
    def regex(self) -> re.Pattern[str]:
        if not isinstance(self.pattern, str):
            return self.pattern
        numbers = count()
        spaced = self.pattern.replace(" ", r"[\s_-]*").replace("<deals>", _DEALS)
        whole = re.sub(r"<(\w+)>", lambda found: f"(?P<value{next(numbers)}>{_VALUES[found[1]]})", spaced)
        # An English phrase ends with its word.
        return re.compile(f"(?:{whole})(?!(?<=[a-z])[a-z])")


class Piece(NamedTuple):
    # As it was typed, for quoting.
    typed: str
    # Both are None for unknown words.
    phrase: OptionPhrase | None = None
    match: re.Match[str] | None = None

    def word(self) -> str:
        """Return the word for the value that a known phrase asks for."""
        assert self.phrase
        assert self.match
        if not isinstance(self.phrase.word, str):
            return self.phrase.word(self.match)
        value = next(filter(None, self.match.groupdict().values()), None)
        return self.phrase.word.format(value and (_LEVEL_WORDS.get(value) or read_minutes(value)))


def split(text: str, phrases: Sequence[OptionPhrase]) -> Iterator[Piece]:
    """Yield the text's pieces in order. The longest phrase wins, and of equals the first.

    Words that run together are known only as a whole, so that 不要翻倍 is never read as 翻倍.
    """
    folded = [fold(character) for character in text]
    plain = "".join(folded)
    # Where each folded character stands in the text.
    origins = [index for index, characters in enumerate(folded) for _ in characters] + [len(text)]

    def typed(start: int, end: int) -> str:
        return text[origins[start] : origins[end]]

    run: list[Piece] = []
    start = position = 0
    while position < len(plain):
        if separator := _SEPARATORS.match(plain, position):
            yield from run
            run, start, position = [], separator.end(), separator.end()
        elif piece := _longest(plain, position, phrases, typed):
            run.append(piece[0])
            position = piece[1]
        else:
            position = _word_end(plain, position)
            while _BINDS_NEXT.search(plain[start:position]) and (rest := plain[position:].lstrip()) != plain[position:]:
                position = len(plain) - len(rest)
                bound = _longest(plain, position, phrases, typed)
                position = _word_end(plain, bound[1] if bound else position)
            run = [Piece(typed(start, position).strip())]
    yield from run


def _longest(
    plain: str, start: int, phrases: Sequence[OptionPhrase], typed: Callable[[int, int], str]
) -> tuple[Piece, int] | None:
    """Return the longest phrase that begins at `start`, and where it ends."""
    matches = [(start + len(found[0].rstrip()), p, found) for p in phrases if (found := p.regex.match(plain, start))]
    if not matches:
        return None
    end, phrase, found = max(matches, key=lambda match: match[0])
    return Piece(typed(start, end), phrase, found), end


def _word_end(plain: str, start: int) -> int:
    separator = _SEPARATORS.search(plain, start)
    return separator.start() if separator else len(plain)
