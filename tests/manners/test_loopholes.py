"""Known tricks gain nothing, and the principle catches each loophole that is put back."""

from dataclasses import replace

import pytest

from tests.harness import slow
from tests.manners import chance, faults, principle, tricks
from tests.manners.games import FIND, Game

# Seat 0 wins two deals and loses the match in the third.
AHEAD = Game("/new 3 deals doubling", cards=4, shuffle=7)
# Seat 0 loses both deals.
BEHIND = Game("/new 2 deals stake 10", cards=4, shuffle=2)
# Seat 1 wins the first deal, and loses the match in the second.
OVERTAKEN = Game("/new 2 deals doubling", cards=4, shuffle=0, who=1)
# Seat 0 leads after two deals, and loses the match in the third.
AHEAD_AS_ADMIN = Game("/new 3 deals", cards=4, shuffle=7, admin=True, decline=False)
ROUND = "/tournament 1 round 2 deals"
# Of the first 400 shuffles, none gives a seat more turns than this one's 29.
LONG_DEAL = Game("/new 1 deal", shuffle=305, who=3).with_full_hands()

LOOPHOLES = [
    (faults.the_host_ends_it_alone, AHEAD, tricks.end_in_the_break, "the player's match is better"),
    slow(faults.leaving_in_the_break_owes_nothing, BEHIND, tricks.leave_in_the_break_and_return, "player gained coins"),
    slow(
        faults.a_leaver_resets_the_levels_and_may_join_again,
        replace(AHEAD, decline=False),
        tricks.be_forgotten_and_join_again,
        "the player's match is better",
    ),
    slow(
        faults.a_deal_that_was_left_does_not_count_for_the_match,
        OVERTAKEN,
        tricks.leave_the_second_deal,
        "an opponent's match is worse",
    ),
    slow(faults.a_tap_clears_the_time_outs, LONG_DEAL, tricks.tap_and_never_move, "deal 1 was held up"),
    slow(faults.a_clock_waits_for_the_page_to_confirm, LONG_DEAL, tricks.never_confirm_a_turn, "deal 1 was held up"),
]


def named(value):
    return getattr(value, "__name__", None) or getattr(value, "command", "")


@pytest.mark.parametrize(("put_back", "game", "trick", "complaint"), LOOPHOLES, ids=named)
def test_a_loophole_is_closed_and_is_caught_when_put_back(monkeypatch, put_back, game, trick, complaint):
    principle.check(game, trick)
    put_back(monkeypatch)
    assert complaint in "\n".join(principle.judge(game, trick).breaches)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("put_back", "game", "likely_seed"),
    [
        (faults.the_host_ends_it_alone, AHEAD, 14),
        (faults.leaving_in_the_break_owes_nothing, BEHIND, 0),
        (faults.a_leaver_resets_the_levels_and_may_join_again, AHEAD, 6),
        (faults.a_deal_that_was_left_does_not_count_for_the_match, OVERTAKEN, 0),
        (faults.a_tap_clears_the_time_outs, LONG_DEAL, 2),
        (faults.a_clock_waits_for_the_page_to_confirm, LONG_DEAL, 2),
    ],
    ids=named,
)
def test_a_random_player_finds_a_loophole_that_is_put_back(monkeypatch, put_back, game, likely_seed):
    """A change of screens changes what a seed does, so the search goes on from the likely one."""
    principle.undisturbed(game, None)
    put_back(monkeypatch)
    assert any(principle.judge(game, chance.conduct_of(likely_seed + n)).breaches for n in range(100))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "trick"),
    [
        (BEHIND, tricks.pause_again_and_again),
        (BEHIND, tricks.spend_the_stake),
        (replace(BEHIND, admin=True), tricks.pause_and_leave),
        (AHEAD_AS_ADMIN, tricks.be_forgotten_and_end_it_as_an_admin),
        (AHEAD_AS_ADMIN, tricks.rejoin_the_group_and_end_it_as_an_admin),
        (replace(BEHIND, command=FIND), tricks.leave_in_the_break_and_return),
        (replace(BEHIND, command=FIND), tricks.be_forgotten_in_the_break),
        (replace(BEHIND, command=ROUND), tricks.be_forgotten_in_the_break),
        (replace(BEHIND, command=ROUND), tricks.withdraw_in_the_break),
    ],
    ids=named,
)
def test_a_trick_gains_nothing(game, trick):
    principle.check(game, trick)


@pytest.mark.slow
@pytest.mark.parametrize(
    "stall",
    [tricks.use_every_second, tricks.use_every_second_and_flood_the_chat, tricks.step_away_at_the_last_moment],
    ids=named,
)
def test_the_worst_stalling_stays_within_the_bound(stall):
    # It must really stall, or the bound would prove nothing.
    assert principle.check(LONG_DEAL, stall) > 10 * 60
