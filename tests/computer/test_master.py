from itertools import count, islice
from random import Random

import pytest

from guandan_engine.computer import master, strong
from guandan_engine.computer.master.manners import demerits
from guandan_engine.deal import decide, fault_in, legal_moves
from guandan_engine.match import next_deal
from guandan_engine.moves import Pass
from guandan_engine.plays import legal_plays
from guandan_engine.rules import PRESETS
from guandan_engine.state import Match, fold
from tests.computer.test_strong import decisions, view_of
from tests.hands import after, deal_from, play_of

FAR = "♣3 ♣4 ♣6 ♣J ♥J ♥K ♥7 ♥8 ♣9"


def rounds(number):
    """A search is asked once before it starts, and after each round."""
    asked = count()
    return lambda: next(asked) >= number


@pytest.mark.parametrize("rules", PRESETS)
def test_its_moves_are_legal_and_one_seed_gives_one_move(rules):
    for match in islice(decisions(rules, seed=4, deals=2), 0, None, 5):
        view = view_of(match)
        move = master.choose(view, Random(1), rounds(1))
        assert fault_in(view, move) is None
        assert move == master.choose(view, Random(1), rounds(1))


def test_stopped_at_once_it_is_strong():
    for view in map(view_of, decisions("standard", seed=5, deals=2)):
        assert master.choose(view, Random(0), rounds(0)) == strong.choose(view, Random(0))


def test_an_analysis_is_ordered_and_plays_out_the_move_asked_about():
    rng = Random(0)
    for view in map(view_of, islice(decisions("standard", seed=6, deals=1), 0, None, 6)):
        also = rng.choice(legal_moves(view))
        choices, guesses = master.analyse(view, rng, also, rounds(1))
        values, played = [choice.value for choice in choices], {choice.move: choice.playouts for choice in choices}
        assert values == sorted(values, reverse=True)
        assert len(played) == len(choices)
        assert played[also].deals == len(guesses) > 0
        for shares in filter(None, played.values()):
            assert 0 <= max(shares.one_two, shares.seat_first) <= shares.team_first <= 1 - shares.lost_one_two + 1e-9
            assert shares.seat_last <= shares.team_last


def test_a_sure_win_is_valued_and_counted_as_one():
    match = after(deal_from("sj sj bj bj ♠3 | ♣3 ♣4 ♣6 | ♠4 | ♦5 ♦6 ♦9", leader=2), "♠4", "♦9")
    best = master.analyse(view_of(match), Random(0)).choices[0]
    assert best.move == play_of("sj sj bj bj")
    assert (best.playouts.team_first, best.playouts.one_two, best.playouts.seat_last) == (1, 1, 0)
    assert best.value == pytest.approx(3, abs=0.1)


def test_it_goes_out_over_its_partner():
    match = after(deal_from("♠9 ♠3 | ♠4 ♠5 | ♠K | ♠6 ♠7"), "♠9", "pass")
    assert master.choose(view_of(match), Random(0)) == play_of("♠K")


@pytest.mark.parametrize("lead", ["♠A ♦A", "bj", "♠10 ♦J ♣Q ♠K ♠A", "♠5 ♦5 ♣5 ♥5"])
def test_it_does_not_bomb_its_partners_winning_play(lead):
    others = "♠3 ♠4 ♦6 ♦7 ♣9 ♣J ♣K ♦K ♥Q ♥10 ♥8"
    match = deal_from(f"{lead} ♣3 ♣4 ♣6 ♥6 ♦9 | {others} | ♠8 ♠8 ♦8 ♣8 ♦3 ♦4 ♠6 ♠J ♥J | {others}")
    assert master.choose(view_of(after(match, lead, "pass")), Random(0)) == Pass()


@pytest.mark.parametrize("hand", ["♠3 ♠8 ♦8", "♠4 ♠6 ♦6 ♠9 ♦9", "♠3 ♦5 ♠10 ♦10 ♣10"])
def test_it_leads_no_low_single_to_an_opponent_with_one_card(hand):
    match = deal_from(f"{hand} | ♠Q | {FAR} | ♦3 ♦4 ♦7 ♦J ♦K ♥9 ♥4")
    assert len(master.choose(view_of(match), Random(0)).cards) > 1


def played_on(match, players, turns=None):
    while match.deal.due and len(match.deal.turns) != turns:
        view = view_of(match)
        match = fold(match, decide(match, view.seat, players.get(view.seat, strong).choose(view, Random(0))))
    return match


def test_with_kings_five_jacks_and_a_three_it_follows_its_partner_out():
    hands = "♠K ♦K ♠J ♠J ♦J ♣J ♥J ♠3 | ♣4 ♥4 ♣9 ♥9 ♠Q ♣Q | ♠5 | ♦3 ♦6 ♣6 ♦8 ♣8 ♦10 ♣10 ♦7 ♦A"
    match = after(deal_from(hands, leader=2), "♠5", "♦A", "pass", "pass", "♦3")
    assert played_on(match, {0: master}).deal.out == (2, 0)


@pytest.mark.parametrize(("seed", "seat", "turns", "escapes"), [(1192, 3, 61, True), (587, 0, 74, False)])
def test_where_strong_comes_last_with_its_bomb_master_plays_it(seed, seat, turns, escapes):
    def has_bomb(match):
        return any(play.is_bomb for play in legal_plays(match.hands[seat], match.deal.level))

    match = Match(PRESETS["standard"])
    match = played_on(fold(match, next_deal(match, Random(seed))), {}, turns)
    assert has_bomb(played_on(match, {}))
    ending = played_on(match, {seat: master})
    assert not has_bomb(ending)
    assert (seat in ending.deal.out) == escapes


@pytest.mark.parametrize(
    ("hand", "others", "usual", "odd"),
    [
        ("♠4 ♠K ♠A", FAR, "♠4", "♠K"),
        ("♠J ♠K ♠A", "♦5", "♠K", "♠J"),
        ("♠3 ♠8 ♦8", "♦5", "♠8 ♦8", "♠3"),
        ("♠5 ♦5 ♣5 ♥5 ♠9 ♦9 ♣9 ♥9", FAR, "♠5 ♦5 ♣5 ♥5", "♠9 ♦9 ♣9 ♥9"),
        ("♠7 ♦7 ♣7 ♠3 ♦3 ♠Q ♦Q", FAR, "♠7 ♦7 ♣7 ♠3 ♦3", "♠7 ♦7 ♣7 ♠Q ♦Q"),
        ("♠6 ♥2 ♠9 ♦9", FAR, "♠9 ♦9", "♠6 ♥2"),
        ("♠K ♦K ♣K ♥K ♥K ♠3", FAR, "♠K ♦K ♣K ♥K ♥K", "♠K ♦K ♣K ♥K"),
    ],
    ids=["lowest", "highest to a last card", "no low single", "least bomb", "least pair", "no wild", "whole"],
)
def test_among_equals_the_usual_lead_comes_first(hand, others, usual, odd):
    view = view_of(deal_from(f"{hand} | {others} | {FAR} | ♦3 ♦4 ♦7 ♦J ♦K ♥9 ♥4"))
    first, second = demerits(view, [play_of(usual), play_of(odd)])
    assert first == 0 < second


def test_overtaking_a_partner_needs_a_reason_and_bombing_one_a_better_reason():
    view = view_of(after(deal_from(f"♠9 ♠3 | {FAR} | ♠K ♠5 ♦5 ♣5 ♥5 | {FAR}"), "♠9", "pass"))
    passing, overtaking, bombing = demerits(view, [Pass(), play_of("♠K"), play_of("♠5 ♦5 ♣5 ♥5")])
    assert passing == 0 < overtaking < bombing
