"""One step of a tournament: the action that asks for it, who may ask, and the draft and news that it makes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.change import Addressed
from guandan_bot.tables.model import Player, Table
from guandan_bot.tables.posts import TournamentNews
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tournaments.model import Entry, Member, Place, Tournament
from guandan_bot.tournaments.problems import Cause, require
from guandan_bot.tournaments.scoring import EntryId, TableResult
from guandan_data.link import Work

# Each alerts someone else.
MOST_REQUESTS = 10


class NewsKind(StrEnum):
    """What a post tells of. Stored posts hold these words, so none may change."""

    ASKED = "asked"
    PAIRED = "paired"
    DECLINED = "declined"
    PARTNER_LEFT = "partner_left"
    REMOVED = "removed"
    REMINDER = "reminder"
    NOT_STARTED = "not_started"
    RESERVE = "reserve"
    BYE = "bye"
    NO_SHOW = "no_show"
    ROUND_OVER = "round_over"
    PAUSED = "paused"
    RESUMED = "resumed"
    TIME_ADDED = "time_added"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"
    LEFT = "left"
    TWO_FORFEITS = "two_forfeits"
    FORFEIT = "forfeit"
    CORRECTED = "corrected"
    LAST_ROUND = "last_round"
    FINISHED_EARLY = "finished_early"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    OVER = "over"
    STANDS_IN = "stands_in"
    JOINED = "joined"
    RULING_PROPOSED = "ruling_proposed"
    RULING_DECLINED = "ruling_declined"
    STANDINGS_CORRECTED = "standings_corrected"
    RESTORED = "restored"
    ROUND_RESTARTED = "round_restarted"
    ENTRIES_RESTORED = "entries_restored"
    PLACE_FREED = "place_freed"
    ENTERED_BY = "entered_by"
    ARRIVED = "arrived"
    SWAPPED = "swapped"
    TIME_CALLED = "time_called"
    CLAIMED = "claimed"
    LINKED = "linked"
    CLAIM_DECLINED = "claim_declined"
    ACTION_HELD = "action_held"
    ACTION_AGREED = "action_agreed"
    ACTION_DECLINED = "action_declined"
    LONG_PAUSE = "long_pause"


@dataclass
class TournamentStep:
    tournament: Tournament
    now: float
    # To read. Only the director changes a tournament's tables.
    tables: TableRegistry
    news: list[Addressed] = field(default_factory=list)
    # More for the step's transaction.
    work: list[Work[object]] = field(default_factory=list)
    # Someone whom its posts must not name.
    forgotten: int | None = None
    # The entrants' ratings by user id, in a step that seeds them.
    ratings: dict[int, int] = field(default_factory=dict)

    def tell(self, news: TournamentNews, people: Iterable[Player]) -> None:
        """Post news privately to those of these people who have an account."""
        self.news.append(Addressed(news, tuple(dict.fromkeys(person.id for person in people if person.id > 0))))

    def tell_organiser(self, news: TournamentNews) -> None:
        """Post news to the organiser, or to the group if there is none, where its admins see it."""
        if self.tournament.organiser:
            self.tell(news, [self.tournament.organiser])
        else:
            self.announce(news)

    def announce(self, news: TournamentNews, people: Iterable[Player] = ()) -> None:
        """Post news to the group, and privately to those whom it concerns."""
        self.news.append(Addressed(news, (self.tournament.group_id,)))
        self.tell(news, people)

    def happened(
        self, kind: NewsKind, *players: Player | None, table: int = 0, entry: int | None = None, number: int = 0
    ) -> TournamentNews:
        """Make a piece of news. The first of the players is whoever did it."""
        tournament = self.tournament
        return TournamentNews(tournament.id, kind.value, tournament.round_number, table, entry, number, players)

    def count_request(self, user_id: int) -> None:
        """Note that a person has done what alerts someone else."""
        self.tournament.requests = self.tournament.requests | {user_id: self.tournament.requests.get(user_id, 0) + 1}

    def table(self, number: int) -> Table | None:
        """Return that table of this round, while it is open."""
        tournament = self.tournament
        return self.tables.of_round(tournament.group_id, tournament.id, tournament.round_number).get(number)

    def set_entry(self, number: EntryId, entry: Entry) -> None:
        entries = self.tournament.entries
        self.tournament.entries = (*entries[:number], entry, *entries[number + 1 :])

    def set_member(self, place: Place, member: Member) -> None:
        number, index = place
        entry = self.tournament.entries[number]
        self.set_entry(number, replace(entry, members=(*entry.members[:index], member, *entry.members[index + 1 :])))

    def set_outcome(self, table: int, outcome: TableResult) -> None:
        *earlier, round = self.tournament.rounds
        pairings = list(round.pairings)
        pairings[table - 1] = replace(pairings[table - 1], outcome=outcome)
        self.tournament.rounds = (*earlier, replace(round, pairings=tuple(pairings)))


class TournamentAction(Struct, frozen=True):
    """Something that a person asks of a tournament. Buttons already sent fix the order of its fields."""

    # It can also be done to a tournament that has ended.
    after_the_end: ClassVar[bool] = False

    def check(self, tournament: Tournament, actor: Actor) -> None:
        """Raise a refusal unless the actor can do this now."""
        raise NotImplementedError

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        """Do it, once `check` has passed."""
        raise NotImplementedError


class PlayerAction(TournamentAction, frozen=True):
    """Something that a person does about their own place."""


class OrganiserAction(TournamentAction, frozen=True):
    """Something that is done to the whole tournament, or to other people's places in it."""


def may_organise(tournament: Tournament, actor: Actor) -> bool:
    return tournament.is_organiser(actor.id) or actor.role_in(tournament.group_id) is Role.ADMIN


def require_organiser(tournament: Tournament, actor: Actor) -> None:
    """Refuse anyone but the organiser and the group's admins."""
    require(may_organise(tournament, actor), Cause.ORGANISER_ONLY)


def require_in_person(tournament: Tournament) -> None:
    require(tournament.plan.in_person, Cause.IN_PERSON_ONLY)


def require_member(tournament: Tournament, actor: Actor) -> None:
    """Refuse anyone outside the group, as anyone can send a button's data and a link can be forwarded."""
    if actor.group_id is not None:
        require(actor.is_in(tournament.group_id), Cause.MEMBERS_ONLY)
    elif not (tournament.involves(actor.id) or actor.id in tournament.tapped or actor.id in tournament.checked_in):
        require(actor.role_in(tournament.group_id) in (Role.ADMIN, Role.MEMBER), Cause.MEMBERS_ONLY)
