"""The miner's choices, and its command."""

import pytest

from benchmarks.soundness import is_sound
from guandan_engine.puzzles import shipped
from guandan_engine.puzzles._book import read_book, read_puzzle
from guandan_engine.puzzles._puzzle import Endgame
from training.puzzles.judging import judge
from training.puzzles.miner import mine, pattern


def position(text):
    return read_puzzle(f"0 {text} | pass | pass")


def judged(text):
    puzzle = position(text)
    return judge(Endgame(puzzle.goal, puzzle.level, puzzle.hands, puzzle.out, puzzle.top))


@pytest.mark.slow
def test_a_seed_always_gives_the_same_sound_book(tmp_path):
    first, second = tmp_path / "first.txt", tmp_path / "second.txt"
    figures = mine(first, deals=6, count=2, seed=0)
    assert mine(second, deals=6, count=2, seed=0) == figures
    assert first.read_bytes() == second.read_bytes()
    book = read_book(first.read_text("utf-8"))
    assert len(book) == figures["puzzles"] == 2
    assert all(map(is_sound, book))


def test_only_one_winning_move_that_takes_some_finding_makes_a_puzzle():
    assert judged("one_two 2 | ♦4 ♠K ♥K ♣K | ♠2 ♣2 ♦2 ♠7 ♦7 | bj | ♠3 ♠8 ♠A | - | -")
    many_ways = "not_last 2 | ♠3 ♠4 ♠5 bj | ♠6 ♦6 ♠9 ♦9 | - | - | 2 3 | -"
    top_pair_and_out = "not_last 2 | ♠10 ♦10 ♠A ♦A | ♠Q ♦Q | - | - | 2 3 | -"
    lost = "not_last 2 | ♠3 ♠4 ♠5 ♠7 | ♠A | - | - | 2 3 | -"
    assert not any(map(judged, (many_ways, top_pair_and_out, lost)))


def test_other_suits_and_shifted_ranks_are_the_same_puzzle_and_the_book_has_none_twice():
    one = pattern(position("not_last 2 | ♠3 ♦3 ♠9 | ♠5 ♠K | - | - | 2 3 | -"))
    assert one == pattern(position("not_last 2 | ♣4 ♥4 ♦10 | ♣6 ♥A | - | - | 2 3 | -"))
    assert one != pattern(position("not_last 2 | ♠3 ♦3 ♠9 | ♠10 ♠K | - | - | 2 3 | -"))
    assert len(set(map(pattern, shipped().values()))) == len(shipped())
