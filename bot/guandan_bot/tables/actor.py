"""Who asks something of a table."""

from dataclasses import dataclass
from enum import Enum, auto

from guandan_bot.tables.model import Player


class Role(Enum):
    """A person's standing in a table's group."""

    ADMIN = auto()
    MEMBER = auto()
    OUTSIDER = auto()
    # The front end asked, and was not told.
    UNDISCLOSED = auto()


class RoleNeeded(Exception):
    """Nothing was changed. The front end finds the actor's role in this group, and asks again."""

    def __init__(self, group_id: int) -> None:
        super().__init__(group_id)
        self.group_id = group_id


@dataclass(frozen=True)
class Actor:
    # An anonymous admin's id is 0.
    player: Player
    # The group in which they ask; None in private.
    group_id: int | None = None
    # Stored with the step, so that a crash cannot repeat it.
    request_id: int | None = None
    auto_pass: bool = False
    # None until a rule needs it, as finding it out costs a call.
    role: Role | None = None

    @property
    def id(self) -> int:
        return self.player.id

    def is_in(self, group_id: int | None) -> bool:
        return group_id is not None and group_id == self.group_id

    def role_in(self, group_id: int) -> Role:
        if self.role is None:
            raise RoleNeeded(group_id)
        return self.role

    def is_admin_of(self, group_id: int | None) -> bool:
        """Whether they act as the group's admin, which they do only in what they ask there."""
        return group_id is not None and self.is_in(group_id) and self.role_in(group_id) is Role.ADMIN
