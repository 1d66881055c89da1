"""What the organiser, or an admin of the group, can do. Once play has begun, each action is announced."""

from guandan_bot.tables.actor import Actor
from guandan_bot.tournaments import entries, rounds
from guandan_bot.tournaments.model import Stage, Tournament
from guandan_bot.tournaments.own_match import FieldAction, is_opponent
from guandan_bot.tournaments.problems import Cause, require
from guandan_bot.tournaments.scoring import EntryId
from guandan_bot.tournaments.step import NewsKind, OrganiserAction, TournamentAction, TournamentStep, require_organiser

MORE_MINUTES, MOST_ADDED_MINUTES = 5, 60
# Seconds at the usual pace: the least that is left of a break when it is resumed.
AFTER_A_PAUSE = 15


class SetPaused(OrganiserAction, frozen=True):
    """Stop every clock and hold the next round, or let them go on."""

    on: bool

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_started(tournament, actor)
        require(self.on != tournament.paused, Cause.PAUSED if self.on else Cause.NOT_PAUSED)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        tournament = step.tournament
        if tournament.break_ends is not None and tournament.paused_at is not None:
            left = max(tournament.break_ends - tournament.paused_at, AFTER_A_PAUSE * step.tables.pace)
            tournament.break_ends = step.now + left
        if tournament.round_ends is not None and tournament.paused_at is not None:
            tournament.round_ends += step.now - tournament.paused_at
        tournament.paused_at, tournament.players_may_resume = step.now if self.on else None, False
        step.announce(step.happened(NewsKind.PAUSED if self.on else NewsKind.RESUMED, actor.player))


class ResumeLongPause(TournamentAction, frozen=True):
    """End a pause as a player, once the players have been told that they can."""

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require(tournament.can_end_pause(actor.id), Cause.ORGANISER_ONLY)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        SetPaused(False).apply(step, actor)


class AddTime(OrganiserAction, frozen=True):
    """Lengthen the round at every table."""

    round: int
    # What the round will then have gained, so that a double tap adds once.
    in_all: int

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_round(tournament, actor, self.round)
        require(tournament.plan.minutes, Cause.NOT_TIMED)
        require(tournament.stage is Stage.ROUND, Cause.NO_ROUND)
        require(self.in_all == tournament.added_minutes + MORE_MINUTES, Cause.STALE)
        require(self.in_all <= MOST_ADDED_MINUTES, Cause.ENOUGH_TIME, number=MOST_ADDED_MINUTES)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        tournament = step.tournament
        tournament.added_minutes = self.in_all
        if tournament.plan.in_person:
            tournament.round_ends = (tournament.round_ends or tournament.paused_at or step.now) + 60 * MORE_MINUTES
        step.announce(step.happened(NewsKind.TIME_ADDED, actor.player, number=MORE_MINUTES))


class SkipBreak(OrganiserAction, frozen=True):
    """Go on to the next round, or to the podium, at once."""

    round: int

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_round(tournament, actor, self.round)
        require(tournament.stage is Stage.BREAK, Cause.STALE)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        if step.tournament.paused:
            SetPaused(False).apply(step, actor)
        step.tournament.break_ends = step.now


class WithdrawEntry(FieldAction, frozen=True):
    """Take an entry out of the rest of the tournament. Its results stand."""

    entry: EntryId

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_started(tournament, actor)
        require(self.entry in range(len(tournament.entries)), Cause.STALE)
        require(not tournament.entries[self.entry].withdrawn, Cause.STALE)

    def touches_match_of(self, tournament: Tournament, user_id: int) -> bool:
        return is_opponent(tournament, user_id, self.entry)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        people = step.tournament.people_of((self.entry,))
        entries.take_out(step, self.entry)
        step.announce(step.happened(NewsKind.WITHDRAWN, actor.player, entry=self.entry), people)


class FinishEarly(FieldAction, frozen=True):
    """Finish at once, or make this round the last. With no round complete, finishing calls the tournament off."""

    round: int
    now: bool

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_organiser(tournament, actor)
        require(self.round == tournament.round_number, Cause.ROUND_PASSED)
        require(self.now or 0 < self.round < tournament.planned_rounds, Cause.STALE)

    def touches_match_of(self, tournament: Tournament, user_id: int) -> bool:
        # A tournament that is called off has no results for anyone.
        drops_a_round = self.now and tournament.stage is Stage.ROUND and tournament.rounds_played > 0
        return drops_a_round and tournament.entry_of(user_id) is not None

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        if self.now:
            rounds.finish(step, actor.player)
        else:
            step.tournament.planned_rounds = self.round
            rounds.restart_break(step)
            step.announce(step.happened(NewsKind.LAST_ROUND, actor.player))


def require_started(tournament: Tournament, actor: Actor) -> None:
    require_organiser(tournament, actor)
    require(tournament.stage is not Stage.ENTRIES, Cause.NOT_STARTED)


def require_round(tournament: Tournament, actor: Actor, round: int) -> None:
    """Refuse unless that round is in play, or the break after it is."""
    require_started(tournament, actor)
    require(round == tournament.round_number, Cause.ROUND_PASSED)
