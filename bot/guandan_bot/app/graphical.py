"""Connecting the graphical table to the rest of the bot."""

from dataclasses import dataclass

from guandan_bot.chat.routing.gate import Gate
from guandan_bot.chat.services import Services
from guandan_bot.tables.actor import Role
from guandan_bot.web.practice.pages import PracticePages
from guandan_bot.web.services import WebServices
from guandan_bot.web.viewers import ViewerRegistry


@dataclass
class _Membership:
    gate: Gate

    async def role_in(self, group_id: int, user_id: int) -> Role:
        return await self.gate.members.role_in(group_id, user_id)

    async def admits(self, user_id: int, *, opens_table: bool = False, like: int | None = None) -> bool:
        return await self.gate.admits_visitor(user_id, opens_table=opens_table, like=like)


def viewer_registry(services: Services, gate: Gate) -> ViewerRegistry:
    """Build the graphical table's services. The stored tables must have been restored first."""
    web_services = WebServices(
        tables=services.tables,
        tournaments=services.tournaments,
        people=services.people,
        practice=services.practice,
        coach=services.coach,
        spectators=services.spectators,
        talk=services.talk,
        membership=_Membership(gate),
        chat_link=services.links.private_chat,
    )
    registry = ViewerRegistry(web_services)
    PracticePages(registry).listen()
    return registry
