"""Performing a table's action for someone, and answering them."""

from guandan_bot.chat.routing.request import CallbackRequest, Request
from guandan_bot.chat.story.screens import notice_screen
from guandan_bot.tables.actions import Action
from guandan_bot.tables.change import Receipt
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Scene
from guandan_bot.wording.notices import notice_text


async def perform(request: Request, table: Table, action: Action) -> None:
    if receipt := await request.perform(table.id, action):
        await acknowledge(request, table, receipt)


async def acknowledge(request: Request, table: Table, receipt: Receipt) -> None:
    """Answer a request where it was made, whatever the table posts."""
    scene = Scene.of(table)
    if isinstance(request, CallbackRequest):
        request.tell(notice_text(request.t, scene, receipt.news))
    elif not request.in_group:
        # The panel shows the effect, and the command has pushed it up the chat.
        request.services.presenter.hand(request.user.id, resend_at_bottom=True)
    elif receipt.posted_in != request.chat_id:
        request.reply(notice_screen(await request.chat_words(), scene, receipt.news))
