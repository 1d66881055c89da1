"""The buttons of lobbies, tables and menus."""

from guandan_bot.chat.screens.screen import Tap

# In a field that a button did not fill in.
UNKNOWN = -1


def known(field: int) -> int | None:
    return None if field == UNKNOWN else field


class NewTable(Tap, frozen=True, tag="new"):
    pass


class TableTap(Tap, frozen=True):
    table: int


class Join(TableTap, frozen=True, tag="join"):
    # The table's terms when the button was drawn.
    terms: int = UNKNOWN


class Sit(TableTap, frozen=True, tag="sit"):
    seat: int
    terms: int = UNKNOWN


class AcceptStake(TableTap, frozen=True, tag="agree"):
    terms: int


class AnswerLatecomer(TableTap, frozen=True, tag="admit"):
    user: int
    admit: bool


class SuspendAndJoin(TableTap, frozen=True, tag="aside"):
    pass


class Leave(TableTap, frozen=True, tag="leave"):
    pass


class Remove(TableTap, frozen=True, tag="kick"):
    user: int


class Start(TableTap, frozen=True, tag="start"):
    pass


class LobbyPage(TableTap, frozen=True, tag="page"):
    page: str


class SetOption(TableTap, frozen=True, tag="opt"):
    name: str
    word: str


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


class Rematch(TableTap, frozen=True, tag="again"):
    pass


class Review(TableTap, frozen=True, tag="coach"):
    deal: int


class TryAgain(TableTap, frozen=True, tag="retry"):
    """Under a reviewed position."""

    deal: int
    # Counted from the deal's start.
    decision: int


class DefaultsPage(Tap, frozen=True, tag="dpage"):
    page: str


class SetDefault(Tap, frozen=True, tag="dopt"):
    name: str
    word: str


class LockDefaults(Tap, frozen=True, tag="dlock"):
    on: bool


class PlaySolo(Tap, frozen=True, tag="solo"):
    # Start a new game even though one has been put aside.
    anew: bool = False


class FindPlayers(Tap, frozen=True, tag="find"):
    pass


class WithPartner(Tap, frozen=True, tag="fpair"):
    on: bool


class SamePartner(TableTap, frozen=True, tag="fsame"):
    """Under the result of a quick match."""


class CancelSearch(Tap, frozen=True, tag="fstop"):
    pass


class ReadyToPlay(TableTap, frozen=True, tag="fready"):
    """At a quick match."""


class Watch(TableTap, frozen=True, tag="watch"):
    pass


class SuspendAndWatch(TableTap, frozen=True, tag="asidew"):
    pass


class StopWatching(TableTap, frozen=True, tag="unwatch"):
    pass


class ShowHand(Tap, frozen=True, tag="hand"):
    pass


class Learn(Tap, frozen=True, tag="learn"):
    step: int = 1


class Prefer(Tap, frozen=True, tag="set"):
    name: str
    on: bool


class SetLanguage(Tap, frozen=True, tag="lang"):
    language: str
    in_settings: bool = False
