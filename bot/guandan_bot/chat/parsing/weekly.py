"""The words that make a tournament weekly: 每周五 19:30, every friday 19:30, fridays 7pm."""

import re
from typing import NamedTuple

from guandan_bot.chat.parsing.clauses import FoldedText
from guandan_bot.chat.parsing.times import ENGLISH_WEEKDAY, WEEKDAY
from guandan_bot.chat.parsing.tournament import GroupTime, TypedPlan, read_plan
from guandan_bot.locales import Translator
from guandan_bot.seasons.weekly import Slot
from guandan_bot.tournaments.plan import TournamentPlan
from guandan_bot.tournaments.start_time import Day, SaidStart

# What is cut out to leave the words of a single start.
_MARK = re.compile(
    rf"(?:每个?|每?逢)(?={WEEKDAY}(?!次))|每个?(?:周|星期|礼拜)(?:一次|重复)?(?=$|[\s,。;0-9上下晚]|{WEEKDAY})"
    rf"|\b(?:every|each)\s+(?={ENGLISH_WEEKDAY}\b)|(?:(?<=(?:mon|fri|sun|tur)day)|(?<=[er]sday))s\b"
    r"|\b(?:repeat\s+)?(?:(?:every|each)\s+week|weekly)\b(?!\s+(?:cup|league))"
)
_IN_A_NAME = re.compile(r"(?:名[称字]\s*[:=]?\s*\S*|name\s*[:=][^,]*|[“\"「《『][^”\"」》』]*)$")
_STOPS = re.compile(r"取消|停止|停掉|结束|关闭|暂停|跳过|不再|不要|\b(?:stop|cancel|end|skip|pause|no|not)\b")
_OTHER_INTERVAL = re.compile(
    r"(?:每?隔[一1个]*|每隔?[两二三2-4]个?|[单双])(?:周|星期|礼拜)(?![赛杯年])|每个?月"
    r"|\bevery\s+(?:other|second|month|(?:two|three|[2-4])\s+weeks)\b|\b(?:fortnight|bi-?week|month)ly\b(?!\s+(?:cup|league))"
)
_SKIPS = re.compile(r"(?:跳过|skip\b|重复$|repeat$).*|[本这下](?:周|次)(?:停赛|停办|不办|暂?停一次)")


class TypedWeekly(NamedTuple):
    # Its `edit` sets no start.
    plan: TypedPlan
    # Each time of the week that may be meant, and whether there is just one, which needs no yes.
    slots: list[Slot]
    is_sure: bool


def without_weekly(text: str) -> str | None:
    """Return the text without the words that make it weekly, or None if it has none.

    Nothing is left of words that ask to skip a week or to stop, as those take a tap.

    >>> without_weekly("每周五 19:30 4轮"), without_weekly("fridays 7pm"), without_weekly("friday 7pm")
    ('周五 19:30 4轮', 'friday 7pm', None)
    """
    folded = FoldedText(text)
    plain = folded.plain
    if _SKIPS.fullmatch(plain):
        return ""
    found = next((mark for mark in _MARK.finditer(plain) if not _IN_A_NAME.search(plain[: mark.start()])), None)
    if found is None:
        return None
    before, after = folded.typed(0, found.start()), folded.typed(found.end(), len(plain))
    return "" if _STOPS.fullmatch(FoldedText(before or after).plain) else f"{before} {after}".strip()


def has_other_interval(text: str) -> bool:
    """Say whether the words ask for a repeat that is not weekly.

    >>> has_other_interval("隔周五 19:30"), has_other_interval("名称 隔周例赛")
    (True, False)
    """
    plain = FoldedText(text).plain
    return any(not _IN_A_NAME.search(plain[: found.start()]) for found in _OTHER_INTERVAL.finditer(plain))


def read_weekly(t: Translator, text: str, current: TournamentPlan, now: float) -> TypedWeekly:
    """Read what `without_weekly` has left. Raises Declined if it is too long."""
    # With no zone, a start is kept as it was said.
    typed = read_plan(t, text, current, GroupTime(now, None))
    said = typed.start.get("said_start")
    if not isinstance(said, SaidStart):
        return TypedWeekly(typed._replace(start={}), [], False)
    weekdays = sorted({day.weekday for day in said.days if day.weekday is not None})
    slots = [Slot.of(weekday, minutes) for weekday in weekdays or range(7) for minutes in said.minutes]
    is_plain = all(day == Day(weekday=day.weekday) for day in said.days)
    return TypedWeekly(typed._replace(start={}), slots, said.sure and is_plain and len(slots) == 1)
