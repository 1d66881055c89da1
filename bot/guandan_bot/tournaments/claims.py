"""Saying "that guest is me". `guests.py` has the organiser's answer, which reaches every event of the group."""

from typing import ClassVar

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Player
from guandan_bot.tournaments.model import Claim, Tournament, is_guest
from guandan_bot.tournaments.problems import Cause, TournamentRefusal, require
from guandan_bot.tournaments.step import MOST_REQUESTS, NewsKind, PlayerAction, TournamentStep, require_member
from guandan_engine.text import fold


class ClaimGuest(PlayerAction, frozen=True):
    """Ask the organiser to link a guest's name and results to one's own account."""

    after_the_end: ClassVar[bool] = True

    guest: int

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_member(tournament, actor)
        require(actor.id, Cause.STALE)
        guest = guest_in(tournament, self.guest)
        require(actor.id not in tournament.removed, Cause.REMOVED)
        require(not tournament.places_of(actor.id), Cause.BOTH_PLAYED, guest.name)
        require_none_waiting(tournament, actor.id)
        require(tournament.requests.get(actor.id, 0) < MOST_REQUESTS, Cause.CLAIMED_TOO_OFTEN, number=MOST_REQUESTS)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        guest = guest_in(step.tournament, self.guest)
        step.count_request(actor.id)
        step.tournament.claims += (Claim(actor.player, guest),)
        step.tell_organiser(step.happened(NewsKind.CLAIMED, actor.player, guest))


def guests_of(tournament: Tournament) -> list[Player]:
    return [player for player in tournament.named().values() if is_guest(player)] if tournament.plan.in_person else []


def guest_in(tournament: Tournament, guest_id: int) -> Player:
    """Return that guest, or refuse if the tournament has none such."""
    guest = tournament.find(guest_id)
    if guest is None or not is_guest(guest):
        raise TournamentRefusal(Cause.NO_SUCH_GUEST)
    return guest


def claim_of(tournament: Tournament, user_id: int) -> Claim | None:
    return next((claim for claim in tournament.claims if claim.by.id == user_id), None)


def require_none_waiting(tournament: Tournament, user_id: int) -> None:
    if claim := claim_of(tournament, user_id):
        raise TournamentRefusal(waiting_cause(claim), claim.guest.name)


def waiting_cause(claim: Claim) -> Cause:
    return Cause.OWN_CLAIM_WAITS if claim.self_approved else Cause.CLAIM_WAITS


def namesake(tournament: Tournament, player: Player) -> Player | None:
    """Return the guest who has this person's name, unless they have asked before and been told no."""
    if tournament.requests.get(player.id) or tournament.places_of(player.id):
        return None
    return next((guest for guest in guests_of(tournament) if name_key(guest.name) == name_key(player.name)), None)


def name_key(name: str) -> str:
    """Return what two spellings of one name have in common.

    >>> name_key("張 三") == name_key("张三")
    True
    """
    return "".join(fold(name).split())
