"""Where a table comes from. That decides its audience, its limits and who directs it."""

from typing import ClassVar

from msgspec import Struct


class Solo(Struct, frozen=True, tag="solo"):
    """One person against the computers."""

    # The player.
    id: int

    most_tables: ClassVar[int] = 8
    has_company: ClassVar[bool] = False

    @property
    def group_id(self) -> None:
        return None


class Group(Struct, frozen=True, omit_defaults=True, tag="group"):
    """Its members may sit and read the story, and its admins direct the table beside the host."""

    id: int
    topic: int | None = None
    title: str = ""

    most_tables: ClassVar[int] = 8
    has_company: ClassVar[bool] = True

    @property
    def group_id(self) -> int:
        return self.id


Origin = Solo | Group
