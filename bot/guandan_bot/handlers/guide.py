"""/start, /help, /rules, the lesson, /settings and /language."""

from contextlib import suppress

from msgspec.structs import replace

from guandan_bot.handlers import opening, seating
from guandan_bot.handlers.desks import LessonDesk
from guandan_bot.handlers.menus import COMMANDS
from guandan_bot.handlers.request import Declined, Request, Said, Tapped
from guandan_bot.handlers.routes import routes
from guandan_bot.locales import LANGUAGES, language_of, words
from guandan_bot.screens import guide, lesson, taps
from guandan_bot.screens.rules import rules_screen
from guandan_bot.screens.screen import Screen
from guandan_bot.services import Services
from guandan_bot.tables import seats
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data import groups


class Greeter:
    """Adding the bot by a link both adds it and sends /start, and the group needs one greeting."""

    def __init__(self, bot: Services) -> None:
        self._bot = bot
        self._greeted: dict[int, float] = {}

    async def greet(self, request: Request, *, unless_just_greeted: bool) -> None:
        now = self._bot.now()
        self._greeted = {chat: at for chat, at in self._greeted.items() if now - at < 60}
        if not (unless_just_greeted and request.chat_id in self._greeted):
            self._greeted[request.chat_id] = now
            request.reply(guide.greeting_screen(await request.chat_words(), self._bot.links))


@routes.command("start")
async def start(said: Said) -> None:
    word, _, said.text = said.text.partition("_")
    invited = [table for table in said.bot.tables.all() if said.user.id in table.invited and None in table.players]
    if word in routes.links:
        await routes.links[word](said)
    elif invited and not said.bot.tables.of_user(said.user.id) and not invited[-1].match:
        await seating.arrive(said, invited[-1])
    else:
        said.reply(_welcome(said))


@routes.command("help")
async def show_help(said: Said) -> None:
    said.reply(guide.help_screen(await said.chat_words(), said.bot.links, COMMANDS, said.in_group))


async def unknown_command(said: Said) -> None:
    t = said.t
    raise Declined(
        t("I do not know that command. {help} lists them.", help=said.bot.links.command("help", said.in_group))
    )


@routes.command("rules")
async def show_rules(said: Said) -> None:
    table = said.bot.tables.of_user(said.user.id)
    if said.in_group and not (table and table.chat_id == said.chat_id):
        table = next(iter(said.bot.tables.in_chat(said.chat_id)), None)
    options = table.options if table else await opening.last_options(said)
    said.reply(rules_screen(await said.chat_words(), options, of_table=table is not None))


@routes.command("learn")
@routes.link("learn")
async def learn_said(said: Said) -> None:
    if said.in_group:
        seating.send_to_private(said, "learn")
    else:
        _learn(said, 1)


@routes.button(taps.Learn)
async def learn_tapped(tap: Tapped, button: taps.Learn) -> None:
    if tap.in_group:
        raise Refusal(Why.STALE)
    _learn(tap, button.step)


@routes.command("settings")
@routes.link("settings")
async def show_settings(said: Said) -> None:
    if said.in_group:
        seating.send_to_private(said, "settings")
    else:
        said.reply(guide.settings_screen(said.t, said.user.preferences))


@routes.button(taps.Prefer)
async def prefer(tap: Tapped, button: taps.Prefer) -> None:
    if tap.in_group or button.name not in guide.PREFERENCES:
        raise Refusal(Why.STALE)
    preferences = replace(tap.user.preferences, **{button.name: button.on})
    if preferences == tap.user.preferences:
        return
    await tap.bot.people.change(tap.user.id, preferences=preferences)
    tap.edit(guide.settings_screen(tap.t, preferences))
    if table := tap.bot.tables.of_user(tap.user.id):
        await tap.apply(table.id, lambda change: seats.update(change, tap.player, preferences.auto_pass))
        tap.bot.presenter.hand(tap.user.id)


@routes.command("language")
async def language_said(said: Said) -> None:
    if language := language_of(said.text) or next((c for c, name in LANGUAGES.items() if name == said.text), None):
        await _set_language(said, language)
        said.reply(_language_set(language))
    else:
        said.reply(guide.language_screen(await said.chat_words(), said.in_group))


@routes.button(taps.SetLanguage)
async def language_tapped(tap: Tapped, button: taps.SetLanguage) -> None:
    if button.language not in LANGUAGES:
        raise Refusal(Why.STALE)
    unchanged = not tap.in_group and tap.t.language == button.language
    await _set_language(tap, button.language)
    tap.tell(_language_set(button.language))
    if tap.in_group:
        tap.edit(Screen(_language_set(button.language)))
    elif not unchanged:
        tap.edit(guide.settings_screen(tap.t, tap.user.preferences) if button.in_settings else _welcome(tap))


async def _set_language(request: Request, language: str) -> None:
    bot, chat_id = request.bot, request.chat_id
    if not request.in_group:
        request.user = await bot.people.change(request.user.id, language=language)
        if bot.tables.of_user(request.user.id):
            bot.presenter.hand(request.user.id)
        return
    tables = bot.tables.in_chat(chat_id)
    if tables and all(table.host != request.user.id for table in tables) and not await request.is_admin():
        raise Refusal(Why.HOST_ONLY)
    await request.write(lambda db: groups.change(db, chat_id, language=language))
    for table in tables:
        with suppress(Refusal):
            await bot.tables.apply(table.id, lambda change: setattr(change.table, "language", language))


def _language_set(language: str) -> str:
    t = words(language)
    return t("🌐 I will speak English here.")


def _welcome(request: Request) -> Screen:
    seated, aside = request.bot.tables.of_user(request.user.id), opening.solo_put_aside(request)
    return guide.welcome_screen(request.t, request.bot.links, seated=bool(seated), put_aside=bool(aside))


def _learn(request: Request, step: int) -> None:
    request.bot.pickers.end_lesson(request.user.id)
    picker = LessonDesk(request, step).picker
    request.bot.pickers.keep(request.user.id, picker)
    request.reply(lesson.lesson_screen(request.t, step, picker))
