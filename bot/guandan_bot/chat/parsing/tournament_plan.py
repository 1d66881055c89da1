"""The words after /tournament. What is not particular to a tournament is read as it is after /new."""

import re
from collections.abc import Callable
from datetime import datetime
from zoneinfo import ZoneInfo

from guandan_bot.chat.parsing import start_time, table_options
from guandan_bot.chat.parsing.numbers import NUMBER, read_number
from guandan_bot.chat.routing.request import Declined
from guandan_bot.locales import Translator
from guandan_bot.tables.options import Options, choose_all
from guandan_bot.tournaments import plan
from guandan_bot.tournaments.outcomes import Format
from guandan_bot.tournaments.plan import TournamentPlan
from guandan_bot.wording.markup import short_name
from guandan_engine.text import fold

_EVENT = "(?:赛制?|制)?"
# Each is an option, its value or None for the number found, and the ways to type it.
_PHRASES: tuple[tuple[str, object, str], ...] = (
    ("format", Format.ROUND_ROBIN, rf"round[\s-]*robin|[单大]?循环{_EVENT}"),
    ("format", Format.SWISS, rf"swiss|瑞士(?:轮|移位)?{_EVENT}|积分(?:编排)?{_EVENT}"),
    ("format", Format.KNOCKOUT, rf"knock[\s-]*out|(?:single[\s-]*)?elimination|(?:单败?)?淘汰{_EVENT}"),
    ("format", Format.INDIVIDUAL, rf"individuals?|singles|[个单]人{_EVENT}"),
    # A tournament's turns always have a clock, so these words are about the round.
    ("minutes", None, r"不限时间?"),
    ("duplicate", False, r"(?:no|not)[\s-]*duplicate|(?:不要|不用|不|非|取消)复式"),
    ("duplicate", True, rf"duplicate(?:\s*deals)?|复式{_EVENT}"),
    (
        "people_only",
        True,
        r"(?:people|humans?)[\s-]*only|no[\s-]*(?:bots?|computers?)"
        r"|(?:[仅只]?限|[纯全只仅]要?)?真人(?:[赛局])?|(?:不要|不用|不加|不带|无)(?:电脑|机器人)",
    ),
    (
        "fill_to",
        plan.USUAL_FILL,
        r"(?:fill\s*)?(?:with\s*)?(?:bots|computers)|[加带]?(?:电脑|机器人)(?:补[位齐满])?",
    ),
    ("rounds", None, rf"[共打]?(?P<value>{NUMBER})[\s-]*(?:rounds?|[轮场]){_EVENT}"),
    ("turn_seconds", None, rf"(?:每手|每步|出牌)?(?P<value>{NUMBER})[\s-]*(?:秒钟?|seconds?|secs?|s)"),
)
_PATTERNS = [
    (name, value, re.compile(rf"(?!(?<=[a-z])[a-z]|(?<=[0-9])[0-9])(?:{ways})(?!(?<=[a-z])[a-z])"))
    for name, value, ways in _PHRASES
]
_FILLERS = re.compile(r"每[轮场]|(?:比|双人)赛|[或和]者?|[×*]|[.!]\s*$|\b(?:(?:a|per|each)\s+round|each|of|or)\b")
_RANGES = {
    "rounds": (1, plan.MOST_ROUNDS),
    "deals": (1, plan.MOST_DEALS),
    "minutes": (plan.FEWEST_MINUTES, plan.MOST_MINUTES),
    "turn_seconds": (plan.SHORTEST_TURN, plan.LONGEST_TURN),
}


def plan_words(
    t: Translator, text: str, now: float, zone: str, drift: float = 0
) -> Callable[[TournamentPlan], TournamentPlan]:
    """What the words do to a plan. `now` is by the wall clock, which is `drift` ahead of ours. Raises Declined."""
    try:
        changes, rest = _own_words(t, text, datetime.fromtimestamp(now, ZoneInfo(zone)), drift)
        choices = table_options.choices_in(rest)
    except table_options.UnknownWord as error:
        raise Declined(_unknown_text(t, error.args[0])) from None
    except table_options.BadLength:
        raise Declined(_limits_text(t)) from None
    except table_options.BadWords as error:
        is_length = isinstance(error, table_options.BadValue) and error.option == "minutes"
        raise Declined(_limits_text(t) if is_length else table_options.refusal(t, error)) from None
    if "turn_seconds" in choices:
        raise Declined(_limits_text(t))
    if "strength" in choices:
        raise Declined(t("A tournament has no choice of computer: a steady one stands in for anyone who is away."))
    changes |= _length({name: choices.pop(name) for name in ("deals", "minutes") if name in choices})
    for name, (least, most) in _RANGES.items():
        if isinstance(number := changes.get(name), int) and not least <= number <= most:
            raise Declined(_limits_text(t))
    return lambda old: plan.with_changes(old, changes | {"rules": choose_all(Options(old.rules), choices).rules})


def _own_words(t: Translator, text: str, now: datetime, drift: float) -> tuple[dict[str, object], str]:
    """The changes that they ask for, and the words left over."""
    if len(text) > table_options.LONGEST:
        raise table_options.TooLong(text)
    text = fold(text)
    changes: dict[str, object] = {}
    typed: dict[str, str] = {}

    def take(name: str, value: object, found: re.Match[str]) -> str:
        if changes.setdefault(name, value) != value:
            raise table_options.Clash(typed[name], found[0].strip())
        typed[name] = found[0].strip()
        return found.string[: found.start()] + " " + found.string[found.end() :]

    while found := start_time.AFTER.search(text) or start_time.AT.search(text):
        text = take("starts_at", _start(t, found, now) - drift, found)
    for name, value, pattern in _PATTERNS:
        while found := pattern.search(text):
            text = take(name, read_number(found["value"]) if "value" in pattern.groupindex else value, found)
    return changes, _FILLERS.sub(" ", text)


def _start(t: Translator, found: re.Match[str], now: datetime) -> float:
    try:
        is_delay = found.re is start_time.AFTER
        delay = (
            start_time.read_delay(found) if is_delay else start_time.read_time(found, now).timestamp() - now.timestamp()
        )
    except start_time.BadTime:
        text = t(
            "“{word}” has passed, or is no time. Times are by {zone}; /timezone changes that.",
            word=_quoted(found[0]),
            zone=now.tzinfo,
        )
        raise Declined(text) from None
    if delay > plan.LONGEST_NOTICE_DAYS * 24 * 3600:
        raise Declined(t("A start can be set up to {n} days ahead.", n=plan.LONGEST_NOTICE_DAYS))
    return now.timestamp() + delay


def _length(words: dict[str, str]) -> dict[str, object]:
    """A number of deals alone drops the time limit, and a time alone the limit on deals."""
    given = {name: int(word) if word.isdecimal() and int(word) else None for name, word in words.items()}
    return {"deals": None, "minutes": None, **given} if any(given.values()) else dict(given)


def _quoted(typed: str) -> str:
    return short_name(typed, 24)


def _unknown_text(t: Translator, word: str) -> str:
    return t(
        "I could not use “{word}”. You can give the rounds, their length, a format (swiss, round robin, knockout or "
        "individual), duplicate, people only and a starting time, such as "
        "<code>/tournament 4 rounds 40 minutes 20:00</code>.",
        word=_quoted(word),
    )


def _limits_text(t: Translator) -> str:
    rounds, deals, minutes, seconds = (f"{least}–{most}" for least, most in _RANGES.values())
    return t(
        "A tournament has {rounds} rounds, each of {deals} deals or {minutes} minutes, with {seconds} seconds a turn.",
        rounds=rounds,
        deals=deals,
        minutes=minutes,
        seconds=seconds,
    )
