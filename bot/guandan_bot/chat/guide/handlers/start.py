"""/start, /help and /rules."""

from guandan_bot.chat.guide.handlers.menus import COMMANDS
from guandan_bot.chat.guide.screens import guide
from guandan_bot.chat.guide.screens.rules import rules_screen
from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.routing.request import Declined, MessageRequest, Request, Router
from guandan_bot.chat.screen import Screen
from guandan_bot.chat.tournaments.handlers import console
from guandan_bot.tables.options import defaults

router = Router()


@router.command("start")
async def start(message: MessageRequest) -> None:
    invited = [
        table
        for table in message.services.tables.all()
        if message.user.id in table.seating.invited and None in table.players
    ]
    if invited and not message.services.tables.of_user(message.user.id) and not invited[-1].match:
        await seating.arrive(message, invited[-1])
    else:
        message.reply(welcome(message))
        message.services.scoreboards.invite_again(message.user.id)


@router.command("help")
async def show_help(message: MessageRequest) -> None:
    message.reply(guide.help_screen(await message.chat_words(), message.services.links, COMMANDS, message.in_group))


async def unknown_command(message: MessageRequest) -> None:
    t = message.t
    raise Declined(
        t(
            "I do not know that command. {help} lists them.",
            help=message.services.links.command("help", message.in_group),
        )
    )


@router.command("rules")
async def show_rules(message: MessageRequest) -> None:
    table = message.services.tables.of_user(message.user.id)
    if message.in_group and not (table and table.group_id == message.chat_id):
        table = next(iter(message.services.tables.of_origin(message.chat_id)), None)
    usual = await message.services.db.read(lambda db: defaults.for_host(db, message.chat_id, message.user.id))
    options = console.options_meant(message) or (table and table.options)
    message.reply(rules_screen(await message.chat_words(), options or usual.options, of_table=options is not None))


def welcome(request: Request) -> Screen:
    tables, user = request.services.tables, request.player
    seated = bool(tables.of_user(user.id) or tables.joined_late_by(user.id))
    return guide.welcome_screen(request.t, request.services.links, user, tables.holding(user.id), seated=seated)
