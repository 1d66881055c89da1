"""What the organiser can do. Once play has begun, each is announced."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.reports import levels_of
from guandan_bot.tournaments import entries, rights, rounds, withdrawal
from guandan_bot.tournaments.model import Entry, Member, Stage, Tournament
from guandan_bot.tournaments.outcomes import FIRST_LEVEL, PASSED_ACE, EntryId, Format, TablePairing, TableResult
from guandan_bot.tournaments.plan import TournamentPlan, playing_like
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import NewsKind, TournamentStep

MORE_MINUTES, MOST_ADDED_MINUTES = 5, 60
# In pauses (GUANDAN_PAUSE): the least that is left of a break when it is resumed.
AFTER_A_PAUSE = 15


def change_plan(step: TournamentStep, actor: Actor, edit: Callable[[TournamentPlan], TournamentPlan]) -> None:
    tournament = _before_start(step, actor)
    before, tournament.plan = tournament.plan, edit(tournament.plan)
    breaks_lock = tournament.locked and tournament.plan != playing_like(tournament.plan, before)
    if breaks_lock and actor.role_in(tournament.group_id) is not Role.ADMIN:
        raise Refusal(Why.OPTIONS_LOCKED)
    if (starts_at := tournament.plan.starts_at) != before.starts_at:
        tournament.reminded = starts_at is not None and starts_at - step.now <= rounds.REMINDER_BEFORE
    if tournament.plan.is_individual:
        entries.split_all(step)


def remove(step: TournamentStep, actor: Actor, user_id: int) -> None:
    """Take someone off the list before the start. They cannot enter again."""
    tournament = _before_start(step, actor)
    player = next((player for player in tournament.entrants if player.id == user_id), None)
    if player is None:
        raise TournamentRefusal(Cause.STALE)
    entries.drop(step, player)
    if user_id != actor.id:
        tournament.removed |= {user_id}
        step.tell(step.happened(NewsKind.REMOVED, actor.player), [player])


def start(step: TournamentStep, actor: Actor, ratings: Mapping[int, int]) -> None:
    rights.require_organiser(step.tournament, actor)
    rounds.start(step, ratings)


def pause(step: TournamentStep, actor: Actor, on: bool) -> None:
    tournament = _under_way(step, actor)
    if on == tournament.paused:
        return
    if tournament.break_ends is not None and tournament.paused_at is not None:
        left = max(tournament.break_ends - tournament.paused_at, AFTER_A_PAUSE * step.tables.pace)
        tournament.break_ends = step.now + left
    tournament.paused_at = step.now if on else None
    step.announce(step.happened(NewsKind.PAUSED if on else NewsKind.RESUMED, actor.player))


def add_time(step: TournamentStep, actor: Actor, round: int, in_all: int) -> None:
    """`in_all` is what the round will then have gained, so that a double tap adds once."""
    tournament = _in_round(step, actor, round)
    if not tournament.plan.minutes:
        raise TournamentRefusal(Cause.NOT_TIMED)
    if tournament.stage is not Stage.ROUND:
        raise TournamentRefusal(Cause.NO_ROUND)
    if in_all != tournament.added_minutes + MORE_MINUTES:
        raise TournamentRefusal(Cause.STALE)
    if in_all > MOST_ADDED_MINUTES:
        raise TournamentRefusal(Cause.ENOUGH_TIME, number=MOST_ADDED_MINUTES)
    tournament.added_minutes = in_all
    step.announce(step.happened(NewsKind.TIME_ADDED, actor.player, number=MORE_MINUTES))


def skip_break(step: TournamentStep, actor: Actor, round: int) -> None:
    tournament = _in_round(step, actor, round)
    if tournament.stage is not Stage.BREAK:
        raise TournamentRefusal(Cause.STALE)
    pause(step, actor, False)
    tournament.break_ends = step.now


def withdraw(step: TournamentStep, actor: Actor, number: EntryId) -> None:
    entry = _entry(_under_way(step, actor), number)
    if entry.withdrawn:
        raise TournamentRefusal(Cause.STALE)
    withdrawal.take_out(step, number)
    step.announce(step.happened(NewsKind.WITHDRAWN, actor.player, entry=number), entry.people)


def substitute(step: TournamentStep, actor: Actor, number: EntryId, place: int, user_id: int) -> None:
    """A reserve takes one member's place, and the entry keeps its results. A withdrawn entry is back in."""
    tournament = _under_way(step, actor)
    entry = _entry(tournament, number)
    reserve = next((player for player in tournament.reserves if player.id == user_id), None)
    if reserve is None or place not in range(len(entry.members)):
        raise TournamentRefusal(Cause.STALE)
    if tournament.stage is Stage.ROUND and tournament.unseated.get(user_id, frozenset()) - {(number, place)}:
        # They have seen a hand of this round, which at another seat could be an opponent's.
        raise TournamentRefusal(Cause.PLAYED_THIS_ROUND, reserve.name)
    outgoing = entry.members[place].player
    if outgoing and outgoing.id:
        tournament.unseat(outgoing.id, (number, place))
    _vacate(step, user_id)
    members = list(tournament.entries[number].members)
    members[place] = Member(reserve)
    renewed = Entry(tuple(members), excused=tournament.round_number)
    step.set_entry(number, renewed)
    withdrawal.take_back_concession(step, number)
    tournament.reserves = tuple(player for player in tournament.reserves if not tournament.is_entrant(player.id))
    news = step.happened(NewsKind.REPLACED, actor.player, outgoing, reserve, entry=number)
    step.announce(news, (*entry.people, *renewed.people))


def award_forfeit(step: TournamentStep, actor: Actor, round: int, table: int, side: int) -> None:
    """Against that side. A match in play ends at once."""
    tournament = _in_round(step, actor, round)
    pairing, so_far = _pairing(tournament, table), _so_far(step, table)
    if side not in (0, 1) or so_far.forfeited == (side,):
        raise TournamentRefusal(Cause.STALE)
    step.set_outcome(table, TableResult(so_far.levels, None, (side,), so_far.gains, ruled=True))
    news = step.happened(NewsKind.FORFEIT, actor.player, table=table, number=side)
    step.announce(news, tournament.people_of(*pairing.sides))


def correct(
    step: TournamentStep, actor: Actor, round: int, table: int, levels: tuple[int, int], winner: int | None
) -> None:
    """Set a result. The levels decide it; `winner` parts equal levels in a knockout, and decides a duplicate match."""
    tournament = _in_round(step, actor, round)
    pairing, so_far = _pairing(tournament, table), _so_far(step, table)
    sound = all(FIRST_LEVEL <= level <= PASSED_ACE for level in levels) and levels != (PASSED_ACE, PASSED_ACE)
    if not sound or winner not in (None, 0, 1):
        raise TournamentRefusal(Cause.STALE)
    if tournament.plan.duplicate:
        levels = so_far.levels
    elif levels[0] != levels[1]:
        winner = levels.index(max(levels))
    elif tournament.plan.format is not Format.KNOCKOUT:
        winner = None
    elif winner is None:
        raise TournamentRefusal(Cause.NEEDS_WINNER)
    outcome = TableResult(levels, winner, gains=so_far.gains, ruled=True)
    if outcome != pairing.outcome:
        step.set_outcome(table, outcome)
        step.announce(
            step.happened(NewsKind.CORRECTED, actor.player, table=table), tournament.people_of(*pairing.sides)
        )


def finish(step: TournamentStep, actor: Actor, round: int, now: bool) -> None:
    """At once, or when the round in play is over. Before the start it calls the tournament off."""
    tournament = step.tournament
    rights.require_organiser(tournament, actor)
    if round != tournament.round_number:
        raise TournamentRefusal(Cause.ROUND_PASSED)
    if now or tournament.stage is not Stage.ROUND:
        rounds.finish(step, actor.player)
    elif tournament.planned_rounds > round:
        tournament.planned_rounds = round
        step.announce(step.happened(NewsKind.LAST_ROUND, actor.player))


def _before_start(step: TournamentStep, actor: Actor) -> Tournament:
    rights.require_organiser(step.tournament, actor)
    if step.tournament.stage is not Stage.ENTRIES:
        raise TournamentRefusal(Cause.STARTED)
    return step.tournament


def _under_way(step: TournamentStep, actor: Actor) -> Tournament:
    rights.require_organiser(step.tournament, actor)
    if step.tournament.stage is Stage.ENTRIES:
        raise TournamentRefusal(Cause.NOT_STARTED)
    return step.tournament


def _in_round(step: TournamentStep, actor: Actor, round: int) -> Tournament:
    """Or in the break after it."""
    if round != _under_way(step, actor).round_number:
        raise TournamentRefusal(Cause.ROUND_PASSED)
    return step.tournament


def _entry(tournament: Tournament, number: EntryId) -> Entry:
    if number not in range(len(tournament.entries)):
        raise TournamentRefusal(Cause.STALE)
    return tournament.entries[number]


def _pairing(tournament: Tournament, table: int) -> TablePairing:
    if table - 1 not in range(len(tournament.pairings)):
        raise TournamentRefusal(Cause.STALE)
    return tournament.pairings[table - 1]


def _so_far(step: TournamentStep, number: int) -> TableResult:
    table = step.table(number)
    in_play = TableResult(levels_of(table), gains=table.gains) if table else TableResult()
    return step.tournament.pairings[number - 1].outcome or in_play


def _vacate(step: TournamentStep, user_id: int) -> None:
    """Someone who withdrew and came back as a reserve is named by one entry only."""
    if (number := step.tournament.entry_of(user_id)) is not None:
        entry = step.tournament.entries[number]
        members = (Member() if member.player and member.player.id == user_id else member for member in entry.members)
        step.set_entry(number, replace(entry, members=tuple(members)))
