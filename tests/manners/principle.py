"""The principle: nothing that one player does alone, cards apart, may better their result, worsen an opponent's,
or hold up the rest for long.

A game is played twice with the same cards and moves, once undisturbed, and the two records are compared.
"""

from functools import cache
from typing import NamedTuple
from unittest.mock import patch

from guandan_bot.tables.clocks import match_time
from tests.manners.games import play_game

MOST_ADDED, MOST_PAUSED = 20 * 60, 10 * 60
# A turn may run over by the extra for taps, and by the least that each of three pauses leaves of it.
EXTRA_FOR_TAPS, EXTRA_FOR_PAUSES = 30, 3 * 10
# For delivering a prompt and hearing the answer.
SLACK = 10
_WORTH = {"won": 1, "drawn": 0, "no_result": 0, "lost": -1, "left": -1}


class Verdict(NamedTuple):
    breaches: list[str]
    # The most seconds that were added to a rated deal.
    added: float
    requests: list[str]


def judge(game, conduct):
    """Play the game with and without one player's conduct, and compare."""
    disturbed = play_game(game, conduct)
    calm = undisturbed(game, _time_is_up_after(disturbed) if "minutes" in game.command else None)
    breaches = [*_gains(calm, disturbed), *_delays(calm, disturbed)]
    return Verdict(breaches, max(_added(calm, disturbed).values(), default=0), disturbed.requests)


def check(game, conduct):
    """Assert the principle for one player's conduct, and return the most seconds that it added to a rated deal."""
    breaches, added, requests = judge(game, conduct)
    assert not breaches, "\n".join([*breaches, f"in {game}, after:", *requests[-80:]])
    return added


@cache
def undisturbed(game, time_is_up_after=None):
    """Return the record of a game in which everyone only plays. A timed one lasts so many deals, if that is given."""
    if time_is_up_after is None:
        return play_game(game)
    with patch.object(match_time, "seconds_left", lambda table, _: int(table.deal_number < time_is_up_after)):
        return play_game(game)


def _time_is_up_after(disturbed):
    """Return how many deals the undisturbed run of a timed match has time for.

    The rules let the pace of play decide how many deals fit, which can favour a slow player who is ahead. That is
    not held against them here: it gets as many deals as the other run, and one more unless time ended that.
    """
    return len(disturbed.finishes) + (not disturbed.time_up)


def _gains(calm, disturbed):
    me = disturbed.seat
    if _worth(disturbed, me) > _worth(calm, me):
        yield f"the player's match is better: {disturbed.outcomes[me]} for {calm.outcomes[me]}"
    for rival in disturbed.rivals:
        if _worth(disturbed, rival) < _worth(calm, rival):
            yield f"an opponent's match is worse: {disturbed.outcomes[rival]} for {calm.outcomes[rival]}"
    was, now = calm.match_points, disturbed.match_points
    if now[me] > was[me] or any(now[rival] < was[rival] for rival in disturbed.rivals):
        yield f"the tournament's match points moved their way: {dict(now)} for {dict(was)}"
    for deal in sorted(disturbed.owed & calm.finishes.keys()):
        if disturbed.finishes.get(deal, calm.finishes[deal]) != calm.finishes[deal]:
            yield f"the cards came out differently in deal {deal}"
        for name in ("coins", "rating"):
            for seat in range(4):
                was, now = getattr(calm, name)[deal, seat], getattr(disturbed, name)[deal, seat]
                if seat == me and now > was:
                    yield f"the player gained {name} in deal {deal}: {now} for {was}"
                elif seat != me and now < was:
                    yield f"another player lost {name} in deal {deal}: {now} for {was}"


def _delays(calm, disturbed):
    if not disturbed.ended:
        yield "the match never ended"
    extra = EXTRA_FOR_TAPS + EXTRA_FOR_PAUSES * bool(disturbed.paused)
    if disturbed.turn_seconds and disturbed.longest_turn > disturbed.turn_seconds + extra + SLACK:
        yield f"a turn of {disturbed.turn_seconds} s lasted {disturbed.longest_turn:.0f} s"
    for deal, added in _added(calm, disturbed).items():
        if added > MOST_ADDED:
            yield f"deal {deal} was held up for {added / 60:.1f} minutes"
        if disturbed.paused[deal] > MOST_PAUSED + SLACK:
            yield f"deal {deal} was paused for {disturbed.paused[deal] / 60:.1f} minutes"


def _added(calm, disturbed):
    return {deal: disturbed.seconds[deal] - calm.seconds[deal] for deal in sorted(disturbed.rated)}


def _worth(record, seat):
    return max((_WORTH[outcome] for outcome in record.outcomes[seat]), default=0)
