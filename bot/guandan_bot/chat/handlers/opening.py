"""Opening a table: /new, a game against the computers, and a rematch."""

from collections.abc import Callable

from msgspec.structs import replace

from guandan_bot.chat.handlers import seating
from guandan_bot.chat.handlers.parse_new import BadLength, UnknownWord, with_words
from guandan_bot.chat.handlers.request import CallbackRequest, Declined, MessageRequest, Request
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.markup import short_name
from guandan_bot.tables import ending, lobby, pause, seats, store
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Table
from guandan_bot.tables.options import MOST_DEALS, Options
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data import groups, tables

router = Router()


@router.command("new")
async def new_command(message: MessageRequest) -> None:
    t = message.t
    try:
        options = with_words(await last_options(message), message.text)
    except BadLength:
        raise Declined(t("A short match has 1 to {n} deals.", n=MOST_DEALS)) from None
    except UnknownWord as error:
        text = t(
            "I could not use “{word}”. Give one number of deals and one preset (standard, doubling or huaian), "
            "such as <code>/new 2 huaian</code>.",
            word=short_name(str(error), 20),
        )
        raise Declined(text) from None
    await _new(message, options)


@router.button(taps.NewTable)
async def new_tapped(tap: CallbackRequest, _: taps.NewTable) -> None:
    await _new(tap, await last_options(tap))


@router.link("play")
async def play_link(message: MessageRequest) -> None:
    await _play_solo(message)


@router.button(taps.PlaySolo)
async def play_tapped(tap: CallbackRequest, button: taps.PlaySolo) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    await _play_solo(tap, anew=button.anew)


@router.button(taps.Rematch)
async def rematch(tap: CallbackRequest, button: taps.Rematch) -> None:
    services, user_id = tap.services, tap.user.id
    old, seat = await services.db.read(
        lambda db: (store.closed_table(db, button.table), tables.last_seat(db, user_id, button.table))
    )
    if old is None or (tap.chat_id != old.chat_id and (tap.in_group or seat is None)):
        raise Refusal(Why.STALE)
    if old.solo:
        await _play_solo(tap, old.options, anew=True)
        return
    wanted = seats.ANY_SEAT if seat is None else seat

    def opened() -> Table | None:
        return next((table for table in services.tables.in_chat(old.chat_id) if table.rematch_of == old.id), None)

    if not opened():
        table = Table(0, old.chat_id, old.thread_id, old.title, options=old.options, rematch_of=old.id)
        try:
            await _open(tap, table, wanted)
            return
        except Refusal:
            # Two players may tap together, and the second joins the first.
            if not opened():
                raise
    if table_now := opened():
        await seating.join(tap, table_now, wanted)


async def last_options(request: Request) -> Options:
    return store.last_options(await request.services.db.read(lambda db: groups.load(db, request.chat_id)))


def suspended_game(request: Request) -> Table | None:
    return next((table for table in request.services.tables.in_chat(request.user.id) if table.aside), None)


async def _new(request: Request, options: Options) -> None:
    own, t = request.services.tables.of_user(request.user.id), request.t
    if own and own.chat_id == request.chat_id:
        if own.match or (own.host != request.user.id and own.options != options):
            leave = request.services.links.command("leave", request.in_group)
            raise Declined(t("You already have a table here. Send {leave} first.", leave=leave))
        await request.apply(own.id, lambda change: lobby.reopen(change, options))
        request.services.presenter.lobby(own, bring_down=True)
        return
    await _open(request, Table(0, request.chat_id, request.thread_id, request.title, options=options))


async def _open(
    request: Request, table: Table, seat: int = seats.ANY_SEAT, then: Callable[[Change], None] | None = None
) -> None:
    services, user = request.services, request.user
    services.require_room()
    await seating.clear_solo(request)
    group = await services.db.read(lambda db: groups.load(db, table.chat_id))

    def host(change: Change) -> None:
        if table.rematch_of and any(t.rematch_of == table.rematch_of for t in services.tables.in_chat(table.chat_id)):
            raise Refusal(Why.STALE)
        seats.sit(change, request.player, user.preferences.auto_pass, seat)
        # The host must be able to lower a remembered stake that they cannot afford; Start checks everyone.
        change.must_afford.clear()
        if then:
            then(change)

    table = await services.tables.open(
        replace(table, language=group.language or request.t.language), host, request.update_id
    )
    if isinstance(request, CallbackRequest) and not table.solo:
        t = request.t
        request.tell(t("Table {n} is open in the group.", n=table.label))
        if not user.reachable:
            request.open(f"join_{table.id}")


async def _play_solo(request: Request, options: Options | None = None, *, anew: bool = False) -> None:
    services, user_id = request.services, request.user.id
    own, aside = services.tables.of_user(user_id), suspended_game(request)
    if own and not own.solo:
        raise Refusal(Why.SEATED_ELSEWHERE)
    if own and own.match:
        services.presenter.hand(user_id, bring_down=True)
    elif aside and not anew:
        await seating.clear_solo(request)
        await request.apply(aside.id, lambda change: pause.take_up(change, user_id))
    else:
        await _open(request, Table(0, user_id, options=options or await last_options(request)), then=lobby.start)
        services.expect_table()
        if aside:
            await services.tables.apply(aside.id, ending.expire)
