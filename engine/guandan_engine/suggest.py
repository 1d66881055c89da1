"""The plays and cards to offer a player, the likeliest first."""

from guandan_engine._options import Option, options
from guandan_engine._picker import Picker, ranks_and_wilds
from guandan_engine._split import best_plans
from guandan_engine.arrange import Arrangement, Locked, arrange
from guandan_engine.cards import Card, Level, partner_of, power, rank_of, without
from guandan_engine.combos import Kind, Play, readings, strength
from guandan_engine.tribute import return_choices
from guandan_engine.view import SeatView

MOST_LEADS, MOST_ANSWERS = 15, 9
_KINDS = list(Kind)


def suggestions(view: SeatView, arrangement: Arrangement, locked: Locked = ()) -> list[Play]:
    """The one-tap plays, bombs last. No two have the same ranks and number of wilds."""
    level, over = view.level, view.over
    found = options(view.hand, level, over, arrangement, locked)
    found.sort(key=lambda option: _doubt(option, view))
    chosen: dict[tuple[int, ...], Play] = {}
    for play in (*readings(view.hand, level, over)[:1], *(option.play for option in found)):
        chosen.setdefault(ranks_and_wilds(play, level), play)
        if len(chosen) == (MOST_ANSWERS if over else MOST_LEADS):
            break
    return sorted(chosen.values(), key=lambda play: _by_kind(play, level))


def every_play(view: SeatView, arrangement: Arrangement, locked: Locked = ()) -> list[Play]:
    """A play for each legal kind, rank and size, and each full house's every pair, by kind and then strength."""
    level = view.level
    groups = {(play.kind, play.rank, ranks_and_wilds(play, level)): play for play in arrangement}
    plays = Picker(view.hand, level, arrangement, locked).plays(view.over)
    plays = [groups.get((play.kind, play.rank, ranks_and_wilds(play, level)), play) for play in plays]
    return sorted(plays, key=lambda play: (_KINDS.index(play.kind), *_by_kind(play, level)))


def return_order(view: SeatView) -> list[Card]:
    """The cards that may go back, the most readily given first: high ones to the partner, low ones to an opponent."""
    level, hand = view.level, tuple(sorted(view.hand))
    to_partner = any(gift.receiver == view.seat and gift.giver == partner_of(view.seat) for gift in view.deal.tribute)
    picker = Picker(hand, level, arrange(hand, level))
    cards = sorted(return_choices(hand, level, view.rules), key=picker.loss.__getitem__)
    # A rank is judged by the card of it that is missed least.
    spare = {rank_of(card): card for card in reversed(cards)}
    cost = {rank: best_plans(without(hand, [card]), level)[0].cost for rank, card in spare.items()}

    def reluctance(card: Card) -> float:
        rank = rank_of(card)
        # The fewer of a rank we hold, the likelier our card makes the receiver a bomb.
        help_given = 0.06 * power(rank, level) - 0.05 * len(picker.piles[rank])
        return (
            cost[rank]
            + (-help_given if to_partner else help_given / 3)
            + min(picker.loss[card], 100) / 50 * (picker.loss[card] > picker.loss[spare[rank]])
        )

    return sorted(cards, key=reluctance)


def _doubt(option: Option, view: SeatView) -> float:
    """How unlikely a good player is to want this play."""
    play = option.play
    if option.grouped:
        return -1 - option.gain / 10
    return option.harm + (0.3 if play.is_bomb else 0)


def _by_kind(play: Play, level: Level) -> tuple[int, ...]:
    tier, order = strength(play, level)
    pair = [power(rank_of(card), level) for card in play.cards if rank_of(card) != play.rank]
    return tier, _KINDS.index(play.kind), order, min(pair, default=0)
