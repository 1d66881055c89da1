"""Looking at one's partner's hand after going out, where nothing is at stake."""

from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Seat, partner_of


def may_look(table: Table, seat: Seat) -> bool:
    return _why_not(table, seat) is None


def hand_for(table: Table, seat: Seat) -> HandArrangement:
    """The partner's cards, without the locks and piles that they have made. Raises Refusal."""
    if why := _why_not(table, seat):
        raise Refusal(why)
    assert table.match is not None
    return HandArrangement().fitted_to(table.match.hands[partner_of(seat)])


def _why_not(table: Table, seat: Seat) -> Why | None:
    if table.origin.keeps_seats or table.rated or table.for_coins:
        return Why.SOMETHING_AT_STAKE
    if not (table.match and table.in_play):
        return Why.NOT_OUT
    chair = table.chairs[seat]
    # Anyone in the group could sit down in a seat that is already out.
    went_out = seat in table.match.deal.out and (chair.starter_is_here or chair.substitute == chair.player)
    return None if chair.player and went_out else Why.NOT_OUT
