"""Leaving a tournament, by choice or by being forgotten. A withdrawn entry's results stand."""

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import FORMER_PLAYER, Player
from guandan_bot.tournaments import entries
from guandan_bot.tournaments.model import Member, Stage
from guandan_bot.tournaments.outcomes import EntryId
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import NewsKind, TournamentStep


def withdraw(step: TournamentStep, actor: Actor, confirmed: bool = False) -> None:
    """After the start it must be confirmed. A partner plays on, with a computer until the organiser finds a reserve."""
    tournament = step.tournament
    if tournament.signup_of(actor.id) or tournament.is_reserve(actor.id):
        entries.drop(step, actor.player)
    elif not tournament.is_entrant(actor.id):
        raise TournamentRefusal(Cause.NOT_ENTERED)
    elif not confirmed:
        raise TournamentRefusal(Cause.STARTED)
    else:
        _step_out(step, actor.player)


def take_out(step: TournamentStep, number: EntryId) -> None:
    """A match in play is forfeited once all of one side have withdrawn."""
    tournament = step.tournament
    entry = tournament.entries[number]
    for place, member in enumerate(entry.members):
        if member.playing:
            tournament.unseat(member.playing.id, (number, place))
    step.set_entry(number, replace(entry, withdrawn=True))
    if tournament.stage is not Stage.ROUND:
        return
    for table, pairing in enumerate(tournament.pairings, 1):
        for side, own in enumerate(pairing.sides):
            if number in own and not pairing.outcome and all(tournament.entries[e].withdrawn for e in own):
                tournament.conceded = tournament.conceded | {table: (*tournament.conceded.get(table, ()), side)}


def take_back_concession(step: TournamentStep, number: EntryId) -> None:
    """The entry is back in, and its match goes on if its table is still open."""
    tournament = step.tournament
    for table, sides in tournament.conceded.items():
        if step.table(table):
            still = tuple(side for side in sides if number not in tournament.pairings[table - 1].sides[side])
            tournament.conceded = {at: gone for at, gone in (tournament.conceded | {table: still}).items() if gone}


def left_group(step: TournamentStep, user_id: int) -> None:
    """Someone who is already playing may play on, but directs it no longer."""
    tournament = step.tournament
    if tournament.is_organiser(user_id):
        tournament.organiser = None
    tournament.tapped = tuple(other for other in tournament.tapped if other != user_id)
    for player in (*tournament.entrants, *tournament.reserves):
        if player.id == user_id:
            entries.drop(step, player)


def forget(step: TournamentStep, user_id: int) -> None:
    tournament, nameless = step.tournament, Player(user_id, "")
    if tournament.has_ended:
        tournament.signups, tournament.reserves = (), ()
    elif tournament.stage is not Stage.ENTRIES and tournament.is_entrant(user_id):
        _step_out(step, nameless)
    entries.drop(step, nameless)
    if (number := tournament.entry_of(user_id)) is not None:
        entry = tournament.entries[number]
        members = (Member(FORMER_PLAYER, True) if _is(member, user_id) else member for member in entry.members)
        step.set_entry(number, replace(entry, members=tuple(members)))
    if tournament.is_organiser(user_id):
        tournament.organiser = None
    tournament.tapped = tuple(other for other in tournament.tapped if other != user_id)
    tournament.removed -= {user_id}
    tournament.requests = {other: n for other, n in tournament.requests.items() if other != user_id}
    tournament.unseat(FORMER_PLAYER.id, *tournament.unseated.get(user_id, ()))
    tournament.unseated = {other: lost for other, lost in tournament.unseated.items() if other != user_id}
    step.forgotten = user_id


def _step_out(step: TournamentStep, player: Player) -> None:
    tournament = step.tournament
    number = tournament.entry_of(player.id)
    assert number is not None
    members = list(tournament.entries[number].members)
    place = next(place for place, member in enumerate(members) if _is(member, player.id))
    members[place] = replace(members[place], gone=True)
    entry = replace(tournament.entries[number], members=tuple(members))
    step.set_entry(number, entry)
    tournament.unseat(player.id, (number, place))
    if not entry.people:
        take_out(step, number)
    step.announce(step.happened(NewsKind.LEFT, player, entry=number, number=len(entry.people)), entry.people)


def _is(member: Member, user_id: int) -> bool:
    return member.player is not None and member.player.id == user_id
