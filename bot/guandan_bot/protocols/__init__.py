"""JSON-lines programs that let other software use our referee and our computer players.

This is what they share: cards and plays in the words of the NJUPT Guandan competition, and the loop over lines.
"""

import sys
from collections.abc import Callable
from typing import IO

import msgspec

from guandan_engine import cards as deck
from guandan_engine.cards import ACE, BIG, LOW_ACE, SMALL, Card, Level
from guandan_engine.combos import RUNS, Kind, Play

WirePlay = tuple[str, str, list[str]]

_RANK_WORDS = dict(zip((*deck.RANKS, SMALL, BIG, LOW_ACE), "23456789TJQKABRA", strict=True))
_RANKS = {word: rank for rank, word in _RANK_WORDS.items() if rank != LOW_ACE}
_CARD_WORDS = {card: "SHCD"[deck.suit_of(card)] + _RANK_WORDS[deck.rank_of(card)] for card in deck.FACES}
_CARD_WORDS |= {deck.SMALL_JOKER: "SB", deck.BIG_JOKER: "HR"}
_CARDS = {word: card for card, word in _CARD_WORDS.items()}
_KIND_WORDS = {
    Kind.SINGLE: "Single",
    Kind.PAIR: "Pair",
    Kind.TRIPLE: "Trips",
    Kind.FULL_HOUSE: "ThreeWithTwo",
    Kind.STRAIGHT: "Straight",
    Kind.TUBE: "ThreePair",
    Kind.PLATE: "TwoTrips",
    Kind.BOMB: "Bomb",
    Kind.STRAIGHT_FLUSH: "StraightFlush",
    Kind.FOUR_JOKERS: "FourKings",
}
_KINDS = {word: kind for kind, word in _KIND_WORDS.items()}


class Malformed(ValueError):
    """A line that cannot be answered; the message says why."""


def read_card(word: str) -> Card:
    if word not in _CARDS:
        raise Malformed(f"{word[:20]!r} is not a card")
    return _CARDS[word]


def read_cards(words: list[str]) -> tuple[Card, ...]:
    return tuple(map(read_card, words))


def read_level(word: str) -> Level:
    if _RANKS.get(word, BIG) > ACE:
        raise Malformed(f"{word[:20]!r} is not a level")
    return Level(_RANKS[word])


def read_play(play: WirePlay) -> Play:
    kind_word, rank_word, cards = play
    if kind_word == "FourKings" or (kind_word, rank_word) == ("Bomb", "JOKER"):
        return Play(Kind.FOUR_JOKERS, SMALL, read_cards(cards))
    if kind_word not in _KINDS or rank_word not in _RANKS:
        raise Malformed(f"{kind_word[:20]!r} of {rank_word[:20]!r} is not a play")
    kind, rank = _KINDS[kind_word], _RANKS[rank_word]
    return Play(kind, LOW_ACE if kind in RUNS and rank == ACE else rank, read_cards(cards))


def write_cards(cards: tuple[Card, ...]) -> list[str]:
    return [_CARD_WORDS[card] for card in cards]


def write_level(level: Level) -> str:
    return _RANK_WORDS[level]


def write_play(play: Play) -> WirePlay:
    return _KIND_WORDS[play.kind], _RANK_WORDS[play.rank], write_cards(play.cards)


# An agent's longest list of actions is under a megabyte.
LONGEST_LINE = 4 << 20


def serve_lines(
    answer: Callable[[bytes], object | None], source: IO[bytes] | None = None, sink: IO[bytes] | None = None
) -> None:
    """Answer each line until input ends. `answer` returns None for a line that needs no reply."""
    source, sink = source or sys.stdin.buffer, sink or sys.stdout.buffer
    while line := source.readline(LONGEST_LINE + 1):
        try:
            if len(line) > LONGEST_LINE:
                while line and not line.endswith(b"\n"):
                    line = source.readline(LONGEST_LINE)
                raise Malformed(f"a line may have at most {LONGEST_LINE} bytes")
            reply = answer(line.removeprefix(b"\xef\xbb\xbf")) if line.strip() else None
        except (Malformed, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            reply = {"error": str(error)[:200]}
        if reply is not None:
            sink.write(msgspec.json.encode(reply) + b"\n")
            sink.flush()
