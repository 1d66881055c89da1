"""What a whole piece of advice must and must not say, beside the truth of each fact in it."""

from guandan_engine.combos import Play
from guandan_engine.computer.advice import Flaw, Milestone, Reason
from tests.computer.fact_checks import CHECKS, ESTIMATES

SMALL_RISK = {Reason.UNLIKELY_TO_FOLLOW, Reason.UNLIKELY_ONE_PLAY}
ANSWERS_TO_RISK = SMALL_RISK | {
    Reason.HOLDS_OFF,
    Reason.PARTNER_MAY_GO_OUT,
    Reason.PARTNER_MAY_ANSWER,
    Reason.CANNOT_STOP,
    Reason.LOST_EITHER_WAY,
    Reason.BOMB_FALLS_SHORT,
    Reason.SAFETY_BREAKS,
    Reason.SAFETY_DOES_WORSE,
    Reason.SAFETY_IS_NO_BETTER,
    Reason.ONE_PLAY_LEFT,
    Reason.ONLY_BOMBS_LEFT,
}


def reached(playouts):
    return {
        Milestone.FIRST: playouts.team_first,
        Milestone.ONE_TWO: playouts.one_two,
        Milestone.NOT_ONE_TWO_DOWN: 1 - playouts.lost_one_two,
        Milestone.NOT_LAST: 1 - playouts.seat_last,
        Milestone.TEAM_NOT_LAST: 1 - playouts.team_last,
    }


def _playouts(c, analysis, move):
    """Of the best choice that is this move in any suits."""

    def shape(move):
        return (move.kind, move.rank, c.ranks(move.cards)) if isinstance(move, Play) else move

    return next(choice.playouts for choice in analysis.choices if shape(choice.move) == shape(move))


def _gains(c, analysis, other):
    """What the other move gains on this one, by each goal that is still open."""
    own, theirs, out = reached(_playouts(c, analysis, c.move)), reached(_playouts(c, analysis, other)), c.deal.out
    if len(out) == 2:
        goals = [Milestone.NOT_LAST]
    elif out == (c.partner,):
        goals = [Milestone.ONE_TWO, Milestone.NOT_LAST]
    else:
        goals = [
            Milestone.NOT_ONE_TWO_DOWN,
            *([Milestone.TEAM_NOT_LAST] if out else [Milestone.FIRST, Milestone.ONE_TWO]),
        ]
    return [theirs[goal] - own[goal] for goal in goals]


def _lost_either_way(c, fact, analysis):
    tried = [choice for choice in analysis.choices if choice.playouts]
    safe = [choice for choice in analysis.choices if not c.instead(choice.move).is_risky]
    is_lost = all(reached(choice.playouts)[fact.goal] < 0.1 for choice in tried)
    return is_lost and len(tried) > 1 and (not safe or safe[0] in tried)


# Whether the playouts bear a reason out.
PLAYED_OUT = {
    Reason.LOST_EITHER_WAY: _lost_either_way,
    Reason.SAFETY_DOES_WORSE: lambda c, f, analysis: -min(gains := _gains(c, analysis, f.other)) >= max(0.15, *gains),
    Reason.SAFETY_IS_NO_BETTER: lambda c, f, analysis: max(_gains(c, analysis, f.other)) < 0.15,
}


def _is_true(c, fact, analysis):
    if fact.kind in PLAYED_OUT:
        return PLAYED_OUT[fact.kind](c, fact, analysis)
    if fact.kind in ESTIMATES:
        guesses = analysis.guesses[:: -(-len(analysis.guesses) // 48)]
        share = sum(ESTIMATES[fact.kind](c, fact, hands) for hands in guesses) / len(guesses)
        return abs(share - fact.share) < 1e-6 and round(share, 6) >= 0.7
    return fact.kind is Reason.PLAYS_OUT_BETTER or CHECKS[fact.kind](c, fact)


def _hides_a_cut(c, advice):
    # A play that goes out leaves nothing to miss the pile.
    if len(c.cards) == sum(len(pile.cards) for pile in c.groups):
        return False
    told = [fact for fact in (*advice.reasons, advice.price) if fact and not fact.other]
    named = {pile for fact in told for pile in fact.piles}
    return not any(set(c.cut_in(draw)) <= named for draw in c.draws(c.cards))


def _ignores_danger(c, advice):
    if not c.is_risky or (advice.flaw and advice.flaw.kind is Flaw.MISSES_OUT and not advice.reasons):
        return False
    kinds = {fact.kind for fact in advice.reasons}
    saving = {Reason.SAVES_BOMBS, Reason.KEEPS_GROUPS} if kinds & SMALL_RISK else set()
    return advice.risk is None or not kinds <= ANSWERS_TO_RISK | saving


def _figures_contradict(c, advice, analysis):
    """A lesser move's figure is above the better one's, whether that stands beside it or in the first hint."""
    odds = advice.odds
    if not odds or odds.tenths is None or odds.other is None:
        return False
    theirs = round(10 * reached(_playouts(c, analysis, odds.other))[odds.goal])
    return odds.tenths < theirs if advice.is_better else odds.tenths > theirs


def faults_in(case, advice, analysis):
    """Name what is wrong with the advice for a case's move."""
    facts = filter(None, (*advice.reasons, advice.clue, advice.cut, advice.risk))
    found = [f"untrue {fact.kind.name}" for fact in facts if not _is_true(case, fact, analysis)]
    broken = {
        "hides a cut": _hides_a_cut(case, advice),
        "ignores the danger": _ignores_danger(case, advice),
        "figures contradict": _figures_contradict(case, advice, analysis),
    }
    return found + [name for name, is_broken in broken.items() if is_broken]
