"""Getting a seat: Join, the trip to the private chat, and a latecomer's wait."""

from guandan_bot.chat.conduct import taps as conduct_taps
from guandan_bot.chat.lobby import taps
from guandan_bot.chat.routing.finding import awaiting_table, linked_table
from guandan_bot.chat.routing.receipts import perform
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, Router
from guandan_bot.chat.screen import Button, Screen, known
from guandan_bot.tables import actions
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Scene
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import opening
from guandan_bot.wording.markup import short_name
from guandan_engine.cards import SEATS
from guandan_engine.text import fold

router = Router()


@router.button(taps.Join)
async def join_tapped(tap: CallbackRequest, button: taps.Join) -> None:
    await join(tap, tap.services.tables.require(button.table), terms=known(button.terms))


@router.button(taps.Sit)
async def seat_tapped(tap: CallbackRequest, button: taps.Sit) -> None:
    table = tap.services.tables.require(button.table)
    if button.seat not in SEATS:
        raise Refusal(Why.STALE)
    if tap.user.id in table.seated and not table.match:
        await perform(tap, table, actions.MoveTo(SEATS[button.seat]))
    else:
        await join(tap, table, button.seat, known(button.terms))


@router.command("join")
async def join_command(message: MessageRequest) -> None:
    tables, user_id, t = message.services.tables, message.user.id, message.t
    if message.in_group:
        label = fold(message.text)
        candidates = [table for table in tables.of_origin(message.chat_id) if label in ("", str(table.label))]
    else:
        candidates = [table for table in tables.all() if user_id in table.seating.sat and table.origin.has_company]
    with_room = [table for table in candidates if table.free_seats or user_id in table.holders | table.latecomers]
    if not with_room and (kept := awaiting_table(message)):
        with_room = [kept]
    if not with_room:
        new = message.services.links.command("new", message.in_group)
        raise Declined(t("No table here has a free seat. Open one with {new}.", new=new))

    def unlikeliness(table: Table) -> tuple[bool, ...]:
        elsewhere = Scene.of(table).thread_id != message.thread_id
        return user_id not in table.seated, user_id not in table.holders, elsewhere, table.match is not None

    await join(message, min(with_room, key=unlikeliness))


async def join(request: Request, table: Table, wanted: int | None = None, terms: int | None = None) -> None:
    tables, user = request.services.tables, request.user
    own = tables.of_user(user.id)
    if user.reachable and (own is None or own.id == table.id or not own.match or own.adjourned):
        await perform(request, table, actions.Join(wanted, terms))
        return
    if user.id not in table.seated:
        await request.ask(lambda actor: opening.invite(tables, actor, table.id, wanted, terms))
    if request.in_group:
        send_to_private(request, f"join_{table.id}")
    else:
        await arrive(request, tables.get(table.id))


def send_to_private(request: Request, payload: str) -> None:
    if isinstance(request, CallbackRequest):
        request.open(payload)
    else:
        t = request.t
        button = Button(t("Open the private chat"), request.services.links.start(payload), "primary")
        request.reply(
            Screen(t("{name}, please go on in our private chat.", name=short_name(request.user.name)), [[button]])
        )


@router.link("join")
async def join_link(message: MessageRequest) -> None:
    await arrive(message, linked_table(message))


async def arrive(request: Request, table: Table | None) -> None:
    """Finish a Join in private."""
    user, own, t = request.user, request.services.tables.of_user(request.user.id), request.t
    if table is None:
        raise Refusal(Why.GONE)
    if user.id in table.seated:
        request.services.presenter.hand(user.id, resend_at_bottom=True)
    elif own and own.match and not own.origin.has_company and user.id in table.seating.invited:
        text = t(
            "You are in a game against the computers. Put it aside and join {group}? /start brings it back later.",
            group=short_name(Scene.of(table).title, 30),
        )
        aside = Button(t("Put it aside and join"), taps.SuspendAndJoin(table.id), "primary")
        request.reply(Screen(text, [[aside], [Button(t("Keep playing"), conduct_taps.ShowHand())]]))
    else:
        await perform(request, table, actions.Join())


@router.button(taps.SuspendAndJoin)
async def suspend_and_join(tap: CallbackRequest, button: taps.SuspendAndJoin) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    await perform(tap, tap.services.tables.require(button.table), actions.Join())
