"""Turning a page to what an address names."""

import re

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tournaments.actions import readable
from guandan_bot.web.practice import requests as practice
from guandan_bot.web.services import WEB
from guandan_bot.web.table import replay, review
from guandan_bot.web.tournaments import standings
from guandan_bot.web.viewer import Viewer
from guandan_bot.web.viewers import ViewerRegistry

_ADDRESS = re.compile(r"([trsv])(\d{1,15})(?:_(\d{1,4}))?", re.ASCII)


async def open_address(registry: ViewerRegistry, viewer: Viewer, to: str) -> None:
    """Show what an address names, or raise Refusal or Declined. Links can be forwarded, so each right is checked."""
    if not to:
        # Whoever comes back from a replay finds the result that they left, with its Rematch.
        registry.go_home(viewer, to_ending=not (viewer.at_home or viewer.table_id))
        return
    if practice.is_address(to):
        await practice.open_address(registry, viewer, to)
        return
    if (address := _ADDRESS.fullmatch(to)) is None:
        raise Refusal(Why.STALE)
    kind, number = address[1], int(address[2])
    if kind == "t":
        await _open_table(registry, viewer, number)
    elif kind == "r":
        await _open_replay(registry, viewer, number, int(address[3] or 1))
    elif kind == "v":
        await review.show(registry, viewer, number, int(address[3] or 1))
    else:
        tournament = await registry.services.ask(
            viewer.user, lambda actor: readable(registry.services.tournaments, actor, number)
        )
        await standings.show(registry, viewer, tournament)


async def _open_table(registry: ViewerRegistry, viewer: Viewer, table_id: int) -> None:
    services, user_id = registry.services, viewer.user.id
    own, awaited = registry.home_of(user_id), registry.awaited_at(user_id)
    is_theirs = table_id in (own and own.id, awaited and awaited.id)
    # The address outlives its table, as a page keeps it for reloads.
    if is_theirs or (not services.tables.get(table_id) and (own or awaited or registry.has_ending(user_id))):
        registry.go_home(viewer, to_ending=not is_theirs)
        return

    async def admit(actor: Actor) -> None:
        services.spectators.watch(actor, table_id, WEB)

    await services.ask(viewer.user, admit)
    registry.watch(viewer, services.tables.require(table_id))


async def _open_replay(registry: ViewerRegistry, viewer: Viewer, table_id: int, deal: int) -> None:
    t, user_id = viewer.t, viewer.user.id
    past, account = await registry.services.tables.db.read(lambda db: replay.find(db, user_id, table_id, deal))
    registry.look_away(viewer)
    viewer.queue.send(replay.replay_of(t, past, account))
