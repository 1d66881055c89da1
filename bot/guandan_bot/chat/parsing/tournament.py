"""The words after /tournament: one that asks for a button, or a plan, which is read like the words after /new."""

import re
from collections.abc import Callable
from datetime import datetime
from enum import Enum, auto
from functools import partial
from zoneinfo import ZoneInfo

from guandan_bot.chat.parsing import start_time, table_options
from guandan_bot.chat.parsing.phrases import Phrase
from guandan_bot.chat.parsing.table_options import NotUsed
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.options import Options, choose_all
from guandan_bot.tables.options.catalogue import CATALOGUE
from guandan_bot.tables.options.description import OFF, ON
from guandan_bot.tournaments import plan
from guandan_bot.tournaments.plan import TournamentPlan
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
    Phrase("format", Format.ROUND_ROBIN.value, f"round robin|[单大]?循环{_EVENT}"),
    Phrase("format", Format.SWISS.value, f"swiss|瑞士(?:轮|移位)?{_EVENT}|积分(?:编排)?{_EVENT}"),
    Phrase("format", Format.KNOCKOUT.value, f"knock out|(?:single )?elimination|(?:单败?)?淘汰{_EVENT}"),
    Phrase("format", Format.INDIVIDUAL.value, f"individuals?|singles|[个单]人{_EVENT}"),
    # A tournament's turns always have a clock, so these words are about the round.
    Phrase("minutes", OFF, "不限时间?"),
    Phrase("duplicate", OFF, "not? duplicate|(?:不要|不用|不|非|取消)复式"),
    Phrase("duplicate", ON, f"duplicate(?: deals)?|复式{_EVENT}"),
    Phrase(
        "fill_to", str(plan.USUAL_FILL), "(?:fill )?(?:with )?(?:bots|computers)|[加带]?(?:电脑|机器人)(?:补[位齐满])?"
    ),
    Phrase("rounds", "{}", f"[共打]?<number> (?:rounds?|[轮场]){_EVENT}"),
    Phrase("", "", "每[轮场]|(?:比|双人)赛|或者?|[×*]|(?:a|per|each) round|each|of|or"),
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
) -> tuple[Callable[[TournamentPlan], TournamentPlan], str]:
    """Return what the words do to a plan, and HTML that names any that were not used. Raises Declined.

    `now` is by the wall clock, which is `drift` ahead of ours.
    """
    start = partial(start_time.read_start, t, datetime.fromtimestamp(now, ZoneInfo(zone)), drift)
    times = (Phrase("starts_at", start, pattern, _TIME_IN_DOUBT) for pattern in (start_time.AFTER, start_time.AT))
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

    def edit(old: TournamentPlan) -> TournamentPlan:
        return plan.with_changes(old, changes | {"rules": choose_all(Options(old.rules), of_rules).rules})

    return edit, remark


def _value(name: str, word: str) -> object:
    if name == "starts_at":
        return float(word)
    return int(word) if word.isdecimal() else plan.CHOICES[name].get(word)


def _check(t: Translator, name: str, word: str) -> None:
    if name in CATALOGUE and not CATALOGUE[name].in_tournaments:
        raise NotUsed(t("A tournament has no such choice."))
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
        raise NotUsed(text)
