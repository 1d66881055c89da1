"""The ways in which people type each option. They are tried in this order, on lower-case text."""

import re
from typing import NamedTuple

from guandan_bot.chat.parsing.numbers import DURATION, NUMBER
from guandan_bot.tables.options import HOUSE
from guandan_bot.tables.options.house_rules import OFF

# Half of the option "tries", which can be typed apart from it.
BACK_TO = "back_to"
LEVEL_WORDS = {
    "jack": "J",
    "queen": "Q",
    "king": "K",
    "ace": "A",
    "勾": "J",
    "钩": "J",
    "圈": "Q",
    "尖": "A",
}

_DEALS = "(?:副牌?|局|把|盘|铺|deals?|games?|hands?)"
# A number that counts something is not a level.
_ANY_LEVEL = rf"(?!{DURATION}|{NUMBER}\s*{_DEALS})(?:[0-9]+|[二三四五六七八九十jqka]|{'|'.join(LEVEL_WORDS)})(?![a-z])"
_LEVEL = f"(?P<value>{_ANY_LEVEL})"
_PARTNER = "(?:对家|队友|搭档|拍档|对门)"
_TRIBUTE = "[进上]?贡"
_TRIES = rf"(?P<value>{NUMBER}) (?:次|把|副|局)"


class Phrase(NamedTuple):
    option: str
    # The option's word, unless the pattern finds a `value`.
    word: str
    pattern: re.Pattern[str]


def _phrase(option: str, word: str, *patterns: str) -> list[Phrase]:
    """A space stands for any spaces or hyphens, or none. An English phrase ends with its word."""
    spaced = (pattern.replace(" ", r"[\s_-]*") for pattern in patterns)
    return [Phrase(option, word, re.compile(f"(?:{pattern})(?!(?<=[a-z])[a-z])")) for pattern in spaced]


def _strength(word: str, chinese: str) -> list[Phrase]:
    return _phrase(
        "strength",
        word,
        f"(?:(?:电脑|机器人|难度) :? )?{chinese}[级档]?(?:电脑|机器人|难度|场)?",
        f"(?:(?:bots?|computers?) :? )?{word}(?: (?:bots?|computers?))?",
    )


PHRASES = (
    *_strength("easy", "(?:新手|简单)"),
    *_strength("steady", "稳健"),
    *_strength("strong", "高手"),
    *_strength("master", "大师"),
    *_phrase(HOUSE, OFF, "no house rules?", "(?:无|不要|不用|没有|取消|关闭)(?:附加|地方|自定义?)规则"),
    *_phrase("turn_seconds", "0", "不限时(?!长)间?", "no (?:turn )?(?:clock|timer)"),
    *_phrase("minutes", OFF, "不计时间?|不限时长", "no time limit|untimed"),
    *_phrase("minutes", "", f"(?:(?:[限计]时|时长|打|timed?|time limit|for) :? )?(?P<value>{DURATION})(?:制|赛)?"),
    *_phrase("minutes", "", f"(?:[限计]时|时长|timed?|time limit) :? (?P<value>{NUMBER})"),
    *_phrase(
        "double_gains_four",
        "on",
        "(?:双[上下扣]升?|升) [4四] 级(?!牌)|双[上下扣] [升加+] [4四] (?:级(?!牌))?",
        "(?:double|1 2) (?:up|gains?|climbs?) (?:4|four)",
        "(?:up|climb) (?:4|four)(?: levels)?",
    ),
    *_phrase("double_gains_four", OFF, "双[上下扣]升 [3三] (?:级(?!牌))?"),
    *_phrase("tries", OFF, "不限次数?|no tries|unlimited tries"),
    *_phrase("tries", "", f"{_TRIES}[不未没](?=过{_ANY_LEVEL}|过 a(?![a-z]))", f"(?:打?a)?{_TRIES}?[不未没]过"),
    *_phrase("tries", "", f"{_TRIES}[冲打]a(?:失败|不过)"),
    *_phrase("tries", "", f"(?P<value>{NUMBER}) (?:tries|attempts|fails)(?: at a(?:ce)?)?"),
    *_phrase(BACK_TO, "", f"(?:则|就)?(?:[退打降]?回到?|[退降]到)打? {_LEVEL}", f"(?:then )?back to {_LEVEL}"),
    *_phrase("changing_partners", OFF, f"(?:固定|不换){_PARTNER}|不团团转", "(?:fixed|same) partners?"),
    *_phrase(
        "changing_partners",
        "on",
        f"团团转|(?:每副)?(?:轮流?)?换{_PARTNER}|轮流{_PARTNER}",
        "(?:chang|rotat|switch)(?:e|ing)? partners?|rotat(?:e|ing|ion)|tuan tuan zhuan",
    ),
    *_phrase("fixed_level", OFF, "不固定级[牌数]?|升级|no fixed level|climbing"),
    *_phrase(
        "fixed_level",
        "drawn",
        "(?:固定级[牌数]? :? |每副|级[牌数] :? )?随机(?:级[牌数]|打级|打)?",
        "(?:fixed(?: level)? :? )?(?:drawn|random)(?: levels?)?",
    ),
    *_phrase("fixed_level", "", f"(?:固定(?:级[牌数]?|打)?|定级|一直打|每副打|级牌|只打) :? {_LEVEL}"),
    *_phrase("fixed_level", "", f"(?:fixed(?: level)?(?: at)?|level|always) :? {_LEVEL}"),
    # Anywhere else, 打2 is two deals.
    *_phrase("fixed_level", "", f"(?:(?<=团团转)|(?<=团团转.))打 {_LEVEL}"),
    *_phrase("fixed_level", "2", "固定级[牌数]?|不升级|fixed(?: level)?"),
    *_phrase(
        "low_return_to_partner",
        "on",
        f"(?:还贡?给?{_PARTNER}|{_PARTNER}还贡?)(?:(?:不超过|不大于|最多|最大|≤|<=)? (?:10|十)(?:以[下内])?|小牌)",
        "low return(?: to partners?)?|(?:partner return|return to partners?)(?: 10)?",
    ),
    *_phrase("no_tribute", "on", f"(?:不[用要带]?|免|无|没有)(?:{_TRIBUTE}|还贡)", "(?:no|without) tributes?"),
    *_phrase("no_tribute", OFF, f"[要有]?{_TRIBUTE}", "(?:with )?tributes?"),
    *_phrase("no_draws", OFF, "(?:可以?|允许)[平和]局|allow draws?"),
    *_phrase(
        "no_draws",
        "on",
        "(?:[平和]局|打平)?加赛(?:一副)?|(?:不[许准能要设]?|无|没有)[平和打][局平]|决胜[局副]",
        "no (?:draws?|ties?)|tie break(?:er)?|decider",
    ),
    *_phrase(
        "goal", "", f"(?:打?到过?|打?过|目标 :? 过?) {_LEVEL}", f"(?:through|up to|to|until|pass|goal :?) {_LEVEL}"
    ),
    *_phrase("goal", "A", "打?a|full"),
    *_phrase("preset", "standard", "(?:standard|标准|竞技|国标|经典)(?:规则|玩法|场)?"),
    *_phrase("preset", "doubling", "(?:doubling|double|翻倍|加倍)(?:规则|玩法|场)?"),
    *_phrase("preset", "huaian", "(?:huai['’]?an|淮安)(?:规则|玩法|场)?"),
    *_phrase("deals", "", f"只?打?(?P<value>{NUMBER})(?: {_DEALS})?"),
)
