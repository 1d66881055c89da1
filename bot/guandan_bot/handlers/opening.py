"""Opening a table: /new, a game against the computers, and a rematch."""

from collections.abc import Callable

from msgspec.structs import replace

from guandan_bot.handlers import seating
from guandan_bot.handlers.new_words import BadLength, UnknownWord, with_words
from guandan_bot.handlers.request import Declined, Request, Said, Tapped
from guandan_bot.handlers.routes import routes
from guandan_bot.screens import taps
from guandan_bot.screens.markup import short_name
from guandan_bot.tables import breaks, ending, lobby, seats, store
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Table
from guandan_bot.tables.options import MOST_DEALS, Options
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data import groups, tables


@routes.command("new")
async def new_said(said: Said) -> None:
    t = said.t
    try:
        options = with_words(await last_options(said), said.text)
    except BadLength:
        raise Declined(t("A short match has 1 to {n} deals.", n=MOST_DEALS)) from None
    except UnknownWord as error:
        text = t(
            "I could not use “{word}”. Give one number of deals and one preset (standard, doubling or huaian), "
            "such as <code>/new 2 huaian</code>.",
            word=short_name(str(error), 20),
        )
        raise Declined(text) from None
    await _new(said, options)


@routes.button(taps.NewTable)
async def new_tapped(tap: Tapped, _: taps.NewTable) -> None:
    await _new(tap, await last_options(tap))


@routes.link("play")
async def play_link(said: Said) -> None:
    await _play_solo(said)


@routes.button(taps.PlaySolo)
async def play_tapped(tap: Tapped, button: taps.PlaySolo) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    await _play_solo(tap, anew=button.anew)


@routes.button(taps.Rematch)
async def rematch(tap: Tapped, button: taps.Rematch) -> None:
    bot, user_id = tap.bot, tap.user.id
    old, seat = await bot.db.read(
        lambda db: (store.closed_table(db, button.table), tables.last_seat(db, user_id, button.table))
    )
    if old is None or (tap.chat_id != old.chat_id and (tap.in_group or seat is None)):
        raise Refusal(Why.STALE)
    if old.solo:
        await _play_solo(tap, old.options, anew=True)
        return
    wanted = seats.ANY_SEAT if seat is None else seat

    def opened() -> Table | None:
        return next((table for table in bot.tables.in_chat(old.chat_id) if table.rematch_of == old.id), None)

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
    return store.last_options(await request.bot.db.read(lambda db: groups.load(db, request.chat_id)))


def solo_put_aside(request: Request) -> Table | None:
    return next((table for table in request.bot.tables.in_chat(request.user.id) if table.aside), None)


async def _new(request: Request, options: Options) -> None:
    own, t = request.bot.tables.of_user(request.user.id), request.t
    if own and own.chat_id == request.chat_id:
        if own.match or (own.host != request.user.id and own.options != options):
            leave = request.bot.links.command("leave", request.in_group)
            raise Declined(t("You already have a table here. Send {leave} first.", leave=leave))
        await request.apply(own.id, lambda change: lobby.reopen(change, options))
        request.bot.presenter.lobby(own, bring_down=True)
        return
    await _open(request, Table(0, request.chat_id, request.thread_id, request.title, options=options))


async def _open(
    request: Request, table: Table, seat: int = seats.ANY_SEAT, then: Callable[[Change], None] | None = None
) -> None:
    bot, user = request.bot, request.user
    bot.require_room()
    await seating.clear_solo(request)
    group = await bot.db.read(lambda db: groups.load(db, table.chat_id))

    def host(change: Change) -> None:
        if table.rematch_of and any(t.rematch_of == table.rematch_of for t in bot.tables.in_chat(table.chat_id)):
            raise Refusal(Why.STALE)
        seats.sit(change, request.player, user.preferences.auto_pass, seat)
        # The host must be able to lower a remembered stake that they cannot afford; Start checks everyone.
        change.must_afford.clear()
        if then:
            then(change)

    table = await bot.tables.open(
        replace(table, language=group.language or request.t.language), host, request.update_id
    )
    if isinstance(request, Tapped) and not table.solo:
        t = request.t
        request.tell(t("Table {n} is open in the group.", n=table.label))
        if not user.reachable:
            request.open(f"join_{table.id}")


async def _play_solo(request: Request, options: Options | None = None, *, anew: bool = False) -> None:
    bot, user_id = request.bot, request.user.id
    own, aside = bot.tables.of_user(user_id), solo_put_aside(request)
    if own and not own.solo:
        raise Refusal(Why.SEATED_ELSEWHERE)
    if own and own.match:
        bot.presenter.hand(user_id, bring_down=True)
    elif aside and not anew:
        await seating.clear_solo(request)
        await request.apply(aside.id, lambda change: breaks.take_up(change, user_id))
    else:
        await _open(request, Table(0, user_id, options=options or await last_options(request)), then=lobby.start)
        bot.expect_table()
        if aside:
            await bot.tables.apply(aside.id, ending.expire)
