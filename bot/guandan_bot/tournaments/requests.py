"""Opening a tournament, finding one to read, and removing a person from several."""

from collections.abc import Callable

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.options import defaults
from guandan_bot.tables.origin import Group
from guandan_bot.tournaments import entries, plan
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.organiser import EditPlan
from guandan_bot.tournaments.plan import TournamentPlan
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_bot.tournaments.step import require_member, require_organiser
from guandan_data import groups, tournaments


async def open_entries(
    registry: TournamentRegistry,
    actor: Actor,
    place: Group,
    language: str,
    edit: Callable[[TournamentPlan], TournamentPlan],
) -> Tournament:
    """Open a tournament. `edit` applies the words that came with the request to the group's usual options."""
    db = registry.tables.db
    usual = await db.read(lambda db: defaults.of_origin(db, place.id))
    language = (await db.read(lambda db: groups.load(db, place.id))).language or language
    opener = actor.player if actor.id else None
    tournament = Tournament(0, place.id, plan.usual(usual.options), opener, place.title, place.topic, language)
    tournament.locked = usual.locked
    return await registry.open(tournament, actor, EditPlan(edit))


async def run_again(registry: TournamentRegistry, actor: Actor, old_id: int, place: Group) -> Tournament:
    """Open a tournament with an old one's plan and no set time. Locked defaults hold, but for an admin."""
    old = await registry.find(old_id)
    if old is None or old.group_id != place.id:
        raise TournamentRefusal(Cause.STALE)
    require_organiser(old, actor)
    again = replace(old.plan, starts_at=None)
    usual = await registry.tables.db.read(lambda db: defaults.of_origin(db, place.id))
    if usual.locked and not actor.is_admin_of(place.id):
        again = plan.playing_like(again, plan.usual(usual.options))
    return await open_entries(registry, actor, place, old.language, lambda _: again)


async def readable(registry: TournamentRegistry, actor: Actor, tournament_id: int) -> Tournament:
    """Return a tournament, live or past, to one of its group's members."""
    tournament = await registry.find(tournament_id)
    if tournament is None:
        raise TournamentRefusal(Cause.STALE)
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
                await registry.apply(tournament.id, lambda step: entries.left_group(step, user_id))


async def forget(registry: TournamentRegistry, user_id: int) -> None:
    """Remove a person from every tournament, live or past. Their entries keep their results, under no name."""
    db = registry.tables.db
    for tournament in registry.all():
        async with registry.locked(tournament.id):
            if registry.get(tournament.id):
                await registry.apply(tournament.id, lambda step: entries.forget(step, user_id))
    for stored in await db.read(lambda db: tournaments.naming(db, user_id)):
        # Under a lock, and read afresh, as two of its people may ask to be forgotten at once.
        async with registry.locked(stored.id):
            if past := await registry.find(stored.id):
                step = registry.begin(past)
                entries.forget(step, user_id)
                await registry.store(step)
    await db.write(lambda db: tournaments.forget_placings(db, user_id))
