"""A record as numbered lines of plain words, however it was saved or typed."""

import re
from typing import NamedTuple

from guandan_engine.cards import SEATS, Card, Seat
from guandan_engine.moves import Fault
from guandan_engine.notation import NotationError, read_cards
from guandan_engine.record.model import LARGEST, Problem, RecordError, one_line
from guandan_engine.text import decode, fold

_QUOTED = 60
_BREAK = re.compile(r"\r*\n|\r")
_SAME = str.maketrans("♤♡♧♢−–,、", "♠♥♣♦--  ")
_SUIT = re.compile(r"([♠♥♣♦])\s*")


class Line(NamedTuple):
    number: int
    text: str
    # What stands before a colon; empty for a move.
    key: str
    words: list[str]

    def error(self, cause: Problem | Fault, detail: str | None = None) -> RecordError:
        detail = self.text if detail is None else detail
        return RecordError(self.number, cause, detail if len(detail) <= _QUOTED else detail[:_QUOTED] + "…")

    def cards(self, words: list[str]) -> tuple[Card, ...]:
        try:
            return read_cards(" ".join(words))
        except NotationError as error:
            raise self.error(Problem.BAD_CARD, error.word) from None

    def seat(self, word: str, otherwise: Problem = Problem.BAD_VALUE) -> Seat:
        if word not in ("1", "2", "3", "4"):
            raise self.error(otherwise)
        return SEATS[int(word) - 1]


def read_lines(content: bytes | str) -> list[Line]:
    """Without the blank lines and comments."""
    if len(content) > LARGEST:
        raise RecordError(1, Problem.TOO_LARGE, str(LARGEST // 1024))
    whole = content if isinstance(content, str) else decode(content)
    if whole is None:
        raise RecordError(1, Problem.ENCODING)
    lines = []
    for number, raw in enumerate(_BREAK.split(whole), 1):
        text = one_line(raw)
        folded = fold(text, keep_case=True).strip()
        if folded and not folded.startswith("#"):
            key, _, rest = folded.partition(":") if ":" in folded else ("", "", folded)
            lines.append(Line(number, text, " ".join(words_of(key)), words_of(rest)))
    return lines


def words_of(text: str) -> list[str]:
    return _SUIT.sub(r" \1", text.translate(_SAME)).lower().split()
