"""What a person can do in a tournament, worked out once. A front end draws `available`, and hands one to `perform`.

Both rest on each action's own `check`, so an action is listed exactly when it would not be refused. Three actions
carry what only the person has, and are never listed: `EditPlan`, `AcceptLink` and `ProveMembership`.
"""

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tournaments import entries, organiser
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_bot.tournaments.step import TournamentAction

LISTED: tuple[type[TournamentAction], ...] = (
    entries.Enter,
    entries.AskPartner,
    entries.AnswerPartner,
    entries.SplitUp,
    entries.Withdraw,
    organiser.SetPlan,
    organiser.RemoveEntrant,
    organiser.StartTournament,
    organiser.SetPaused,
    organiser.AddTime,
    organiser.SkipBreak,
    organiser.WithdrawEntry,
    organiser.Substitute,
    organiser.AwardForfeit,
    organiser.SetResult,
    organiser.FinishEarly,
)


def available(
    tournament: Tournament, actor: Actor, kind: type[TournamentAction] = TournamentAction
) -> list[TournamentAction]:
    """List the actions of this kind that the actor can do now. Raises RoleNeeded if that depends on their role."""
    candidates = (action for each in LISTED if issubclass(each, kind) for action in each.candidates(tournament))
    return [action for action in candidates if not why_not(tournament, actor, action)]


def why_not(tournament: Tournament, actor: Actor, action: TournamentAction) -> TournamentRefusal | Refusal | None:
    """Return the refusal that the action would meet, if any."""
    if tournament.has_ended:
        return TournamentRefusal(Cause.OVER)
    try:
        action.check(tournament, actor)
    except (TournamentRefusal, Refusal) as refusal:
        return refusal
    return None


async def perform(registry: TournamentRegistry, tournament_id: int, actor: Actor, action: TournamentAction) -> None:
    """Do an action and store it. If it is refused, or raises RoleNeeded, nothing has changed."""
    async with registry.locked(tournament_id):
        action.check(registry.require(tournament_id), actor)
        seeds = isinstance(action, organiser.StartTournament)
        await registry.apply(tournament_id, lambda step: action.apply(step, actor), actor.request_id, seeds=seeds)
