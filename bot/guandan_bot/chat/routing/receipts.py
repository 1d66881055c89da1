"""Performing a table's action for someone, and answering them."""

from guandan_bot.chat.routing.request import CallbackRequest, Request
from guandan_bot.chat.story.screens import notice_screen
from guandan_bot.tables.actions import Action
from guandan_bot.tables.change import Receipt
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Notice, Scene
from guandan_bot.wording.notices import notice_text

# The table then writes to the person: what leaving costs, or that they are admitted.
_FOLLOWED_BY_A_POST = (Notice.LEFT, Notice.JOINS_NEXT)


async def perform(request: Request, table: Table, action: Action) -> None:
    if receipt := await request.perform(table.id, action):
        await acknowledge(request, table, receipt)


async def acknowledge(request: Request, table: Table, receipt: Receipt) -> None:
    """Answer a request where it was made, unless the table's own posts do."""
    scene, own = Scene.of(table), request.services.tables.of_user(request.user.id)
    if isinstance(request, CallbackRequest):
        request.tell(notice_text(request.t, scene, receipt.news))
    elif request.in_group:
        if receipt.posted_in != request.chat_id:
            request.reply(notice_screen(await request.chat_words(), scene, receipt.news))
    elif own and own.id == table.id:
        # The panel shows the effect, and the command has pushed it up the chat.
        request.services.presenter.hand(request.user.id, resend_at_bottom=True)
    elif receipt.news.notice not in _FOLLOWED_BY_A_POST:
        request.tell(notice_text(request.t, scene, receipt.news))
