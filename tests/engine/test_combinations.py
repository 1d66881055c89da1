import pytest

from guandan_engine.combos import beats, laid_out, readings
from guandan_engine.notation import NotationError, read_cards, read_level, write_cards, write_rank
from tests.hands import play_of


def read(cards, level="2", over=None):
    found = readings(read_cards(cards), read_level(level), over and play_of(over, level))
    return [f"{play.kind} {write_rank(play.rank)}" for play in found]


def ascend(*plays, level="2"):
    """Whether each play beats all those before it, and neither itself nor any after it."""
    found = [play_of(cards, level) for cards in plays]
    return all(
        beats(one, other, read_level(level)) == (i > j) for i, one in enumerate(found) for j, other in enumerate(found)
    )


@pytest.mark.parametrize(
    ("cards", "reading"),
    [
        ("♠9", "single 9"),
        ("♠9 ♠9", "pair 9"),
        ("♠9 ♦9 ♣9", "triple 9"),
        ("♠9 ♦9 ♣9 ♠K ♦K", "full_house 9"),
        ("♠3 ♦4 ♠5 ♠6 ♠7", "straight 3"),
        ("♠3 ♦3 ♠4 ♦4 ♠5 ♦5", "tube 3"),
        ("♠3 ♦3 ♣3 ♠4 ♦4 ♣4", "plate 3"),
        ("♠9 ♦9 ♣9 ♥9", "bomb 9"),
        ("♠3 ♠4 ♠5 ♠6 ♠7", "straight_flush 3"),
        ("sj sj bj bj", "four_jokers sj"),
    ],
)
def test_each_combination_has_its_name(cards, reading):
    assert read(cards) == [reading]


def test_like_jokers_pair_and_unlike_jokers_never():
    assert read("sj sj") == ["pair sj"]
    assert read("sj bj") == read("sj sj bj") == []


def test_full_house_may_carry_a_joker_pair():
    assert read("♠9 ♦9 ♣9 bj bj") == ["full_house 9"]
    assert read("♠9 ♦9 ♣9 sj bj") == []


def test_triple_carries_a_pair_and_nothing_else():
    assert read("♠9 ♦9 ♣9 ♠K") == read("♠9 ♦9 ♣9 ♠K ♠Q") == read("♠9 ♦9 ♣9 ♥9 ♠K") == []


def test_runs_have_exactly_their_length():
    assert read("♠3 ♦4 ♠5 ♠6") == read("♠3 ♦4 ♠5 ♠6 ♠7 ♠8") == []
    assert read("♠3 ♦3 ♠4 ♦4") == read("♠3 ♦3 ♠4 ♦4 ♠5 ♦5 ♠6 ♦6") == []
    assert read("♠3 ♦3 ♣3 ♠4 ♦4 ♣4 ♠5 ♦5 ♣5") == []


def test_plate_has_no_wings():
    assert read("♠3 ♦3 ♣3 ♠4 ♦4 ♣4 ♠7 ♦7 ♠9 ♦9") == []


def test_runs_neither_wrap_nor_hold_jokers():
    assert read("♠Q ♦K ♠A ♠2 ♠3") == read("♠K ♦K ♠A ♦A ♠2 ♦2") == []
    assert read("♠J ♦Q ♠K ♠A sj") == read("♠K ♦K ♠A ♦A sj sj") == []


def test_level_card_ranks_between_ace_and_jokers():
    assert ascend("♠2", "♠6", "♠8", "♠K", "♠A", "♠7", "sj", "bj", level="7")
    assert ascend("♠A ♦A", "♠7 ♦7", "sj sj", "bj bj", level="7")


def test_suits_never_rank():
    assert read("♠9", over="♦9") == read("♦9", over="♠9") == read("♥2", over="♠2") == []
    assert read("♠3 ♠4 ♠5 ♠6 ♠7", over="♦3 ♦4 ♦5 ♦6 ♦7") == []


def test_ace_is_low_or_high_in_a_run():
    assert ascend("♠A ♦2 ♠3 ♠4 ♠5", "♦2 ♠3 ♠4 ♠5 ♠6", "♦10 ♠J ♠Q ♠K ♠A")
    assert ascend("♠A ♦A ♠2 ♦2 ♠3 ♦3", "♠2 ♦2 ♠3 ♦3 ♠4 ♦4", "♠Q ♦Q ♠K ♦K ♠A ♦A")
    assert ascend("♠A ♦A ♣A ♠2 ♦2 ♣2", "♠2 ♦2 ♣2 ♠3 ♦3 ♣3", "♠K ♦K ♣K ♠A ♦A ♣A")


def test_level_card_keeps_its_natural_place_in_a_run():
    assert ascend("♦6 ♠7 ♠8 ♠9 ♠10", "♦7 ♠8 ♠9 ♠10 ♠J", "♦8 ♠9 ♠10 ♠J ♠Q", level="7")
    assert read("♠J ♦Q ♠K ♠A ♠7", level="7") == []


def test_full_house_is_compared_by_its_triple_only():
    assert ascend("♠8 ♦8 ♣8 ♠A ♦A", "♠9 ♦9 ♣9 ♠3 ♦3")
    assert read("♠9 ♦9 ♣9 ♠A ♦A", over="♠9 ♦9 ♣9 ♠3 ♦3") == []


def test_bombs_rank_by_size_then_rank_with_the_straight_flush_after_five():
    eight = "♠3 ♠3 ♦3 ♦3 ♣3 ♣3 ♥3 ♥3"
    assert ascend(
        "bj bj",
        "♠3 ♦3 ♣3 ♥3",
        "♠A ♦A ♣A ♥A",
        "♠2 ♦2 ♣2 ♣2",
        "♠3 ♦3 ♣3 ♥3 ♥3",
        "♠2 ♦2 ♦2 ♣2 ♣2",
        "♠A ♠2 ♠3 ♠4 ♠5",
        "♠10 ♠J ♠Q ♠K ♠A",
        "♠3 ♦3 ♣3 ♣3 ♥3 ♥3",
        eight,
        f"{eight} ♥2",
        f"{eight} ♥2 ♥2",
        "sj sj bj bj",
    )


def test_ordinary_play_beats_only_its_own_type():
    assert read("♠A ♦A", over="♠3") == read("♠A ♦A ♣A ♠K ♦K", over="♠3 ♦4 ♠5 ♠6 ♠7") == []
    assert read("♠K ♦K ♣K ♠A ♦A ♣A", over="♠3 ♦3 ♠4 ♦4 ♠5 ♦5") == []


def test_only_the_hearts_of_the_level_are_wild():
    assert read("♠9 ♥7", level="7") == ["pair 9"]
    assert read("♠9 ♦7", level="7") == read("♠9 ♥2", level="7") == []


def test_wild_is_never_a_joker():
    assert read("sj ♥2") == read("sj sj bj ♥2") == read("♠9 ♦9 ♣9 bj ♥2") == []
    assert read("bj bj ♥2 ♠9 ♦9") == ["full_house 9"]


def test_wilds_alone_are_level_cards():
    assert read("♥7", level="7") == ["single 7"]
    assert read("♥7 ♥7", level="7") == ["pair 7"]


def test_triple_and_two_wilds_is_a_bomb_or_a_full_house():
    assert read("♠9 ♦9 ♣9 ♥2 ♥2") == ["bomb 9", "full_house 9"]


def test_four_of_a_rank_and_a_wild_is_only_a_bomb():
    assert read("♠9 ♦9 ♣9 ♥9 ♥2") == ["bomb 9"]


def test_one_suit_with_a_wild_may_also_be_a_plain_straight():
    assert read("♠5 ♠6 ♠7 ♠8 ♥2") == ["straight_flush 5", "straight_flush 4", "straight 5", "straight 4"]


def test_two_pairs_and_two_wilds_is_a_tube_or_a_plate():
    assert sorted(read("♠5 ♦5 ♠6 ♦6 ♥2 ♥2")) == ["plate 5", "tube 4", "tube 5"]


def test_only_readings_that_are_legal_now_are_offered():
    assert read("♠5 ♦5 ♠9 ♦9 ♥2") == ["full_house 9", "full_house 5"]
    assert read("♠5 ♦5 ♠9 ♦9 ♥2", over="♠7 ♦7 ♣7 ♠3 ♦3") == ["full_house 9"]


def test_wild_is_laid_where_it_stands_in():
    assert write_cards(laid_out(play_of("♠5 ♦6 ♠8 ♠9 ♥2"), read_level("2"))) == "♠5 ♦6 ♥2 ♠8 ♠9"
    assert write_cards(laid_out(play_of("♠5 ♦5 ♠9 ♦9 ♥2"), read_level("2"))) == "♠9 ♦9 ♥2 ♠5 ♦5"


def test_notation_names_the_word_that_is_no_card():
    with pytest.raises(NotationError, match="♠1"):
        read_cards("♠9 ♠1")
