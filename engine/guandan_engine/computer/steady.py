"""`steady`: splits its hand, counts the cards and follows plain partnership sense."""

from operator import itemgetter
from random import Random

from guandan_engine._costs import play_cost
from guandan_engine._options import options
from guandan_engine._suits import SuitChooser
from guandan_engine.arrange import Locked, arrange
from guandan_engine.cards import seat_after
from guandan_engine.combos import readings
from guandan_engine.computer._judgement import Judgement
from guandan_engine.events import Phase
from guandan_engine.moves import Move, Pass, PayTribute, ReturnCard
from guandan_engine.suggest import return_order
from guandan_engine.tribute import tribute_choices
from guandan_engine.view import SeatView

# Early in a deal, a lead that does this much harm to the hand is not even weighed.
_WRECKS, _SHORT_HAND = 1.2, 12


def choose(view: SeatView, rng: Random) -> Move:
    """The move of a seat that is due."""
    if view.deal.phase is not Phase.PLAY:
        return _gift(view)
    if out := readings(view.hand, view.level, view.over):
        return out[0]
    arrangement = arrange(view.hand, view.level)
    found = options(view.hand, view.level, view.over, arrangement)
    if not found:
        return Pass()
    judgement = Judgement(view, arrangement)
    if not view.over and len(view.hand) > _SHORT_HAND and min(judgement.odds.rivals) > 2:
        found = [option for option in found if option.grouped or option.harm < _WRECKS]
    score, play = max(((judgement.score(option), option.play) for option in found), key=itemgetter(0))
    return Pass() if view.over and score <= 0 else play


def timeout_move(view: SeatView, locked: Locked = ()) -> Move:
    """The harmless move for a person whose clock ran out. It breaks a locked group only if every move does."""
    if view.deal.phase is not Phase.PLAY:
        return _gift(view, locked)
    if view.over:
        return Pass()
    groups = arrange(view.hand, view.level, locked)
    # A single would let an opponent's last card out.
    last_card = 1 in (view.counts[seat_after(view.seat)], view.counts[seat_after(view.seat, 3)])
    return min(
        groups, key=lambda play: (play.is_bomb, last_card and len(play.cards) == 1, -play_cost(play, view.level))
    )


def _gift(view: SeatView, locked: Locked = ()) -> Move:
    if view.deal.phase is Phase.RETURN:
        return ReturnCard(return_order(view, locked=locked)[0])
    chooser = SuitChooser(view.hand, view.level, arrange(view.hand, view.level, locked), locked)
    return PayTribute(min(tribute_choices(view.hand, view.level), key=chooser.loss.__getitem__))
