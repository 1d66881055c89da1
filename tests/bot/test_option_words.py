"""The words after /new."""

from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guandan_bot.chat.parsing import table_options
from guandan_bot.chat.parsing.table_options import BadWords, choices_in, with_words
from guandan_bot.locales import words
from guandan_bot.tables.options import Options, choose, chosen, house_rules
from guandan_bot.wording.markup import plain
from guandan_engine.rules import PRESETS, Rules
from tests.engine.positions import seeded

SPELLINGS = {
    (
        "minutes",
        "60",
    ): "60分钟|60分鐘|６０分|限时60|限時 60 分鐘|六十分钟|一小时|一個鐘|1个小时|60 minutes|60min|60m|1h|an hour|"
    "timed 60|時長：60分鐘|60-minute|打60分钟|one hour|60分钟！",
    ("minutes", "90"): "一个半小时|1.5小时|1.5h|1小时30分钟|1h30m|1h30|1小时30|一小時半|九十分鐘",
    ("minutes", "30"): "半小时|半個鐘頭|half an hour",
    ("minutes", "120"): "两小时|一百二十分钟|2 hours",
    ("turn_seconds", "0"): "不限时|不限時間|no clock",
    ("minutes", "off"): "不计时|不限時長|untimed|no time limit",
    (
        "goal",
        "10",
    ): "过10|過10|过十|打到10|打到过10|過 １０|through 10|to 10|goal: 10|pass 10|up to 10|打到10就结束|过10吧|（过10）",
    ("goal", "6"): "过6|打過六|goal 6",
    ("goal", "J"): "过J|过勾|過鉤|to jack",
    ("goal", "A"): "过A|打到A|A|full|through ace|过尖",
    (
        "no_tribute",
        "on",
    ): "不进贡|不進貢|免贡|無進貢|不上贡|不用进贡|不带进贡|不进贡不还贡|"
    "no tribute|No-Tribute|notribute|without tribute",
    ("no_tribute", "off"): "进贡|要進貢|with tribute",
    (
        "changing_partners",
        "on",
    ): "团团转|團團轉|团团转模式|换对家|輪流換搭檔|changing partners|rotate partners|rotating|tuantuanzhuan",
    ("changing_partners", "off"): "固定对家|不換隊友|fixed partners",
    ("fixed_level", "2"): "固定级牌|不升級|只打2|固定打2|fixed|fixed level",
    ("fixed_level", "5"): "固定5|固定級牌5|一直打五|fixed 5|fixed level 5|level 5",
    ("fixed_level", "drawn"): "随机级牌|级牌随机|每副隨機|固定级牌：随机|random level|drawn|fixed level drawn",
    (
        "double_gains_four",
        "on",
    ): "双上升4级|雙上升四級|双下升4|升4级|双上4级|双上+4|双上加4级|up 4|double up four|1-2 gains 4",
    ("no_draws", "on"): "不平局|無平局|平局加赛|加賽|不许打平|no draws|no ties|tiebreak",
    ("tries", "3-2"): "三把不过|3次不過回2|A3不过|三次冲A失败回2|3 tries|three tries at A|退回2",
    ("tries", "2-J"): "两次不过退回J|兩把不過 回勾|2 tries back to J|two tries, then back to jack",
    ("tries", "3-J"): "回J|三把不过打回J",
    ("low_return_to_partner", "on"): "还对家不超过10|還貢給對家10以下|对家还小牌|low return to partner|partner return",
    ("house", "off"): "无附加规则|no house rules",
    ("deals", "4"): "4|四副|只打4副|4盤|four deals|4 games",
    ("preset", "doubling"): "double|翻倍場",
    ("strength", "master"): "大师|大師|大师级|電腦：大師|大师电脑|难度 大师|Master|master bots|bots: master",
    ("strength", "strong"): "高手|strong",
    ("strength", "steady"): "穩健|steady computers",
    ("strength", "easy"): "新手|簡單|easy",
}


@pytest.mark.parametrize(("choice", "spellings"), SPELLINGS.items())
def test_each_option_is_read_however_it_is_typed(choice, spellings):
    for text in spellings.split("|"):
        assert choices_in(text) == dict([choice]), text


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("团团转 打2", {"changing_partners": "on", "fixed_level": "2"}),
        ("团团转打3副", {"changing_partners": "on", "deals": "3"}),
        ("60分钟一局", {"minutes": "60"}),
        ("来一局 过10", {"goal": "10"}),
        ("打2", {"deals": "2"}),
        ("一局", {"deals": "1"}),
        ("一副 过10", {"deals": "1", "goal": "10"}),
        ("1小时12副", {"minutes": "60", "deals": "12"}),
        ("1h 12", {"minutes": "60", "deals": "12"}),
    ],
)
def test_a_number_is_read_by_the_words_around_it(text, choices):
    assert choices_in(text) == choices


@pytest.mark.parametrize("gap", ["", " ", "，", "和", "、", ", ", "\u3000", " + ", "\n", "\u200b "])
def test_words_may_run_together_or_stand_apart(gap):
    text = gap.join(["淮安", "60分钟", "过10", "不进贡", "双上升4级"]) + "。"
    expected = Rules(return_any=True, points=(4, 2, 1), minutes=60, goal=10, no_tribute=True, double_gains_four=True)
    assert with_words(Options(), text).rules == expected


def test_any_two_spellings_read_as_they_do_alone_or_are_said_to_clash():
    typed = [(choice, text) for choice, texts in SPELLINGS.items() for text in texts.split("|")]
    for (first, one), (second, other) in product(typed, typed):
        # These can take the next word as their own, as in "fixed 4".
        if first[0] == second[0] or one in ("固定级牌", "fixed", "fixed level", "rotating", "double"):
            continue
        if house_rules.clash(first, second):
            with pytest.raises(table_options.Clash):
                choices_in(f"{one} {other}")
        else:
            assert choices_in(f"{one} {other}") == dict([first, second]), (one, other)


def test_tries_may_name_their_goal():
    assert choices_in("三把不过A退回J") == {"goal": "A", "tries": "3-J"}
    assert choices_in("两把不过10") == {"goal": "10", "tries": "2-2"}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("團團轉 過10", "“團團轉” and “過10” cannot be combined."),
        ("fixed 5, up 4", "“fixed 5” and “up 4” cannot be combined."),
        ("过10 3 tries 回J", "“过10” and “回J” cannot be combined."),
        ("不进贡 low return", "“不进贡” and “low return” cannot be combined."),
        ("30分钟 1h", "“30分钟” and “1h” cannot be combined."),
        ("2 3", "“2” and “3” cannot be combined."),
        ("0分钟", "A timed match lasts 1 to 600 minutes."),
        ("11 hours", "A timed match lasts 1 to 600 minutes."),
        ("过2", "The goal is a level from 3 to A."),
        ("过11", "The goal is a level from 3 to A."),
        ("fixed 1", "A fixed level is one from 2 to A."),
        ("四把不过", "two or three tries"),
        ("退回5", "two or three tries"),
        ("-5分钟", "I could not use “-5分钟”"),
        ("不进贡 Fast", "I could not use “Fast”"),
        ("过10 " * 60, "the limit is 200 characters"),
    ],
)
def test_a_refusal_quotes_the_words_and_names_the_cause(text, answer):
    with pytest.raises(BadWords) as caught:
        choices_in(text)
    assert answer in plain(table_options.refusal(words("en"), caught.value))


PIECES = sorted({character for texts in SPELLINGS.values() for character in texts} | set("İ零百²٣<."))


@seeded(300)
@given(st.text(PIECES, max_size=8))
def test_any_text_is_read_or_refused(text):
    try:
        rules = with_words(Options(), text).rules
    except BadWords as error:
        answer = table_options.refusal(words("zh_Hans"), error)
        assert "<" not in answer.replace("<code>", "").replace("</code>", "")
    else:
        assert rules.climbs or rules.deals or rules.minutes


@pytest.mark.parametrize(
    ("last_time", "text", "rules"),
    [
        ("2", "60分钟", Rules(minutes=60)),
        ("60分钟 过10", "2", Rules(deals=2, goal=10)),
        ("2", "4副 40分钟", Rules(deals=4, minutes=40)),
        ("2 40分钟", "不计时", Rules(deals=2)),
        ("", "团团转", Rules(changing_partners=True, deals=6)),
        ("", "团团转 30分钟", Rules(changing_partners=True, minutes=30)),
        ("过10 3 tries", "团团转 3", Rules(changing_partners=True, deals=3)),
        ("团团转", "过A", Rules()),
        ("不进贡 淮安", "标准", Rules(no_tribute=True)),
        ("不进贡 过6", "加赛 无附加规则", Rules(no_draws=True)),
    ],
)
def test_words_win_over_the_last_tables_options_and_leave_the_rest(last_time, text, rules):
    assert with_words(with_words(Options(), last_time), text).rules == rules


EVERY_CHOICE = [(name, word) for name, choices in house_rules.CHOICES.items() for word in choices]


def test_every_house_rule_goes_with_every_preset_in_either_order():
    for preset, (name, word) in product(PRESETS, EVERY_CHOICE):
        options = choose(choose(Options(), name, word), "preset", preset)
        assert options == choose(choose(Options(), "preset", preset), name, word)
        assert (chosen(options, "preset"), chosen(options, name)) == (preset, word)


@seeded(60)
@given(st.lists(st.sampled_from(EVERY_CHOICE), max_size=12))
def test_no_order_of_taps_leaves_two_rules_that_clash_or_a_match_with_no_end(taps):
    options = Options()
    for name, word in taps:
        options = choose(options, name, word)
    rules = options.rules
    assert not any(house_rules.clash(*pair) for pair in combinations(house_rules.in_force(rules), 2))
    assert rules.climbs or rules.deals or rules.minutes
