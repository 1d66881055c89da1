"""The commands, for /help and for Telegram's menus."""

import logging
from functools import partial

from telegram import (
    BotCommand,
    BotCommandScopeAllGroupChats,
    BotCommandScopeAllPrivateChats,
    MenuButtonWebApp,
    WebAppInfo,
)

from guandan_bot.chat.delivery.errors import Rejected, retrying
from guandan_bot.chat.guide.screens.guide import Command
from guandan_bot.chat.services import Services
from guandan_bot.locales import N_, words
from guandan_bot.wording.markup import plain

log = logging.getLogger(__name__)

COMMANDS: list[Command] = [
    ("new", N_("Open a table"), True, True),
    ("join", N_("Take a free seat, or ask to play from the next deal"), True, False),
    ("find", N_("Find people for a short match"), False, True),
    ("hand", N_("Show my cards"), True, True),
    ("last", N_("Show the last trick"), False, True),
    ("auto", N_("Let the computer play for me, or stop it"), True, True),
    ("pause", N_("Pause the table"), True, True),
    ("resume", N_("Go on after a pause or an adjournment"), True, True),
    ("leave", N_("Leave the table, which costs a match in play"), True, True),
    ("end", N_("Ask to end the match"), True, True),
    ("adjourn", N_("Ask to keep the match for another day"), True, True),
    ("resign", N_("Ask my partner to resign the match"), True, True),
    ("tournament", N_("Run a tournament, or show the one in play"), True, True),
    ("standings", N_("The tournament's standings"), True, True),
    ("review", N_("Review my last deal"), False, True),
    ("puzzle", N_("Solve an endgame puzzle"), True, True),
    ("stats", N_("Your statistics, or those of whoever you reply to"), True, True),
    ("leaderboard", N_("Rankings by rating, points and coins"), True, True),
    ("checkin", N_("Collect today's coins"), True, True),
    ("history", N_("Recent matches and replays"), True, True),
    ("themes", N_("Looks for your cards and table"), False, True),
    ("timezone", N_("When this group's week closes"), True, False),
    ("privacy", N_("What this bot stores"), True, True),
    ("forgetme", N_("Remove your name and records"), False, True),
    ("learn", N_("Learn the game"), False, True),
    ("rules", N_("This table's rules"), True, True),
    ("defaults", N_("This group's default options"), True, False),
    ("settings", N_("My settings"), False, True),
    ("language", N_("语言 · Language"), True, True),
    ("help", N_("How to play"), True, True),
]


def commands_in(language: str, in_group: bool) -> list[BotCommand]:
    t = words(language)
    return [
        BotCommand(name, plain(t(about)))
        for name, about, for_groups, for_private in COMMANDS
        if (for_groups if in_group else for_private)
    ]


async def set_menus(services: Services) -> None:
    """Set the command menus. Telegram knows only two-letter languages, so one Chinese script has to serve for both."""
    default = services.settings.language
    for code, language in ((None, default), ("en", "en"), ("zh", "zh_Hans" if default == "en" else default)):
        for in_group, scope in ((True, BotCommandScopeAllGroupChats()), (False, BotCommandScopeAllPrivateChats())):
            commands = commands_in(language, in_group)
            try:
                await retrying(partial(services.api.bot.set_my_commands, commands, scope, code), longest=10)
            except Rejected as error:
                log.warning("Telegram refused a command menu (%s).", error)
    if web := services.settings.web:
        t = words(default)
        button = MenuButtonWebApp(t("Open table"), WebAppInfo(web.url))
        try:
            await retrying(partial(services.api.bot.set_chat_menu_button, menu_button=button), longest=10)
        except Rejected as error:
            log.warning("Telegram refused the menu button (%s). Check GUANDAN_WEB_URL.", error)
