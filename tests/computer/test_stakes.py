"""`strong` and `master` play for what the table's rules make a deal worth."""

from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from guandan_engine.cards import ACE, TEN, TWO
from guandan_engine.computer import master, review, strong
from guandan_engine.computer.strong.multipliers import multipliers_of
from guandan_engine.computer.strong.simulator import WORTH
from guandan_engine.computer.strong.stakes import deciders_of, stake_of
from guandan_engine.events import Standing
from guandan_engine.moves import Pass
from guandan_engine.rules import PRESETS, Rules
from tests.computer.test_strong import view_of
from tests.hands import after, deal_from, play_of

# They wait for numba to compile.
pytestmark = pytest.mark.slow

FOR_POINTS, UP_FOUR = Rules(fixed_level=TWO), Rules(double_gains_four=True)
MULTIPLIED, HUAIAN_POINTS = replace(FOR_POINTS, multipliers=True), replace(FOR_POINTS, points=(4, 2, 1))
LAST_DEAL = Rules(changing_partners=True, deals=1)
ANY = "♠9 | ♠3 | ♠5 | ♠K"
# Leading the eight comes second in half the playouts and last in a third; the three, in a third and a quarter.
GAMBLE = "♠3 ♦8 ♥J bj | ♠K ♣8 | | ♠8 ♦4"
LEVELS, FOUR, THIRD_WILL_DO, ONLY_SECOND = [3, 2, 1], [4, 2, 1], [3, 3, 0.5], [3, 0.5, 0.5]
SIX_NINES, FLUSH = "♠9 ♠9 ♦9 ♦9 ♣9 ♥9", "♠5 ♠6 ♠7 ♠8 ♠9"


def behind(points):
    """Seat 0 is so many points behind seat 1."""
    return Standing((TWO, TWO), totals=(0, points, -points, 0))


def choice(player, hands, rules="standard", standing=None, lead=None):
    match = deal_from(hands, rules=rules, standing=standing, leader=3 if lead else 0)
    return player.choose(view_of(after(match, lead) if lead else match), Random(0))


@pytest.mark.parametrize(
    ("rules", "standing", "ours", "theirs"),
    [
        (UP_FOUR, Standing((TEN, TEN + 1)), FOUR, LEVELS),
        (PRESETS["huaian"], None, LEVELS, LEVELS),
        (HUAIAN_POINTS, None, FOUR, FOUR),
        (replace(UP_FOUR, changing_partners=True), None, LEVELS, LEVELS),
        (LAST_DEAL, behind(5), ONLY_SECOND, LEVELS),
        (LAST_DEAL, behind(3), THIRD_WILL_DO, LEVELS),
        (LAST_DEAL, behind(7), LEVELS, LEVELS),
        (LAST_DEAL, Standing((TWO, TWO), totals=(4, -1, -2, -1)), LEVELS, ONLY_SECOND),
        (replace(LAST_DEAL, deals=3), behind(5), LEVELS, LEVELS),
    ],
    ids=[
        "a fourth level only below the goal",
        "levels before points",
        "points where nobody climbs",
        "no fourth level where nobody climbs",
        "only a 1-2 wins the match",
        "a 1-3 wins the match",
        "the match is lost anyway",
        "only their 1-2 loses the match",
        "more deals to come",
    ],
)
def test_each_teams_finishes_are_worth_what_they_bring(rules, standing, ours, theirs):
    view = view_of(deal_from(ANY, rules=rules, standing=standing))
    assert WORTH[[stake_of(view, team) for team in (0, 1)]].tolist() == [ours, theirs]


@pytest.mark.parametrize(
    ("player", "rules", "standing", "lead"),
    [
        (strong, "standard", None, "♠3"),
        (strong, UP_FOUR, None, "♦8"),
        (strong, HUAIAN_POINTS, None, "♦8"),
        (strong, LAST_DEAL, behind(5), "♦8"),
        (strong, LAST_DEAL, behind(3), "♠3"),
        (master, LAST_DEAL, behind(5), "♦8"),
        (master, LAST_DEAL, behind(3), "♠3"),
    ],
)
def test_it_risks_last_place_for_second_when_second_is_worth_it(player, rules, standing, lead):
    assert choice(player, GAMBLE, rules, standing) == play_of(lead)


def test_a_sure_one_two_is_worth_four_levels_under_that_rule():
    view = view_of(deal_from("bj ♠3 | ♣4 ♣6 | | ♦5 ♦7", rules=UP_FOUR))
    assert master.analyse(view, Random(0)).choices[0].value == pytest.approx(4, abs=0.1)
    assert strong.ranked(view)[0][1] == pytest.approx(4, abs=0.3)


def test_master_gains_more_from_risking_last_place_when_a_one_two_climbs_four():
    def gain(rules):
        choices = master.analyse(view_of(deal_from(GAMBLE, rules=rules)), Random(0)).choices
        values = {each.move: each.value for each in choices}
        return values[play_of("♦8")] - values[play_of("♠3")]

    assert gain(UP_FOUR) > gain(Rules()) + 0.08


@pytest.mark.parametrize(
    ("player", "hand", "lead", "doubling"),
    [(strong, f"{FLUSH} ♦3 ♦4 ♣6 ♥J ♦Q", "bj", FLUSH), (master, f"{SIX_NINES} ♠3 ♦4 ♣6 ♥7 ♠J", "♠A", SIX_NINES)],
)
def test_in_a_lost_deal_it_does_not_double_the_points(player, hand, lead, doubling):
    hands = f"{hand} | ♣3 ♥4 ♣Q | ♣3 ♣4 ♦6 ♣J ♥J ♥K ♥7 ♥8 ♣10 | {lead} ♣K"
    plain, multiplied = (choice(player, hands, rules, lead=lead) for rules in (FOR_POINTS, MULTIPLIED))
    assert sorted(plain.cards) == sorted(play_of(doubling).cards)
    assert multiplied == Pass() or len(multiplied.cards) < len(plain.cards)


@pytest.mark.parametrize(
    ("player", "rest", "lead", "cards"), [(strong, "♠3", "♠A", (1, 0)), (master, "♠K ♦K ♣K", "♠4 ♦4 ♣4 ♥4", (5, 6))]
)
def test_in_a_won_deal_it_spends_its_wild_on_a_bomb_of_six(player, rest, lead, cards):
    hands = f"♠9 ♠9 ♦9 ♦9 ♣9 ♥2 {rest} | ♣3 ♥4 ♣Q ♦Q ♠J ♠3 ♦3 | ♣3 ♣4 | {lead} ♦6 ♣J ♥J ♥K ♥7 ♥8 ♣10"
    moves = (choice(player, hands, rules, lead=lead) for rules in (FOR_POINTS, MULTIPLIED))
    assert tuple(0 if move == Pass() else len(move.cards) for move in moves) == cards


@pytest.mark.parametrize(
    ("hands", "lead"),
    [
        (f"{FLUSH} ♦3 ♦4 ♣6 ♥J ♦Q | ♣3 ♥4 ♣Q | ♣3 ♣4 ♦6 ♣J ♥J ♥K ♥7 ♥8 ♣10 | bj ♣K", "bj"),
        ("♠9 ♠9 ♦9 ♦9 ♣9 ♥2 ♠3 | ♣3 ♥4 ♣Q ♦Q ♠J ♠3 ♦3 | ♣3 ♣4 | ♠A ♦6 ♣J ♥J ♥K ♥7 ♥8 ♣10", "♠A"),
    ],
)
def test_under_multipliers_the_coach_finds_no_fault_with_the_computers_own_move(hands, lead):
    view = view_of(after(deal_from(hands, rules=MULTIPLIED, leader=3), lead))
    made = strong.choose(view, Random(0))
    assert made != strong.ranked(view)[0][0]
    unsearched = review.Decision(view, made, master.analyse(view, Random(0), made, stop=lambda: True))
    assert (unsearched.best.move, unsearched.cost) == (made, 0)
    made = master.choose(view, Random(0))
    searched = review.Decision(view, made, master.analyse(view, Random(0), made))
    assert not searched.is_slip
    assert [moment.is_multiplied for moment in review.moments([unsearched], [searched])] == [True]


@pytest.mark.parametrize("bomb", [SIX_NINES, FLUSH, "sj sj bj bj"])
def test_a_bomb_that_is_kept_multiplies_a_win_as_playing_it_does_and_a_loss_less(bomb):
    view = view_of(deal_from(f"{bomb} ♦3 ♦K | ♠3 | ♠4 | ♠K", rules=MULTIPLIED))
    moves = [play_of(bomb), play_of("♦3"), play_of(bomb.split()[0])]
    multipliers = multipliers_of(view, moves)
    played, kept, broken = multipliers.worth(np.full(3, 3.0))
    assert played == kept > broken
    played, kept, broken = multipliers.worth(np.full(3, -3.0))
    assert played < kept < broken
    at_the_cap = replace(view, rules=replace(MULTIPLIED, multiplier_cap=4), deal=replace(view.deal, multiplier=4))
    assert multipliers_of(at_the_cap, moves).worth(np.full(3, -3.0)).tolist() == [-3] * 3


def test_multipliers_do_not_count_when_the_match_is_at_stake():
    view = view_of(deal_from(ANY, rules="doubling"))
    assert multipliers_of(view, [play_of("♠9")])
    assert not multipliers_of(replace(view, standing=Standing((TWO, ACE), owner=1)), [play_of("♠9")])
    assert not multipliers_of(replace(view, deal=replace(view.deal, deciding=True)), [play_of("♠9")])


@pytest.mark.parametrize(("totals", "deciders"), [((1, 1, -1, -1), (0, 1)), ((1, -1, 1, -1), ()), ((1, -3, 1, 1), ())])
def test_a_deciding_deal_of_changing_partners_is_a_race_between_the_leaders(totals, deciders):
    match = deal_from(
        "bj | ♣4 ♣6 | ♦5 ♦7 | ♠4", rules=LAST_DEAL, standing=Standing((TWO, TWO), totals=totals), leader=3
    )
    view = view_of(after(replace(match, deal=replace(match.deal, number=2, deciding=True)), "♠4"))
    assert deciders_of(view) == deciders
    # Seat 3 has won the deal, so seat 0 can win only such a race.
    assert (master.analyse(view, Random(0)).choices[0].value > 2) == bool(deciders)
