"""Choosing four from those who wait for a quick match, and seating them."""

from dataclasses import dataclass
from itertools import combinations

from guandan_bot.tables.model import Player
from guandan_engine.cards import SEATS

# A new ticket waits so many seconds, in which its holder can read the screen and ask for a partner.
SETTLES_IN = 5
# After so many seconds, a ticket goes before any that is nearer in rating, and its holders are offered computers.
LONG_WAIT = 60


@dataclass(eq=False)
class Ticket:
    """One person's place in the queue, or a pair's."""

    players: tuple[Player, ...]
    # A pair's is their mean.
    rating: int
    since: float
    # The secret of the link for a partner. The ticket is out of the queue until it is used.
    invite: str = ""
    # They would play again with their partner at this table, who then needs no link.
    last_table: int | None = None
    # The table that waits for their Ready.
    table_id: int | None = None
    # Their last table fell through by someone else's doing.
    returned: bool = False

    @property
    def is_queued(self) -> bool:
        return not self.invite and self.table_id is None

    def has_waited_long(self, now: float) -> bool:
        return now - self.since >= LONG_WAIT


def next_four(tickets: list[Ticket], now: float) -> list[Ticket] | None:
    """The first in line who can be given a table, with the nearest in rating."""
    settled = [ticket for ticket in tickets if ticket.is_queued and now - ticket.since >= SETTLES_IN]
    line = sorted(settled, key=lambda ticket: (not ticket.returned, ticket.since))
    for place, first in enumerate(line):
        if others := _company_for(first, line[place + 1 :], now):
            return [first, *others]
    return None


def seating(tickets: list[Ticket]) -> tuple[Player, ...]:
    """A pair stays together. Of four singles, the strongest partners the weakest."""
    teams = [ticket.players for ticket in tickets if len(ticket.players) > 1]
    singles = [ticket.players[0] for ticket in sorted(tickets, key=lambda t: t.rating) if len(ticket.players) == 1]
    while singles:
        teams.append((singles.pop(), singles.pop(0)))
    red, blue = teams
    return red[0], blue[0], red[1], blue[1]


def _company_for(first: Ticket, others: list[Ticket], now: float) -> tuple[Ticket, ...]:
    def distance(ticket: Ticket) -> float:
        return abs(ticket.rating - first.rating)

    def precedence(ticket: Ticket) -> tuple[float, ...]:
        overdue_since = ticket.since if ticket.has_waited_long(now) else now
        return not ticket.returned, overdue_since, distance(ticket)

    free = len(SEATS) - len(first.players)
    ranked = sorted(others, key=precedence)
    singles = [ticket for ticket in ranked if len(ticket.players) == 1][:free]
    pairs = [ticket for ticket in ranked if len(ticket.players) > 1][:1]
    groups = (group for size in range(1, free + 1) for group in combinations(singles + pairs, size))
    fitting = [group for group in groups if sum(len(ticket.players) for ticket in group) == free]
    return min(fitting, key=lambda group: sorted(precedence(t) for t in group for _ in t.players), default=())
