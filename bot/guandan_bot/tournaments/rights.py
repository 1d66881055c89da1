"""Who may direct a tournament, enter it, or read it."""

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal


def require_organiser(tournament: Tournament, actor: Actor) -> None:
    """The group's admins act for the organiser."""
    if not tournament.is_organiser(actor.id) and actor.role_in(tournament.group_id) is not Role.ADMIN:
        raise TournamentRefusal(Cause.ORGANISER_ONLY)


def require_member(tournament: Tournament, actor: Actor) -> None:
    """Anyone can send any button's data, and a link can be forwarded."""
    if actor.is_in(tournament.group_id):
        return
    if actor.group_id is None:
        if tournament.involves(actor.id) or actor.id in tournament.tapped:
            return
        if actor.role_in(tournament.group_id) in (Role.ADMIN, Role.MEMBER):
            return
    raise TournamentRefusal(Cause.MEMBERS_ONLY)
