"""Reading a message as a person would: its cards, its buttons and its picture."""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import NamedTuple, get_args
from unittest.mock import patch

import msgspec
from PIL import Image

from guandan_bot.chat.delivery import api
from guandan_bot.chat.pictures import Picture
from guandan_bot.sandbox import Chat, Message
from testkit.chaos.stored import Cards, Json
from testkit.players import labels

_RANKS = {name: rank for rank, name in enumerate([*map(str, range(2, 11)), *"JQKA"], 2)}
_SUITS = "♠♥♣♦"
JOKERS = dict.fromkeys(labels("🃏small"), 60) | dict.fromkeys(labels("🃏big"), 64)
# Neither the top of a run, as in 9-K♦, nor a joker in the counter of unseen cards, before ×, names a card.
# Nor does the scorekeeper's reminder of the rule for 抗贡.
_CARDS = re.compile(rf"(?<!-)(10|[2-9JQKA])((?:[{_SUITS}]\ufe0f)+)|({'|'.join(sorted(JOKERS))})(?!×|就抗)")
_PARTNER = re.compile("<b>🤝 [^<]*</b>\n<blockquote>.*?</blockquote>", re.DOTALL)
_MARK = b"\0value\0"

MOVES = ("p", "ok", "pass", "give")
# At a tournament's table, and at a quick match.
READY = ("tready", "fready")
_OF_A_PANEL = frozenset({*MOVES, "hint", "c", "sel", "v", "auto", "go", "peek", "say"})


class Press(NamedTuple):
    """A move button's data. `cards` is None when it plays the selection."""

    table: int
    decision: int
    cards: Cards | None


@lru_cache(maxsize=1 << 14)
def cards_in(line: str) -> Cards:
    cards = []
    # 抗贡 names the big jokers, as the rules require.
    for rank, suits, joker in () if line.startswith("✋") else _CARDS.findall(line):
        cards += [JOKERS[joker]] if joker else [_RANKS[rank] * 4 + _SUITS.index(suit) for suit in suits[::2]]
    return tuple(sorted(cards))


@lru_cache(maxsize=1 << 14)
def cards_in_data(data: str) -> Cards:
    tag, *fields = data.split(":")
    if tag in ("c", "give"):
        return (int(fields[2]),)
    letters = fields[4] if tag == "p" else fields[2] if tag == "sel" else ""
    return tuple(sorted(ord(letter) - 57 for letter in letters))


def press_in(data: str) -> Press | None:
    tag, *fields = data.split(":")
    try:
        if tag in MOVES:
            return Press(int(fields[0]), int(fields[1]), None if tag == "ok" else cards_in_data(data))
    except (ValueError, IndexError):
        pass
    return None


def tag_of(data: str | None) -> str:
    return (data or "").partition(":")[0]


def answers(message: Message) -> list[str]:
    """The data of its green buttons, and of Pass."""
    return [b.data for row in message.rows for b in row if b.data and (b.style == "success" or b.data[:5] == "pass:")]


def is_panel(message: Message) -> bool:
    return any(tag_of(button.data) in _OF_A_PANEL for row in message.rows for button in row)


def panels(chat: Chat) -> Iterator[Message]:
    """Newest first."""
    return (message for message in reversed(chat.by_id.values()) if message.rows and is_panel(message))


def picture_in(message: Message) -> tuple[str, Json] | None:
    """Its kind and value."""
    kind_and_value = (message.photo or b"").partition(_MARK)[2]
    return msgspec.json.decode(kind_and_value, type=tuple[str, Json]) if kind_and_value else None


def without_partner(html: str) -> tuple[str, Cards]:
    """A panel's text but for the partner's hand, and that hand."""
    found = _PARTNER.search(html)
    return (html.replace(found[0], ""), cards_in(found[0])) if found else (html, ())


def hand_in(message: Message) -> Cards:
    if picture := picture_in(message):
        return tuple(sorted(card for column in picture[1].get("columns", ()) for card in column))
    return cards_in(without_partner(message.html)[0].partition("<blockquote>")[2].partition("</blockquote>")[0])


@contextmanager
def pictures_as_values() -> Iterator[None]:
    """Each picture becomes one pixel and the value that it is drawn from, as drawing costs more than a deal."""
    Image.new("L", (1, 1)).save(pixel := io.BytesIO(), "JPEG")

    def draw(picture: Picture) -> bytes:
        return pixel.getvalue() + _MARK + msgspec.json.encode((type(picture).__name__, picture))

    with ExitStack() as patches:
        for kind in get_args(Picture):
            patches.enter_context(patch.object(kind, "draw", draw))
        api._draw.cache_clear()
        patches.callback(api._draw.cache_clear)
        yield
