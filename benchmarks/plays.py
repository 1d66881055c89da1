"""Time `legal_plays` against another referee, on the hardest hands: 27 cards with both wilds.

    python -m benchmarks.plays REFEREE.py

The file must define `plays(hand, level)`, in the words of `guandan judge`. It is run as Python.
"""

import argparse
import json
import runpy
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

from guandan_bot.protocols import write_cards, write_level, write_play
from guandan_engine.cards import DECK, HAND_SIZE, LEVELS, Card, Level, wild_of
from guandan_engine.plays import legal_plays

HANDS, ROUNDS = 200, 3


def hard_hand(rng: Random) -> tuple[tuple[Card, ...], Level]:
    level = rng.choice(LEVELS)
    wild = wild_of(level)
    return (wild, wild, *rng.sample([card for card in DECK if card != wild], HAND_SIZE - 2)), level


def milliseconds_each(run: Callable[[], object]) -> float:
    began = time.process_time()
    run()
    return 1000 * (time.process_time() - began) / HANDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("referee", type=Path)
    path = parser.parse_args().referee
    if not path.is_file():
        parser.error(f"{path} is not a file")
    if not callable(plays := runpy.run_path(str(path)).get("plays")):
        parser.error(f"{path} defines no plays(hand, level)")
    rng = Random(0)
    hands = [hard_hand(rng) for _ in range(HANDS)]
    written = [(write_cards(hand), write_level(level)) for hand, level in hands]
    agree = sum(
        {(kind, rank, len(cards)) for kind, rank, cards in map(write_play, legal_plays(*ours))}
        == {(kind, rank, len(cards)) for kind, rank, cards in plays(*theirs)}
        for ours, theirs in zip(hands, written, strict=True)
    )
    # The two take turns, so that a busy machine slows both alike.
    rounds = [
        (
            milliseconds_each(lambda: [legal_plays(*hand) for hand in hands]),
            milliseconds_each(lambda: [plays(*hand) for hand in written]),
        )
        for _ in range(ROUNDS)
    ]
    engine, referee = map(min, zip(*rounds, strict=True))
    figures = {"engine_ms": round(engine, 3), "referee_ms": round(referee, 3), "speedup": round(referee / engine, 1)}
    print(json.dumps({"hands": HANDS, "same_plays": agree, **figures}))


if __name__ == "__main__":
    main()
