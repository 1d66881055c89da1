"""Gather puzzles deal by deal, and choose a varied book from them."""

from collections import Counter
from collections.abc import Hashable, Iterator
from pathlib import Path
from random import Random

from guandan_engine.cards import power, rank_of, wild_of
from guandan_engine.combos import Play
from guandan_engine.puzzles._book import BOOK, write_puzzle
from guandan_engine.puzzles._puzzle import YOU, Puzzle
from guandan_engine.puzzles.explanation import Idea, explain
from training.puzzles.endgames import endgames, self_play
from training.puzzles.judging import judge

SHIPPED_BOOK = Path(str(BOOK))
_TRIES = 2000
_BAND = 200
# These say what the key move is, or how the line ends. A puzzle must also have a reason to tell.
_NO_REASON = {
    *(Idea.SPLITS_BOMB, Idea.SPLITS_SET, Idea.OVERTAKES, Idea.KEEPS_WILD, Idea.SPENDS_WILD),
    *(Idea.HIGHER, Idea.LOWER, Idea.HOLDS_BACK, Idea.WIND),
}
_COLUMNS = "rating goal level | you | next | partner | previous | out | play to beat | key | tempting"


def mine(target: Path, deals: int, count: int, seed: int) -> dict[str, object]:
    """Write a book of at most `count` puzzles, and give its figures."""
    found = [pair for deal in range(deals) for pair in _from_deal(Random(f"{seed} {deal}"))]
    book = sorted(choose(found, count), key=lambda puzzle: (puzzle.rating, puzzle.id))
    head = [f"# python -m training puzzles --deals {deals} --count {count} --seed {seed}", f"# {_COLUMNS}"]
    target.write_text("\n".join([*head, *map(write_puzzle, book), ""]), encoding="utf-8")
    traits = dict(found)
    tally = Counter(trait for puzzle in book for trait in traits[puzzle])
    return {"found": len(found), "puzzles": len(book), **dict(sorted(tally.items()))}


def _from_deal(rng: Random) -> Iterator[tuple[Puzzle, list[str]]]:
    """Puzzles, each with the traits by which a book is kept varied. No hand or key comes twice."""
    level, moments = self_play(rng)
    used: set[Hashable] = set()
    for endgame in endgames(level, moments, rng, _TRIES):
        if endgame.hands[YOU] in used or not (judged := judge(endgame)):
            continue
        puzzle, fooled = judged
        key = puzzle.key if isinstance(puzzle.key, Play) else puzzle.tempting
        ideas = [point.idea for point in explain(puzzle).points]
        if key not in used and set(ideas) - _NO_REASON:
            used |= {endgame.hands[YOU], key}
            yield puzzle, _traits(puzzle, ideas, fooled)


def _traits(puzzle: Puzzle, ideas: list[Idea], fooled: list[str]) -> list[str]:
    key = puzzle.key
    first = "pass" if not isinstance(key, Play) else "bomb" if key.is_bomb else "answer" if puzzle.top else "lead"
    return [
        f"rating {puzzle.rating // _BAND * _BAND:4}",
        f"goal {puzzle.goal}",
        f"key {first}",
        f"players {4 - len(puzzle.out)}",
        *(f"idea {idea.name.lower()}" for idea in ideas),
        *(f"fools {name}" for name in fooled),
    ]


def choose(found: list[tuple[Puzzle, list[str]]], count: int) -> list[Puzzle]:
    """One of each pattern; and of too many, those with the rarest traits."""
    distinct = list({pattern(puzzle): (puzzle, traits) for puzzle, traits in found}.values())
    tally = Counter(trait for _, traits in distinct for trait in traits)
    distinct.sort(key=lambda pair: -sum(1 / tally[trait] for trait in pair[1]))
    return [puzzle for puzzle, _ in distinct[:count]]


def pattern(puzzle: Puzzle) -> Hashable:
    """What two puzzles share if they differ only in suits, or in ranks that keep their order."""
    level, wild = puzzle.level, wild_of(puzzle.level)
    hands = [[0 if card == wild else power(rank_of(card), level) for card in hand] for hand in puzzle.hands]
    order = sorted({0}.union(*hands))
    top = puzzle.top and (puzzle.top[0], puzzle.top[1].kind)
    return top, tuple(tuple(sorted(map(order.index, hand))) for hand in hands)
