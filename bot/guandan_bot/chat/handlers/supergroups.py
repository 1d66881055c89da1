"""Finding out that a group has become a supergroup, as Telegram's word of it may come last, or never."""

from guandan_bot.chat.handlers.housekeeping import follow_group
from guandan_bot.chat.services import Services

_SUPERGROUPS = -(10**12)


def is_supergroup(chat_id: int) -> bool:
    return chat_id < _SUPERGROUPS


async def follow_if_moved(services: Services, group_id: int) -> None:
    """Raises Trouble if Telegram does not say."""
    if new_id := await services.api.supergroup_of(group_id):
        await follow_group(services, group_id, new_id)
