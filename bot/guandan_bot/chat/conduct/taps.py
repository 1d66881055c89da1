"""The buttons for 托管, pauses and votes."""

from guandan_bot.chat.screen import UNKNOWN, TableTap, Tap


class Auto(TableTap, frozen=True, tag="auto"):
    on: bool


class Resume(TableTap, frozen=True, tag="go"):
    pass


class WaitLonger(TableTap, frozen=True, tag="wait"):
    pass


class EndTable(TableTap, frozen=True, tag="end"):
    now: bool
    # The deal that the vote is about; 0 for a lobby.
    deal: int = UNKNOWN


class PlayOn(TableTap, frozen=True, tag="stay"):
    deal: int = UNKNOWN


class ShowHand(Tap, frozen=True, tag="hand"):
    pass
