from random import Random

import pytest

from guandan_engine.cards import ACE
from guandan_engine.computer import steady
from guandan_engine.deal import fault_in
from guandan_engine.events import Phase, Standing
from guandan_engine.moves import Pass
from guandan_engine.notation import write_card, write_cards
from guandan_engine.rules import PRESETS
from guandan_engine.view import seat_view
from tests.engine.positions import due_views, holding
from tests.hands import after, deal_from

MANY = "♠3 ♦3 ♣4 ♦6 ♣6 ♠7 ♣9 ♦9 ♣J ♥J ♦Q ♣K ♥A ♣10 ♥5 ♥7 ♥8"


def written(move):
    if isinstance(move, Pass):
        return "pass"
    return write_cards(move.cards) if hasattr(move, "cards") else write_card(move.card)


def chosen(hands, *moves, **table):
    match = after(deal_from(hands, **table), *moves)
    return written(steady.choose(seat_view(match, match.deal.due[0]), Random(0)))


@pytest.mark.parametrize("rules", PRESETS)
def test_every_decision_of_a_match_gets_a_legal_move_and_a_legal_default(rules):
    phases = set()
    for view in due_views(PRESETS[rules], 1, 4, steady.choose):
        phases.add(view.deal.phase)
        assert fault_in(view, steady.timeout_move(view)) is None
    assert phases == {Phase.TRIBUTE, Phase.RETURN, Phase.PLAY}


def test_goes_out_when_it_can():
    assert chosen(f"♠9 ♦9 ♣9 ♥2 ♠4 | {MANY} | ♠5 | ♠6") == "♥2 ♠4 ♠9 ♣9 ♦9"
    assert chosen(f"♠A ♠4 | {MANY} | ♠8 ♦8 ♣8 ♥8 | ♠6", "♠A", "pass") == "♠8 ♥8 ♣8 ♦8"


@pytest.mark.parametrize("rival", ["♠6", MANY])
def test_does_not_bomb_its_partners_winning_play(rival):
    assert chosen(f"♠A ♦A ♠4 | {MANY} | ♠8 ♦8 ♣8 ♥8 ♠5 | {rival}", "♠A ♦A", "pass") == "pass"


def test_does_not_spend_a_joker_on_its_partners_high_card():
    assert chosen(f"♠A {MANY} | {MANY} | bj ♠4 ♠5 ♦9 ♠J | {MANY}", "♠A", "pass") == "pass"


def test_leaves_the_trick_to_a_partner_who_went_out():
    assert chosen(f"♠A | {MANY} | bj ♠4 ♠5 ♦9 | {MANY}", "♠A", "pass") == "pass"


@pytest.mark.parametrize("others", [f"♠9 | {MANY} | {MANY}", f"{MANY} | {MANY} | ♠9", f"♠9 | ♠K | {MANY}"])
@pytest.mark.parametrize(
    "hand", ["♠3 ♠8 ♦8", "♠3 ♥3 ♣3 ♦3 ♠4 ♣9 ♣J ♥Q ♠K", "♠3 ♦5 ♠A ♦A", "♠3 ♠4 ♦4 ♣4 ♠6 ♦9 ♣J ♠Q ♦Q"]
)
def test_does_not_lead_a_single_to_an_opponent_with_one_card(hand, others):
    assert len(chosen(f"{hand} | {others}").split()) > 1


def test_with_only_singles_leads_a_high_one_to_an_opponent_with_one_card():
    assert chosen(f"♠3 ♦8 ♠A | ♠9 | {MANY} | {MANY}") == "♠A"


def test_plays_high_in_front_of_an_opponent_with_one_card():
    assert chosen(f"♠3 {MANY} | ♠4 ♠4 ♦6 ♣9 ♠2 | ♠9 | {MANY}", "♠3") == "♠2"


def test_covers_its_partners_low_single_in_front_of_an_opponent_with_one_card():
    assert chosen(f"♠3 {MANY} | {MANY} | ♠4 ♠4 ♦6 ♣9 ♠2 | ♠9", "♠3", "pass") == "♠2"


def test_leads_a_low_single_to_a_partner_with_one_card():
    assert chosen(f"♠4 ♠5 ♦5 ♠8 ♦8 ♣8 ♠Q ♠K | {MANY} | ♠9 | {MANY}") == "♠4"


def test_cashes_a_sure_winner_before_its_last_low_card():
    assert chosen(f"♠3 bj bj | {MANY} | {MANY} | {MANY}") == "bj bj"


def test_keeps_its_bomb_early_and_spends_it_on_an_opponent_who_is_nearly_out():
    hand = "♠8 ♦8 ♣8 ♥8 ♠3 ♠4 ♦4 ♠6 ♠9 ♠J"
    assert chosen(f"♠Q ♦Q {MANY} ♦4 ♦5 ♦7 ♦J ♦K | {hand} | {MANY} | {MANY}", "♠Q ♦Q") == "pass"
    assert chosen(f"♠A ♦A ♠5 | {MANY} | {MANY} | {hand}", "♠A ♦A", "pass", "pass") == "♠8 ♥8 ♣8 ♦8"


def test_tribute_and_return_keep_a_straight_flush():
    hands = "♠3 ♠4 ♠5 ♠6 ♠7 ♦7 | ♣5 | ♣6 | ♠10 ♠J ♠Q ♠K ♠A ♦A"
    assert chosen(hands, previous=(0, 1, 2)) == "♦A"
    assert chosen(hands, "♦A", previous=(0, 1, 2)) == "♦7"


def test_clock_passes_for_a_follower_and_leads_the_cheapest_group():
    hand = "♠3 ♦3 ♣3 ♥3 ♠5 ♠K ♦K bj"
    assert written(steady.timeout_move(holding(hand, over="♠4"))) == "pass"
    assert written(steady.timeout_move(holding(hand))) == "♠5"
    assert written(steady.timeout_move(seat_view(deal_from(f"{hand} | ♠9 | ♠9 | {MANY}"), 0))) == "♠K ♦K"


@pytest.mark.parametrize(
    ("rules", "owner", "bombs"), [("doubling", 0, True), ("doubling", 1, False), ("standard", 0, False)]
)
def test_fights_harder_for_second_place_when_only_that_passes_ace(rules, owner, bombs):
    rival = " ".join(MANY.split()[:10])
    hands = f"♠3 | ♠K ♠Q ♦Q {rival} | ♠8 ♦8 ♣8 ♥8 ♠3 ♠4 ♦4 ♠6 ♠9 ♠J | {MANY}"
    move = chosen(hands, "♠3", "♠K", "pass", "pass", "♠Q ♦Q", rules=rules, standing=Standing((ACE, ACE), owner))
    assert move == ("♠8 ♥8 ♣8 ♦8" if bombs else "pass")
