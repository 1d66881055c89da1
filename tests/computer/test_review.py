from msgspec.structs import replace

from guandan_engine.computer.analysis import Analysis, Choice, Playouts
from guandan_engine.computer.review import Decision, Verdict, accuracy, moments, worth_searching
from guandan_engine.moves import Pass
from tests.engine.positions import holding
from tests.hands import play_of

KING = play_of("♠K")


def decision(number, cost, low="♠4", firsts=(None, None)):
    """The king was best. With a cost the player passed, and with a gain, which is a negative cost, played it."""
    view = replace(holding(f"{low} ♦5 ♠K", over="♠7"), decision=number)
    best, other = (first and Playouts(96, 0, first, 0, 0, 0, 0) for first in firsts)
    analysis = Analysis((Choice(KING, 1, best), Choice(Pass(), 1 - abs(cost), other)))
    return Decision(view, Pass() if cost > 0 else KING, analysis)


def shown(decisions):
    return [(moment.verdict, moment.view.decision) for moment in moments(decisions, decisions)]


def test_accuracy_is_the_mean_score_of_five_or_more_choices():
    decisions = [decision(number, cost) for number, cost in enumerate((-1, 0.05, 0.2, 0.35, 3))]
    assert accuracy(decisions) == (100 + 100 + 50 + 0 + 0) / 5
    assert accuracy(decisions[:4]) is None


def test_the_three_costliest_slips_come_in_the_order_of_play_and_then_the_best_move():
    costs = {"♠2": 0.3, "♠3": 0.9, "♠4": -0.2, "♠5": 0.4, "♠6": -0.6, "♦3": 2, "♦4": 0.2}
    decisions = [decision(number, cost, low) for number, (low, cost) in enumerate(costs.items())]
    assert shown(decisions) == [(Verdict.SLIP, 1), (Verdict.SLIP, 3), (Verdict.SLIP, 5), (Verdict.BEST, 4)]


def test_a_good_deal_still_has_a_turning_point_and_a_poor_one_a_best_move():
    good = [decision(0, -0.3, "♠3"), decision(1, -0.8), decision(2, -0.4, "♠6")]
    assert shown(good) == [(Verdict.SOUND, 2), (Verdict.BEST, 1)]
    assert shown([decision(0, -0.3), decision(1, -0.8)]) == [(Verdict.BEST, 1)]
    assert shown([decision(0, 0.2), decision(1, 0.8)]) == [(Verdict.SLIP, 1), (Verdict.BEST, 0)]


def test_a_slip_is_shown_once_and_not_at_all_if_the_playouts_favour_it():
    assert shown([decision(0, 0.5), decision(1, 0.7)]) == [(Verdict.SLIP, 1)]
    assert shown([decision(0, 0.5, firsts=(0.3, 0.6))]) == []


def test_at_most_eight_choices_are_searched():
    lows = [suit + rank for suit in "♠♦♣" for rank in "3456"]
    decisions = [decision(n, (0.2, -0.05, 1)[n % 3] + n / 1000, low) for n, low in enumerate(lows * 2)]
    searched = worth_searching(decisions)
    assert 4 < len(searched) <= 8
    assert max(decisions, key=lambda each: each.cost) in searched


def test_nobody_is_blamed_with_no_reason_and_playouts_that_cannot_tell():
    view, low, high = holding("♠3 ♦3 ♠9 ♦9 ♠J ♦J"), play_of("♠9"), play_of("♠J")
    for first, verdicts in (0.5, []), (0.8, [Verdict.SLIP]):
        better, made = (Playouts(96, 0, share, 0, 0, 0, 0) for share in (first, 0.5))
        analysis = Analysis((Choice(high, 1, better), Choice(low, 0.5, made)))
        assert [verdict for verdict, _ in shown([Decision(view, low, analysis)])] == verdicts


def test_praise_comes_without_figures_that_tell_nothing():
    for firsts, has_figures in ((0.5, 0.5), False), ((0.8, 0.5), True):
        decisions = [decision(0, -0.4, firsts=firsts)]
        (moment,) = moments(decisions, decisions)
        assert (moment.advice.odds is not None) == has_figures


def test_holding_a_bomb_back_can_be_a_turning_point_even_if_it_was_not_searched():
    view, bomb = replace(holding("♠3 ♦3 ♣3 ♥3 ♠4 ♠6", over="♠7"), decision=9), play_of("♠3 ♦3 ♣3 ♥3")
    held = Decision(view, Pass(), Analysis((Choice(Pass(), 1), Choice(bomb, 0.7))))
    searched = [decision(0, -0.8), decision(1, -0.02)]
    assert {moment.view.decision for moment in moments([*searched, held], searched)} == {0, 9}


def test_praise_is_set_against_the_best_play_of_a_shape():
    view = holding("♠A ♣A ♦A ♠J ♣J ♠6 ♠6 ♠7 ♥7 ♠8 ♣8", over="♠3 ♠3 ♦3 ♥4 ♦4")
    sensible, foolish = play_of("♠A ♣A ♦A ♠J ♣J"), play_of("♠A ♣A ♦A ♠6 ♠6")
    decisions = [Decision(view, Pass(), Analysis((Choice(Pass(), 1), Choice(sensible, 0.95), Choice(foolish, 0.5))))]
    (moment,) = moments(decisions, decisions)
    assert moment.other == sensible
