"""Connecting the graphical table to the rest of the bot."""

from dataclasses import dataclass

from guandan_bot.chat.routing.gate import Gate
from guandan_bot.chat.services import Services
from guandan_bot.tables.actor import Role
from guandan_bot.web.hall import Hall
from guandan_bot.web.parts import Parts
from guandan_bot.web.practice.pages import PracticePages


@dataclass
class _Membership:
    gate: Gate

    async def role_in(self, group_id: int, user_id: int) -> Role:
        return await self.gate.members.role_in(group_id, user_id)

    async def admits(self, user_id: int, *, opens_table: bool = False, like: int | None = None) -> bool:
        return await self.gate.admits_visitor(user_id, opens_table=opens_table, like=like)


def hall_for(services: Services, gate: Gate) -> Hall:
    """The stored tables must be back first."""
    parts = Parts(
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
    hall = Hall(parts)
    PracticePages(hall).listen()
    return hall
