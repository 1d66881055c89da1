"""Levels, 过A, points and multipliers."""

from guandan_engine.cards import ACE, TWO, Level, Rank, Seat, partner_of, team_of
from guandan_engine.combos import Kind, Play
from guandan_engine.events import DealEnded, DeciderCalled, Ending, Hands, MatchEnded, Standing
from guandan_engine.rules import Rules

TRIES_AT_ACE = 3


def gain_of(out: tuple[Seat, ...]) -> int:
    """3, 2 or 1 for first place with second, third or last."""
    partner = partner_of(out[0])
    return 4 - out.index(partner) if partner in out else 1


def multiplied(multiplier: int, play: Play, rules: Rules) -> int:
    if not rules.multipliers:
        return multiplier
    if play.kind is Kind.FOUR_JOKERS:
        multiplier *= 4
    elif play.kind is Kind.STRAIGHT_FLUSH or (play.kind is Kind.BOMB and len(play.cards) >= 6):
        multiplier *= 2
    return min(multiplier, rules.multiplier_cap or multiplier)


def plays_for_ace(standing: Standing, team: int) -> bool:
    """Whether this is a deal that the team owns at A."""
    return standing.levels[team] == ACE and standing.owner in (team, None)


def score(
    rules: Rules, before: Standing, out: tuple[Seat, ...], left: Hands = (), multiplier: int = 1, afresh: bool = False
) -> DealEnded:
    winner, gain = team_of(out[0]), gain_of(out)
    points = rules.points[3 - gain] * multiplier
    climbs = not afresh and not rules.fixed_level
    passed = climbs and plays_for_ace(before, winner) and gain >= rules.ace_gain
    levels, failed, sent_back = list(before.levels), list(before.failed_aces), []
    if climbs:
        levels[winner] = Level(Rank(min(ACE, levels[winner] + gain)))
    if rules.three_tries_at_ace and climbs and not passed:
        for team in (0, 1):
            failed[team] += plays_for_ace(before, team)
            if failed[team] == TRIES_AT_ACE:
                levels[team], failed[team] = Level(TWO), 0
                sent_back.append(team)
    swing = -points if winner else points
    after = Standing(
        (levels[0], levels[1]), winner, (before.points[0] + swing, before.points[1] - swing), (failed[0], failed[1])
    )
    return DealEnded(out, gain, points, before, after, left, multiplier, passed, tuple(sent_back), afresh)


def team_ahead(standing: Standing) -> int | None:
    """A short match's winner: by level, then by points."""
    ours, theirs = zip(standing.levels, standing.points, strict=True)
    return None if ours == theirs else int(theirs > ours)


def judge(rules: Rules, standing: Standing) -> MatchEnded | DeciderCalled:
    """What follows when a short match has run its length."""
    level = rules.equal_levels_draw and not rules.fixed_level and standing.levels[0] == standing.levels[1]
    winner = None if level else team_ahead(standing)
    return DeciderCalled() if winner is None and rules.no_draws else MatchEnded(Ending.LAST_DEAL, winner)
