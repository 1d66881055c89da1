"""Reading the lines that set a deal up."""

import re
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

import msgspec
from msgspec.structs import asdict

from guandan_engine.cards import HAND_SIZE, SEATS, Card, Level, Seat, partner_of
from guandan_engine.events import Event, Hands, Standing
from guandan_engine.match import open_deal
from guandan_engine.moves import Fault
from guandan_engine.notation import read_level, write_card
from guandan_engine.record.lines import Line
from guandan_engine.record.model import LEVEL_RULES, TEAMS, Problem, Record, RecordError
from guandan_engine.rules import PRESETS, Rules
from guandan_engine.scoring import TRIES_AT_ACE

T = TypeVar("T")
_KEYS = {"rules", "deal", "levels", "owner", "points", "failed aces", "previous", "leader"}
_KEYS |= {f"{word} {seat + 1}" for word in ("name", "hand") for seat in SEATS}
_OWNERS = {"both": None, TEAMS[0]: 0, TEAMS[1]: 1}


class _Head:
    def __init__(self, lines: list[Line], end: int) -> None:
        self.lines: dict[str, Line] = {}
        self._end = end
        for line in lines:
            if line.key not in _KEYS:
                raise line.error(Problem.UNREADABLE)
            if self.lines.setdefault(line.key, line) is not line:
                raise line.error(Problem.REPEATED, line.key.capitalize())

    def line(self, key: str) -> Line:
        if key not in self.lines:
            raise RecordError(self._end, Problem.MISSING, key.capitalize())
        return self.lines[key]

    def value(self, key: str, read: Callable[[list[str]], T], default: T | None = None) -> T:
        if default is not None and key not in self.lines:
            return default
        line = self.line(key)
        try:
            return read(line.words)
        except (ValueError, KeyError, IndexError):
            raise line.error(Problem.BAD_VALUE) from None


def read_head(lines: list[Line], end: int) -> Record:
    """A record that holds only the events that open the deal. `end` is the line where the moves begin."""
    head = _Head(lines, end)
    rules = head.value("rules", _rules)
    number, deciding = head.value("deal", lambda words: _deal(words, rules))
    standing = _standing(head, rules)
    names = (head.lines.get(f"name {seat + 1}") for seat in SEATS)
    if "previous" in head.lines and not rules.has_tribute:
        raise head.line("previous").error(Problem.BAD_VALUE)
    events = _open(head, number, standing, _hands(head), deciding)
    return Record(rules, tuple(re.sub("^.*?[:：] ?", "", line.text) if line else "" for line in names), events)


def _deal(words: list[str], rules: Rules) -> tuple[int, bool]:
    deciding = rules.no_draws and words[-1:] == ["deciding"]
    (number,) = _numbers(words[:-1] if deciding else words, 1, range(1, 10**6))
    return number, deciding


def _standing(head: _Head, rules: Rules) -> Standing:
    levels = head.value("levels", lambda words: _levels(words, rules))
    owner = head.value("owner", lambda words: _OWNERS[" ".join(words)])
    if owner is None and levels[0] != levels[1]:
        raise head.line("owner").error(Problem.BAD_VALUE)
    sides = len(SEATS) if rules.changing_partners else 2
    points = head.value("points", lambda words: _numbers(words, sides, range(-(10**15), 10**15)), [0] * sides)
    if rules.changing_partners:
        return Standing(levels, owner, totals=tuple(points))
    tries = range(rules.tries_allowed or TRIES_AT_ACE)
    failed = head.value("failed aces", lambda words: _numbers(words, 2, tries), [0, 0])
    return Standing(levels, owner, (points[0], points[1]), (failed[0], failed[1]))


def _open(head: _Head, number: int, standing: Standing, hands: Hands, deciding: bool) -> list[Event]:
    if "previous" in head.lines:
        if "leader" in head.lines:
            raise head.line("leader").error(Problem.REPEATED, "Previous / Leader")
        return open_deal(number, standing, hands, previous=_previous(head.line("previous")), deciding=deciding)
    line = head.line("leader")
    leader, drawn = line.seat("".join(line.words[:1])), line.cards(line.words[1:])
    if len(drawn) > 1:
        raise line.error(Problem.BAD_VALUE)
    if drawn and drawn[0] not in hands[leader]:
        raise line.error(Fault.NOT_HELD)
    return open_deal(number, standing, hands, leader=leader, drawn=drawn[0] if drawn else None, deciding=deciding)


def _previous(line: Line) -> tuple[Seat, ...]:
    out = tuple(map(line.seat, line.words))
    if len(out) < 2 or len(set(out)) != len(out) or len(out) != (2 if out[1] == partner_of(out[0]) else 3):
        raise line.error(Problem.BAD_VALUE)
    return out


def _hands(head: _Head) -> Hands:
    hands, seen = [], Counter[Card]()
    for seat in SEATS:
        line = head.line(f"hand {seat + 1}")
        hands.append(line.cards(line.words))
        if len(hands[-1]) != HAND_SIZE:
            raise line.error(Problem.HAND_SIZE, str(len(hands[-1])))
        seen.update(hands[-1])
        card, copies = seen.most_common(1)[0]
        if copies > 2:
            raise line.error(Problem.THIRD_COPY, write_card(card))
    return tuple(hands)


def _rules(words: list[str]) -> Rules:
    preset, *changes = re.sub(" ?([=/]) ?", r"\1", " ".join(words)).split()
    options = asdict(PRESETS[preset])
    for name, word in (change.split("=") for change in changes):
        if isinstance(options[name], bool):
            options[name] = {"on": True, "off": False}[word]
        elif word == "off":
            options[name] = None
        elif name in LEVEL_RULES:
            options[name] = word if word == "drawn" else read_level(word)
        else:
            numbers = _numbers(word.split("/"), 3 if name == "points" else 1, range(1, 10**6))
            options[name] = numbers if name == "points" else numbers[0]
    return msgspec.convert(options, Rules)


def _levels(words: list[str], rules: Rules) -> tuple[Level, Level]:
    red, blue = map(read_level, words)
    if max(red, blue) > rules.goal and rules.climbs:
        raise ValueError(words)
    if not rules.climbs and (red != blue or rules.standing_level not in (red, "drawn")):
        raise ValueError(words)
    return red, blue


def _numbers(words: list[str], count: int, allowed: range) -> list[int]:
    numbers = [int(word) for word in words]
    if len(numbers) != count or any(number not in allowed for number in numbers):
        raise ValueError(words)
    return numbers
