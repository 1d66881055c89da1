"""Open table, tapped in a group. Without a main Mini App it leads through the private chat."""

import re

from guandan_bot.chat.mini_app.screens import doorway_screen
from guandan_bot.chat.routing.request import MessageRequest, Router
from guandan_bot.tables.refusal import Refusal, Why

router = Router()
_ADDRESS = re.compile(r"\w{0,40}", re.ASCII)


@router.link("table")
async def table_link(message: MessageRequest) -> None:
    links = message.services.links
    if not (links.table_url and _ADDRESS.fullmatch(message.text)):
        raise Refusal(Why.STALE)
    message.reply(doorway_screen(message.t, links, message.text))
