"""`steady`: splits its hand, counts the cards and follows plain partnership sense."""

from random import Random

from guandan_engine._options import Option, options
from guandan_engine._picker import Picker
from guandan_engine.arrange import arrange
from guandan_engine.cards import partner_of
from guandan_engine.combos import readings
from guandan_engine.events import Phase
from guandan_engine.moves import Move, Pass, PayTribute, ReturnCard
from guandan_engine.suggest import return_order
from guandan_engine.tribute import tribute_choices
from guandan_engine.view import SeatView


def choose(view: SeatView, rng: Random) -> Move:
    """The move of a seat that is due."""
    if view.deal.phase is not Phase.PLAY:
        return _gift(view)
    if out := readings(view.hand, view.level, view.over):
        return out[0]
    found = _options(view)
    top = view.deal.top
    if top is None:
        return max(found, key=lambda option: option.gain - option.harm).play
    if top.seat == partner_of(view.seat) or not found:
        return Pass()
    best = max(found, key=lambda option: option.gain)
    return best.play if best.gain > -1.2 else Pass()


def timeout_move(view: SeatView) -> Move:
    """The harmless move for a person whose clock ran out."""
    if view.deal.phase is not Phase.PLAY:
        return _gift(view)
    if view.over:
        return Pass()
    return max(_options(view), key=lambda option: (option.grouped, option.gain)).play


def _options(view: SeatView) -> list[Option]:
    return options(view.hand, view.level, view.over, arrange(view.hand, view.level))


def _gift(view: SeatView) -> Move:
    if view.deal.phase is Phase.RETURN:
        return ReturnCard(return_order(view)[0])
    picker = Picker(view.hand, view.level, arrange(view.hand, view.level))
    return PayTribute(min(tribute_choices(view.hand, view.level), key=picker.loss.__getitem__))
