"""Times each kind of picture, drawn and encoded, on its worst case in every theme.

Run with `python -m benchmarks.pictures`. `first_ms` is the slowest first drawing in a theme, which also fills
the caches; `median_ms` and `slowest_ms` are of the drawings after it.
"""

import json
import random
import statistics
import time
from collections.abc import Callable

from guandan_bot.chat.pictures import THEMES, HandPicture, Picture, ResultPicture, StatsPicture, ThemePicture
from guandan_engine.cards import ACE, DECK, HAND_SIZE, SEATS, TEN, Level
from guandan_engine.events import Ending, MatchEnded, Standing
from guandan_engine.rules import PRESETS
from guandan_engine.scoring import score

ROUNDS = 20


def tallest_hand(chance: random.Random, theme: str) -> Picture:
    """28 cards, ten of them in one column, at the card size that makes the picture tallest."""
    cards = iter(chance.sample(DECK, HAND_SIZE + 1))
    columns = tuple(tuple(next(cards) for _ in range(size)) for size in (10, *[2] * 8, 1, 1))
    return HandPicture(columns, Level(TEN), theme)


def fullest_result(chance: random.Random, theme: str) -> Picture:
    """A match won while neither loser played a card."""
    cards = tuple(chance.sample(DECK, 2 * HAND_SIZE))
    left = ((), cards[:HAND_SIZE], (), cards[HAND_SIZE:])
    result = score(PRESETS["standard"], Standing((Level(ACE), Level(TEN)), 0), (SEATS[0], SEATS[2]), left, 8)
    return ResultPicture(result, MatchEnded(Ending.PASSED_ACE, 0), theme)


def longest_stats(chance: random.Random, theme: str) -> Picture:
    """200 ratings that leap about the whole chart."""
    first, second, third, last = chance.sample(range(10_000), 4)
    return StatsPicture(tuple(chance.uniform(900, 2100) for _ in range(200)), (first, second, third, last), theme)


def measure(make: Callable[[random.Random, str], Picture]) -> dict[str, float]:
    chance, largest = random.Random(0), 0
    first: list[float] = []
    later: list[float] = []
    for theme in THEMES:
        for n in range(ROUNDS + 1):
            picture, start = make(chance, theme), time.perf_counter()
            largest = max(largest, len(picture.draw()))
            (later if n else first).append(1000 * (time.perf_counter() - start))
    return {
        "median_ms": round(statistics.median(later), 1),
        "slowest_ms": round(max(later), 1),
        "first_ms": round(max(first), 1),
        "largest_kb": round(largest / 1000),
    }


def main() -> None:
    figures = {
        "hand": measure(tallest_hand),
        "result": measure(fullest_result),
        "stats": measure(longest_stats),
        "theme": measure(lambda _, theme: ThemePicture(theme)),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
