"""Nothing is gained by bad manners, whatever a player chances on.

To try other seeds: MANNERS_SEEDS=1000-1500 uv run pytest tests/manners/test_principle.py -k any_conduct
"""

import os

import pytest

from tests.harness import slow
from tests.manners import chance, principle
from tests.manners.games import Game, play_game

QUICK = (2, 6, 7)


def seeds(count, quick=()):
    if asked := os.environ.get("MANNERS_SEEDS"):
        first, _, last = asked.partition("-")
        return range(int(first), int(last or first) + 1)
    return [seed if seed in quick else slow(seed) for seed in range(count)]


@pytest.mark.parametrize("seed", seeds(len(chance.GAMES), QUICK))
def test_any_conduct_gains_nothing(seed):
    principle.check(chance.game_of(seed), chance.conduct_of(seed))


@pytest.mark.parametrize("seed", seeds(2))
def test_a_whole_rated_deal_is_not_held_up_for_long(seed):
    game = Game("/new 1 deal", shuffle=seed, who=seed % 4, admin=seed % 3 == 0).with_full_hands()
    principle.check(game, chance.conduct_of(seed))


@pytest.mark.slow
def test_a_seed_plays_the_same_way_again():
    first, second = (play_game(chance.game_of(3), chance.conduct_of(3)) for _ in range(2))
    assert first.requests
    assert first == second
