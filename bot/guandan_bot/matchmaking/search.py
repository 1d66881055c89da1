"""Find players: who is searching, alone or with a partner, which four go together, and what ends a search."""

import asyncio
import secrets
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations
from sqlite3 import Connection
from typing import Protocol

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Player
from guandan_bot.tables.origin import Quick
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.seating import opening
from guandan_data import seekers, users
from guandan_data.records import accounts, ratings
from guandan_data.tables import last_seats
from guandan_engine.cards import SEATS, partner_of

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
    """Return the first in line who can be given a table, with the nearest in rating."""
    settled = [ticket for ticket in tickets if ticket.is_queued and now - ticket.since >= SETTLES_IN]
    line = sorted(settled, key=lambda ticket: (not ticket.returned, ticket.since))
    for place, first in enumerate(line):
        if others := _table_mates(first, line[place + 1 :], now):
            return [first, *others]
    return None


def seating(tickets: list[Ticket]) -> tuple[Player, ...]:
    """Return the players by seat. A pair stays together. Of four singles, the strongest partners the weakest."""
    teams = [ticket.players for ticket in tickets if len(ticket.players) > 1]
    singles = [ticket.players[0] for ticket in sorted(tickets, key=lambda t: t.rating) if len(ticket.players) == 1]
    while singles:
        teams.append((singles.pop(), singles.pop(0)))
    red, blue = teams
    return red[0], blue[0], red[1], blue[1]


def _table_mates(first: Ticket, others: list[Ticket], now: float) -> tuple[Ticket, ...]:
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


MOST_SEARCHING = 400
# Seconds. After that, few would still be looking at their phone.
LONGEST_SEARCH = 15 * 60


class End(Enum):
    """Why a person's search is over."""

    # They have a seat, or have turned to something else, so they are not told.
    MOVED_ON = auto()
    CANCELLED = auto()
    NOT_READY = auto()
    PARTNER_GONE = auto()
    NOBODY_CAME = auto()


class SearchListener(Protocol):
    def search_changed(self, user_id: int) -> None: ...

    def search_ended(self, user_id: int, end: End) -> None: ...

    def time_passed(self) -> None:
        """Hear that the number waiting may have changed, and that a wait may have become long."""


class Searches:
    """Everyone who is searching. It is stored lazily, so it outlives a restart."""

    def __init__(self, tables: TableRegistry) -> None:
        self._tables, self._db, self._now = tables, tables.db, tables.clock.now
        self._of_user: dict[int, Ticket] = {}
        self.under_way = asyncio.Event()
        self.listeners: list[SearchListener] = []

    def of_user(self, user_id: int) -> Ticket | None:
        return self._of_user.get(user_id)

    def tickets(self) -> list[Ticket]:
        return list(dict.fromkeys(self._of_user.values()))

    def waiting(self) -> int:
        """Return how many people are in the queue."""
        return sum(ticket.is_queued for ticket in self._of_user.values())

    async def load(self) -> None:
        def read(db: Connection) -> list[Ticket]:
            tickets = []
            for seeker in seekers.load(db):
                found = [users.load(db, user_id) for user_id in (seeker.user_id, seeker.partner_id) if user_id]
                players = tuple(Player(user.id, user.name) for user in found if user)
                if len(players) == len(found):
                    tickets.append(Ticket(players, _rating(db, players), min(seeker.since, now), seeker.invite))
            return tickets

        now = self._now()
        for ticket in await self._db.read(read):
            self._index(ticket)

    async def begin(self, actor: Actor, *, with_partner: bool | None = None) -> None:
        """Begin a search, or raise Refusal. With None, one that is under way goes on, and a new one is alone."""
        rating = await self._db.read(lambda db: _rating(db, (actor.player,)))
        ticket = self.of_user(actor.id)
        if ticket is None:
            await self._admit(actor)
        elif with_partner is None or with_partner == bool(ticket.invite):
            return
        elif ticket.table_id is not None or len(ticket.players) > 1:
            raise Refusal(Why.STALE)
        self._keep(Ticket((actor.player,), rating, self._now(), secrets.token_hex(8) if with_partner else ""))

    async def keep_partner(self, actor: Actor, table_id: int) -> None:
        """Search with one's partner at that table, once both have asked. Raises Refusal."""
        seats = await self._db.read(lambda db: last_seats(db, table_id))
        if actor.id not in seats:
            raise Refusal(Why.STALE)
        partner_id = next((user for user, seat in seats.items() if seat == partner_of(SEATS[seats[actor.id]])), 0)

        def asked_by_partner() -> Ticket | None:
            theirs = self.of_user(partner_id)
            return theirs if theirs and theirs.last_table == table_id else None

        if (own := self.of_user(actor.id)) and own is self.of_user(partner_id):
            return
        if not asked_by_partner():
            await self.begin(actor, with_partner=True)
            if (own := self.of_user(actor.id)) and own.invite:
                own.last_table = table_id
                self.notify(own)
        # They may have asked meanwhile.
        if theirs := asked_by_partner():
            await self.join_partner(actor, theirs.invite)

    async def join_partner(self, actor: Actor, invite: str) -> None:
        """Take up an invitation, in place of any search of one's own. Raises Refusal."""
        host, own = self._inviting(invite), self.of_user(actor.id)
        if host is own:
            return
        players = (*host.players, actor.player)
        rating = await self._db.read(lambda db: _rating(db, players))
        await self._admit(actor)
        # Someone else may have used the link meanwhile.
        self._inviting(invite)
        self.end({actor.id: End.MOVED_ON})
        self._keep(Ticket(players, rating, self._now()))

    def end(self, ends: dict[int, End]) -> None:
        """End these people's searches, and their partners'."""
        for ticket in dict.fromkeys(filter(None, map(self.of_user, ends))):
            self._erase(ticket)
            for player in ticket.players:
                for listener in self.listeners:
                    listener.search_ended(player.id, ends.get(player.id, End.PARTNER_GONE))

    def notify(self, ticket: Ticket) -> None:
        for player in ticket.players:
            for listener in self.listeners:
                listener.search_changed(player.id)

    async def _admit(self, actor: Actor) -> None:
        tables, origin = self._tables, Quick(0)
        if (own := tables.of_user(actor.id)) and not own.gives_way:
            raise Refusal(Why.SEATED_ELSEWHERE)
        if len(self._of_user) >= MOST_SEARCHING:
            raise Refusal(Why.BUSY)
        tables.capacity.require_room(len(tables), self._now())
        try:
            tables.capacity.check_open_rate(actor.id, origin)
        except Refusal as refusal:
            raise Refusal(Why.SEARCHED_TOO_OFTEN, number=refusal.number) from None
        await opening.make_way(tables, actor)
        tables.capacity.note_opening(actor.id, origin)

    def _inviting(self, invite: str) -> Ticket:
        for ticket in self._of_user.values():
            if invite and ticket.invite == invite:
                return ticket
        raise Refusal(Why.INVITE_OVER)

    def _index(self, ticket: Ticket) -> None:
        for player in ticket.players:
            self._of_user[player.id] = ticket
        self.under_way.set()

    def _keep(self, ticket: Ticket) -> None:
        self._index(ticket)
        host, *partners = (player.id for player in ticket.players)
        seeker = seekers.Seeker(host, next(iter(partners), None), ticket.since, ticket.invite)
        self._db.write_soon(lambda db: seekers.save(db, seeker))
        self.notify(ticket)

    def _erase(self, ticket: Ticket) -> None:
        for player in ticket.players:
            del self._of_user[player.id]
        if not self._of_user:
            self.under_way.clear()
        self._db.write_soon(lambda db: seekers.remove(db, ticket.players[0].id))


def _rating(db: Connection, players: tuple[Player, ...]) -> int:
    found = (accounts.find(db, player.id) for player in players)
    return sum(ratings.FIRST if account is None else ratings.current(db, account) for account in found) // len(players)
