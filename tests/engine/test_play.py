from random import Random

import pytest

from guandan_engine.cards import SEATS
from guandan_engine.combos import Kind, Play
from guandan_engine.deal import decide, fault_in
from guandan_engine.events import Phase
from guandan_engine.match import next_deal
from guandan_engine.moves import Fault, IllegalMove, Pass, PayTribute
from guandan_engine.notation import read_cards
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import public_view, seat_view
from tests.hands import after, deal_from, play_of

TWELVE = "♠3 ♠4 ♠5 ♠6 ♦7 ♠8 ♠9 ♠10 ♠J ♠Q ♠K ♠A"


def fault(match, seat, move):
    with pytest.raises(IllegalMove) as refusal:
        decide(match, seat, move)
    return refusal.value.fault


def test_first_leader_holds_the_card_that_was_drawn():
    leaders = set()
    for seed in range(20):
        match = fold(Match(Rules()), next_deal(Match(Rules()), Random(seed)))
        leader, card = match.deal.drawn
        assert [len(hand) for hand in match.hands] == [27] * 4
        assert card in match.hands[leader]
        assert match.deal.due == (leader,)
        leaders.add(leader)
    assert leaders == set(SEATS)


def test_leader_may_not_pass():
    assert fault(deal_from("♠9 | ♠3 | ♠5 | ♠K"), 0, Pass()) is Fault.LEADER_MUST_PLAY


def test_each_illegal_move_names_its_fault():
    match = after(deal_from("♠9 ♠3 | ♠3 ♦3 ♠K | ♠5 | ♠K"), "♠9")
    assert fault(match, 3, play_of("♠K")) is Fault.NOT_DUE
    assert fault(match, 1, play_of("♠A")) is Fault.NOT_HELD
    assert fault(match, 1, play_of("♠K ♠K")) is Fault.NOT_HELD
    assert fault(match, 1, play_of("♠3")) is Fault.TOO_LOW
    assert fault(match, 1, play_of("♠3 ♦3")) is Fault.WRONG_KIND
    assert fault(match, 1, Play(Kind.SINGLE, 14, read_cards("♠3"))) is Fault.NO_COMBINATION
    assert fault(match, 1, PayTribute(*read_cards("♠K"))) is Fault.WRONG_PHASE


def test_declared_reading_is_the_one_to_beat():
    match = deal_from("♠5 ♦5 ♠9 ♦9 ♥2 ♠3 | ♠7 ♦7 ♣7 ♠3 ♦3 | ♠5 | ♠K")
    cards, answer = read_cards("♠5 ♦5 ♠9 ♦9 ♥2"), play_of("♠7 ♦7 ♣7 ♠3 ♦3")
    for rank, expected in (5, None), (9, Fault.TOO_LOW):
        declared = fold(match, decide(match, 0, Play(Kind.FULL_HOUSE, rank, cards)))
        assert fault_in(seat_view(declared, 1), answer) is expected


def test_player_who_passed_may_play_again_in_the_trick():
    match = after(deal_from("♠3 ♠4 | ♠A ♠4 | ♠5 ♠6 | ♠K ♠7"), "♠3", "pass", "♠5", "pass", "pass", "♠A")
    assert match.deal.top.seat == 1
    assert not match.deal.tricks


def test_trick_ends_when_all_others_have_passed_and_its_winner_leads():
    match = after(deal_from("♠3 ♠4 | ♠A ♠4 | ♠5 ♠6 | ♠K ♠7"), "♠3", "♠A", "pass", "pass")
    assert match.deal.due == (0,)
    match = after(match, "pass")
    assert (match.deal.due, match.deal.top) == ((1,), None)


def test_last_opponent_is_asked_before_partner_takes_the_lead():
    match = after(deal_from("♠9 | ♠3 ♠4 | ♠5 ♠6 | ♠K ♠7"), "♠9", "pass", "pass")
    assert match.deal.due == (3,)


def test_partner_leads_when_the_tricks_winner_has_gone_out():
    match = after(deal_from("♠9 | ♠3 ♠4 | ♠5 ♠6 | ♠K ♠7"), "♠9", "pass", "pass", "pass")
    assert (match.deal.due, match.deal.top) == ((2,), None)
    assert (match.deal.tricks[0].winner, match.deal.tricks[0].leader) == (0, 2)


def test_partner_does_not_take_the_lead_when_the_last_play_is_beaten():
    match = after(deal_from("♠9 | ♠3 ♠4 | ♠5 ♠6 | ♠K ♠7"), "♠9", "pass", "pass", "♠K")
    assert match.deal.due == (1,)
    assert after(match, "pass", "pass").deal.due == (3,)


def test_ten_cards_are_announced_once():
    match = after(deal_from(f"{TWELVE} | ♠3 | ♠3 | ♦3"), "♠3", "pass", "pass", "pass")
    assert match.deal.announced == ()
    match = after(match, "♠4")
    assert match.deal.top.announces
    match = after(match, "pass", "pass", "pass", "♠5")
    assert not match.deal.top.announces
    assert match.deal.announced == (0,)


@pytest.mark.parametrize(
    ("rules", "at"), [("standard", 10), ("huaian", 10), ("doubling", 6), (Rules(announce_at=8), 8)]
)
def test_each_table_announces_at_its_own_count(rules, at):
    match = deal_from(f"{TWELVE} | ♠3 | ♠3 | ♦3", rules=rules)
    cards = iter(TWELVE.split())
    while not match.deal.announced:
        match = after(match, next(cards), "pass", "pass", "pass")
    assert len(match.hands[0]) == at


def test_going_out_is_not_announced():
    assert after(deal_from("♠9 | ♠3 | ♠5 | ♠K"), "♠9").deal.announced == ()


def test_deal_ends_at_once_when_one_team_is_first_and_second():
    deal = after(deal_from("♠3 | ♠4 ♠9 | ♠5 | ♠K"), "♠3", "pass", "♠5").deal
    assert (deal.phase, deal.due) == (Phase.OVER, ())
    assert [deal.result.place(seat) for seat in SEATS] == [1, 4, 2, 4]


def test_deal_otherwise_ends_when_the_third_player_goes_out():
    match = after(deal_from("♠3 | ♠4 | ♠5 | ♠K"), "♠3", "♠4")
    assert match.deal.phase is Phase.PLAY
    result = after(match, "♠5").deal.result
    assert [result.place(seat) for seat in SEATS] == [1, 2, 3, 4]
    assert result.left[3] == read_cards("♠K")


def test_views_do_not_depend_on_hidden_cards():
    one, other = deal_from("♠3 | ♠4 | ♠5 | ♠K"), deal_from("♠3 | ♦A | bj | ♣8")
    assert seat_view(one, 0) == seat_view(other, 0)
    assert public_view(one) == public_view(other)
