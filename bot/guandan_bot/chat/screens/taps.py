"""The buttons of lobbies, tables and menus."""

from guandan_bot.chat.screens.screen import Tap


class NewTable(Tap, frozen=True, tag="new"):
    pass


class TableTap(Tap, frozen=True):
    table: int


class Join(TableTap, frozen=True, tag="join"):
    pass


class Sit(TableTap, frozen=True, tag="sit"):
    seat: int


class AsideAndJoin(TableTap, frozen=True, tag="aside"):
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


class EndTable(TableTap, frozen=True, tag="end"):
    now: bool


class PlayOn(TableTap, frozen=True, tag="stay"):
    pass


class Rematch(TableTap, frozen=True, tag="again"):
    pass


class Review(TableTap, frozen=True, tag="coach"):
    deal: int


class PlaySolo(Tap, frozen=True, tag="solo"):
    # Start a new game even though one has been put aside.
    anew: bool = False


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
