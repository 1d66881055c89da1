"""/settings and /language."""

from msgspec.structs import replace

from guandan_bot.chat.guide import taps
from guandan_bot.chat.guide.handlers.start import welcome
from guandan_bot.chat.guide.screens import guide
from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, Router
from guandan_bot.chat.screen import Screen
from guandan_bot.locales import LANGUAGES, language_of, words
from guandan_bot.tables.options.language import set_for_group
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import seats

router = Router()


@router.command("settings")
@router.link("settings")
async def show_settings(message: MessageRequest) -> None:
    if message.in_group:
        seating.send_to_private(message, "settings")
    else:
        message.reply(guide.settings_screen(message.t, message.user.preferences))


@router.button(taps.Prefer)
async def prefer(tap: CallbackRequest, button: taps.Prefer) -> None:
    if tap.in_group or button.name not in guide.PREFERENCES:
        raise Refusal(Why.STALE)
    preferences = replace(tap.user.preferences, **{button.name: button.on})
    if preferences == tap.user.preferences:
        return
    tap.user = await tap.services.people.change(tap.user.id, preferences=preferences)
    tap.edit(guide.settings_screen(tap.t, preferences))
    if table := tap.services.tables.of_user(tap.user.id):
        await tap.act(table.id, seats.update)
        tap.services.presenter.hand(tap.user.id)


@router.command("language")
async def language_command(message: MessageRequest) -> None:
    if language := language_of(message.text) or next(
        (c for c, name in LANGUAGES.items() if name == message.text), None
    ):
        await _set_language(message, language)
        message.reply(_language_set(language))
    else:
        message.reply(guide.language_screen(await message.chat_words(), message.in_group))


@router.button(taps.SetLanguage)
async def language_tapped(tap: CallbackRequest, button: taps.SetLanguage) -> None:
    if button.language not in LANGUAGES:
        raise Refusal(Why.STALE)
    unchanged = not tap.in_group and tap.t.language == button.language
    await _set_language(tap, button.language)
    tap.tell(_language_set(button.language))
    if tap.in_group:
        tap.edit(Screen(_language_set(button.language)))
    elif not unchanged:
        tap.edit(guide.settings_screen(tap.t, tap.user.preferences) if button.in_settings else welcome(tap))


async def _set_language(request: Request, language: str) -> None:
    services, chat_id = request.services, request.chat_id
    if not request.in_group:
        request.user = await services.people.change(request.user.id, language=language)
        if services.tables.of_user(request.user.id):
            services.presenter.hand(request.user.id)
    else:
        await request.ask(lambda actor: set_for_group(services.tables, actor, chat_id, language))
    await services.menus.choose(chat_id, language)


def _language_set(language: str) -> str:
    t = words(language)
    return t("🌐 I will speak English here.")
