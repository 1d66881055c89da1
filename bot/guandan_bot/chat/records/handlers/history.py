"""/history, replays and exported records. A replay is stepped through in private, sparing the group's allowance."""

import re
from sqlite3 import Connection

from guandan_bot.chat.mini_app import screens as open_table
from guandan_bot.chat.records.screens.history import history_screen
from guandan_bot.chat.records.screens.people import full_seat_names
from guandan_bot.chat.records.screens.replay import replay_screen
from guandan_bot.chat.records.taps import ExportDeal, OpenReplay, ShowHistory, StepReplay
from guandan_bot.chat.routing.request import (
    CallbackRequest,
    Declined,
    MessageRequest,
    Request,
    held_back,
    require_private,
    stale,
)
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen
from guandan_bot.chat.tournaments.handlers.standings import with_tournaments
from guandan_data.records import held, history
from guandan_data.records.history import PastMatch, Replay
from guandan_engine.record import Record, write_record

router = Router()
_LINK = re.compile(r"([0-9]{1,15})_([0-9]{1,6})")


@router.command("history")
@router.link("history")
async def show_history(message: MessageRequest) -> None:
    message.reply(await with_tournaments(message, await _history(message, 0)))


@router.button(ShowHistory)
async def turn_history(tap: CallbackRequest, button: ShowHistory) -> None:
    require_private(tap)
    if button.page < 0:
        raise stale(tap)
    tap.edit(await _history(tap, button.page))


@router.button(OpenReplay)
async def open_replay(tap: CallbackRequest, button: OpenReplay) -> None:
    if not tap.in_group:
        tap.reply(await _screen(tap, button.table, button.deal, 0))
    elif button.deal > 0 and await tap.write(lambda db: history.admit(db, tap.user.id, tap.chat_id, button.table)):
        tap.open(f"replay_{button.table}_{button.deal}")
    else:
        raise _not_yours(tap)


@router.link("replay")
async def follow_link(message: MessageRequest) -> None:
    if not (link := _LINK.fullmatch(message.text)):
        raise _not_yours(message)
    message.reply(await _screen(message, int(link[1]), int(link[2]), 0))


@router.button(StepReplay)
async def step(tap: CallbackRequest, button: StepReplay) -> None:
    require_private(tap)
    tap.edit(await _screen(tap, button.table, button.deal, button.step))


@router.button(ExportDeal)
async def export(tap: CallbackRequest, button: ExportDeal) -> None:
    require_private(tap)
    t = tap.t
    replay = await _replay(tap, button.table, button.deal)
    names = tuple(full_seat_names(t, replay.seats, replay.first_seats))
    # The mark tells Windows editors that the suits are UTF-8.
    content = write_record(Record(replay.rules, names, replay.events)).encode("utf-8-sig")
    filename = f"guandan-{replay.table_id}-{replay.number}.txt"
    caption = t(
        "Deal {n} as text. <code>guandan replay {file}</code> checks and prints it.", n=replay.number, file=filename
    )
    tap.services.replies.document(tap.chat_id, tap.thread_id, filename, content, caption)


async def _history(request: Request, page: int) -> Screen:
    group_id = request.chat_id if request.in_group else None

    def read(db: Connection) -> tuple[list[PastMatch], bool]:
        return history.matches(db, request.user.id, group_id, page)

    matches, older = await request.services.db.read(read)
    return history_screen(request.t, request.user.name, matches, page, older, request.services.links, request.in_group)


async def _screen(request: Request, table_id: int, number: int, step: int) -> Screen:
    screen = replay_screen(request.t, await _replay(request, table_id, number), step)
    return open_table.offered(request.t, request.services.links, screen, f"r{table_id}_{number}")


async def _replay(request: Request, table_id: int, number: int) -> Replay:
    if not await request.services.db.read(lambda db: history.may_replay(db, request.user.id, table_id)):
        raise _not_yours(request)
    if replay := await request.services.db.read(lambda db: history.replay(db, table_id, number)):
        return replay
    if await request.services.db.read(lambda db: held.holds(db, table_id)):
        raise held_back(request)
    raise Declined(request.t("Only a finished deal can be replayed."))


def _not_yours(request: Request) -> Declined:
    return Declined(
        request.t("A replay is for the deal's players and its group. Tap Replay under its result in that group.")
    )
