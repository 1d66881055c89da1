"""/defaults: the options that a group's new tables start from."""

from collections.abc import Callable

from guandan_bot.chat.lobby import taps
from guandan_bot.chat.lobby.screens.option_pages import MAIN, OPTION_PAGES, defaults_screen, page_of
from guandan_bot.chat.parsing.table_options import read_table_options
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, Router
from guandan_bot.tables.options import Options, choose, defaults
from guandan_bot.tables.options.defaults import Defaults
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.wording.options import change_text

router = Router()


@router.command("defaults")
async def defaults_command(message: MessageRequest) -> None:
    t = message.t
    if not message.in_group:
        raise Declined(t("Defaults belong to a group, so send this there. Here I remember your last game's options."))
    typed = read_table_options(t, message.text)
    remark = typed.remark(t("Tap <b>Options</b> under /defaults to choose by buttons."))
    if typed.choices:
        current = await _change(message, typed.apply)
    else:
        current = await message.services.db.read(lambda db: defaults.of_origin(db, message.chat_id))
    message.reply(defaults_screen(await message.chat_words(), current))
    if remark:
        message.reply(remark)


@router.button(taps.DefaultsPage)
async def turn_defaults_page(tap: CallbackRequest, button: taps.DefaultsPage) -> None:
    if button.page not in (MAIN, *OPTION_PAGES):
        raise Refusal(Why.STALE)
    current = await tap.ask(lambda actor: tap.services.db.read(lambda db: defaults.to_edit(db, actor, tap.chat_id)))
    tap.edit(defaults_screen(await tap.chat_words(), current, button.page))


@router.button(taps.SetDefault)
async def set_default(tap: CallbackRequest, button: taps.SetDefault) -> None:
    before = await tap.services.db.read(lambda db: defaults.of_origin(db, tap.chat_id))
    current = await _change(tap, lambda options: choose(options, button.name, button.word))
    text = change_text(tap.t, before.options, current.options, button.name)
    tap.tell(text, alert="\n" in text)
    tap.edit(defaults_screen(await tap.chat_words(), current, page_of(button.name)))


@router.button(taps.LockDefaults)
async def lock(tap: CallbackRequest, button: taps.LockDefaults) -> None:
    current = await _change(tap, lambda options: options, button.on)
    tap.edit(defaults_screen(await tap.chat_words(), current))


async def _change(request: Request, edit: Callable[[Options], Options], locked: bool | None = None) -> Defaults:
    return await request.ask(
        lambda actor: request.write(lambda db: defaults.change(db, actor, request.chat_id, edit, locked))
    )
