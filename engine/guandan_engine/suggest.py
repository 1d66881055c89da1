"""The plays and cards to offer a player, the likeliest first."""

from guandan_engine._options import Option, options
from guandan_engine._split import best_plans, cost_without
from guandan_engine._suits import SuitChooser, ranks_and_wilds
from guandan_engine.arrange import Arrangement, Locked, arrange
from guandan_engine.cards import Card, Level, partner_of, power, rank_of
from guandan_engine.combos import Kind, Play, readings, strength
from guandan_engine.tribute import return_choices
from guandan_engine.view import SeatView

MOST_LEADS, MOST_ANSWERS = 13, 9
# In turns of harm to the hand: up to the first a play is as sensible as a group, and past the second it is left out.
_SLIGHT, _WRECKS = 0.25, 1.7
_KINDS = list(Kind)


def suggestions(view: SeatView, arrangement: Arrangement, locked: Locked = ()) -> list[Play]:
    """The one-tap plays: the sensible ones from the cheapest up, then those that cost the hand more, and bombs last.

    No two have the same ranks and number of wilds.
    """
    level, over = view.level, view.over
    found = sorted(options(view.hand, level, over, arrangement, locked), key=_doubt)
    last = [Option(play, 0.0, 0.0, True) for play in readings(view.hand, level, over)[:1]]
    # However many cheaper plays there are, there is room for a bomb.
    bomb = [option for option in found if option.play.is_bomb][:1] if over else []
    # With few cards left there is room for everything, and any of it may be needed.
    likely = [option for option in found if option.grouped or option.harm < _WRECKS or len(view.hand) <= 10]
    chosen: dict[tuple[int, ...], Option] = {}
    for option in (*last, *found[:1], *likely[: MOST_ANSWERS - 2], *bomb, *likely, *found[:3]):
        if len(chosen) < (MOST_ANSWERS if over else MOST_LEADS):
            chosen.setdefault(ranks_and_wilds(option.play, level), option)

    def place(option: Option) -> tuple[int, ...]:
        sensible = option.grouped or (over is not None and option.harm <= _SLIGHT)
        return option.play.is_bomb, not sensible, *_by_kind(option.play, level)

    return [option.play for option in sorted(chosen.values(), key=place)]


def every_play(view: SeatView, arrangement: Arrangement, locked: Locked = ()) -> list[Play]:
    """A play for each legal kind, rank and size, and each full house's every pair, by kind and then strength."""
    level = view.level
    groups = {(play.kind, play.rank, ranks_and_wilds(play, level)): play for play in arrangement}
    plays = SuitChooser(view.hand, level, arrangement, locked).plays(view.over)
    plays = [groups.get((play.kind, play.rank, ranks_and_wilds(play, level)), play) for play in plays]
    return sorted(plays, key=lambda play: (_KINDS.index(play.kind), *_by_kind(play, level)))


def return_order(view: SeatView) -> list[Card]:
    """The cards that may go back, the most readily given first: high ones to the partner, low ones to an opponent."""
    level, hand = view.level, tuple(sorted(view.hand))
    to_partner = any(gift.receiver == view.seat and gift.giver == partner_of(view.seat) for gift in view.deal.tribute)
    chooser, plans = SuitChooser(hand, level, arrange(hand, level)), best_plans(hand, level)

    def reluctance(card: Card) -> float:
        rank = rank_of(card)
        # The fewer of a rank we hold, the likelier our card makes the receiver a bomb.
        favour = 0.09 * power(rank, level) - 0.05 * len(chooser.piles[rank])
        flush = chooser.loss[card] / 60
        return cost_without(plans, [card], level) + flush + (-favour if to_partner else favour / 3)

    return sorted(return_choices(hand, level, view.rules), key=reluctance)


def _doubt(option: Option) -> float:
    """How unlikely a good player is to want this play."""
    if option.grouped:
        return -1 - option.gain / 10
    return option.harm + (0.3 if option.play.is_bomb else 0) - option.gain / 100


def _by_kind(play: Play, level: Level) -> tuple[int, ...]:
    tier, order = strength(play, level)
    pair = [power(rank_of(card), level) for card in play.cards if rank_of(card) != play.rank]
    return tier, _KINDS.index(play.kind), order, min(pair, default=0)
