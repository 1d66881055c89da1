"""Every option of a table, by the page that lists it. Buttons, summaries, typed words and /rules all come from here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.origin import Origin
from guandan_data.records.wallets import STAKES
from guandan_engine.cards import LEVELS, TWO
from guandan_engine.computer.strengths import STRENGTHS
from guandan_engine.notation import write_rank
from guandan_engine.rules import PRESET_FIELDS, PRESETS, Rules

OFF, ON = "off", "on"
# An option's name, and the word for its value.
Choice = tuple[str, str]


@dataclass(frozen=True)
class Option:
    """One option of a table. Its name and its values' words travel in buttons, so none may be renamed.

    Its texts are marked with `N_`. In a label, {goal} stands for the table's goal level.
    """

    # Also the field of Options or of Rules that it sets, unless its values are dicts of fields.
    name: str
    label: str
    # Each word with its value, in the order of the buttons. The default is a switch.
    values: Mapping[str, object] = field(default_factory=lambda: {OFF: False, ON: True})
    # Further values, which have no button and can be typed.
    numbers: range = range(0)
    value_labels: Mapping[str, str] = field(default_factory=dict)
    # Words a value that has no label.
    value_text: Callable[[Translator, str], str] = lambda t, word: word
    # The explanation on its page. /rules gives that of a house rule that is on.
    about: str = ""
    # Each word, with a pattern for the ways to type it after /new. chat.parsing.phrases has the syntax.
    typed: Mapping[str, str] = field(default_factory=dict)
    # Gives any part of a word such as 3-J that was not typed.
    usual_parts: str = ""
    # The answer to a typed value that it cannot take. {least} and {most} are the ends of `numbers`.
    limits: str = ""
    # The options that cannot be on beside it. A clash is given on one side only.
    clashes: tuple[str, ...] = ()
    # Narrows the clashes, given its own word and the other's.
    clashes_if: Callable[[str, str], bool] = lambda own, other: True
    # It makes no sense alone against the computers.
    needs_company: bool = False
    # Whether it makes any difference under these rules at such a table. If not, no page or summary lists it.
    applies: Callable[[Rules, Origin], bool] = lambda rules, origin: True
    in_tournaments: bool = True
    # The word to show where other rules override its field, or else None.
    overridden: Callable[[Rules], str | None] = lambda rules: None

    def takes(self, word: str) -> bool:
        return word in self.values or (word.isascii() and word.isdecimal() and int(word) in self.numbers)

    def fields(self, word: str) -> Mapping[str, object]:
        """Return the fields that a word sets, with their values."""
        value = self.values[word] if word in self.values else int(word)
        return value if isinstance(value, dict) else {self.name: value}

    @cached_property
    def field_names(self) -> list[str]:
        return list(self.fields(next(iter(self.values))))

    def undoes(self, word: str, other: Choice) -> bool:
        """Return whether the word and the other choice are a clash that this option lists."""
        other_name, other_word = other
        return other_name in self.clashes and OFF not in (word, other_word) and self.clashes_if(word, other_word)


def _numbers(*numbers: int) -> dict[str, object]:
    return {str(number): number for number in numbers}


def _standing_level(rules: Rules) -> str | None:
    level = rules.standing_level
    return write_rank(level) if isinstance(level, int) else level


def _if_climbing(rules: Rules, origin: Origin) -> bool:
    return rules.climbs


_LEVELS = {write_rank(level): level for level in LEVELS}
_NEED_CLIMBING = ("goal", "double_gains_four", "tries", "low_return_to_partner")
_PARTNER = "(?:对家|队友|搭档|拍档|对门)"
_TRIES = "<number> [次把副局]"

TABLE_OPTIONS = (
    Option(
        "preset",
        N_("Rules"),
        {word: {name: getattr(rules, name) for name in PRESET_FIELDS} for word, rules in PRESETS.items()},
        value_labels={
            "standard": N_("standard"),
            "doubling": N_("doubling"),
            "huaian": N_("huaian"),
            "custom": N_("custom"),
        },
        about=N_(
            "standard: the 2022 competition rules.\n"
            "doubling: a random first level, and big bombs double the points.\n"
            "huaian: return any card, and first with second scores 4."
        ),
        typed={
            "standard": "(?:standard|标准|竞技|国标|经典)(?:规则|玩法|场)?",
            "doubling": "(?:doubling|double|翻倍|加倍)(?:规则|玩法|场)?",
            "huaian": "(?:huai['’]?an|淮安)(?:规则|玩法|场)?",
        },
    ),
    Option(
        "deals",
        N_("Length"),
        {"0": None, **_numbers(1, 2, 3, 4, 6, 8, 12)},
        numbers=range(1, 1000),
        value_labels={"0": N_("through {goal}")},
        value_text=lambda t, word: t.plural("{n} deal", "{n} deals", int(word)),
        about=N_("A short match goes to the higher level, then to more points."),
        typed={"{}": "只?打?<number> <deals>"},
        limits=N_("A short match has {least} to {most} deals."),
    ),
    Option(
        "turn_seconds",
        N_("Turn"),
        _numbers(20, 30, 45, 60, 90, 120, 300, 0),
        numbers=range(20, 301),
        value_labels={"0": N_("no clock (unrated)")},
        value_text=lambda t, word: t("{n} s", n=word),
        about=N_("With no clock a turn never runs out. Such a table is unrated, with no stake and no time limit."),
        typed={
            "0": "(?:出牌)?(?:不|无)限时间?|no (?:turn )?(?:clock|timer)",
            "{}": "(?:每[手步]|出牌)?(?:(?:限时|turns?|clock) :? )?<number> (?:秒钟?|seconds?|secs?|s)"
            "(?: (?:a |per )?turns?)?",
        },
        limits=N_("A turn lasts {least} to {most} seconds, or has no clock."),
        # In a timed match with no clock, whoever is ahead could sit the time out.
        clashes=("stake", "minutes"),
        clashes_if=lambda turn, other: turn == "0" and other != "0",
    ),
    Option(
        "strength",
        N_("Bots"),
        {word: word for word in STRENGTHS},
        value_labels={"easy": N_("easy"), "steady": N_("steady"), "strong": N_("strong"), "master": N_("master")},
        about=N_("master guesses the hidden hands from the play, and tries its moves out. No bot sees your cards."),
        typed={
            word: f"(?:(?:电脑|机器人|难度) :? )?(?:{chinese})[级档]?(?:电脑|机器人|难度|场)?"
            f"|(?:(?:bots?|computers?) :? )?{word}(?: (?:bots?|computers?))?"
            for word, chinese in {"easy": "新手|简单", "steady": "稳健", "strong": "高手", "master": "大师"}.items()
        },
        in_tournaments=False,
    ),
    Option(
        "hints",
        N_("Hints"),
        {"auto": None, OFF: False, ON: True},
        value_labels={"auto": N_("with bots")},
        about=N_("A deal with hints is unrated."),
        in_tournaments=False,
    ),
    Option("hide_counts", N_("Card counts"), value_labels={OFF: N_("shown"), ON: N_("hidden until announced")}),
    Option("counter", N_("Counter"), in_tournaments=False),
    Option(
        "quiet",
        N_("Chat posts"),
        value_labels={OFF: N_("every trick"), ON: N_("results only")},
        applies=lambda rules, origin: not origin.tells_privately,
        in_tournaments=False,
    ),
    Option(
        "people_only",
        N_("People only"),
        typed={
            ON: "(?:people|humans?) only|no (?:bots?|computers?)"
            "|(?:[仅只]?限|[纯全只仅]要?)?真人[赛局]?|(?:不[要用加带]|无)(?:电脑|机器人)"
        },
        needs_company=True,
    ),
    Option(
        "stake",
        N_("Stake"),
        _numbers(0, *STAKES),
        value_labels={"0": N_("friendly")},
        value_text=lambda t, word: f"🪙{word}",
        about=N_("Each deal moves points × stake in play coins, and costs each player a fee of 20% of the stake."),
        typed={"0": "亲友|(?:无|不要|没有)底分|friendly|no stakes?", "{}": "(?:底分|stakes?(?: of)?) :? <number>"},
        needs_company=True,
        in_tournaments=False,
    ),
)

# The parts of a preset, each of which can be changed by itself.
PRESET_RULES = (
    Option(
        "random_first_level",
        N_("First level"),
        value_labels={OFF: "2", ON: N_("random")},
        typed={OFF: "[从由] [2二] (?:打起|开始打?|起打|开打)|start(?:ing)? (?:at|from) level 2"},
        applies=_if_climbing,
        in_tournaments=False,
    ),
    Option(
        "ace_gain",
        N_("To pass {goal}"),
        _numbers(2, 3),
        value_labels={"2": N_("1st with 2nd or 3rd"), "3": N_("1st with 2nd only")},
        applies=_if_climbing,
    ),
    Option(
        "return_any",
        N_("Return"),
        value_labels={OFF: N_("10 or lower"), ON: N_("any but a wild")},
        applies=lambda rules, origin: rules.has_tribute,
    ),
    Option(
        "announce_at",
        N_("Announce at"),
        _numbers(10, 6),
        value_text=lambda t, word: t.plural("{n} card", "{n} cards", int(word)),
    ),
    Option("points", N_("Points"), {"321": (3, 2, 1), "421": (4, 2, 1)}, value_text=lambda t, word: " / ".join(word)),
    Option("multipliers", N_("Multipliers")),
    Option(
        "multiplier_cap",
        N_("Multiplier cap"),
        {"0": None, **_numbers(4, 8, 16, 32, 64)},
        value_labels={"0": N_("none")},
        value_text=lambda t, word: f"×{word}",
        applies=lambda rules, origin: rules.multipliers,
    ),
    Option(
        "afresh_on_leave",
        N_("If someone leaves"),
        value_labels={OFF: N_("play on"), ON: N_("start afresh")},
        applies=lambda rules, origin: origin.has_company,
        in_tournaments=False,
    ),
    Option(
        "three_tries_at_ace",
        N_("Three fails at {goal}"),
        value_labels={OFF: N_("stay at {goal}"), ON: N_("back to 2")},
        clashes=("tries",),
        applies=_if_climbing,
    ),
)

# Each is a field of Rules, off by default, and goes with any preset. The commonest come first.
HOUSE_RULES = (
    Option(
        "minutes",
        N_("Time limit"),
        {OFF: None, **_numbers(20, 30, 40, 45, 50, 60, 70, 90, 120)},
        numbers=range(1, 601),
        value_labels={OFF: N_("no limit")},
        value_text=lambda t, word: t("{n} min", n=word),
        about=N_("No deal starts after the time is up, and the one in play is finished. A pause stops the clock."),
        typed={
            OFF: "不计时间?|不限时长|no time limit|untimed",
            # 限时 is also the turn's label, so its number needs a unit.
            "{}": "(?:(?:[限计]时|时长|打|timed?|time limit|for) :? )?<duration>[制赛]?"
            "|(?:计时|时长|timed?|time limit) :? <number>",
        },
        limits=N_("A timed match lasts {least} to {most} minutes."),
    ),
    Option(
        "goal",
        N_("Goal"),
        {word: level for word, level in _LEVELS.items() if level > TWO},
        value_text=lambda t, word: t("pass {goal}", goal=word),
        about=N_("This level takes the place of A: it cannot be skipped, and passing it wins the match."),
        typed={
            "A": "打a|full(?! house)",
            "{}": "(?:(?:[从由打]|from|level)? [2二] )?(?:打?[到至]过?|through|up to|to|until) <level>"
            "|(?:打?过|目标 :? 过?|pass|goal :?) <level>|2 [-~—] (?![0-9])<level>",
        },
        limits=N_("The goal is a level from 3 to A."),
        clashes=("tries",),
        clashes_if=lambda goal, tries: _LEVELS[goal] <= _LEVELS[tries.partition("-")[2]],
        applies=_if_climbing,
        in_tournaments=False,
        overridden=lambda rules: None if rules.climbs else OFF,
    ),
    Option(
        "no_tribute",
        N_("No tribute"),
        about=N_("Nobody pays tribute, and first place leads the next deal."),
        typed={
            ON: "(?:不[用要带]?|免|无|没有)[进上还]?贡|(?:no|without) tributes?",
            OFF: "[要有]?[进上]?贡|(?:with )?tributes?",
        },
        clashes=("low_return_to_partner",),
        applies=_if_climbing,
    ),
    Option(
        "no_shuffle",
        N_("No shuffle"),
        value_labels={ON: N_("on (unrated)")},
        about=N_("Cards are dealt in packets, so a hand has about three times the usual bombs. It is unrated."),
        typed={
            ON: "(?:不[用要]?|免|无)洗牌[场局]?|(?:no|without) shuffl(?:es?|ing)|unshuffled|bu xi pai",
            OFF: "(?:要|正常)?洗牌|(?:with )?shuffl(?:ed?|ing)",
        },
        in_tournaments=False,
    ),
    Option(
        "changing_partners",
        N_("Changing partners"),
        about=N_("You have a new partner in each deal, and keep your own points. The most points win."),
        typed={
            ON: f"团团转|(?:每副)?(?:轮流?)?换{_PARTNER}|轮流{_PARTNER}"
            "|(?:chang|rotat|switch)(?:e|ing)? partners?|rotat(?:e|ing|ion)|tuan tuan zhuan",
            OFF: f"(?:固定|不换){_PARTNER}|不团团转|(?:fixed|same) partners?",
        },
        clashes=_NEED_CLIMBING,
        in_tournaments=False,
    ),
    Option(
        "fixed_level",
        N_("Fixed level"),
        {OFF: None, "drawn": "drawn", **_LEVELS},
        value_labels={"drawn": N_("drawn")},
        value_text=lambda t, word: t("level {level}", level=word),
        about=N_("Every deal is at one level, or at one drawn for it. There is no tribute, and points decide."),
        typed={
            OFF: "不固定级[牌数]?|升级|no fixed level|climbing",
            "drawn": "(?:固定级[牌数]? :? |每[副局]|级[牌数] :? )?随机(?:级[牌数]|打级|打)?"
            "|(?:fixed(?: level)? :? )?(?:drawn|random)(?: levels?)?",
            "2": "固定级[牌数]?|不升级|fixed(?: level)?",
            "{}": "(?:固定(?:级[牌数]?|打)?|定级|一直打|每[副局把盘]都?打|级牌|只打|(?:(?<=团团转)|(?<=团团转.))打"
            "|fixed(?: level)?(?: at)?|level|always) :? <level>",
        },
        limits=N_("A fixed level is one from 2 to A."),
        clashes=_NEED_CLIMBING,
        in_tournaments=False,
        overridden=_standing_level,
    ),
    Option(
        "double_gains_four",
        N_("1st + 2nd climb 4"),
        about=N_("A team that finishes 1st and 2nd climbs 4 levels."),
        typed={
            ON: "(?:双[上下扣]升?|升) [4四] 级(?!牌)|双[上下扣] [升加+] [4四](?: 级(?!牌))?"
            "|(?:double|1 2) (?:up|gains?|climbs?) (?:4|four)|(?:up|climb) (?:4|four)(?: levels)?",
            OFF: "双[上下扣]升 [3三](?: 级(?!牌))?",
        },
        applies=_if_climbing,
    ),
    Option(
        "no_draws",
        N_("No draws"),
        about=N_("A match that ends level plays one more deal, and its first player out wins."),
        typed={
            ON: "(?:[平和]局|打平)?加赛(?:一副)?|(?:不[许准能要设]?|无|没有)[平和打][局平]|决胜[局副]"
            "|no (?:draws?|ties?)|tie break(?:er)?|decider",
            OFF: "(?:可以?|允许)[平和]局|allow draws?",
        },
        in_tournaments=False,
    ),
    Option(
        "tries",
        N_("Tries"),
        {
            OFF: {"tries": None, "back_to": TWO},
            **{f"{n}-{word}": {"tries": n, "back_to": _LEVELS[word]} for n in (2, 3) for word in ("2", "J")},
        },
        value_labels={OFF: N_("no limit")},
        value_text=lambda t, word: t("{n}, then back to {level}", n=word[0], level=word[2:]),
        about=N_("A team that fails at the goal in so many of its own deals goes back to 2 or to J."),
        typed={
            OFF: "不限次数?|no tries|unlimited tries",
            # The 过10 of 两把不过10 is left for the goal.
            "{}-": f"{_TRIES}[不未没](?=过<level>|过 a(?![a-z]))|(?:打?a)?<number>(?: [次把副局])?[不未没]过"
            f"|{_TRIES}[冲打]a(?:失败|不过)|<number> (?:tries|attempts|fails)(?: at a(?:ce)?)?",
            "-{}": "(?:[则就]?(?:[退打降]?回到?|[退降]到)打?|(?:then )?back to) <level>",
        },
        usual_parts="3-2",
        limits=N_("A team has two or three tries, and then goes back to 2 or to J."),
        applies=_if_climbing,
    ),
    Option(
        "low_return_to_partner",
        N_("Low return to partner"),
        about=N_("A partner gets back a 10 or lower, whatever may go to an opponent."),
        typed={
            ON: f"(?:还贡?给?{_PARTNER}|{_PARTNER}还贡?)"
            "(?:(?:不超过|不大于|最多|最大|≤|<=)? (?:10|十)(?:以[下内])?|小牌)"
            "|low return(?: to partners?)?|(?:partner return|return to partners?)(?: 10)?"
        },
        applies=lambda rules, origin: rules.has_tribute and rules.return_any,
    ),
)

# The name of the house rules' page. Chosen with the word "off", it turns them all off.
HOUSE = "house"
PAGES = {"options": TABLE_OPTIONS, "rules": PRESET_RULES, HOUSE: HOUSE_RULES}
CATALOGUE = {option.name: option for page in PAGES.values() for option in page}
