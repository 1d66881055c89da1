"""/leaderboard."""

from sqlite3 import Connection

from msgspec.structs import replace

from guandan_bot.chat.records.screens.boards import board_screen, own_rank, shows_own_rank
from guandan_bot.chat.records.taps import ListMe, ShowBoard
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, stale
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen
from guandan_data.records import accounts, boards, weeks
from guandan_data.records.accounts import Person
from guandan_data.records.boards import ALL_TIME, EVERYWHERE, Board, Measure, Page

router = Router()


@router.command("leaderboard")
async def show_board(message: MessageRequest) -> None:
    scope = message.chat_id if message.in_group else EVERYWHERE
    now = message.services.now()

    def liveliest(db: Connection) -> ShowBoard:
        for week in (weeks.current(db, scope, now), ALL_TIME):
            for measure in (Measure.RATING, Measure.POINTS, Measure.COMPUTER_POINTS):
                if boards.size(db, Board(scope, week, measure)):
                    return ShowBoard(not message.in_group, week != ALL_TIME, measure)
        return ShowBoard(not message.in_group, True, Measure.RATING)

    screen, _ = await _view(message, await message.services.db.read(liveliest))
    message.reply(screen)


@router.button(ShowBoard)
async def switch_board(tap: CallbackRequest, button: ShowBoard) -> None:
    if button.measure not in list(Measure):
        raise stale(tap)
    screen, aside = await _view(tap, button)
    tap.tell(aside)
    tap.edit(screen)


@router.button(ListMe)
async def list_me(tap: CallbackRequest, button: ListMe) -> None:
    if button.measure not in list(Measure):
        raise stale(tap)
    await tap.write(lambda db: accounts.set_listed(db, tap.user.id, button.listed))
    t = tap.t
    if button.listed:
        tap.tell(t("The board for everywhere now names you."))
    else:
        tap.tell(t("The board for everywhere does not name you."))
    screen, _ = await _view(tap, ShowBoard(True, button.weekly, button.measure))
    tap.edit(screen)


async def _view(request: Request, view: ShowBoard) -> tuple[Screen, str]:
    """The board, and for the asker alone their own rank where the board cannot show it."""
    scope = EVERYWHERE if view.everywhere or not request.in_group else request.chat_id
    now = request.services.now()

    def read(db: Connection) -> tuple[Board, Page, Person]:
        board = Board(scope, weeks.current(db, scope, now) if view.weekly else ALL_TIME, Measure(view.measure))
        account = accounts.find(db, request.user.id) or 0
        edge = (view.score, view.account) if view.account else None
        return board, boards.page(db, board, account, edge, view.up), accounts.person(db, account)

    board, page, person = await request.services.db.read(read)
    asker = None if request.anonymous else replace(person, name=request.user.name)
    screen = board_screen(await request.chat_words(), board, page, asker, request.in_group)
    if asker is None or shows_own_rank(board, asker, request.in_group):
        return screen, ""
    t = request.t
    return screen, own_rank(t, board, page, t("You"))
