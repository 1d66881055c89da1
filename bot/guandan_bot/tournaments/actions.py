"""What a person can do in a tournament, worked out once. A front end draws `available`, and hands one to `perform`.

Both rest on each action's own `check`, so an action is listed exactly when it would not be refused. Three actions
carry what only the person has, and are never listed: `EditPlan`, `AcceptLink` and `ProveMembership`.
"""

from collections.abc import Iterable, Iterator
from itertools import product

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tournaments import entries, organiser
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.plan import CHOICES
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_bot.tournaments.step import TournamentAction


def available(
    tournament: Tournament, actor: Actor, kind: type[TournamentAction] = TournamentAction
) -> list[TournamentAction]:
    """List the actions of this kind that the actor can do now. Raises RoleNeeded if that depends on their role."""
    fields = _candidates(tournament)
    candidates = (each(*values) for each in fields if issubclass(each, kind) for values in fields[each])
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


def _candidates(tournament: Tournament) -> dict[type[TournamentAction], Iterable[tuple[object, ...]]]:
    """Return, for each class of action, all the values of its fields that its check might accept."""
    round, flag, numbers = [tournament.round_number], (True, False), range(len(tournament.entries))
    singles = [player.id for player in tournament.singles]
    return {
        entries.Enter: [()],
        entries.AskPartner: product(singles),
        entries.AnswerPartner: product(singles, flag),
        entries.SplitUp: [()],
        entries.Withdraw: product(flag),
        organiser.SetPlan: ((name, word) for name in CHOICES for word in CHOICES[name]),
        organiser.RemoveEntrant: product(player.id for player in tournament.entrants),
        organiser.StartTournament: [()],
        organiser.SetPaused: product(flag),
        organiser.AddTime: product(round, [tournament.added_minutes + organiser.MORE_MINUTES]),
        organiser.SkipBreak: product(round),
        organiser.WithdrawEntry: product(numbers),
        organiser.Substitute: product(numbers, (0, 1), [player.id for player in tournament.reserves]),
        organiser.AwardForfeit: product(round, tournament.table_numbers, (0, 1)),
        organiser.SetResult: _results(tournament),
        organiser.FinishEarly: product(round, flag),
    }


def _results(tournament: Tournament) -> Iterator[tuple[object, ...]]:
    every = product(sorted(organiser.FINAL_LEVELS), (0, 1, None))
    results = dict.fromkeys(organiser.SetResult.of(tournament.plan, 0, 0, *result) for result in every)
    for table, result in product(tournament.table_numbers, results):
        yield tournament.round_number, table, result.levels, result.winner
