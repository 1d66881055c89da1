"""Watch: from the group to the private chat, where the panel is."""

from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, Router
from guandan_bot.chat.routing.table_commands import linked_table
from guandan_bot.chat.watch import taps
from guandan_bot.chat.watch.panels import VIA
from guandan_bot.chat.watch.screens import put_aside_screen
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import opening

router = Router()


@router.button(taps.Watch)
async def watch_tapped(tap: CallbackRequest, button: taps.Watch) -> None:
    if not tap.in_group:
        await _watch(tap, button.table)
        return
    tap.services.spectators.check(Actor(tap.player, tap.chat_id), button.table)
    tap.send_to_private(f"watch_{button.table}")


@router.link("watch")
async def watch_link(message: MessageRequest) -> None:
    if (table := linked_table(message)) is None:
        raise Refusal(Why.GONE)
    await _watch(message, table.id)


@router.private_button(taps.SuspendAndWatch)
async def suspend_and_watch(tap: CallbackRequest, button: taps.SuspendAndWatch) -> None:
    await _watch(tap, button.table, put_aside=True)


@router.button(taps.StopWatching)
async def stop_watching(tap: CallbackRequest, button: taps.StopWatching) -> None:
    t, table = tap.t, tap.services.spectators.table_of(tap.user.id, VIA)
    if table and table.id == button.table:
        tap.services.spectators.stop(tap.user.id, VIA)
    tap.tell(t("You have stopped watching."))


async def _watch(request: Request, table_id: int, *, put_aside: bool = False) -> None:
    services = request.services

    async def watch(actor: Actor) -> None:
        services.spectators.check(actor, table_id)
        if (own := services.tables.of_user(actor.id)) and own.match:
            if not put_aside:
                request.reply(put_aside_screen(request.t, table_id))
                return
            await opening.make_way(services.tables, actor)
        services.spectators.watch(actor, table_id, VIA)
        services.watch_panels.open(actor.id, table_id)

    await request.ask(watch)
