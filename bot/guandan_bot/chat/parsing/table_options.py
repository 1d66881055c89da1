"""The words after /new and /defaults. Each is either used or named, and none is guessed at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from guandan_bot.chat.parsing.phrases import OptionPhrase, Piece, split
from guandan_bot.chat.routing.request import Declined
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.options import NEEDS_COMPANY, Options, choose_all, clash
from guandan_bot.tables.options.catalogue import CATALOGUE, HOUSE, OFF
from guandan_bot.wording.markup import short_name

LONGEST = 200
_UNKNOWN = N_("I do not know what that means.")
_WHAT_NUMBER = N_("That number could mean several things: say what it counts, as in 3 deals or 30 seconds.")

PHRASES = (
    # 限时 names the turn as well as the match, and a few minutes would suit either.
    OptionPhrase(
        "",
        "",
        "(?:每[手步]|出牌) (?:限时 )?:? <duration>|<duration> (?:(?:a|per) turn|turns)|限时 :? [1-5一二两三四五] 分钟?",
        N_("Give a turn in seconds and a match in minutes, as in 90 seconds or 40 minutes."),
    ),
    *(
        OptionPhrase(name, word, pattern)
        for name, option in CATALOGUE.items()
        for word, pattern in option.typed.items()
    ),
    OptionPhrase(HOUSE, OFF, "no house rules?|(?:无|不要|不用|没有|取消|关闭)(?:附加|地方|自定义?)规则"),
    # Words that add nothing to an option.
    OptionPhrase("", "", "[和吧啊]|模式|玩法|就?结束|谢谢|来(?=一)|and|with|please"),
    OptionPhrase("", "", "(?:限时 :? |打 )?<number>", _WHAT_NUMBER),
    OptionPhrase(
        "",
        "",
        "<number>[局盘副]<number>胜制?|(?:best of|bo) <number>(?: <deals>)?",
        N_("There is no best-of series: a match ends at its goal, or after a number of deals or minutes."),
    ),
)
_TABLE_PHRASES = (
    # From 20 up it could as well be seconds or minutes, and beside a goal it could be a level.
    OptionPhrase("deals", "{}", "(?![2-9][0-9]|[0-9]{3}|.[十百])<number>", _WHAT_NUMBER, rivals=("deals", "goal")),
    OptionPhrase("goal", "A", "a", _UNKNOWN),
    *PHRASES,
)


class NotUsed(Exception):
    """A known phrase cannot be used. The argument is HTML that says why."""


@dataclass
class TypedOptions:
    """What some words ask for, and which of them were not used."""

    t: Translator
    # Each option's name, with its word.
    choices: dict[str, str] = field(default_factory=dict)
    # Each reason, with the words that it left out, as they were typed.
    unused: dict[str, list[str]] = field(default_factory=dict)

    def apply(self, options: Options) -> Options:
        return choose_all(options, self.choices)

    def remark(self, advice: str) -> str:
        """Return HTML that names the unused words and ends with the advice, or nothing if all were used.

        Raises Declined with it if no word was of use, so that a command opens nothing by mistake.
        """
        t = self.t
        lines = [
            t("I did not use {words}. {reason}", words=t(", ").join(_quoted(t, word) for word in words), reason=reason)
            for reason, words in self.unused.items()
        ]
        text = "\n".join([*lines, advice]) if lines else ""
        if text and not self.choices:
            raise Declined(text)
        return text


def read_table_options(t: Translator, text: str, *, has_company: bool = True) -> TypedOptions:
    """Read the words after /new or /defaults. Raises Declined if two of them clash."""

    def check(name: str, word: str) -> None:
        if name in NEEDS_COMPANY and not has_company:
            raise NotUsed(t("That is only for a table with other people."))

    return read_options(t, text, _TABLE_PHRASES, check)


def read_options(
    t: Translator, text: str, phrases: Sequence[OptionPhrase], check: Callable[[str, str], None]
) -> TypedOptions:
    """Read words by the given phrases. `check` raises NotUsed for a name and word that the command does not take."""
    if len(text) > LONGEST:
        raise Declined(t("That is too long for a table's options: the limit is {n} characters.", n=LONGEST))
    read, pieces = TypedOptions(t), list(split(text, phrases))
    choices, typed = read.choices, dict[str, str]()
    for piece in pieces:
        try:
            name = _option_meant(t, piece, pieces)
            if not name:
                continue
            word = piece.word()
            check(name, word)
            _require_possible(t, piece, name, word)
        except NotUsed as unusable:
            read.unused.setdefault(unusable.args[0], []).append(piece.typed)
            continue
        earlier = choices.get(name, word)
        if _filled(earlier, word) != _filled(word, earlier):
            raise _clash(t, typed[name], piece.typed)
        choices[name], typed[name] = _filled(word, earlier), piece.typed
    for name in choices.keys() & CATALOGUE.keys():
        choices[name] = _filled(choices[name], CATALOGUE[name].usual_parts)
    # Beside a time or a goal, 一局 is the whole match and not one deal.
    has_length = any(choices.get(name, OFF) != OFF for name in ("minutes", "goal"))
    if has_length and choices.get("deals") == "1" and typed["deals"].endswith("局"):
        del choices["deals"]
    for first, second in combinations(choices.items(), 2):
        if clash(first, second):
            raise _clash(t, typed[first[0]], typed[second[0]])
    return read


def _option_meant(t: Translator, piece: Piece, pieces: list[Piece]) -> str:
    """Return the name of the option that a piece sets, which is empty for filler. Raises NotUsed if it is in doubt."""
    if not (phrase := piece.phrase):
        raise NotUsed(t(_UNKNOWN))
    others = (other.phrase for other in pieces if other is not piece)
    if phrase.doubt and (not phrase.option or any(_casts_doubt(other, phrase) for other in others)):
        raise NotUsed(t(phrase.doubt))
    return phrase.option


def _casts_doubt(other: OptionPhrase | None, phrase: OptionPhrase) -> bool:
    return other is None or bool(other.doubt and not other.option) or other.option in phrase.rivals


def _require_possible(t: Translator, piece: Piece, name: str, word: str) -> None:
    option = CATALOGUE.get(name)
    # The word 0 may stand for "no limit", which is not what "0 deals" or "0 seconds" asks for.
    is_zero = word == "0" and piece.phrase and piece.phrase.word == "{}"
    if option and (not option.takes(_filled(word, option.usual_parts)) or (is_zero and option.numbers)):
        limits = option.limits or N_("The choices are {words}.")
        numbers, words = option.numbers, t(", ").join(option.values)
        raise NotUsed(t(limits, least=numbers.start, most=numbers.stop - 1, words=words))


def _filled(word: str, other: str) -> str:
    """Return a word with its missing part taken from another: 3- and -J give 3-J."""
    (head, dash, tail), (other_head, _, other_tail) = word.partition("-"), other.partition("-")
    return f"{head or other_head}-{tail or other_tail}" if dash else word


def _clash(t: Translator, first: str, second: str) -> Declined:
    one, other = _quoted(t, first), _quoted(t, second)
    return Declined(t("{first} and {second} cannot be combined. Leave one of them out.", first=one, second=other))


def _quoted(t: Translator, typed: str) -> str:
    return t("“{words}”", words=short_name(typed, 3 * LONGEST))
