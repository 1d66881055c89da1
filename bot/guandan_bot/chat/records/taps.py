"""The buttons of the records. Every tag starts with `r`."""

from typing import ClassVar

from guandan_bot.chat.screen import Tap


class ShowStats(Tap, frozen=True, tag="rs"):
    account: int
    # Proof that the bot offered this account's statistics in this chat.
    seal: int
    everywhere: bool
    computers: bool


class ShowBoard(Tap, frozen=True, tag="rb"):
    everywhere: bool
    weekly: bool
    measure: int
    # The line that the page adjoins; account 0 asks for the top.
    score: int = 0
    account: int = 0
    up: bool = False


class ListMe(Tap, frozen=True, tag="rl"):
    """Show or hide the person's name on the board for everywhere, which is then drawn again."""

    listed: bool
    weekly: bool
    measure: int


class ShowHistory(Tap, frozen=True, tag="rh"):
    page: int


class OpenReplay(Tap, frozen=True, tag="ro"):
    table: int
    deal: int


class StepReplay(Tap, frozen=True, tag="rp"):
    table: int
    deal: int
    step: int


class ExportDeal(Tap, frozen=True, tag="rx"):
    table: int
    deal: int


class ShowTheme(Tap, frozen=True, tag="rt"):
    theme: str


class TakeTheme(Tap, frozen=True, tag="ru"):
    theme: str
    # What the button said, so that nobody pays a price that they did not see.
    price: int


class SetZone(Tap, frozen=True, tag="rz"):
    zone: str


class Forget(Tap, frozen=True, tag="rf"):
    stores_sender: ClassVar[bool] = False
    asked_at: int


class KeepMe(Tap, frozen=True, tag="rk"):
    stores_sender: ClassVar[bool] = False
