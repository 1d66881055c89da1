"""The shipped puzzles, and the line of text that each is kept as. docs/contributors/puzzles.md gives the format."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import MappingProxyType

from guandan_engine.cards import SEATS, Level
from guandan_engine.combos import Play, readings
from guandan_engine.moves import Pass
from guandan_engine.notation import read_cards, read_level, write_cards, write_rank
from guandan_engine.puzzles._puzzle import Endgame, Goal, Puzzle, id_of

BOOK = files(__package__) / "book.txt"
_NOTHING = "-"


@cache
def shipped() -> Mapping[str, Puzzle]:
    """Every puzzle by its id, easiest first. The first call reads the file, so make it at start-up."""
    return MappingProxyType({puzzle.id: puzzle for puzzle in read_book(BOOK.read_text(encoding="utf-8"))})


def read_book(text: str) -> list[Puzzle]:
    return [read_puzzle(line) for line in text.splitlines() if not line.startswith("#")]


def read_puzzle(line: str) -> Puzzle:
    head, *hands, out, top, key, tempting = (part.strip().removeprefix(_NOTHING) for part in line.split("|"))
    rating, goal, rank = head.split()
    level = read_level(rank)
    seat, _, play = top.partition(": ")
    facts = (
        Goal(goal),
        level,
        tuple(tuple(sorted(read_cards(hand))) for hand in hands),
        tuple(SEATS[int(number)] for number in out.split()),
        (SEATS[int(seat)], _read_play(play, level)) if top else None,
    )
    first, second = (Pass() if move == "pass" else _read_play(move, level) for move in (key, tempting))
    return Puzzle(*facts, id=id_of(Endgame(*facts)), rating=int(rating), key=first, tempting=second)


def write_puzzle(puzzle: Puzzle) -> str:
    level, top = puzzle.level, puzzle.top
    parts = (
        f"{puzzle.rating} {puzzle.goal} {write_rank(level)}",
        *map(write_cards, puzzle.hands),
        " ".join(map(str, puzzle.out)),
        f"{top[0]}: {_write_play(top[1], level)}" if top else "",
        *(_write_play(move, level) if isinstance(move, Play) else "pass" for move in (puzzle.key, puzzle.tempting)),
    )
    return " | ".join(part or _NOTHING for part in parts)


def _read_play(text: str, level: Level) -> Play:
    cards, _, reading = text.partition(" as ")
    return next(play for play in readings(read_cards(cards), level) if reading in ("", _reading(play)))


def _write_play(play: Play, level: Level) -> str:
    return write_cards(play.cards) + (f" as {_reading(play)}" if len(readings(play.cards, level)) > 1 else "")


def _reading(play: Play) -> str:
    return f"{play.kind} {write_rank(play.rank)}"
