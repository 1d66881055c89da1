"""The words after /tournament."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace

from guandan_bot.chat.parsing.tournament import plan_words
from guandan_bot.chat.routing.request import Declined
from guandan_bot.locales import words
from guandan_bot.tables.options import Options
from guandan_bot.tournaments.plan import TournamentPlan, usual
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.scoring import Format
from guandan_engine.rules import PRESETS, Rules
from tests.harness import simulated

ZONE = "Asia/Shanghai"
# A Wednesday afternoon.
NOW = datetime(2026, 3, 4, 15, 0, tzinfo=ZoneInfo(ZONE))


def read(text):
    edit, remark = plan_words(words("en"), text, NOW.timestamp(), ZONE)
    assert not remark
    return edit(TournamentPlan())


@pytest.mark.parametrize(
    ("texts", "changes"),
    [
        (["", "比赛"], {}),
        (
            [
                "3 rounds 2 deals",
                "3轮2副",
                "三轮，每轮两副",
                "３輪　２副",
                "2 deals a round, 3 Rounds",
                "3 rounds of 2 deals",
                "3 rounds, 2 deals.",
                "双人赛 3场×2副",
            ],
            {"rounds": 3, "deals": 2, "minutes": None},
        ),
        (
            ["4轮 40分钟 复式", "複式賽4輪40分鐘", "duplicate 4 rounds 40min", "4rounds40minutes duplicate"],
            {"rounds": 4, "deals": None, "minutes": 40, "duplicate": True},
        ),
        (["6副或50分钟", "6 deals or 50 minutes"], {"deals": 6, "minutes": 50}),
        (["一小时", "1 hour"], {"deals": None, "minutes": 60}),
        (["循环", "單循環賽", "round robin", "Round-Robin"], {"format": Format.ROUND_ROBIN}),
        (["淘汰赛", "knock-out"], {"format": Format.KNOCKOUT}),
        (["个人赛", "個人", "individual"], {"format": Format.INDIVIDUAL}),
        (["积分编排", "瑞士轮", "swiss", "不要复式"], {}),
        (["只限真人", "不要电脑", "people only", "no bots"], {"people_only": True}),
        (["电脑补位", "with computers"], {"fill_to": 8}),
        (["每手30秒", "30s"], {"turn_seconds": 30}),
        (["淮安", "huaian"], {"rules": PRESETS["huaian"]}),
        (["不进贡"], {"rules": Rules(no_tribute=True)}),
        (["不限时"], {"minutes": None}),
    ],
)
def test_the_ways_to_say_a_plan(texts, changes):
    for text in texts:
        assert read(text) == replace(TournamentPlan(), **changes), text


@pytest.mark.parametrize(
    ("texts", "when"),
    [
        (
            ["20:30", "20：30", "8点半", "今晚8点半开始", "晚上八點三十分", "at 8:30pm", "tonight 8.30", "8:30"],
            "04 20:30",
        ),
        (["8点", "8pm", "starts at 20:00", "晚8点整开赛", "周三 20点", "5小时后", "in 5 hours"], "04 20:00"),
        (["10分钟后", "in 10 min", "下午三点十分"], "04 15:10"),
        (["半小时后开始"], "04 15:30"),
        (["明晚7点", "tomorrow 7pm", "周四19:00", "thursday at 19:00", "3月5日 19:00"], "05 19:00"),
        (["14:00", "明天下午2点"], "05 14:00"),
        (["08:00", "8am", "明早8点"], "05 08:00"),
        (["周三 14:00", "下周三下午两点"], "11 14:00"),
    ],
)
def test_the_ways_to_say_a_time(texts, when):
    for text in texts:
        assert f"{datetime.fromtimestamp(read(text).starts_at, NOW.tzinfo):%d %H:%M}" == when, text


@pytest.mark.parametrize(
    "text", ["8点4轮30分钟", "8点30分钟4轮", "4轮 半小时 晚上8点", "8点半小时4轮", "4 rounds 30 min 8pm"]
)
def test_a_time_takes_no_number_that_counts_something_else(text):
    plan = read(text)
    assert (plan.rounds, plan.minutes, plan.starts_at - NOW.timestamp()) == (4, 30, 5 * 3600)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("banana", "did not use “banana”"),
        ("<b>", "&lt;b&gt;"),
        ("0 rounds", "1–15 rounds"),
        ("99轮", "1–15 rounds"),
        ("5000副", "1–20 deals"),
        ("2分钟", "5–180 minutes"),
        ("no clock", "20–300 seconds"),
        ("团团转", "no such choice"),
        ("底分50", "no such choice"),
        ("3", "could mean several things"),
        ("三局两胜", "no best-of series"),
        ("晚上12点", "more than one time"),
        ("今晚十二点", "more than one time"),
        ("今晚0点", "more than one time"),
        ("周六晚上1点", "more than one time"),
        ("周五9点", "more than one time"),
        ("周五，晚上8点", "send it by itself"),
        ("19:30 周五", "send it by itself"),
        ("this friday 7:30pm", "send it by itself"),
        ("Jan 8 7pm", "send it by itself"),
        ("2027-01-08 19:00", "send it by itself"),
        ("3/8 19:00", "send it by itself"),
        ("周五 19:30-21:30", "did not use “周五 19:30-21:30”"),
        ("3秒", "20–300 seconds"),
        ("淘汰 循环", "cannot be combined"),
        ("3轮 4轮", "cannot be combined"),
        ("25:00", "is no time"),
        ("2月30日 8点", "is no time"),
        ("今天14:00", "has passed"),
        ("4月1日 20:00", "7 days ahead"),
        ("9" * 150 + "分钟后", "7 days ahead"),
        ("轮" * 300, "200 characters"),
    ],
)
def test_bad_words_name_their_cause(text, cause):
    with pytest.raises(Declined, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("淘汰 复式", Cause.DUPLICATE_KNOCKOUT),
        ("循环 3轮", Cause.ROUNDS_FOLLOW_FIELD),
        ("只限真人 电脑补位", Cause.COMPUTERS_BARRED),
    ],
)
def test_choices_that_cannot_hold_are_refused(text, problem):
    with pytest.raises(TournamentRefusal) as refusal:
        read(text)
    assert refusal.value.cause is problem


def test_a_round_starts_from_2_and_no_leaver_wipes_it_out():
    rules = read("doubling").rules
    assert (rules.multipliers, rules.random_first_level, rules.afresh_on_leave) == (True, False, False)


@pytest.mark.parametrize(
    ("text", "changes", "unused"),
    [
        ("3轮 打过A", {"rounds": 3}, ["打过A"]),
        ("掼蛋比赛 3轮", {"rounds": 3}, ["掼蛋比赛"]),
        ("周赛 16队 4轮", {"rounds": 4}, ["周赛", "16队"]),
        ("一局定胜负 限时70分钟", {"deals": None, "minutes": 70}, ["一局定胜负"]),
        ("60分钟 从2打起 A必打", {"deals": None, "minutes": 60}, ["从2打起", "A必打"]),
        ("3轮 周五，晚上8点", {"rounds": 3}, ["周五", "晚上8点"]),
    ],
)
def test_what_was_understood_is_planned_and_the_rest_is_named(text, changes, unused):
    edit, remark = plan_words(words("en"), text, NOW.timestamp(), ZONE)
    assert edit(TournamentPlan()) == replace(TournamentPlan(), **changes)
    assert re.findall("“(.*?)”", remark) == unused


@simulated
async def test_entries_open_beside_the_words_that_were_not_used(club):
    await club.say(club.users[0], "/tournament 3轮 打过A", club.group)
    assert club.services.tournaments.of_group(club.group.id).plan.rounds == 3
    assert "Tap Organiser" in club.group.find("I did not use “打过A”").text


def test_a_group_whose_tables_have_no_clock_has_one_in_its_tournaments():
    assert usual(Options(turn_seconds=0)).turn_seconds == 60
