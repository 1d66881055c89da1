"""A tournament's course: its start, each round's beginning and end, and its finish."""

from collections.abc import Mapping
from itertools import zip_longest
from statistics import fmean

import msgspec
from msgspec.structs import replace

from guandan_bot.tables.conduct.directing import Report
from guandan_bot.tables.model import Player
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tournaments import attendance, final, plan, store
from guandan_bot.tournaments.model import Entry, Member, Signup, Stage, Tournament
from guandan_bot.tournaments.pairing import usual_rounds
from guandan_bot.tournaments.problems import Cause, TournamentRefusal, require
from guandan_bot.tournaments.scoring import EntryId, Format, PairedRound, twice_forfeited
from guandan_bot.tournaments.step import NewsKind, TournamentStep
from guandan_data import tournaments
from guandan_data.records.ratings import FIRST

REMINDER_BEFORE = 10 * 60
# People have to travel to real tables. Check-in opens with this reminder.
REMINDER_IN_PERSON = 60 * 60
# A set time that passed longer ago than this, while the bot was down, finds nobody waiting.
LATEST_START = 15 * 60
# Seconds at the usual pace.
BREAK = 60
# The draw when too few entries are left for a round.
NO_DRAW = PairedRound(())


def rounds_for_field(tournament: Tournament) -> int:
    """Return how many rounds those who have entered would play, and refuse a field that cannot start."""
    chosen, people = tournament.plan, len(tournament.entrants)
    require(people >= plan.FEWEST_PEOPLE or not chosen.in_person, Cause.TOO_FEW_PRESENT)
    require(people and max(people, chosen.fill_to) >= plan.FEWEST_PEOPLE, Cause.TOO_FEW)
    if chosen.is_individual:
        entries = players = people + plan.computers_to_seat(chosen, people)
    else:
        entries = max(people if chosen.people_only else people + 1, chosen.fill_to) // 2
        players = 2 * entries
    require(not chosen.duplicate or players >= plan.FEWEST_FOR_DUPLICATE, Cause.TOO_FEW_FOR_DUPLICATE)
    rounds = chosen.rounds or usual_rounds(chosen.format, entries)
    require(rounds <= plan.MOST_ROUNDS, Cause.TOO_MANY_FOR_ROUND_ROBIN, number=plan.MOST_ROUNDS)
    return rounds


def start(step: TournamentStep) -> None:
    """Close the entries: pair the singles by lot, seed the field by rating, and reserve room for its tables."""
    tournament, ratings = step.tournament, step.ratings
    tournament.planned_rounds = rounds_for_field(tournament)
    field, tournament.reserves = _make_entries(step)
    step.tables.rng.shuffle(field)
    field.sort(key=lambda entry: -fmean(ratings.get(m.player.id, FIRST) if m.player else 0 for m in entry.members))
    tournament.entries, tournament.signups, tournament.last_time = tuple(field), (), ()
    tournament.stage, tournament.break_ends, tournament.idle_since = Stage.BREAK, step.now, step.now
    if not tournament.plan.in_person:
        tournament.reserves += tuple(player for signup in tournament.waiting for player in signup.players)
        tournament.waiting = ()
    reserve_room(step)
    step.tell(step.happened(NewsKind.RESERVE), tournament.reserves)


def reminder_time(tournament: Tournament) -> float | None:
    starts_at = tournament.plan.starts_at
    before = REMINDER_IN_PERSON if tournament.plan.in_person else REMINDER_BEFORE
    return None if starts_at is None or tournament.reminded else starts_at - before


def remind(step: TournamentStep) -> None:
    step.tournament.reminded = True
    step.announce(step.happened(NewsKind.REMINDER), step.tournament.entrants)


def as_entry(signup: Signup) -> Entry:
    return Entry(tuple(map(Member, signup.players)), team=signup.team, club=signup.club)


def _make_entries(step: TournamentStep) -> tuple[list[Entry], tuple[Player, ...]]:
    """Return the entries, with the singles paired by lot, and the reserves."""
    chosen, signups = step.tournament.plan, step.tournament.signups
    singles = [signup for signup in signups if len(signup.players) == 1]
    step.tables.rng.shuffle(singles)
    if chosen.is_individual:
        return [*map(as_entry, singles), *[Entry((Member(),))] * plan.computers_to_seat(chosen, len(singles))], ()
    reserves = singles.pop().players if chosen.people_only and len(singles) % 2 else ()
    pairs = [as_entry(signup) for signup in signups if len(signup.players) > 1]
    for one, other in zip_longest(singles[0::2], singles[1::2]):
        club = one.club if other and other.club == one.club else ""
        pairs.append(Entry((Member(one.players[0]), Member(other.players[0] if other else None)), club=club))
    return pairs + [Entry((Member(), Member()))] * (chosen.fill_to // 2 - len(pairs)), reserves


def reserve_room(step: TournamentStep, held: int = 0) -> None:
    """Keep room for the tournament's tables, of which it has `held` so many already, or refuse."""
    capacity, needed = step.tables.capacity, step.tournament.tables_needed
    try:
        if needed > held:
            capacity.require_room(len(step.tables), step.now, more=needed - held)
    except Refusal:
        raise TournamentRefusal(Cause.NO_ROOM) from None
    capacity.reserve(step.tournament.id, needed)


def due_out(tournament: Tournament) -> set[EntryId]:
    """Return those whom a second forfeit withdraws when the next round is drawn."""
    if tournament.plan.format is Format.KNOCKOUT:
        return set()
    entries = tournament.entries
    twice = {excused: twice_forfeited(tournament.rounds[excused:]) for excused in {e.excused for e in entries}}
    return {number for number, entry in enumerate(entries) if number in twice[entry.excused] and not entry.withdrawn}


def still_in(tournament: Tournament) -> set[EntryId]:
    return {number for number, entry in enumerate(tournament.entries) if not entry.withdrawn} - due_out(tournament)


def has_own_place(tournament: Tournament, user_id: int) -> bool:
    """Say whether the person is still to play for an entry of their own."""
    for place in tournament.places_of(user_id)[:1]:
        player, entry = tournament.member_at(place).playing, place[0]
        if player and player.id == user_id and not tournament.entries[entry].withdrawn:
            return not tournament.is_knocked_out(entry)
    return False


def is_free(tournament: Tournament, user_id: int) -> bool:
    """Say whether the person could play for another entry now: they have no place, or no more to play this round."""
    if (entry := tournament.entry_of(user_id)) is None or not has_own_place(tournament, user_id):
        return True
    if tournament.stage is not Stage.ROUND or tournament.stands_in_at(user_id):
        return False
    # Anyone who had a table in a duplicate round may have seen its cards.
    return not (tournament.table_of(entry) if tournament.plan.duplicate else tournament.is_in_play(entry))


def has_more(tournament: Tournament) -> bool:
    """Say whether another round follows. Computers do not play on with nobody left to play them."""
    has_people = any(tournament.entries[entry].people for entry in still_in(tournament))
    return has_people and tournament.round_number < tournament.planned_rounds


def has_next(tournament: Tournament) -> bool:
    """Say whether the break leads to a round, and not to the podium. A draw shows if too few entries are left."""
    return has_more(tournament) and tournament.draw != NO_DRAW


def pairs_alike(one: Tournament, other: Tournament) -> bool:
    """Say whether a draw made for the one still holds for the other."""
    return (one.rounds, one.planned_rounds, still_in(one)) == (other.rounds, other.planned_rounds, still_in(other))


def settle_field(step: TournamentStep) -> None:
    """Withdraw those who have forfeited twice, and complete the tables, before a round is paired."""
    tournament = step.tournament
    for number in sorted(due_out(tournament)):
        entry = tournament.entries[number]
        step.announce(step.happened(NewsKind.TWO_FORFEITS, entry=number), entry.people)
        step.set_entry(number, replace(entry, withdrawn=True))
    if tournament.plan.is_individual and not tournament.plan.people_only:
        _complete_tables(step)


def begin(step: TournamentStep, round: PairedRound) -> None:
    """Store the pairings. The director opens the tables afterwards."""
    tournament = step.tournament
    tournament.rounds += (replace(round, duplicate=tournament.plan.duplicate),)
    tournament.stage, tournament.break_ends, tournament.idle_since = Stage.ROUND, None, step.now
    if tournament.plan.in_person and tournament.plan.minutes:
        tournament.round_ends = step.now + 60 * tournament.plan.minutes
    tournament.added_minutes, tournament.conceded, tournament.unseated, tournament.proposals = 0, {}, {}, {}
    tournament.held = None
    tournament.reserves = tuple(player for player in tournament.reserves if is_free(tournament, player.id))
    walkovers = [side for pairing in round.pairings if pairing.outcome for side in pairing.sides]
    step.tell(step.happened(NewsKind.BYE), tournament.people_of(round.byes, *walkovers))
    if tournament.plan.duplicate:
        cards = msgspec.json.encode(store.RoundCards(step.tables.rng.randbytes(32).hex()))
        step.work.append(lambda db: tournaments.save_deals(db, tournament.id, cards))


def take_reports(step: TournamentStep, reports: Mapping[int, Report | None]) -> None:
    """Record the results of the tables that have closed. A result that the organiser has set stands."""
    tournament = step.tournament
    for table, pairing in enumerate(tournament.pairings, 1):
        if pairing.outcome or not (report := reports.get(table)):
            continue
        outcome = attendance.result_of(step, table, report, waited=report.begun or table not in tournament.conceded)
        step.set_outcome(table, outcome)
        if outcome.forfeited:
            step.tell(step.happened(NewsKind.NO_SHOW, table=table), tournament.people_of(*pairing.sides))


def call_time(step: TournamentStep) -> None:
    """Tell the real tables that are still out to finish the deal in play (N33). It ends no match."""
    tournament = step.tournament
    tournament.round_ends = None
    sides = [side for pairing in tournament.pairings if not pairing.outcome for side in pairing.sides]
    step.announce(step.happened(NewsKind.TIME_CALLED), tournament.people_of(*sides))


def end(step: TournamentStep) -> None:
    """End the round, once every table has a result, and begin the break."""
    tournament = step.tournament
    round = tournament.rounds[-1]
    for place, member in tournament.members():
        if member.stand_in:
            step.set_member(place, replace(member.with_part(member.player).with_part(member.stand_in), stand_in=None))
    tournament.stage, tournament.round_ends, tournament.idle_since = Stage.BREAK, None, step.now
    tournament.reserves = tuple(player for player in tournament.reserves if is_free(tournament, player.id))
    restart_break(step)
    sides = [side for pairing in round.pairings for side in pairing.sides]
    step.announce(step.happened(NewsKind.ROUND_OVER), tournament.people_of(round.byes, *sides))
    step.work.append(lambda db: store.release_deals(db, tournament.id))


def restart_break(step: TournamentStep) -> None:
    """Give a break its whole length from now, so that what has just changed can still be corrected.

    With real cards a break has no length, and lasts until the organiser ends it.
    """
    tournament = step.tournament
    if tournament.stage is Stage.BREAK and tournament.rounds and not tournament.plan.in_person:
        # A pause has stopped the break's clock too.
        since = step.now if tournament.paused_at is None else tournament.paused_at
        tournament.break_ends = since + BREAK * step.tables.pace


def let_players_resume(step: TournamentStep) -> None:
    """Let any player end the pause, so that an organiser who is losing cannot wait for the round to be dropped."""
    tournament = step.tournament
    tournament.players_may_resume = True
    sides = [side for pairing in tournament.pairings if not pairing.outcome for side in pairing.sides]
    step.announce(step.happened(NewsKind.LONG_PAUSE), tournament.people_of(*sides))


def after_restart(tournament: Tournament, now: float, pace: float) -> None:
    """Leave no round or break longer than it could be, in case the machine's clock went back."""
    went_back = max(0, tournament.idle_since - now, (tournament.paused_at or 0) - now)
    tournament.idle_since -= went_back
    if tournament.paused_at is not None:
        tournament.paused_at -= went_back
    if tournament.round_ends is not None:
        tournament.round_ends -= went_back
    if tournament.break_ends is not None:
        tournament.break_ends = min(tournament.break_ends - went_back, (tournament.paused_at or now) + BREAK * pace)


def finish(step: TournamentStep, by: Player | None = None) -> None:
    """Finish the tournament and store its final table. A round in play counts for nothing."""
    tournament = step.tournament
    tournament.rounds = tournament.rounds[: tournament.rounds_played]
    tournament.break_ends = tournament.paused_at = tournament.round_ends = tournament.draw = tournament.listed = None
    tournament.conceded, tournament.proposals, tournament.reports, tournament.held = {}, {}, {}, None
    tournament.waiting, tournament.last_time, tournament.checked_in = (), (), frozenset()
    if not tournament.rounds:
        tournament.stage = Stage.CANCELLED
        kind = NewsKind.CANCELLED if by else NewsKind.EXPIRED
        step.announce(step.happened(kind, by), (*tournament.entrants, *tournament.reserves))
        return
    tournament.stage, tournament.ended_at = Stage.OVER, step.tables.clock.wall()
    if by:
        step.announce(step.happened(NewsKind.FINISHED_EARLY, by))
    entrants = tournament.entrants
    final.settle(tournament)
    medallists = [member.player for (entry, _), member in tournament.members() if entry in tournament.medals]
    step.announce(step.happened(NewsKind.OVER), filter(None, (*entrants, *medallists, tournament.organiser)))
    placings = final.placings(tournament)
    step.work.append(lambda db: tournaments.place(db, tournament.id, placings))


def _complete_tables(step: TournamentStep) -> None:
    """Add computers to an individual event, or take them out, so that nobody has to sit a round out."""
    tournament = step.tournament
    active = sorted(still_in(tournament))
    computers = [number for number in active if tournament.entries[number].is_computer]
    wanted = plan.computers_to_seat(tournament.plan, len(active) - len(computers))
    if tournament.plan.duplicate:
        wanted = max(wanted, plan.FEWEST_FOR_DUPLICATE - len(active) + len(computers))
    for number in computers[wanted:]:
        step.set_entry(number, replace(tournament.entries[number], withdrawn=True))
    tournament.entries += (Entry((Member(),)),) * (wanted - len(computers))
