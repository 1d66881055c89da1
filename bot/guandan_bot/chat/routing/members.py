"""Whether someone who writes in private belongs to a group of GUANDAN_GROUPS."""

import asyncio
from enum import Enum, auto

from guandan_bot.chat.delivery.errors import Moved, Trouble
from guandan_bot.chat.routing.housekeeping import follow_group
from guandan_bot.chat.services import Services
from guandan_bot.runtime.caches import ExpiringSet
from guandan_bot.tables.actor import Role
from guandan_data import groups

# How long Telegram's word is kept. A stranger may be about to join.
MEMBER_FOR, STRANGER_FOR = 300, 30
SEEN_FOR = 30 * 24 * 3600


class Standing(Enum):
    MEMBER = auto()
    STRANGER = auto()
    # Telegram would not or could not say, and we have no sign of our own.
    UNCONFIRMED = auto()


class Members:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._known = {
            Standing.MEMBER: ExpiringSet(MEMBER_FOR),
            Standing.STRANGER: ExpiringSet(STRANGER_FOR),
            Standing.UNCONFIRMED: ExpiringSet(STRANGER_FOR),
        }
        self._seen = ExpiringSet(SEEN_FOR)
        self._seen_leaving = ExpiringSet(SEEN_FOR)

    def saw(self, user_id: int) -> None:
        """They have used the bot in a listed group."""
        self._seen.add(user_id)
        self._seen_leaving.discard(user_id)
        self.forget_refusal(user_id)

    def forget_refusal(self, user_id: int) -> None:
        self._known[Standing.STRANGER].discard(user_id)
        self._known[Standing.UNCONFIRMED].discard(user_id)

    def left_a_group(self, user_id: int) -> None:
        self._seen.discard(user_id)
        self._seen_leaving.add(user_id)
        self._known[Standing.MEMBER].discard(user_id)

    async def standing(self, user_id: int, listed: list[int]) -> Standing:
        for standing, people in self._known.items():
            if user_id in people:
                return standing
        standing = await self._find(user_id, listed)
        self._known[standing].add(user_id)
        return standing

    async def _find(self, user_id: int, listed: list[int]) -> Standing:
        roles = await asyncio.gather(*(self.role_in(group_id, user_id) for group_id in listed))
        if Role.ADMIN in roles or Role.MEMBER in roles:
            self._seen.add(user_id)
            return Standing.MEMBER
        undisclosed = [group_id for group_id, role in zip(listed, roles, strict=True) if role is Role.UNDISCLOSED]
        if not undisclosed:
            self._seen.discard(user_id)
            return Standing.STRANGER
        if user_id in self._seen:
            return Standing.MEMBER
        played = await self._services.db.read(lambda db: groups.played_in(db, user_id))
        has_sign = user_id not in self._seen_leaving and played.intersection(undisclosed)
        return Standing.MEMBER if has_sign else Standing.UNCONFIRMED

    async def role_in(self, group_id: int, user_id: int) -> Role:
        try:
            return await self._services.api.role_in(group_id, user_id)
        except Moved as moved:
            await follow_group(self._services, group_id, moved.chat_id)
            return await self.role_in(moved.chat_id, user_id)
        except Trouble:
            return Role.UNDISCLOSED
