import pytest

from guandan_engine.deal import decide, legal_moves
from guandan_engine.events import Phase
from guandan_engine.moves import Fault, IllegalMove, PayTribute
from guandan_engine.notation import read_cards, write_card, write_cards
from guandan_engine.rules import Rules
from guandan_engine.state import fold
from guandan_engine.view import seat_view
from tests.hands import after, deal_from

ONE_TWO, ONE_THREE, ONE_FOUR = (0, 2), (0, 1, 2), (0, 1, 3)


def choices(match, seat):
    return write_cards(move.card for move in legal_moves(seat_view(match, seat)))


def gifts(found):
    return [(gift.giver, write_card(gift.card), gift.receiver) for gift in found]


def test_last_pays_first_and_then_leads():
    match = after(deal_from("♠3 ♠4 | ♠5 | ♠6 | ♠A ♠7", previous=ONE_THREE), "♠A", "♠3")
    assert gifts(match.deal.tribute) == [(3, "♠A", 0)]
    assert gifts(match.deal.returns) == [(0, "♠3", 3)]
    assert (match.hands[0], match.hands[3]) == (read_cards("♠4 ♠A"), read_cards("♠3 ♠7"))
    assert (match.deal.phase, match.deal.due) == (Phase.PLAY, (3,))


def test_last_pays_first_even_when_they_are_partners():
    match = after(deal_from("♠3 ♠4 | ♠5 | ♠6 ♠K | ♠7", previous=ONE_FOUR), "♠K")
    assert gifts(match.deal.tribute) == [(2, "♠K", 0)]


def test_tribute_is_the_highest_card_but_the_wilds_in_any_suit_held():
    assert choices(deal_from("♠3 | ♠5 | ♠6 | ♠A ♦A ♠K ♥7", "7", previous=ONE_THREE), 3) == "♠A ♦A"
    assert choices(deal_from("♠3 | ♠5 | ♠6 | ♠A ♣7 ♥7", "7", previous=ONE_THREE), 3) == "♣7"
    assert choices(deal_from("♠3 | ♠5 | ♠6 | bj sj ♣7", "7", previous=ONE_THREE), 3) == "bj"


def test_lower_tribute_is_refused():
    with pytest.raises(IllegalMove) as refusal:
        after(deal_from("♠3 | ♠5 | ♠6 | ♠A ♠K", previous=ONE_THREE), "♠K")
    assert refusal.value.fault is Fault.NOT_HIGHEST


def test_after_one_two_first_place_takes_the_higher_card_and_its_payer_leads():
    match = after(deal_from("♠3 | ♠K ♠5 | ♠4 | ♠A ♠6", previous=ONE_TWO), "♠K", "♠A", "♠3", "♠4")
    assert gifts(match.deal.tribute) == [(3, "♠A", 0), (1, "♠K", 2)]
    assert gifts(match.deal.returns) == [(0, "♠3", 3), (2, "♠4", 1)]
    assert match.deal.due == (3,)


@pytest.mark.parametrize(("previous", "payer"), [((0, 2), 1), ((2, 0), 3)])
def test_with_equal_cards_the_seat_after_first_place_pays_first_place(previous, payer):
    match = after(deal_from("♠3 | ♦A ♠5 | ♠4 | ♠A ♠6", previous=previous), "♦A", "♠A", "♠3", "♠4")
    assert (match.deal.tribute[0].giver, match.deal.tribute[0].receiver) == (payer, previous[0])
    assert match.deal.due == (payer,)


def test_two_payers_choose_in_either_order():
    match = deal_from("♠3 | ♠K ♠5 | ♠4 | ♠A ♠6", previous=ONE_TWO)
    assert match.deal.due == (1, 3)
    assert fold(match, decide(match, 3, PayTribute(*read_cards("♠A")))).deal.due == (1,)


def test_two_returns_are_revealed_together():
    match = after(deal_from("♠3 ♠8 | ♠K ♠5 | ♠4 | ♠A ♠6", previous=ONE_TWO), "♠K", "♠A")
    for seat in 1, 2, 3:
        assert seat_view(after(match, "♠3"), seat) == seat_view(after(match, "♠8"), seat)


@pytest.mark.parametrize("rules", ["standard", "doubling"])
def test_return_is_ten_or_lower_and_no_level_card(rules):
    match = after(deal_from("♠2 ♠7 ♥7 ♠10 ♠J | ♠5 | ♠6 | ♠A ♠3", "7", rules, previous=ONE_THREE), "♠A")
    assert choices(match, 0) == "♠2 ♠10"
    with pytest.raises(IllegalMove) as refusal:
        after(match, "♠J")
    assert refusal.value.fault is Fault.NOT_RETURNABLE


def test_with_no_low_card_the_lowest_goes_back():
    match = after(deal_from("♠7 ♠Q ♦Q ♠K | ♠5 | ♠6 | ♠A ♠3", "7", previous=ONE_THREE), "♠A")
    assert choices(match, 0) == "♠Q ♦Q"


@pytest.mark.parametrize("rules", ["huaian", Rules(return_any=True)])
def test_huaian_returns_any_card_but_a_wild(rules):
    match = after(deal_from("♠2 ♠7 ♥7 bj | ♠5 | ♠6 | ♠A ♠3", "7", rules, previous=ONE_THREE), "♠A")
    assert choices(match, 0) == "♠2 ♠A ♠7 bj"


def test_card_just_received_may_go_back_if_the_rule_allows_it():
    match = after(deal_from("♠K | ♠5 | ♠6 | ♠9 ♠3", previous=ONE_THREE), "♠9", "♠9")
    assert match.hands[3] == read_cards("♠3 ♠9")


def test_payer_with_both_big_jokers_pays_nothing_and_first_place_leads():
    deal = deal_from("♠3 | ♠5 | ♠6 | bj bj", previous=(1, 0, 2)).deal
    assert (deal.phase, deal.refused_by, deal.due) == (Phase.PLAY, (3,), (1,))


@pytest.mark.parametrize(("hands", "holders"), [("♠3 | bj | ♠6 | bj", (1, 3)), ("♠3 | ♠5 | ♠6 | bj bj", (3,))])
def test_two_payers_with_both_big_jokers_between_them_pay_nothing(hands, holders):
    deal = deal_from(hands, previous=(2, 0)).deal
    assert (deal.phase, deal.refused_by, deal.due) == (Phase.PLAY, holders, (2,))


def test_big_joker_of_someone_who_does_not_pay_is_no_excuse():
    assert deal_from("♠3 | bj | ♠6 | bj", previous=ONE_THREE).deal.phase is Phase.TRIBUTE
