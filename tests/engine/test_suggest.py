from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guandan_engine.arrange import arrange
from guandan_engine.cards import DECK, holds, wild_of, without
from guandan_engine.combos import Kind
from guandan_engine.deal import fault_in
from guandan_engine.notation import read_cards, write_card, write_cards, write_rank
from guandan_engine.plays import legal_plays
from guandan_engine.suggest import every_play, return_order, suggestions
from guandan_engine.view import seat_view
from tests.engine.positions import SEEDS, crowded_hand, holding, seeded
from tests.hands import after, deal_from


def offered(hand, over=None, locked=(), menu=suggestions):
    view, locked = holding(hand, over), tuple(map(read_cards, locked))
    return [write_cards(play.cards) for play in menu(view, arrange(view.hand, view.level, locked), locked)]


def returned(hand, previous):
    match = after(deal_from(f"{hand} | ♠5 | ♠A ♠4 | ♠A ♠4", previous=previous), "♠A")
    return [write_card(card) for card in return_order(seat_view(match, 0))]


def test_lead_offers_the_groups_first_and_bombs_last():
    plays = offered("♠3 ♦4 ♠5 ♣6 ♠7 ♠9 ♦9 ♠Q ♠K ♦K ♣K ♥K")
    assert plays[:3] == ["♠Q", "♠9 ♦9", "♠3 ♦4 ♠5 ♣6 ♠7"]
    assert plays[-1] == "♠K ♥K ♣K ♦K"


def test_follow_offers_loose_cards_before_lower_ones_that_break_a_group():
    plays = offered("♠6 ♦6 ♠8 ♦8 ♣8 ♥8 ♠J ♠A", over="♠5")
    assert plays[:3] == ["♠J", "♠A", "♠6"]
    assert plays[-1] == "♠8 ♥8 ♣8 ♦8"


def test_bomb_has_room_however_many_cheaper_answers_there_are():
    plays = offered("♠4 ♦5 ♣6 ♠7 ♠9 ♦10 ♣J ♠Q ♠A ♠2 sj bj ♠3 ♦3 ♣3 ♥3", over="♠3")
    assert (len(plays), plays[-1]) == (8, "♠3 ♥3 ♣3 ♦3")


def test_play_that_goes_out_is_offered():
    assert "♥2 ♠4 ♠9 ♣9 ♦9" in offered("♠9 ♦9 ♣9 ♥2 ♠4", locked=["♠9 ♦9 ♣9"])


def test_suits_are_picked_to_keep_a_straight_flush():
    for suit, other in "♠♦", "♦♠":
        hand = " ".join(suit + rank for rank in "56789") + f" {other}7 {other}7 ♣K"
        assert f"{other}7" in offered(hand, over="♠6")
        assert f"{other}7" in offered(hand, over="♠6", menu=every_play)


def test_wild_is_not_spent_where_a_natural_card_will_do():
    assert offered("♠9 ♦9 ♥2 ♠4 ♦4 ♣4", over="♠5 ♦5")[0] == "♠9 ♦9"


def test_locked_group_is_offered_whole_or_not_at_all():
    assert offered("♠9 ♦9 ♠4", over="♠5", locked=["♠9 ♦9"]) == []
    assert offered("♠9 ♦9 ♠4", over="♠5 ♦5", locked=["♠9 ♦9"]) == ["♠9 ♦9"]
    assert offered("♠9 ♦9 ♣9", over="♠5", locked=["♠9 ♦9"]) == ["♣9"]


def test_more_menu_reaches_into_a_locked_group():
    assert offered("♠9 ♦9 ♠4", over="♠5", locked=["♠9 ♦9"], menu=every_play) == ["♠9"]


def test_more_menu_has_each_pair_for_a_full_house():
    plays = offered("♠9 ♦9 ♣9 ♠4 ♦4 ♠K ♦K sj sj bj", over="♠5 ♦5 ♣5 ♠6 ♦6", menu=every_play)
    assert plays == ["♠4 ♦4 ♠9 ♣9 ♦9", "♠9 ♣9 ♦9 ♠K ♦K", "♠9 ♣9 ♦9 sj sj"]


def test_opponent_gets_the_lowest_loose_card_and_the_partner_the_highest():
    hand = "♠3 ♦3 ♣3 ♥3 ♦5 ♠7 ♦7 ♣10 ♠K"
    assert returned(hand, (0, 1, 2))[0] == "♦5"
    assert returned(hand, (0, 1, 3))[0] == "♣10"
    assert [card[1:] for card in returned(hand, (0, 1, 2))[-4:]] == ["3"] * 4


def test_return_keeps_a_straight_flush():
    assert returned("♠3 ♠4 ♠5 ♠6 ♠7 ♦5", (0, 1, 2))[0] == "♦5"


@pytest.mark.slow
@seeded(200)
@given(SEEDS, st.integers(1, 27), st.booleans(), st.booleans())
def test_menus_are_legal_short_and_complete(seed, size, leads, locks):
    rng = Random(seed)
    hand, level = crowded_hand(rng, size)
    over = None if leads else write_cards(rng.choice(legal_plays(rng.sample(DECK, 20), level)).cards)
    view = holding(write_cards(hand), over, write_rank(level))
    locked = (rng.choice(legal_plays(hand, level)).cards,) if locks else ()
    free, groups = without(hand, locked[0] if locks else ()), arrange(hand, level, locked)
    buttons, more = suggestions(view, groups, locked), every_play(view, groups, locked)

    def ranks(play):
        return tuple(sorted(0 if card == wild_of(level) else card // 4 for card in play.cards))

    assert not any(fault_in(view, play) for play in buttons + more)
    assert len(set(buttons)) == len(buttons) <= 8
    assert buttons == sorted(buttons, key=lambda play: play.is_bomb)
    assert buttons or not legal_plays(free, level, view.over)
    shown = {play for play in groups if not fault_in(view, play)}
    assert shown <= set(more)
    if leads and len(groups) <= 8:
        assert {(p.kind, p.rank, ranks(p)) for p in shown} <= {(p.kind, p.rank, ranks(p)) for p in buttons}
    for play in set(buttons) - shown:
        assert [ranks(other) for other in buttons].count(ranks(play)) == 1 or len(play.cards) == len(hand)
    for play in buttons:
        assert holds(free, play.cards) or sorted(play.cards) in (sorted(hand), sorted(locked[0]))
    legal = {(play.kind, play.rank, len(play.cards)) for play in legal_plays(hand, level, view.over)}
    assert {(play.kind, play.rank, len(play.cards)) for play in more} == legal
    assert more == sorted(more, key=lambda play: list(Kind).index(play.kind))
    assert len(set(more)) == len(more)


def test_a_follow_offers_the_hands_own_bombs_and_at_most_two_that_a_wild_would_make():
    hand = "♠4 ♦4 ♣4 ♠6 ♦6 ♣6 ♠9 ♦9 ♣9 ♠K ♦K ♣K ♠J ♠J ♦J ♣J ♥2"
    view = holding(hand, "bj")
    groups = arrange(view.hand, view.level)
    bombs = suggestions(view, groups)
    assert {play for play in groups if play.is_bomb} <= set(bombs)
    assert sum(play not in groups for play in bombs) == 2
