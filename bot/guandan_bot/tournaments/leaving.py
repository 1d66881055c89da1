"""What becomes of someone's part in a tournament when they leave its group, or are forgotten."""

from msgspec.structs import replace

from guandan_bot.tables.model import FORMER_PLAYER, Player
from guandan_bot.tournaments import entries, signups
from guandan_bot.tournaments.step import TournamentStep


def note_departure(step: TournamentStep, user_id: int) -> None:
    """Keep someone who has left the group out of the next event's pairs from last time."""
    if step.tournament.places_of(user_id):
        step.tournament.departed |= {user_id}


def left_group(step: TournamentStep, user_id: int) -> None:
    """Take away what a person had as a member of the group. Someone who is already playing may play on."""
    tournament = step.tournament
    if tournament.is_organiser(user_id):
        tournament.organiser = None
    tournament.tapped = tuple(other for other in tournament.tapped if other != user_id)
    tournament.claims = tuple(claim for claim in tournament.claims if claim.by.id != user_id)
    note_departure(step, user_id)
    entries.drop(step, tournament.find(user_id) or Player(user_id, ""))


def forget(step: TournamentStep, user_id: int) -> None:
    """Withdraw a person, and remove their name and id. Their entry keeps its results."""
    tournament, nameless = step.tournament, Player(user_id, "")
    if tournament.has_ended:
        tournament.signups, tournament.reserves = (), ()
        entries.stop_standing_in(step, user_id)
    elif entries.is_playing(tournament, user_id):
        entries.step_out(step, nameless)
    entries.drop(step, nameless)
    left_group(step, user_id)
    for place in tournament.places_of(user_id):
        member = tournament.member_at(place)
        parts = tuple(replace(p, player=FORMER_PLAYER) if p.player.id == user_id else p for p in member.parts)
        is_named = member.player and member.player.id == user_id
        member = replace(member, player=FORMER_PLAYER, gone=True) if is_named else member
        step.set_member(place, replace(member, parts=parts))
        # A team is often named after its players.
        step.set_entry(place[0], replace(tournament.entries[place[0]], team=""))
    if listed := tournament.listed:
        tournament.listed = replace(listed, signups=signups.without(step, listed.signups, user_id))
    tournament.claims = tuple(claim for claim in tournament.claims if claim.guest.id != user_id)
    tournament.linked = {user: guest for user, guest in tournament.linked.items() if user != user_id}
    tournament.checked_in -= {user_id}
    kept = {table: tuple(r for r in reports if r.by.id != user_id) for table, reports in tournament.reports.items()}
    tournament.reports = {table: reports for table, reports in kept.items() if reports}
    tournament.proposals = {table: p for table, p in tournament.proposals.items() if p.by.id != user_id}
    if (held := tournament.held) and user_id in (held.by.id, *held.values):
        tournament.held = None
    tournament.removed -= {user_id}
    tournament.departed -= {user_id}
    tournament.requests = {other: n for other, n in tournament.requests.items() if other != user_id}
    tournament.unseat(FORMER_PLAYER.id, *tournament.unseated.get(user_id, ()))
    tournament.unseated = {other: lost for other, lost in tournament.unseated.items() if other != user_id}
    step.forgotten = user_id
