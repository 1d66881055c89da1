from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guandan_engine.arrange import arrange, arrangements, straight_flushes
from guandan_engine.cards import holds, wild_of, without
from guandan_engine.combos import Kind, readings
from guandan_engine.notation import read_cards, read_level, write_cards, write_rank
from guandan_engine.plays import legal_plays
from tests.engine.positions import SEEDS, crowded_hand, seeded

TWO = read_level("2")


def named(arrangement):
    return ", ".join(f"{play.kind} {write_rank(play.rank)}" for play in arrangement)


@pytest.mark.parametrize(
    ("hand", "split"),
    [
        ("", ""),
        ("♠3 ♦4 ♠5 ♣6 ♠7 ♦7 ♠K", "straight 3, single K, single 7"),
        ("♠3 ♦3 ♣3 ♠5 ♦5 ♠A ♦A", "full_house 3, pair A"),
        ("♠3 ♦3 ♣3 bj bj ♠9", "triple 3, pair bj, single 9"),
        ("♠3 ♦3 ♠4 ♦4 ♠5 ♦5 ♠9 ♦9 ♣9 ♠10 ♦10 ♣10", "plate 9, tube 3"),
        ("♠3 ♦4 ♠5 ♦5 ♣6 ♦6 ♠7 ♣7 ♠8 ♣9", "straight 5, straight 3"),
        ("sj sj bj bj ♠3", "four_jokers sj, single 3"),
    ],
)
def test_hand_is_split_into_few_plays(hand, split):
    assert named(arrange(read_cards(hand), TWO)) == split


def test_straight_is_not_made_at_the_cost_of_many_singles():
    assert named(arrange(read_cards("♠4 ♦4 ♠5 ♦5 ♣6 ♠7 ♦7 ♠8 ♦8"), TWO)) == "pair 8, pair 7, pair 5, pair 4, single 6"


def test_bomb_is_not_broken_for_a_tube_but_its_fifth_card_is_spared_for_a_straight():
    assert named(arrange(read_cards("♠3 ♦3 ♠4 ♦4 ♣4 ♥4 ♠5 ♦5"), TWO)) == "bomb 4, pair 5, pair 3"
    assert named(arrange(read_cards("♠3 ♠4 ♦4 ♣4 ♥4 ♥4 ♦5 ♣6 ♠7"), TWO)) == "bomb 4, straight 3"


def test_wild_makes_a_bomb_or_a_straight_flush():
    assert named(arrange(read_cards("♠9 ♦9 ♣9 ♥2 ♠4 ♦K"), TWO)) == "bomb 9, single K, single 4"
    assert named(arrange(read_cards("♠5 ♠6 ♠8 ♠9 ♥2 ♦K"), TWO)) == "straight_flush 5, single K"


def test_cards_that_go_out_in_one_play_are_one_group():
    assert named(arrange(read_cards("♠9 ♦9 ♣9 ♥2 ♠4"), TWO)) == "full_house 9"


def test_bombs_come_first_and_the_strongest_of_them_first():
    hand = read_cards("♠3 ♠4 ♠5 ♠6 ♠7 ♠K ♦K ♣K ♥K ♦9 ♦9 ♣9 ♣9 ♥9 ♥9 ♠J ♦J ♣J ♠2 ♦2 bj")
    assert named(arrange(hand, TWO)) == "bomb 9, straight_flush 3, bomb K, triple J, pair 2, single bj"


def test_locked_group_stays_whole_in_every_split():
    hand, pair = read_cards("♠3 ♠4 ♠5 ♠6 ♠7 ♦7 ♦8"), read_cards("♠7 ♦7")
    assert named(arrange(hand, TWO)).startswith("straight_flush")
    assert all(pair in [play.cards for play in split] for split in arrangements(hand, TWO, (pair,)))


def test_other_splits_follow_the_best():
    splits = arrangements(read_cards("♠3 ♦4 ♠5 ♣6 ♠7 ♦8"), TWO)
    assert sorted(map(named, splits[:2])) == ["straight 3, single 8", "straight 4, single 3"]


def test_straight_flushes_are_listed_for_each_suit_and_run_with_the_fewest_wilds():
    found = straight_flushes(read_cards("♠A ♠2 ♠3 ♠4 ♠5 ♦10 ♦J ♦K ♦A ♥9"), read_level("9"))
    assert [write_cards(play.cards) for play in found] == ["♠2 ♠3 ♠4 ♠5 ♠A", "♥9 ♦10 ♦J ♦K ♦A", "♠2 ♠3 ♠4 ♠5 ♥9"]


@seeded(200)
@given(SEEDS, st.integers(1, 28))
def test_every_split_uses_each_card_once_in_real_plays(seed, size):
    rng = Random(seed)
    hand, level = crowded_hand(rng, size)
    locked, rest = (), hand
    while rest and rng.random() < 0.4:
        locked += (rng.choice(legal_plays(rest, level)).cards,)
        rest = without(rest, locked[-1])
    splits = arrangements(hand, level, locked)
    assert splits[0] == arrange(rng.sample(hand, size), level, locked)
    assert 1 <= len(splits) == len({tuple((p.kind, p.rank, len(p.cards)) for p in split) for split in splits}) <= 5
    for split in splits:
        assert tuple(sorted(card for play in split for card in play.cards)) == hand
        assert all(play in readings(play.cards, level) for play in split)
        assert {tuple(sorted(group)) for group in locked} <= {play.cards for play in split}


@seeded(100)
@given(SEEDS)
def test_straight_flushes_agree_with_the_legal_plays(seed):
    hand, level = crowded_hand(Random(seed), 27)
    found, wild = straight_flushes(hand, level), wild_of(level)
    assert all(holds(hand, play.cards) and play in readings(play.cards, level) for play in found)
    fewest = {play.rank: play.cards.count(wild) for play in reversed(found)}
    assert fewest == {p.rank: p.cards.count(wild) for p in legal_plays(hand, level) if p.kind is Kind.STRAIGHT_FLUSH}
