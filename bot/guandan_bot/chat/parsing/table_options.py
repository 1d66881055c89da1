"""The words after /new: a length, a preset, house rules and the computers' strength, in English or Chinese."""

import re
from collections.abc import Iterator
from itertools import combinations

from guandan_bot.chat.parsing.numbers import read_minutes, read_number
from guandan_bot.chat.parsing.option_phrases import BACK_TO, LEVEL_WORDS, PHRASES, Phrase
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.options import MOST_DEALS, Options, choose_all, house_rules
from guandan_bot.wording.markup import short_name
from guandan_engine.text import fold

LONGEST = 200
# Punctuation, and words that add nothing to an option.
_GAP = re.compile(r"(?:[\s,、。;+/!|·~()【】]|[和吧啊]|模式|玩法|就?结束|谢谢|来(?=一)|(?:and|with|please)(?![a-z]))*")
_RANGES = {
    "minutes": N_("A timed match lasts 1 to {n} minutes."),
    "goal": N_("The goal is a level from 3 to A."),
    "fixed_level": N_("A fixed level is one from 2 to A."),
    "tries": N_("A team has two or three tries, and then goes back to 2 or to J."),
}


class BadWords(ValueError):
    """Its arguments are the words, as they were typed."""


class TooLong(BadWords):
    pass


class UnknownWord(BadWords):
    pass


class BadLength(BadWords):
    pass


class BadValue(BadWords):
    def __init__(self, typed: str, option: str) -> None:
        super().__init__(typed)
        self.option = option


class Clash(BadWords):
    pass


def with_words(options: Options, text: str) -> Options:
    return choose_all(options, choices_in(text))


def choices_in(text: str) -> dict[str, str]:
    """Each option that is asked for, with its word. Raises BadWords."""
    choices: dict[str, str] = {}
    typed: dict[str, str] = {}
    for phrase, found, spelling in _phrases_in(text):
        name, word = phrase.option, _word(phrase, found, spelling)
        if choices.setdefault(name, word) != word:
            raise Clash(typed[name], spelling)
        typed[name] = spelling
    _join_tries(choices, typed)
    _drop_one_match(choices, typed)
    for first, second in combinations(choices.items(), 2):
        if house_rules.clash(first, second):
            raise Clash(typed[first[0]], typed[second[0]])
    return choices


def refusal(t: Translator, error: BadWords) -> str:
    word, *others = (short_name(typed, 24) for typed in error.args)
    match error:
        case TooLong():
            return t("That is too long for a table's options: the limit is {n} characters.", n=LONGEST)
        case BadLength():
            return t("A short match has 1 to {n} deals.", n=MOST_DEALS)
        case BadValue():
            return (
                t("“{word}” is not possible.", word=word) + " " + t(_RANGES[error.option], n=house_rules.MOST_MINUTES)
            )
        case Clash():
            return t(
                "“{first}” and “{second}” cannot be combined. Leave one of them out.", first=word, second=others[0]
            )
    return t(
        "I could not use “{word}”. You can give a length, a preset (standard, doubling or huaian) and house rules, "
        "such as <code>/new 2 huaian</code> or <code>/new 60 min, to 10, no tribute</code>.",
        word=word,
    )


def _phrases_in(text: str) -> Iterator[tuple[Phrase, re.Match[str], str]]:
    """Each with its spelling, for quoting."""
    if len(text) > LONGEST:
        raise TooLong(text)
    text = "".join(character * len(fold(character)) for character in text)
    plain = "".join(fold(character)[0] for character in text)
    start = _after_gap(plain, 0)
    while start < len(plain):
        matches = ((phrase, phrase.pattern.match(plain, start)) for phrase in PHRASES)
        phrase, found = next((pair for pair in matches if pair[1]), (None, None))
        if not (phrase and found):
            raise UnknownWord(text[start:].split()[0])
        yield phrase, found, text[start : found.end()].strip()
        start = _after_gap(plain, found.end())


def _after_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _word(phrase: Phrase, found: re.Match[str], spelling: str) -> str:
    name, value = phrase.option, found.groupdict().get("value")
    if not value:
        return phrase.word
    if name == "deals":
        if not 0 < read_number(value) <= MOST_DEALS:
            raise BadLength(spelling)
        return str(read_number(value))
    if name == "minutes":
        word = str(read_minutes(value))
    else:
        word = LEVEL_WORDS.get(value) or (value.upper() if value in ("j", "q", "k", "a") else str(read_number(value)))
    whole = {"tries": ("tries", f"{word}-2"), BACK_TO: ("tries", f"3-{word}")}.get(name, (name, word))
    if not house_rules.is_choice(*whole):
        raise BadValue(spelling, whole[0])
    return word


def _drop_one_match(choices: dict[str, str], typed: dict[str, str]) -> None:
    """Beside a time or a goal, 一局 is the whole match and not one deal."""
    has_length = any(choices.get(name, house_rules.OFF) != house_rules.OFF for name in ("minutes", "goal"))
    if has_length and choices.get("deals") == "1" and typed["deals"].endswith("局"):
        del choices["deals"]


def _join_tries(choices: dict[str, str], typed: dict[str, str]) -> None:
    """Either half will do: there are three tries, and they lead back to 2, unless the words say otherwise."""
    tries, level = choices.get("tries"), choices.pop(BACK_TO, None)
    if tries == house_rules.OFF and level:
        raise Clash(typed["tries"], typed[BACK_TO])
    if tries != house_rules.OFF and (tries or level):
        choices["tries"] = f"{tries or 3}-{level or 2}"
        typed["tries"] = typed.get(BACK_TO) or typed["tries"]
