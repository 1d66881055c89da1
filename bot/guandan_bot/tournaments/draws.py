"""The draw of a round with real cards, which the organiser can see and change before it begins."""

from collections import defaultdict
from itertools import permutations

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tournaments import rounds, rulings
from guandan_bot.tournaments.model import Stage, Tournament
from guandan_bot.tournaments.organiser import require_started
from guandan_bot.tournaments.own_match import FieldAction
from guandan_bot.tournaments.problems import Cause, require
from guandan_bot.tournaments.scoring import EntryId, Format, PairedRound, Side
from guandan_bot.tournaments.step import NewsKind, TournamentStep, require_in_person
from guandan_engine.text import fold


class Swap(FieldAction, frozen=True):
    """Exchange two entries' places in the draw or, once its round has begun, at tables with no result or report."""

    # The tournament's `draw_serial`, so that a double tap does not swap them back.
    serial: int
    one: EntryId
    other: EntryId

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_started(tournament, actor)
        require_in_person(tournament)
        require(self.serial == tournament.draw_serial, Cause.DRAW_CHANGED)
        require(tournament.rounds_played == 0 or not tournament.plan.field_sets_rounds, Cause.SCHEDULE_IS_FIXED)
        require(
            self.one in movable(tournament) and self.other in partners_for(tournament, self.one), Cause.DRAW_CHANGED
        )

    def touches_match_of(self, tournament: Tournament, user_id: int) -> bool:
        own, both = tournament.entry_of(user_id), {self.one, self.other}
        gets_a_bye = own in both and not (both - {own}).isdisjoint(open_round(tournament).byes)
        return gets_a_bye or any(tournament.side_of(user_id, n) is not None for n in self._tables_in_play(tournament))

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        tournament = step.tournament
        for table in self._tables_in_play(tournament):
            rulings.drop_reports(tournament, table)
        _swap(step, self.one, self.other)
        tournament.draw_serial = tournament.next_serial()
        news = step.happened(NewsKind.SWAPPED, actor.player, entry=self.one, number=self.other)
        step.announce(replace(news, round=tournament.rounds_played + 1))

    def _tables_in_play(self, tournament: Tournament) -> set[int]:
        return {tournament.table_of(entry) for entry in (self.one, self.other) if tournament.is_in_play(entry)}


def open_round(tournament: Tournament) -> PairedRound:
    """Return the round in which entries can be swapped: the one in play, or the next."""
    return tournament.rounds[-1] if tournament.stage is Stage.ROUND else tournament.draw or rounds.NO_DRAW


def movable(tournament: Tournament) -> list[EntryId]:
    """Return the entries that can be swapped, in the order of their tables, and then the byes."""
    if tournament.rounds_played and tournament.plan.field_sets_rounds:
        return []
    round = open_round(tournament)
    tables = (pairing for n, pairing in enumerate(round.pairings, 1) if n not in tournament.reports)
    unplayed = (entry for pairing in tables if not pairing.outcome for entry in pairing.entries)
    return [entry for entry in (*unplayed, *round.byes) if not tournament.entries[entry].withdrawn]


def partners_for(tournament: Tournament, entry: EntryId) -> list[EntryId]:
    """Return the entries with which a swap would change who plays whom."""
    own = next((group for group in alike(tournament) if entry in group), ())
    return [other for other in movable(tournament) if other not in own]


def rematches(tournament: Tournament) -> list[int]:
    """Return the open round's tables at which two pairs meet again, or two individuals are partners again."""
    met = _met(tournament)
    return [n for n, p in enumerate(open_round(tournament).pairings, 1) if met & _meetings(tournament, p.sides)]


def rematch_swaps(tournament: Tournament) -> defaultdict[EntryId, set[EntryId]]:
    """Return, for each entry, those with which a swap would give either of the two a rematch."""
    meetings = (meeting for p in open_round(tournament).pairings for meeting in _meetings(tournament, p.sides))
    beside = dict(both for meeting in meetings for both in permutations(meeting, 2))
    found: defaultdict[EntryId, set[EntryId]] = defaultdict(set)
    for entry, met in (both for meeting in _met(tournament) for both in permutations(meeting, 2)):
        if (other := beside.get(met, entry)) != entry:
            found[entry].add(other)
            found[other].add(entry)
    return found


def _met(tournament: Tournament) -> set[frozenset[EntryId]]:
    played = tournament.rounds[: tournament.rounds_played]
    return {meeting for round in played for p in round.pairings for meeting in _meetings(tournament, p.sides)}


def _meetings(tournament: Tournament, sides: tuple[Side, Side]) -> set[frozenset[EntryId]]:
    return set(map(frozenset, sides if tournament.plan.is_individual else [sides[0] + sides[1]]))


def _swapped(side: Side, one: EntryId, other: EntryId) -> Side:
    return tuple({one: other, other: one}.get(entry, entry) for entry in side)


def _swapped_sides(sides: tuple[Side, Side], one: EntryId, other: EntryId) -> tuple[Side, Side]:
    return _swapped(sides[0], one, other), _swapped(sides[1], one, other)


def alike(tournament: Tournament) -> list[Side]:
    """Return the groups of entries within which a swap would change nothing."""
    round, by_side = open_round(tournament), tournament.plan.is_individual
    return [*(side for p in round.pairings for side in (p.sides if by_side else [p.entries])), round.byes]


def is_due(tournament: Tournament) -> bool:
    """Say whether the next round has yet to be drawn."""
    is_break = tournament.plan.in_person and tournament.stage is Stage.BREAK
    return is_break and tournament.draw is None and rounds.has_more(tournament)


def is_under_way(tournament: Tournament) -> bool:
    """Say whether the director is about to draw a round with real cards, begin one, or finish."""
    is_let_go = tournament.plan.in_person and tournament.break_ends is not None and not tournament.paused
    return is_let_go or is_due(tournament)


def set_draw(step: TournamentStep, round: PairedRound | None) -> None:
    """Keep the next round's pairings for the organiser. In the first, entries of one club are parted."""
    tournament = step.tournament
    tournament.draw, tournament.draw_serial = round or rounds.NO_DRAW, tournament.next_serial()
    if round and not tournament.rounds:
        _part_clubs(step)


def _part_clubs(step: TournamentStep) -> None:
    """Swap entries until no swap leaves fewer clubmates together. Each takes the nearest seed that serves."""
    tournament = step.tournament
    folded = {club: fold(club) for club in {entry.club for entry in tournament.entries}}
    while swap := _helpful_swap(tournament, [folded[entry.club] for entry in tournament.entries]):
        _swap(step, *swap)


def _helpful_swap(tournament: Tournament, clubs: list[str]) -> tuple[EntryId, EntryId] | None:
    round = open_round(tournament)
    tables = [pairing.entries for pairing in round.pairings if not pairing.outcome]
    # A knockout's byes belong to its top seeds.
    tables += [] if tournament.plan.format is Format.KNOCKOUT else [(entry,) for entry in round.byes]
    beside = {entry: [clubs[other] for other in table if other != entry] for table in tables for entry in table}
    table_of = {entry: table for table in tables for entry in table}

    def mates(entry: EntryId, place: EntryId) -> int:
        return beside[place].count(clubs[entry]) if clubs[entry] else 0

    for one in (entry for entry in beside if mates(entry, entry)):
        helpful = [
            other
            for other in beside
            if clubs[other] != clubs[one] and other not in table_of[one]
            if mates(one, other) + mates(other, one) < mates(one, one) + mates(other, other)
        ]
        if helpful:
            return one, min(helpful, key=lambda other: abs(other - one))
    return None


def _swap(step: TournamentStep, one: EntryId, other: EntryId) -> None:
    tournament = step.tournament
    if tournament.plan.field_sets_rounds:
        # The whole schedule follows from the seeds, so the two exchange those.
        first, second = tournament.entries[one], tournament.entries[other]
        step.set_entry(one, second)
        step.set_entry(other, first)
        # It names entries by their seeds.
        tournament.held = None
        return
    round = open_round(tournament)
    pairings = tuple(replace(p, sides=_swapped_sides(p.sides, one, other)) for p in round.pairings)
    round = replace(round, pairings=pairings, byes=_swapped(round.byes, one, other))
    if tournament.stage is Stage.ROUND:
        tournament.rounds = (*tournament.rounds[:-1], round)
    else:
        tournament.draw = round
