"""Holding an organiser's action until someone says yes, and the answer to it or to a ruling on their own table."""

from msgspec.structs import astuple

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.model import Player
from guandan_bot.tournaments import draws, organiser, own_match, reserves, rounds, rulings
from guandan_bot.tournaments.model import HeldAction, Tournament
from guandan_bot.tournaments.own_match import FieldAction
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import NewsKind, TournamentAction, TournamentStep

# Stored tournaments hold these words, so none may change.
_KINDS: dict[str, type[FieldAction]] = {
    "withdraw": organiser.WithdrawEntry,
    "substitute": reserves.Substitute,
    "swap": draws.Swap,
    "finish": organiser.FinishEarly,
}


class AnswerRuling(TournamentAction, frozen=True):
    """Say yes or no to what an organiser asks about their own match. They can take it back with a no."""

    proposal: int
    accept: bool

    def check(self, tournament: Tournament, actor: Actor) -> None:
        if table := self._table(tournament):
            asker = tournament.proposals[table].by
        else:
            asker, _ = self._held(tournament)
            table = own_match.latest_table(tournament, asker.id)
        if self.accept or actor.id != asker.id:
            own_match.require_can_say_yes(tournament, actor, asker.id, table)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        tournament = step.tournament
        if table := self._table(tournament):
            rulings.answer_proposal(step, table, actor.player, accept=self.accept)
            return
        asker, action = self._held(tournament)
        tournament.held = None
        kind = NewsKind.ACTION_AGREED if self.accept else NewsKind.ACTION_DECLINED
        step.announce(step.happened(kind, actor.player, asker), [asker])
        if self.accept:
            action.apply(step, Actor(asker))

    def _table(self, tournament: Tournament) -> int:
        return next((table for table, each in tournament.proposals.items() if each.number == self.proposal), 0)

    def _held(self, tournament: Tournament) -> tuple[Player, FieldAction]:
        held, action = tournament.held, held_action(tournament)
        if not (held and action and held.number == self.proposal):
            raise TournamentRefusal(Cause.STALE)
        return held.by, action


def apply_or_hold(step: TournamentStep, actor: Actor, action: TournamentAction) -> None:
    """Do an action that has passed its check, unless it needs a yes. It then takes the place of any that waits."""
    tournament = step.tournament
    if not (isinstance(action, FieldAction) and action.needs_a_yes(tournament, actor.id)):
        action.apply(step, actor)
    elif not (tournament.held and tournament.held.by.id == actor.id and held_action(tournament) == action):
        kind = next(word for word, each in _KINDS.items() if isinstance(action, each))
        tournament.proposals_made += 1
        tournament.held = HeldAction(tournament.proposals_made, actor.player, kind, tuple(map(int, astuple(action))))
        table = own_match.latest_table(tournament, actor.id)
        at_table = tournament.people_of(*tournament.pairings[table - 1].sides) if table else []
        opponents = [p for p in at_table if tournament.side_of(p.id, table) != tournament.side_of(actor.id, table)]
        step.announce(step.happened(NewsKind.ACTION_HELD, actor.player, number=tournament.proposals_made), opponents)
        rounds.restart_break(step)


def held_action(tournament: Tournament) -> FieldAction | None:
    """Return the action that waits for a yes, unless it can no longer be done."""
    if (held := tournament.held) is None:
        return None
    action = _KINDS[held.kind](*held.values)
    try:
        # The asker's right to it was checked when they asked.
        action.check(tournament, Actor(held.by, role=Role.ADMIN))
    except TournamentRefusal:
        return None
    return action


def is_waiting(tournament: Tournament, action: object) -> bool:
    """Say whether an action that has just been asked for waits for a yes."""
    if isinstance(action, rulings.AwardForfeit | rulings.SetResult):
        return action.table in tournament.proposals
    return held_action(tournament) == action
