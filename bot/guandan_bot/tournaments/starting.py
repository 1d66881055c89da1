"""Closing the entries: singles are paired by lot, the field is seeded, and room is reserved."""

from collections.abc import Mapping
from itertools import zip_longest
from statistics import fmean

from guandan_bot.tables.model import Player
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tournaments import pairing
from guandan_bot.tournaments.model import Entry, Member, Stage, Tournament
from guandan_bot.tournaments.plan import FEWEST_FOR_DUPLICATE, FEWEST_PEOPLE, MOST_ROUNDS, Plan, computers_to_seat
from guandan_bot.tournaments.problems import Problem, TournamentRefusal
from guandan_bot.tournaments.step import Happening, Step
from guandan_data.records.ratings import FIRST

REMINDER_BEFORE = 10 * 60
# A set time that passed longer ago than this, while the bot was down, finds nobody waiting.
LATEST_START = 15 * 60


def start(step: Step, ratings: Mapping[int, int]) -> None:
    tournament, plan = step.tournament, step.tournament.plan
    if tournament.stage is not Stage.ENTRIES:
        raise TournamentRefusal(Problem.STARTED)
    people = len(tournament.entrants)
    if not people or max(people, plan.fill_to) < FEWEST_PEOPLE:
        raise TournamentRefusal(Problem.TOO_FEW, number=people)
    teams, tournament.reserves = _draw(step)
    step.tables.rng.shuffle(teams)
    teams.sort(key=lambda team: -fmean(ratings.get(player.id, FIRST) if player else 0 for player in team))
    tournament.entries = tuple(Entry(tuple(map(Member, team))) for team in teams)
    tournament.planned_rounds = _rounds(plan, len(teams))
    tournament.signups, tournament.stage, tournament.break_ends = (), Stage.BREAK, step.now
    _reserve_room(step)
    step.tell(step.happened(Happening.RESERVE), tournament.reserves)


def reminder_time(tournament: Tournament) -> float | None:
    starts_at = tournament.plan.starts_at
    return None if starts_at is None or tournament.reminded else starts_at - REMINDER_BEFORE


def remind(step: Step) -> None:
    step.tournament.reminded = True
    step.announce(step.happened(Happening.REMINDER), step.tournament.entrants)


def _draw(step: Step) -> tuple[list[tuple[Player | None, ...]], tuple[Player, ...]]:
    """The entries' players, and the reserves."""
    plan, signups = step.tournament.plan, step.tournament.signups
    singles = [signup.players[0] for signup in signups if len(signup.players) == 1]
    teams: list[tuple[Player | None, ...]] = [signup.players for signup in signups if len(signup.players) > 1]
    step.tables.rng.shuffle(singles)
    if plan.is_individual:
        computers = computers_to_seat(plan, len(singles))
        return [(player,) for player in (*singles, *[None] * computers)], ()
    reserves = (singles.pop(),) if plan.people_only and len(singles) % 2 else ()
    teams += zip_longest(singles[0::2], singles[1::2])
    return teams + [(None, None)] * (plan.fill_to // 2 - len(teams)), reserves


def _rounds(plan: Plan, entries: int) -> int:
    players = entries if plan.is_individual else 2 * entries
    if plan.duplicate and players < FEWEST_FOR_DUPLICATE:
        raise TournamentRefusal(Problem.TOO_FEW_FOR_DUPLICATE)
    rounds = plan.rounds or pairing.usual_rounds(plan.format, entries)
    if rounds > MOST_ROUNDS:
        raise TournamentRefusal(Problem.TOO_MANY_FOR_ROUND_ROBIN, number=MOST_ROUNDS)
    return rounds


def _reserve_room(step: Step) -> None:
    capacity, needed = step.tables.capacity, step.tournament.tables_needed
    try:
        capacity.require_room(len(step.tables), step.now, more=needed)
    except Refusal:
        raise TournamentRefusal(Problem.NO_ROOM, number=needed) from None
    capacity.reserve(step.tournament.id, needed)
