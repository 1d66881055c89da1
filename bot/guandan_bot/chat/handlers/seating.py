"""Getting a seat: Join, the trip to the private chat, and putting a solo game aside."""

from guandan_bot.chat.handlers.request import CallbackRequest, Declined, MessageRequest, Request
from guandan_bot.chat.handlers.rights import tapped_table
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.markup import short_name
from guandan_bot.chat.screens.screen import Button, Screen
from guandan_bot.tables import lobby, pause, seats
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import SEATS

router = Router()


@router.button(taps.Join)
async def join_tapped(tap: CallbackRequest, button: taps.Join) -> None:
    await join(tap, tapped_table(tap, button))


@router.button(taps.Sit)
async def seat_tapped(tap: CallbackRequest, button: taps.Sit) -> None:
    table, t = tapped_table(tap, button), tap.t
    if button.seat not in SEATS or table.solo:
        raise Refusal(Why.STALE)
    if tap.user.id in table.seated:
        await tap.apply(table.id, lambda change: lobby.swap(change, tap.user.id, SEATS[button.seat]))
        tap.tell(t("You have seat {n}.", n=button.seat + 1))
    else:
        await join(tap, table, button.seat)


@router.command("join")
async def join_command(message: MessageRequest) -> None:
    tables, t = message.services.tables.in_chat(message.chat_id) if message.in_group else [], message.t
    with_room = [table for table in tables if None in table.players and message.text in ("", str(table.label))]
    if not with_room:
        raise Declined(
            t(
                "No table here has a free seat. Open one with {new}.",
                new=message.services.links.command("new", message.in_group),
            )
        )
    await join(
        message, min(with_room, key=lambda table: (table.thread_id != message.thread_id, table.match is not None))
    )


async def join(request: Request, table: Table, wanted: int = seats.ANY_SEAT) -> None:
    """For someone who has shown that they belong in the table's group."""
    user, own = request.user, request.services.tables.of_user(request.user.id)
    if table.solo or (own and own.id == table.id and user.reachable):
        raise Refusal(Why.ALREADY_SEATED)
    if own and own.id != table.id and not own.solo:
        raise Refusal(Why.SEATED_ELSEWHERE)
    if user.reachable and not (own and own.match):
        await _sit(request, table, wanted)
        return
    if user.id not in table.seated:
        await request.apply(table.id, lambda change: seats.invite(change, user.id, wanted))
    if request.in_group:
        send_to_private(request, f"join_{table.id}")
    else:
        await arrive(request, request.services.tables.get(table.id))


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


def linked_table(message: MessageRequest) -> Table | None:
    return message.services.tables.get(int(message.text)) if message.text.isdecimal() else None


async def arrive(request: Request, table: Table | None) -> None:
    """In private, after Join. A forwarded link gets nobody a seat."""
    user, own, t = request.user, request.services.tables.of_user(request.user.id), request.t
    if table is None:
        raise Refusal(Why.GONE)
    if user.id in table.seated:
        request.services.presenter.hand(user.id, bring_down=True)
    elif user.id not in table.invited:
        raise Refusal(Why.NOT_INVITED)
    elif own and own.solo and own.match:
        text = t(
            "You are in a game against the computers. Put it aside and join {group}? /start brings it back later.",
            group=short_name(table.title, 30),
        )
        aside = Button(t("Put it aside and join"), taps.AsideAndJoin(table.id), "primary")
        request.reply(Screen(text, [[aside], [Button(t("Keep playing"), taps.ShowHand())]]))
    else:
        await _sit(request, table)


@router.button(taps.AsideAndJoin)
async def aside_and_join(tap: CallbackRequest, button: taps.AsideAndJoin) -> None:
    table = tap.services.tables.get(button.table)
    if table is None or tap.in_group or tap.user.id not in table.invited:
        raise Refusal(Why.STALE if table else Why.GONE)
    await _sit(tap, table)


async def clear_solo(request: Request) -> None:
    """Make way for a seat in a group."""
    if own := request.services.tables.of_user(request.user.id):
        if not own.solo:
            raise Refusal(Why.SEATED_ELSEWHERE)
        await request.services.tables.apply(own.id, pause.suspend)
        if own.match:
            t = request.t
            text = t("Your game against the computers is put aside. /start brings it back.")
            request.services.replies.send(own.chat_id, None, Screen(text))


async def _sit(request: Request, table: Table, wanted: int = seats.ANY_SEAT) -> None:
    seats.seat_for(table, request.user.id)
    await clear_solo(request)
    auto_pass, t = request.user.preferences.auto_pass, request.t
    seat = await request.apply(table.id, lambda change: seats.sit(change, request.player, auto_pass, wanted))
    if isinstance(request, CallbackRequest):
        request.tell(t("You have seat {n}. Your cards come in our private chat.", n=seat + 1))
