"""Opening a table: /new, a game against the computers, and a rematch."""

from collections.abc import Callable

from guandan_bot.chat.lobby import taps
from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.parsing.table_options import read_table_options
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, Router
from guandan_bot.tables.model import Table
from guandan_bot.tables.options import Options
from guandan_bot.tables.origin import Group, Solo
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import opening

router = Router()


@router.command("new")
async def new_command(message: MessageRequest) -> None:
    t = message.t
    typed = read_table_options(t, message.text, has_company=message.in_group)
    remark = typed.remark(
        t(
            "Tap <b>Options</b> in the lobby (/new) to choose by buttons, or type words such as "
            "<code>/new 2 deals, huaian, 30 seconds</code>."
        )
    )
    await _new(message, typed.apply if message.text else None)
    if remark:
        message.reply(remark)


@router.button(taps.NewTable)
async def new_tapped(tap: CallbackRequest, _: taps.NewTable) -> None:
    await _new(tap, None)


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
    tables = tap.services.tables
    own = tables.of_user(tap.user.id)
    table = await tap.ask(lambda actor: opening.rematch(tables, actor, button.table, tap.t.language))
    again = own is not None and own.id == table.id
    if table.group_id is None:
        tap.services.presenter.hand(tap.user.id, resend_at_bottom=again)
    elif again or tap.user.id not in table.seated:
        # The button stands under the last match, so it agrees to no stake that has risen since.
        await seating.join(tap, table, terms=0)
    else:
        _say_opened(tap, table)


async def _new(request: Request, edit: Callable[[Options], Options] | None) -> None:
    tables, user_id = request.services.tables, request.user.id
    origin = Group(request.chat_id, request.thread_id, request.title) if request.in_group else Solo(user_id)
    own = tables.of_user(user_id)
    table = await request.ask(lambda actor: opening.new_table(tables, actor, origin, request.t.language, edit))
    if own and own.id == table.id:
        request.services.presenter.lobby(table, resend_at_bottom=True)
    elif isinstance(request, CallbackRequest) and request.in_group:
        _say_opened(request, table)


def _say_opened(tap: CallbackRequest, table: Table) -> None:
    t = tap.t
    if tap.user.reachable:
        tap.tell(t("Table {n} is open in the group.", n=table.label))
    else:
        tap.open(f"join_{table.id}")


async def _play_solo(request: Request, *, anew: bool = False) -> None:
    tables = request.services.tables
    own = tables.of_user(request.user.id)
    table = await request.ask(lambda actor: opening.play_solo(tables, actor, request.t.language, anew=anew))
    if own and own.id == table.id:
        request.services.presenter.hand(request.user.id, resend_at_bottom=True)
