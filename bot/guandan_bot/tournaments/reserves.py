"""What the organiser can do with reserves: put one in a place, or make a new entry of them."""

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Player
from guandan_bot.tournaments import attendance, rounds
from guandan_bot.tournaments.model import Entry, Member, Place, Stage, Tournament
from guandan_bot.tournaments.organiser import require_started
from guandan_bot.tournaments.own_match import FieldAction, is_opponent
from guandan_bot.tournaments.problems import Cause, require
from guandan_bot.tournaments.scoring import EntryId
from guandan_bot.tournaments.step import NewsKind, OrganiserAction, TournamentStep


class Substitute(FieldAction, frozen=True):
    """Give one member's place to a reserve. The entry keeps its results, and is back in if it was withdrawn.

    A reserve who is still to play for an entry of their own stands in for this round only.
    """

    entry: EntryId
    place: int
    user: int

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_started(tournament, actor)
        require(self.entry in range(len(tournament.entries)), Cause.STALE)
        require(self.place in range(len(tournament.entries[self.entry].members)), Cause.STALE)
        name = self._incoming(tournament).name
        require(not tournament.is_knocked_out(self.entry), Cause.KNOCKED_OUT)
        # They have seen a hand of this round, which at another seat could be an opponent's.
        elsewhere = tournament.unseated.get(self.user, frozenset()) - {(self.entry, self.place)}
        require(tournament.stage is not Stage.ROUND or not elsewhere, Cause.PLAYED_THIS_ROUND, name)
        if rounds.has_own_place(tournament, self.user):
            has_match = tournament.is_in_play(self.entry) and not tournament.entries[self.entry].withdrawn
            require(has_match, Cause.HAS_OWN_PLACE, name)

    def touches_match_of(self, tournament: Tournament, user_id: int) -> bool:
        table = tournament.table_of(self.entry)
        side = tournament.side_of(user_id, table) if table else None
        if side is not None and side == tournament.side_of(self.user, table):
            # Someone who crosses the table could agree to a correction as an opponent.
            return self.entry not in tournament.pairings[table - 1].sides[side]
        return is_opponent(tournament, user_id, self.entry)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        tournament, place = step.tournament, (self.entry, self.place)
        before, incoming = tournament.people_of((self.entry,)), self._incoming(tournament)
        outgoing = tournament.member_at(place).stand_in or tournament.member_at(place).player
        kind = NewsKind.REPLACED
        attendance.vacate(step, place)
        if not rounds.has_own_place(tournament, self.user):
            _replace_for_good(step, place, incoming)
        elif tournament.places_of(self.user)[0] != place:
            kind = NewsKind.STANDS_IN
            step.set_member(place, replace(tournament.member_at(place), stand_in=incoming))
        tournament.reserves = tuple(player for player in tournament.reserves if player.id != self.user)
        news = step.happened(kind, actor.player, outgoing, incoming, entry=self.entry)
        step.announce(news, (*before, *tournament.people_of((self.entry,))))

    def _incoming(self, tournament: Tournament) -> Player:
        found = [player for player in substitutes_for(tournament, (self.entry, self.place)) if player.id == self.user]
        require(found, Cause.STALE)
        return found[0]


class AddEntry(OrganiserAction, frozen=True):
    """Make a new entry of reserves. It plays from the next round, with nothing for those that it missed."""

    user: int
    # 0 in an individual event, and for a computer.
    partner: int

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_started(tournament, actor)
        plan, users = tournament.plan, [self.user, self.partner] if self.partner else [self.user]
        require(not plan.field_sets_rounds, Cause.FIELD_IS_FIXED)
        require(rounds.has_more(tournament), Cause.NO_ROUND_LEFT)
        require(self.user != self.partner and not (plan.is_individual and self.partner), Cause.STALE)
        require(self.partner or plan.is_individual or not plan.people_only, Cause.STALE)
        require(
            all(tournament.is_reserve(user) and not rounds.has_own_place(tournament, user) for user in users),
            Cause.STALE,
        )
        people = len(tournament.entrants)
        require(people + len(users) <= plan.most_people, Cause.FULL, number=people)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        tournament = step.tournament
        held, reserves = tournament.tables_needed, {player.id: player for player in tournament.reserves}
        users = (self.user,) if tournament.plan.is_individual else (self.user, self.partner)
        for user_id in users:
            _give_up_places(step, user_id)
        entry = Entry(tuple(Member(reserves.pop(user_id, None)) for user_id in users))
        tournament.entries, tournament.reserves = (*tournament.entries, entry), tuple(reserves.values())
        rounds.reserve_room(step, held)
        step.announce(step.happened(NewsKind.JOINED, actor.player, entry=len(tournament.entries) - 1), entry.people)


def substitutes_for(tournament: Tournament, place: Place) -> list[Player]:
    """Return the reserves, after the place's own player if someone is standing in for them."""
    member = tournament.member_at(place)
    return [*([member.playing] if member.stand_in and member.playing else []), *tournament.reserves]


def _replace_for_good(step: TournamentStep, place: Place, incoming: Player) -> None:
    tournament, number = step.tournament, place[0]
    _give_up_places(step, incoming.id)
    member = tournament.member_at(place)
    step.set_member(place, Member(incoming, parts=member.with_part(member.player).parts))
    step.set_entry(number, replace(tournament.entries[number], withdrawn=False, excused=tournament.round_number))
    # A withdrawn entry's other member comes back with it, and so is a reserve no longer.
    back = {player.id for player in tournament.entries[number].people}
    tournament.reserves = tuple(player for player in tournament.reserves if player.id not in back)
    # Its match goes on, if its table is still open.
    if (table := tournament.table_of(number)) in tournament.conceded and step.table(table):
        sides = tournament.pairings[table - 1].sides
        still = tuple(side for side in tournament.conceded[table] if number not in sides[side])
        tournament.conceded = {at: gone for at, gone in (tournament.conceded | {table: still}).items() if gone}


def _give_up_places(step: TournamentStep, user_id: int) -> None:
    """Keep a person out of an entry that they have left behind, should it ever play again."""
    for place, member in step.tournament.members():
        if member.playing and member.playing.id == user_id:
            step.set_member(place, replace(member, gone=True))
