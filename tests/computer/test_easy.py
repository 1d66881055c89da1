from random import Random

import pytest

from guandan_engine.cards import partner_of
from guandan_engine.combos import Play
from guandan_engine.computer import easy, steady
from guandan_engine.deal import fault_in
from guandan_engine.rules import PRESETS
from guandan_engine.view import seat_view
from tests.engine.positions import due_views, holding
from tests.hands import deal_from, play_of


def choices(view):
    return {easy.choose(view, Random(seed)) for seed in range(30)}


@pytest.mark.parametrize("rules", PRESETS)
def test_its_moves_are_legal_and_never_bomb_the_partner_but_to_go_out(rules):
    for view in due_views(PRESETS[rules], 2, 3, easy.choose):
        move = easy.choose(view, Random(view.decision))
        assert fault_in(view, move) is None
        if view.over and view.deal.top.seat == partner_of(view.seat) and isinstance(move, Play):
            assert not move.is_bomb or len(move.cards) == len(view.hand)


def test_always_goes_out_when_it_can():
    assert choices(holding("♠9 ♦9 ♣9 ♥9", over="♠5")) == {play_of("♠9 ♦9 ♣9 ♥9")}


def test_sometimes_breaks_a_straight_that_steady_keeps():
    view = holding("♠5 ♦6 ♠7 ♣8 ♠9 ♠K ♦A", over="♠4")
    assert steady.choose(view, Random(0)) != play_of("♠5")
    assert choices(view) == {play_of("♠5"), steady.choose(view, Random(0))}


def test_does_not_hand_an_opponent_the_last_card():
    view = seat_view(deal_from("♠3 ♠8 ♦8 ♠J | ♠9 | ♠5 ♠6 | ♦5 ♦6 ♦7"), 0)
    assert choices(view) == {play_of("♠8 ♦8")}


def test_same_seed_gives_the_same_move():
    for view in due_views(PRESETS["standard"], 3, 1, easy.choose):
        assert easy.choose(view, Random(view.decision)) == easy.choose(view, Random(view.decision))
