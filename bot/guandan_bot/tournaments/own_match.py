"""Nobody settles their own match alone: who has an interest in it, and whose yes they need.

Each rule counts everyone who has ever had a place, so withdrawing or replacing people never removes the need for a yes.
"""

from guandan_bot.tables.actor import Actor
from guandan_bot.tournaments import rounds
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, require
from guandan_bot.tournaments.scoring import EntryId
from guandan_bot.tournaments.step import OrganiserAction, may_organise


class FieldAction(OrganiserAction, frozen=True):
    """A change to who plays whom, or to whether a round counts. All its fields are whole numbers or flags."""

    def touches_match_of(self, tournament: Tournament, user_id: int) -> bool:
        """Say whether it could decide or void a match of this person's."""
        raise NotImplementedError

    def needs_a_yes(self, tournament: Tournament, user_id: int) -> bool:
        if not self.touches_match_of(tournament, user_id):
            return False
        return _has_other_players(tournament, user_id, latest_table(tournament, user_id))


def needs_a_yes(tournament: Tournament, user_id: int, table: int) -> bool:
    """Say whether this person's ruling on that table waits for a yes."""
    return tournament.side_of(user_id, table) is not None and _has_other_players(tournament, user_id, table)


def require_can_say_yes(tournament: Tournament, actor: Actor, asker_id: int, table: int) -> None:
    """Refuse anyone on the asker's side, and anyone who is neither in the tournament nor an admin."""
    require(not _are_one_side(tournament, asker_id, actor.id, table), Cause.OTHERS_ANSWER)
    require(tournament.involves(actor.id) or may_organise(tournament, actor), Cause.OTHERS_ANSWER)


def latest_table(tournament: Tournament, user_id: int) -> int:
    """Return the number of the table at which the person has or had a place in the latest round, or 0."""
    return next(filter(None, (tournament.table_of(entry) for entry, _ in tournament.places_of(user_id))), 0)


def is_opponent(tournament: Tournament, user_id: int, entry: EntryId) -> bool:
    """Say whether the entry is playing this person, or may yet meet them in a round robin or a knockout."""
    table = tournament.table_of(entry)
    if tournament.is_in_play(entry) and (side := tournament.side_of(user_id, table)) is not None:
        return entry not in tournament.pairings[table - 1].sides[side]
    own = tournament.entry_of(user_id)
    if not tournament.plan.field_sets_rounds or own is None or own == entry:
        return False
    have_met = any({own, entry} <= set(pairing.entries) for round in tournament.rounds for pairing in round.pairings)
    is_out = tournament.entries[own].withdrawn or tournament.is_knocked_out(own) or tournament.is_knocked_out(entry)
    return rounds.has_more(tournament) and not (have_met or is_out)


def _has_other_players(tournament: Tournament, user_id: int, table: int) -> bool:
    """Say whether anyone off the person's side has an account. A guest or a computer has no way to say yes."""
    players = (player for _, member in tournament.members() for player in member.everyone)
    return any(player.id > 0 and not _are_one_side(tournament, user_id, player.id, table) for player in players)


def _are_one_side(tournament: Tournament, one: int, other: int, table: int) -> bool:
    """Say whether two people are on one side of that table or, if it is 0, in one entry."""
    if table:
        return tournament.side_of(one, table) == tournament.side_of(other, table)
    return tournament.entry_of(one) == tournament.entry_of(other)
