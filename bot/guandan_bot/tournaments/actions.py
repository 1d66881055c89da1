"""What a front end asks of tournaments: opening one, reading one, and what a person can do in it.

A front end draws `available`, and hands one to `perform`. Both rest on each action's own `check`, so an action is
listed exactly when it would not be refused. Some are never listed, as they carry what only the person has, or come in
thousands: `EditPlan`, `AcceptLink`, `ProveMembership`, `CheckInAtDoor`, `ReportResult` and `Swap`.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.options import defaults
from guandan_bot.tables.origin import Group
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tournaments import (
    answers,
    claims,
    door,
    entries,
    in_person,
    leaving,
    organiser,
    plan,
    reserves,
    rulings,
    setup,
    signups,
)
from guandan_bot.tournaments.lists import intake
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_bot.tournaments.step import TournamentAction, require_member, require_organiser
from guandan_data import groups, seasons, tournaments


def available(
    tournament: Tournament, actor: Actor, kind: type[TournamentAction] = TournamentAction
) -> list[TournamentAction]:
    """List the actions of this kind that the actor can do now. Raises RoleNeeded if that depends on their role."""
    fields = _candidates(tournament)
    candidates = (each(*values) for each in fields if issubclass(each, kind) for values in fields[each])
    found: list[TournamentAction] = []
    for action in (action for action in candidates if not why_not(tournament, actor, action)):
        if isinstance(action, rulings.SetResult):
            # A table that takes one result takes them all, so the other two hundred need no check.
            results = rulings.possible_results(tournament.plan)
            found += (rulings.SetResult(action.round, action.table, *result, action.excuses) for result in results)
        else:
            found.append(action)
    return found


def why_not(tournament: Tournament, actor: Actor, action: TournamentAction) -> TournamentRefusal | Refusal | None:
    """Return the refusal that the action would meet, if any."""
    if tournament.has_ended and not action.after_the_end:
        return TournamentRefusal(Cause.OVER)
    try:
        action.check(tournament, actor)
    except (TournamentRefusal, Refusal) as refusal:
        return refusal
    return None


async def perform(registry: TournamentRegistry, tournament_id: int, actor: Actor, action: TournamentAction) -> None:
    """Do an action and store it. If it is refused, or raises RoleNeeded, nothing has changed."""
    async with registry.locked(tournament_id):
        found = await registry.require_known(tournament_id) if action.after_the_end else registry.require(tournament_id)
        action.check(found, actor)
        seeds = isinstance(action, setup.StartTournament)
        change = partial(answers.apply_or_hold, actor=actor, action=action)
        await registry.apply(tournament_id, change, actor.request_id, seeds=seeds)


def _candidates(tournament: Tournament) -> dict[type[TournamentAction], Iterable[tuple[object, ...]]]:
    """Return, for each class of action, all the values of its fields that its check might accept.

    One result stands for all of a table's.
    """
    round, flag, numbers = [tournament.round_number], (True, False), range(len(tournament.entries))
    singles, spare = ([player.id for player in people] for people in (tournament.singles, tournament.reserves))
    signed_up = (*tournament.signups, *tournament.waiting)
    levels, winner = rulings.possible_results(tournament.plan)[0]
    firsts = [signup.players[0].id for signup in signed_up]
    asked = [each.number for each in (*tournament.proposals.values(), tournament.held) if each]
    return {
        entries.Enter: [()],
        entries.AskPartner: product(singles),
        entries.AnswerPartner: product(singles, flag),
        entries.SplitUp: [()],
        entries.Withdraw: product(flag),
        entries.StandDown: [()],
        setup.SetPlan: ((name, word) for name in plan.CHOICES for word in plan.CHOICES[name]),
        entries.ComeBack: [()],
        claims.ClaimGuest: product(guest.id for guest in claims.guests_of(tournament)),
        door.CheckIn: [()],
        door.SetPresent: product(firsts, flag),
        door.Admit: product(signup.players[0].id for signup in tournament.waiting),
        intake.AddListed: product([tournament.listed.number] if tournament.listed else []),
        in_person.AcceptReports: product(round, [in_person.latest_report(tournament)]),
        setup.BringBack: [()],
        setup.RemoveEntrant: product(player.id for signup in signed_up for player in signup.players),
        setup.StartTournament: product(("", setup.ALL, setup.PRESENT), flag),
        organiser.SetPaused: product(flag),
        organiser.AddTime: product(round, [tournament.added_minutes + organiser.MORE_MINUTES]),
        organiser.SkipBreak: product(round),
        organiser.WithdrawEntry: product(numbers),
        reserves.Substitute: (
            (*place, player.id)
            for place, _ in tournament.members()
            for player in reserves.substitutes_for(tournament, place)
        ),
        reserves.AddEntry: product(spare, [0, *spare]),
        rulings.AwardForfeit: product(round, tournament.table_numbers, (0, 1)),
        rulings.SetResult: product(round, tournament.table_numbers, [levels], [winner], (False, True)),
        answers.AnswerRuling: product(asked, flag),
        organiser.FinishEarly: product(round, flag),
    }


async def open_entries(
    registry: TournamentRegistry,
    actor: Actor,
    place: Group,
    language: str,
    edit: Callable[[plan.TournamentPlan], plan.TournamentPlan],
) -> Tournament:
    """Open a tournament. `edit` applies the words that came with the request to the group's usual options."""
    return await registry.open(await blank(registry, actor, place, language), actor, setup.EditPlan(edit))


async def blank(registry: TournamentRegistry, actor: Actor, place: Group, language: str) -> Tournament:
    """Return a tournament for the actor to open, with the group's usual options and its last entries."""
    db = registry.tables.db
    usual = await db.read(lambda db: defaults.of_origin(db, place.id))
    language = (await db.read(lambda db: groups.load(db, place.id))).language or language
    opener = actor.player if actor.id else None
    tournament = Tournament(0, place.id, plan.usual(usual.options), opener, place.title, place.topic, language)
    tournament.locked = usual.locked
    # Finding out a role costs a call, and only a season needs this one.
    if await db.read(lambda db: seasons.live_in(db, place.id)):
        tournament.by_admin = actor.role_in(place.id) is Role.ADMIN
    tournament.last_time = tuple(s for last in await registry.finished(place.id, 1) for s in signups.of_event(last))
    return tournament


async def run_again(registry: TournamentRegistry, actor: Actor, old_id: int, place: Group) -> Tournament:
    """Open a tournament with an old one's plan and no set time. Locked defaults hold, but for an admin."""
    old = await registry.find(old_id)
    if old is None or old.group_id != place.id:
        raise TournamentRefusal(Cause.STALE)
    require_organiser(old, actor)
    again = replace(old.plan, starts_at=None, said_start=None)
    usual = await registry.tables.db.read(lambda db: defaults.of_origin(db, place.id))
    if usual.locked and not actor.is_admin_of(place.id):
        again = plan.playing_like(again, plan.usual(usual.options))
    return await open_entries(registry, actor, place, old.language, lambda _: again)


async def readable(registry: TournamentRegistry, actor: Actor, tournament_id: int) -> Tournament:
    """Return a tournament, live or past, to one of its group's members."""
    tournament = await registry.require_known(tournament_id)
    require_member(tournament, actor)
    return tournament


async def latest_of(registry: TournamentRegistry, user_id: int) -> Tournament | None:
    """Return the tournament that a person is in, once it has started; or else their last."""
    live = registry.of_user(user_id)
    if live and live.entries:
        return live
    last = await registry.tables.db.read(lambda db: tournaments.last_placed(db, user_id))
    return await registry.find(last) if last else live


async def left_group(registry: TournamentRegistry, group_id: int, user_id: int) -> None:
    if tournament := registry.of_group(group_id):
        async with registry.locked(tournament.id):
            if registry.of_group(group_id):
                await registry.apply(tournament.id, lambda step: leaving.left_group(step, user_id))
    for last in await registry.finished(group_id, 1):
        async with registry.locked(last.id):
            await registry.apply(last.id, lambda step: leaving.note_departure(step, user_id))


async def forget(registry: TournamentRegistry, user_id: int, last: int = 0) -> None:
    """Remove a person from every tournament, live or past. Their entries keep their results, under no name.

    The tournament `last` names them until no other does, so that a removal that was cut short can be asked for again.
    """
    db = registry.tables.db
    live = [tournament.id for tournament in registry.all()]
    past = [stored.id for stored in await db.read(lambda db: tournaments.naming(db, user_id))]
    for tournament_id in sorted(dict.fromkeys(live + past), key=lambda each: each == last):
        async with registry.locked(tournament_id):
            await registry.apply(tournament_id, lambda step: leaving.forget(step, user_id))
    await db.write(lambda db: tournaments.forget(db, user_id))
