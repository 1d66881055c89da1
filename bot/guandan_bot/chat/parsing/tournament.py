"""The words after /tournament: one that asks for a button, or a plan, which is read like the words after /new.

A plan may have a starting time: 20:30, 明晚8点半, friday 7pm, 10分钟后.
"""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from functools import partial
from zoneinfo import ZoneInfo

from guandan_bot.chat.parsing import table_options
from guandan_bot.chat.parsing.phrases import DURATION, NUMBER, OptionPhrase, read_minutes, read_number
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.options import Options, choose_all
from guandan_bot.tables.options.catalogue import CATALOGUE, OFF, ON
from guandan_bot.tournaments import plan
from guandan_bot.tournaments.scoring import Format
from guandan_engine.text import fold


class Shortcut(Enum):
    """The button that a word asks for."""

    ENTRY = auto()
    PAUSE = auto()
    RESUME = auto()
    END = auto()
    MENU = auto()


_WORDS = {
    Shortcut.ENTRY: "报名 参加 退赛 退出 enter join withdraw leave",
    Shortcut.PAUSE: "暂停 pause",
    Shortcut.RESUME: "继续 恢复 resume continue",
    Shortcut.END: "取消 结束 停止 解散 提前结束 cancel end stop finish calloff",
    Shortcut.MENU: "开始 开赛 设置 设定 管理 start begin menu settings",
}
_SHORTCUTS = {word: shortcut for shortcut, words in _WORDS.items() for word in words.split()}
_PADDING = re.compile(r"[\s.。!]|比赛")


def shortcut_in(text: str) -> Shortcut | None:
    return _SHORTCUTS.get(_PADDING.sub("", fold(text)))


_EVENT = "(?:赛制?|制)?"
_PHRASES = (
    OptionPhrase("format", Format.ROUND_ROBIN.value, f"round robin|[单大]?循环{_EVENT}"),
    OptionPhrase("format", Format.SWISS.value, f"swiss|瑞士(?:轮|移位)?{_EVENT}|积分(?:编排)?{_EVENT}"),
    OptionPhrase("format", Format.KNOCKOUT.value, f"knock out|(?:single )?elimination|(?:单败?)?淘汰{_EVENT}"),
    OptionPhrase("format", Format.INDIVIDUAL.value, f"individuals?|singles|[个单]人{_EVENT}"),
    # A tournament's turns always have a clock, so these words are about the round.
    OptionPhrase("minutes", OFF, "不限时间?"),
    OptionPhrase("duplicate", OFF, "not? duplicate|(?:不要|不用|不|非|取消)复式"),
    OptionPhrase("duplicate", ON, f"duplicate(?: deals)?|复式{_EVENT}"),
    OptionPhrase(
        "fill_to", str(plan.USUAL_FILL), "(?:fill )?(?:with )?(?:bots|computers)|[加带]?(?:电脑|机器人)(?:补[位齐满])?"
    ),
    OptionPhrase("rounds", "{}", f"[共打]?<number> (?:rounds?|[轮场]){_EVENT}"),
    OptionPhrase("", "", "每[轮场]|(?:比|双人)赛|或者?|[×*]|(?:a|per|each) round|each|of|or"),
    *table_options.PHRASES,
)
_RANGES = {
    "rounds": (1, plan.MOST_ROUNDS),
    "deals": (1, plan.MOST_DEALS),
    "minutes": (plan.FEWEST_MINUTES, plan.MOST_MINUTES),
    "turn_seconds": (plan.SHORTEST_TURN, plan.LONGEST_TURN),
}
# A tournament starts by itself at its time, so a time beside an unknown word is not taken.
_TIME_IN_DOUBT = N_(
    "The words that I did not use could change that time, so send it by itself, as in "
    "<code>/tournament friday 21:00</code>."
)


def plan_words(
    t: Translator, text: str, now: float, zone: str, drift: float = 0
) -> tuple[Callable[[plan.TournamentPlan], plan.TournamentPlan], str]:
    """Return what the words do to a plan, and HTML that names any that were not used. Raises Declined.

    `now` is by the wall clock, which is `drift` ahead of ours.
    """
    start = partial(read_start, t, datetime.fromtimestamp(now, ZoneInfo(zone)), drift)
    times = (OptionPhrase("starts_at", start, pattern, _TIME_IN_DOUBT) for pattern in (AFTER, AT))
    typed = table_options.read_options(t, text, (*times, *_PHRASES), partial(_check, t))
    remark = typed.remark(
        t(
            "Tap <b>Organiser</b> under the entries (/tournament) to choose by buttons, or type words such as "
            "<code>/tournament 4 rounds 40 minutes 20:00</code>."
        )
    )
    of_rules = {name: word for name, word in typed.choices.items() if name not in plan.CHOICES}
    changes = {name: _value(name, word) for name, word in typed.choices.items() if name in plan.CHOICES}
    if changes.get("deals") or changes.get("minutes"):
        # A number of deals alone drops the time limit, and a time alone the limit on deals.
        changes = {"deals": None, "minutes": None} | changes

    def edit(old: plan.TournamentPlan) -> plan.TournamentPlan:
        return plan.with_changes(old, changes | {"rules": choose_all(Options(old.rules), of_rules).rules})

    return edit, remark


def _value(name: str, word: str) -> object:
    if name == "starts_at":
        return float(word)
    return int(word) if word.isdecimal() else plan.CHOICES[name].get(word)


def _check(t: Translator, name: str, word: str) -> None:
    if name in CATALOGUE and not CATALOGUE[name].in_tournaments:
        raise table_options.NotUsed(t("A tournament has no such choice."))
    if name in _RANGES and word != OFF and not _RANGES[name][0] <= int(word) <= _RANGES[name][1]:
        rounds, deals, minutes, seconds = (f"{least}–{most}" for least, most in _RANGES.values())
        text = t(
            "A tournament has {rounds} rounds, each of {deals} deals or {minutes} minutes, "
            "with {seconds} seconds a turn.",
            rounds=rounds,
            deals=deals,
            minutes=minutes,
            seconds=seconds,
        )
        raise table_options.NotUsed(text)


_WEEKDAYS = {name: day for day, name in enumerate("一二三四五六日")} | {"天": 6}
_WEEKDAYS |= {name: day for day, name in enumerate(("mon", "tue", "wed", "thu", "fri", "sat", "sun"))}
_DAYS_AHEAD = {"今": 0, "明": 1, "后": 2, "today": 0, "tonight": 0, "tomorrow": 1}
_DAY = (
    r"(?P<near>[今明后]|today|tonight|tomorrow)[天日]?"
    r"|(?P<next>下)?[本这]?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])"
    r"|(?:on\s+)?(?P<english>mon|tue|wed|thu|fri|sat|sun)(?:s|rs?)?(?:(?:nes|ur)?day)?"
    rf"|(?P<month>{NUMBER})月(?P<day>{NUMBER})[日号]"
)
_PERIOD = r"(?P<morning>上午|早上?|凌晨)|(?P<noon>中午)|(?P<evening>下午|傍晚|(?P<night>晚上?|夜里))"
# What follows 点 is minutes only if it counts nothing else.
_MINUTE = (
    r"(?P<half>半)(?!\s*个?[小钟])|(?P<quarters>[一三])刻"
    rf"|(?P<past>{NUMBER})(?:分(?!钟)|(?=$|[\s,、。;开]))"
)
_CLOCK = (
    r"(?P<hour>[0-9]{1,2})(?:[:.](?P<minute>[0-9]{2})(?![0-9]|\s*[个小]|\s*h(?:ou)?rs?)|(?=\s*[ap]\.?m\b))"
    r"\s*(?:(?P<meridiem>[ap])\.?m\b\.?)?"
    rf"|(?P<dian>{NUMBER})\s*[点时](?:[钟整]|{_MINUTE})?"
)
_OPENING, _CLOSING = r"(?:(?:start(?:s|ing)?|begins?)\s+)?", r"(?:\s*(?:准时)?开[始赛打])?"
AT = re.compile(rf"{_OPENING}(?:{_DAY})?\s*(?:{_PERIOD})?\s*(?:at\s+)?(?<![0-9])(?:{_CLOCK}){_CLOSING}")
AFTER = re.compile(rf"{_OPENING}(?:\bin\s+(?P<before>{DURATION})|(?P<after>{DURATION})\s*[以之]?后){_CLOSING}")


def read_start(t: Translator, now: datetime, drift: float, found: re.Match[str]) -> str:
    """Return the starting time by our clock, as a word. `found` matches AT or AFTER. Raises NotUsed."""
    if found.re is AFTER:
        delay: float = 60 * read_minutes(found["before"] or found["after"])
    elif at := _next_time(t, found, now):
        delay = at.timestamp() - now.timestamp()
    else:
        raise table_options.NotUsed(
            t("That time has passed, or is no time. Times are by {zone}; /timezone changes that.", zone=now.tzinfo)
        )
    if delay > plan.LONGEST_NOTICE_DAYS * 24 * 3600:
        raise table_options.NotUsed(t("A start can be set up to {n} days ahead.", n=plan.LONGEST_NOTICE_DAYS))
    return str(now.timestamp() + delay - drift)


def _next_time(t: Translator, found: re.Match[str], now: datetime) -> datetime | None:
    """Return the next time that the words can mean, if there is one."""
    try:
        days = _days(found, now.date())
        times = [time(hour, _minute(found)) for hour in _hours(found)]
    except (ValueError, OverflowError):
        return None
    if _is_unclear(found):
        text = t(
            "It could mean more than one time. Give the day, and say morning or evening, as in "
            "<code>/tournament friday 9pm</code> or <code>/tournament saturday 1am</code>."
        )
        raise table_options.NotUsed(text)
    return next((at for day in days for clock in times if (at := datetime.combine(day, clock, now.tzinfo)) > now), None)


def _is_unclear(found: re.Match[str]) -> bool:
    """Return whether a night's hour may fall on the next day, or a named day's may be morning or evening."""
    is_night = found["night"] or found["near"] == "tonight"
    if is_night and read_number(found["hour"] or found["dian"]) in (12, 0, 1, 2, 3, 4):
        return True
    return len(_hours(found)) > 1 and any(found[day] for day in ("near", "weekday", "english", "month"))


def _days(found: re.Match[str], today: date) -> list[date]:
    if found["month"]:
        named = date(today.year, read_number(found["month"]), read_number(found["day"]))
        return [named if named >= today else named.replace(year=today.year + 1)]
    if found["near"]:
        ahead = [_DAYS_AHEAD[found["near"]]]
    elif weekday := found["weekday"] or found["english"]:
        offset = _WEEKDAYS[weekday] - today.weekday()
        ahead = [offset + 7] if found["next"] else [offset % 7, offset % 7 + 7]
    else:
        ahead = [0, 1]
    return [today + timedelta(days) for days in ahead]


def _hours(found: re.Match[str]) -> list[int]:
    """Return the hours that it can mean, the likelier first. A club that says 8 means the evening."""
    typed = found["hour"] or found["dian"]
    hour = read_number(typed)
    if hour > 12 or typed.startswith("0"):
        return [hour]
    if found["meridiem"]:
        return [hour % 12 + 12 * (found["meridiem"] == "p")]
    if found["morning"]:
        return [hour % 12]
    if found["evening"] or found["near"] == "tonight" or (found["noon"] and hour < 11):
        return [hour % 12 + 12]
    if hour == 12 or found["noon"]:
        return [hour]
    return [hour + 12] if hour < 9 else [hour, hour + 12]


def _minute(found: re.Match[str]) -> int:
    if found["quarters"]:
        return 15 * read_number(found["quarters"])
    return 30 if found["half"] else read_number(found["minute"] or found["past"] or "0")
