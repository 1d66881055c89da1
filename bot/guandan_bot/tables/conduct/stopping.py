"""How a match is judged when it stops between deals, before it has run its length."""

from guandan_bot.tables.model import Table
from guandan_bot.tables.origin import Quick
from guandan_engine import scoring
from guandan_engine.cards import SEATS, Seat, team_of
from guandan_engine.events import Ending, Event, MatchEnded
from guandan_engine.match import stop


def events_for(table: Table) -> list[Event]:
    """Between deals. Empty if the match goes on."""
    match = table.match
    assert match is not None
    if match.ended:
        return []
    if quitters := quitters_of(table):
        ended = scoring.verdict(match.rules, match.standing)
        gains_by_it = ended.winner in (None, *map(team_of, quitters))
        return [MatchEnded(Ending.BROKE_UP, None) if gains_by_it else ended]
    if table.last_deal and refuses_a_draw(table):
        return [] if match.deciding else [scoring.judge(match.rules, match.standing)]
    deserted = not any(table.players) and not table.origin.has_organiser
    # Its players asked for people, so no deal of a quick match begins with a computer.
    short_handed = isinstance(table.origin, Quick) and not all(table.players)
    return stop(match) if table.last_deal or deserted or short_handed else []


def refuses_a_draw(table: Table) -> bool:
    """Under No draws, a vote can leave the match level only if every player has joined it."""
    if table.origin.has_organiser or table.hurried:
        return False
    return table.options.rules.no_draws and not table.seated.keys() <= table.end_votes


def is_cut_short_by_leaving(table: Table) -> bool:
    """Whether it is a quick match with a deal still to come."""
    return isinstance(table.origin, Quick) and table.deal_number != table.options.rules.deals and not table.last_deal


def quitters_of(table: Table) -> tuple[Seat, ...]:
    """The seats whose people have cut the match short. Each takes a lost match."""
    return tuple(seat for seat in SEATS if table.chairs[seat].cuts_short)
