"""Looking at one's partner's hand after going out, where nothing is at stake."""

from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Seat, partner_of


def may_look(table: Table, seat: Seat) -> bool:
    return _why_not(table, seat) is None


def hand_for(table: Table, seat: Seat) -> HandArrangement:
    """Return the partner's cards, without the locks and piles that they have made. Raises Refusal."""
    if why := _why_not(table, seat):
        raise Refusal(why)
    assert table.match is not None
    return HandArrangement().fitted_to(table.match.hands[partner_of(seat)])


def _why_not(table: Table, seat: Seat) -> Why | None:
    if table.origin.keeps_seats or table.rated or table.for_coins:
        return Why.SOMETHING_AT_STAKE
    return None if table.match and table.in_play and seat in table.match.deal.out else Why.NOT_OUT
