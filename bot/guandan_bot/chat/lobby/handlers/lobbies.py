"""A lobby's options, and Start."""

from guandan_bot.chat.lobby import taps
from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.lobby.screens.lobby import PAGES
from guandan_bot.chat.lobby.screens.option_pages import page_of
from guandan_bot.chat.routing.finding import linked_table
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Router
from guandan_bot.chat.screen import TableTap
from guandan_bot.tables import actions
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import lobby
from guandan_bot.wording.options import change_text

router = Router()


@router.button(taps.LobbyPage)
async def turn_page(tap: CallbackRequest, button: taps.LobbyPage) -> None:
    if button.page not in PAGES:
        raise Refusal(Why.STALE)
    await tap.act(button.table, lobby.turn_to, button.page)


@router.button(taps.SetOption)
async def set_option(tap: CallbackRequest, button: taps.SetOption) -> None:
    before = tap.services.tables.require(button.table).options
    after = await tap.act(button.table, lobby.set_option, button.name, button.word, page_of(button.name))
    text = change_text(tap.t, before, after, button.name)
    tap.tell(text, alert="\n" in text)


async def start_tapped(tap: CallbackRequest, button: TableTap) -> None:
    try:
        await tap.perform(button.table, actions.Start(without_kept=isinstance(button, taps.StartWithout)))
    except Refusal as refusal:
        seated = tap.user.id in tap.services.tables.require(button.table).seated
        if refusal.why is not Why.UNREACHABLE or tap.user.reachable or not seated:
            raise
        tap.open(f"go_{button.table}")


router.button(taps.Start)(start_tapped)
router.button(taps.StartWithout)(start_tapped)


@router.link("go")
async def start_link(message: MessageRequest) -> None:
    """Start the table of a host who tapped Start before ever opening the private chat."""
    table = linked_table(message)
    if table and message.user.id in table.seated and not table.match:
        await message.perform(table.id, actions.Start())
    else:
        await seating.arrive(message, table)
