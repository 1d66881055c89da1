"""The words that players type for cards, read without looking at any hand."""

import re
import unicodedata
from dataclasses import dataclass, field

from guandan_engine.cards import ACE, BIG, CLUBS, DIAMONDS, HEARTS, LOW_ACE, SMALL, SPADES
from guandan_engine.combos import RUNS, Kind

# Two more "ranks" that a player can name.
WILD, ANY_JOKER = 0, 17


@dataclass
class Said:
    """Cards as (rank, suit if named). None at all is a pass."""

    cards: list[tuple[int, int | None]] = field(default_factory=list)
    kind: Kind | None = None
    # The text could as well be chat.
    doubtful: bool = False


def _table(*rows: tuple[str, int]) -> dict[str, int]:
    return {word: value for words, value in rows for word in words.split()}


_SIMPLIFIED = str.maketrans(
    "過對個張帶紅塊彈順連鋼貢還鉤鈎凱癩賴兩倆條單飛機壓萬雙貓兒蘆",
    "过对个张带红块弹顺连钢贡还钩钩凯癞赖两俩条单飞机压万双猫儿芦",
    "\ufe0e\ufe0f\u200b",
)
_NUMERALS = {numeral: n for n, numeral in enumerate("一二三四五六七八九十", 1)}
_RANKS = {str(n): n for n in range(2, 11)} | {numeral: n for numeral, n in _NUMERALS.items() if n > 1}
_RANKS |= _table(
    ("t ten tens", 10),
    ("j 勾 钩 丁 jack jacks", 11),
    ("q 圈 皮蛋 queen queens", 12),
    ("k 老k 凯 king kings", 13),
    ("a 尖 ace aces", ACE),
    ("小王 小鬼 小怪 小猫 sj smalljoker smalljokers", SMALL),
    ("大王 大鬼 大怪 大猫 bj bigjoker bigjokers", BIG),
    ("王 鬼 🃏 joker jokers", ANY_JOKER),
    ("配 逢人配 红配 百搭 癞子 赖子 万能牌 wild wilds w * ★ ☆ ⭐", WILD),
)
_SUITS = _table(
    ("♠ ♤ 黑桃 黑 spade spades", SPADES),
    ("♥ ♡ ❤ 红桃 红心 红 heart hearts", HEARTS),
    ("♣ ♧ 梅花 草花 梅 club clubs", CLUBS),
    ("♦ ♢ 方块 方片 方 diamond diamonds", DIAMONDS),
)
_COUNTS = _table(("对 一对 对子 对儿 俩 双 pair", 2), ("仨 三同张 triple trips", 3), ("单 单张 single", 1))
_COUNTS |= {
    number + measure: n
    for number, n in (_NUMERALS | {"两": 2} | {str(n): n for n in range(1, 11)}).items()
    for measure in "个张条"
}
_COUNTS |= {word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight"), 1)}
_KINDS = {
    word: kind
    for words, kind in (
        ("三带二 三带两 三带对 三带一对 葫芦 fullhouse", Kind.FULL_HOUSE),
        ("顺子 顺 杂顺 straight", Kind.STRAIGHT),
        ("三连对 连对 木板 tube", Kind.TUBE),
        ("钢板 二连三 飞机 plate", Kind.PLATE),
        ("炸弹 炸 bomb 💣", Kind.BOMB),
        ("同花顺 同花 火箭 straightflush flush", Kind.STRAIGHT_FLUSH),
    )
    for word in words.split()
}
_THROUGH = ("到", "至", "-", "~", "–", "—", "to")
_FILLERS = ("带", "和", "加", "的", "with", "and", "of")
_VOCABULARY = sorted({*_RANKS, *_SUITS, *_COUNTS, *_KINDS, *_THROUGH, *_FILLERS}, key=len, reverse=True)
_TOKEN = re.compile("|".join(map(re.escape, _VOCABULARY)))

_PASS = re.compile(r"我?(过+|过牌|不要|不出|不跟|不压|要不起|管不上|打不过)|(i )?pass")
_MAYBE_PASS = re.compile(r"我?(过|不要|不出)[了吧啦]|p|skip|guo|buyao")
_FOUR_JOKERS = re.compile(r"天王炸弹?|王炸|四王炸?|四大天王|(four|4) ?jokers")
_VERB = re.compile(r"^(我?(出牌|出|打|进贡|还贡|回贡|贡|还)|(play|return|give) ):? ?")
_LETTER_CARD = re.compile(r"([shcd])(10|[2-9tjqka])|(10|[2-9tjqka])([shcd])")
_CHAT = re.compile(r"((ha|ah|as|ad|da|at|ta|jk|aw+|wa+|w{3,}|qaq|tat|王八|三八|a{7,}) ?)+")
# 666 is also praise, and 打A also says which level is being played.
_MAYBE_CHAT = re.compile(
    r"[a-z二三四五六七八九十王鬼配尖圈勾钩丁凯*★☆⭐🃏]|[sb]j|[ajqkt]*w[ajqktw]*|6{3,}|打.{1,2}"
    r"|(ten|jack|queen|king|ace|joker|wild)s?"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[,、;+/·\s]+", " "),
        # The star that marks a wild on screen is no second card.
        (r"★(?=(10|\w)♥|♥)|(?<=♥)★|(?<=♥\w)★|(?<=♥10)★", ""),
        (r"\b(big|red) joker|🃏 ?(big|大)(?!王)", "bigjoker"),
        (r"\b(small|little|black) joker|🃏 ?(small|小)(?!王)", "smalljoker"),
        (r"full house", "fullhouse"),
        (r"straight flush", "straightflush"),
        (r"\ba (?=[a-z]{4})(?!with)", ""),
        (r"(?<=[个张条])三(?=带)", "3"),
        (r"\b(pair|triple|trips|two|three|four|five|six|seven|eight)( of)? (10|[2-9jqka])'?s\b", r"\1 \3"),
    )
]


def read_words(text: str) -> Said | None:
    """What the text names; None unless every word of it is about cards."""
    plain = unicodedata.normalize("NFKC", text).translate(_SIMPLIFIED).strip().rstrip("。.!~ ")
    lower = plain.lower()
    for pattern, replacement in _REWRITES:
        lower = pattern.sub(replacement, lower).strip()
    if _PASS.fullmatch(lower) or _MAYBE_PASS.fullmatch(lower):
        return Said(doubtful=not _PASS.fullmatch(lower))
    words = _VERB.sub("", lower)
    if _FOUR_JOKERS.fullmatch(words):
        return Said([(SMALL, None), (SMALL, None), (BIG, None), (BIG, None)])
    if _CHAT.fullmatch(words):
        return None
    said = Said(doubtful=bool(_MAYBE_CHAT.fullmatch(lower)) or plain in ("kk", "Kk"))
    tokens: list[list[str]] = []
    for word in words.split():
        if word not in _RANKS and (card := _LETTER_CARD.fullmatch(word)):
            # Alone, 5s or 2h is as likely a time; with no digit, it may be any short word.
            said.doubtful |= word == words or not re.search(r"\d", words)
            tokens.append(["♠♥♣♦"["shcd".index(card[1] or card[4])], card[2] or card[3]])
        elif "".join(found := _TOKEN.findall(word)) == word:
            tokens.append(found)
        else:
            return None
    _drop_spelled_counts(tokens)
    return said if _fill(said, tokens) and said.cards else None


def _drop_spelled_counts(words: list[list[str]]) -> None:
    """In 对55 and `pair 5♣ 5♦` the cards are spelled out, so the count only names them."""
    places = [(word, place) for word in words for place, token in enumerate(word) if token not in _SUITS]
    tokens = [word[place] for word, place in places]
    for index, token in enumerate(tokens):
        count = _COUNTS.get(token, 0)
        ranks = [_RANKS.get(other) for other in tokens[index + 1 : index + 1 + count]]
        if 1 < count == len(ranks) and None not in ranks and len(set(ranks) - {WILD}) == 1:
            word, place = places[index]
            word[place] = ""


def _fill(said: Said, words: list[list[str]]) -> bool:
    """Gather the cards. False when the words do not hang together."""
    count: int | None = None
    suit: int | None = None
    through, cards = False, said.cards
    said.kind = next((_KINDS[token] for word in words for token in word if token in _KINDS), None)
    for word in words:
        start, suit_follows = len(cards), word[-1] in _SUITS and word[0] not in _SUITS
        for token in word:
            if token in _RANKS:
                if through:
                    if not _extend(said, _RANKS[token]):
                        return False
                else:
                    cards += [(_RANKS[token], suit)] * (count or 1)
                count, suit, through = None, None, False
            elif token in _SUITS:
                if suit_follows and len(cards) > start:
                    cards[-1] = cards[-1][0], _SUITS[token]
                elif suit is None:
                    suit = _SUITS[token]
                else:
                    return False
            elif token in _COUNTS:
                if count:
                    return False
                count = _COUNTS[token]
            elif token in _THROUGH:
                through = True
        _spread_suit(cards, start)
    if count and len(cards) == 1:  # K对
        cards *= count
    elif count:
        return False
    if suit is not None and cards and all(named is None for _, named in cards):  # 5 ♠, 56789 黑桃
        cards[:] = [(rank, suit) for rank, _ in cards]
    elif suit is not None:
        return False
    return not through and not (words and words[0][0] in _FILLERS) and not (words and words[-1][-1] in _FILLERS)


def _extend(said: Said, high: int) -> bool:
    """3-7 is a straight, 3到5连对 a tube. Any other dash only parts two cards, as in 3-4-5-6-7."""
    if not said.cards:
        return False
    length, width = RUNS.get(said.kind or Kind.STRAIGHT, RUNS[Kind.STRAIGHT])
    first, suit = said.cards[-1]
    low = LOW_ACE if first == ACE else first
    if len(said.cards) == 1 and first != WILD and high <= ACE and high - low + 1 == length:
        said.cards[:] = [(rank, suit) for rank in (first, *range(low + 1, high + 1)) for _ in range(width)]
    else:
        said.cards.append((high, None))
    return True


def _spread_suit(cards: list[tuple[int, int | None]], start: int) -> None:
    """One suit on a word of five different cards, as in ♠56789, is the suit of all of them."""
    word = cards[start:]
    named = [suit for _, suit in word if suit is not None]
    if len(named) == 1 and len(word) == 5 == len({rank for rank, _ in word}) and named[0] in (word[0][1], word[-1][1]):
        cards[start:] = [(rank, named[0]) for rank, _ in word]
