"""A play typed in the group, in reply to the bot. It is never played: its sender is shown the private chat."""

from guandan_bot.chat.handlers.recent import Recent
from guandan_bot.chat.handlers.request import Request
from guandan_bot.chat.screens import guide

POINT_EVERY = 120


class GroupPlays:
    def __init__(self) -> None:
        self._pointed = Recent(POINT_EVERY)

    async def point_to_private(self, request: Request) -> None:
        """From someone who only watches, cards are a remark."""
        services = request.services
        table = services.tables.of_user(request.user.id)
        if table and table.group_id == request.chat_id and self._pointed.add_if_new(request.user.id):
            t = services.people.words(await services.people.get(request.user.id))
            request.reply(guide.play_in_private_screen(t, request.user.name, services.links))
