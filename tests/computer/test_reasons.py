from random import Random

import pytest
from msgspec.structs import replace

from guandan_engine.arrange import arrange
from guandan_engine.cards import partner_of
from guandan_engine.combos import Play
from guandan_engine.computer import steady
from guandan_engine.computer.reasons import Reason, plain_reasons
from guandan_engine.deal import legal_moves
from guandan_engine.moves import Pass, PayTribute, ReturnCard
from guandan_engine.notation import read_cards
from guandan_engine.plays import legal_plays
from guandan_engine.rules import PRESETS
from guandan_engine.view import seat_view
from tests.engine.positions import due_views, steps
from tests.hands import after, deal_from, play_of

MANY = "♠3 ♦3 ♣4 ♦6 ♣6 ♠7 ♣9 ♦9 ♣J ♥J ♦Q ♣K ♥A"
# Seat 1 or 2 announces its last card, and seat 0 takes the trick.
RIVAL_SHORT = ("♠3", "♠4", "pass", "pass", "♠A", "pass", "pass", "pass")
PARTNER_SHORT = ("♠3", "pass", "♠4", "pass", "♠A", "pass", "pass", "pass")


def reason_for(view, move):
    return next(plain_reasons(view, move, arrange(view.hand, view.level)), Reason.JUDGEMENT)


@pytest.mark.parametrize(
    ("hands", "moves", "reason"),
    [
        ("♠9 ♦9 | M | M | M", ["♠9 ♦9"], Reason.GOES_OUT),
        ("M | M | M | M", ["♠7", "pass", "pass"], Reason.PARTNER_WINNING),
        ("M | ♠4 ♠5 | M | M", ["♠7", "pass"], Reason.CANNOT_BEAT),
        ("M | ♠4 ♦4 ♣4 ♥4 ♠5 | M | M", ["♠7", "pass"], Reason.SAVES_BOMBS),
        ("M | ♠4 ♦5 ♣6 ♥7 ♠8 | M | M", ["♠7", "pass"], Reason.KEEPS_GROUPS),
        ("M | ♠4 ♦5 ♠K | M | M", ["♠7", "pass"], Reason.JUDGEMENT),
        ("♣3 M | ♠8 ♦8 ♣8 ♠A ♦A ♠5 | M | M", ["♠3 ♦3 ♣3 ♦6 ♣6", "pass"], Reason.JUDGEMENT),
        ("sj sj bj bj M | M | M | M", ["sj sj bj bj"], Reason.UNBEATABLE),
        ("bj M | M | M | M", ["bj"], Reason.ONLY_BOMB_BEATS),
        ("♠4 ♠9 ♦9 | M | M | M", ["♠4"], Reason.ONE_PLAY_LEFT),
        ("♠7 ♠8 | M | M | M", ["♠7", "♣K"], Reason.BLOCKS_OPPONENT),
        ("♠3 ♠A ♠5 ♠8 ♠J | M | ♠4 ♠9 | M", [*PARTNER_SHORT, "♠5"], Reason.FEEDS_PARTNER),
        ("♠3 ♠A ♠5 ♦5 ♠8 ♠J | ♠4 ♠9 | M | M", [*RIVAL_SHORT, "♠5 ♦5"], Reason.TOO_MANY_TO_FOLLOW),
        ("M | M | M | M", ["♣4", "♦6"], Reason.CHEAPEST_ANSWER),
        ("M | M | M | M", ["♠3 ♦3"], Reason.WHOLE_GROUP),
        ("M | M | M | M", ["♠3"], Reason.JUDGEMENT),
        ("♠5 ♠6 ♠7 ♠8 ♠9 ♦7 ♠K | M | M | M", ["♠7"], Reason.JUDGEMENT),
        ("♠5 ♦5 ♠8 ♠J | ♠9 | ♠9 | M", ["♠5 ♦5"], Reason.WHOLE_GROUP),  # nobody has announced
    ],
)
def test_reason_for_the_last_move(hands, moves, reason):
    match = after(deal_from(hands.replace("M", MANY)), *moves[:-1])
    move = Pass() if moves[-1] == "pass" else play_of(moves[-1])
    assert reason_for(seat_view(match, match.deal.due[0]), move) is reason


def test_reasons_for_tribute_and_return():
    match = deal_from("♠3 ♠5 ♦5 | ♠9 | ♠9 | ♠A ♠4", previous=(0, 1, 2))
    assert reason_for(seat_view(match, 3), PayTribute(*read_cards("♠A"))) is Reason.HIGHEST_CARD
    view = seat_view(after(match, "♠A"), 0)
    assert reason_for(view, ReturnCard(*read_cards("♠3"))) is Reason.SPARE_CARD
    assert reason_for(view, ReturnCard(*read_cards("♠5"))) is Reason.JUDGEMENT


def test_what_a_reason_says_of_other_hands_is_true_of_the_real_ones():
    seen = set()
    for match, _ in steps(PRESETS["standard"], 4, 2, steady.choose):
        for view in (seat_view(match, seat) for seat in match.deal.due):
            others = [hand for seat, hand in enumerate(match.hands) if seat != view.seat]
            for move in (move for move in legal_moves(view)[-6:] if isinstance(move, Play)):
                seen.add(reason := reason_for(view, move))
                answers = [play for hand in others for play in legal_plays(hand, view.level, move)]
                assert reason is not Reason.UNBEATABLE or not answers
                assert reason is not Reason.ONLY_BOMB_BEATS or all(play.is_bomb for play in answers)
                assert reason is not Reason.FEEDS_PARTNER or len(match.hands[partner_of(view.seat)]) == len(move.cards)
    assert {Reason.UNBEATABLE, Reason.ONLY_BOMB_BEATS} <= seen


def test_reason_never_depends_on_a_count_that_is_not_announced():
    rng = Random(0)
    for view in due_views(PRESETS["doubling"], 5, 2, steady.choose):
        known = (view.seat, *view.deal.announced)
        counts = tuple(count if seat in known else rng.randint(1, 3) for seat, count in enumerate(view.counts))
        move = rng.choice(legal_moves(view))
        assert reason_for(replace(view, counts=counts), move) is reason_for(view, move)
