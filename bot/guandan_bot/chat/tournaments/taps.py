"""A tournament's buttons."""

from guandan_bot.chat.screen import UNKNOWN, TableTap, Tap


class TournamentTap(Tap, frozen=True):
    tournament: int


class Enter(TournamentTap, frozen=True, tag="tin"):
    pass


class Withdraw(TournamentTap, frozen=True, tag="tout"):
    confirmed: bool = False


class ShowEntry(TournamentTap, frozen=True, tag="tme"):
    pass


class FindPartner(TournamentTap, frozen=True, tag="tmate"):
    page: int = 0


class AskPartner(TournamentTap, frozen=True, tag="task"):
    user: int


class AnswerPartner(TournamentTap, frozen=True, tag="tans"):
    user: int
    accept: bool


class AcceptLink(TournamentTap, frozen=True, tag="tlink"):
    token: int


class Split(TournamentTap, frozen=True, tag="tsplit"):
    pass


class Start(TournamentTap, frozen=True, tag="tgo"):
    pass


class AddComputers(TournamentTap, frozen=True, tag="tbots"):
    pass


class Ready(TableTap, frozen=True, tag="tready"):
    pass


class OpenStandings(TournamentTap, frozen=True, tag="topen"):
    """Under a message that must stay as it is."""


class ShowStandings(TournamentTap, frozen=True, tag="trank"):
    page: int = 0


class RunAgain(TournamentTap, frozen=True, tag="tagain"):
    pass


class Export(TournamentTap, frozen=True, tag="tcsv"):
    pass


class PastEvents(Tap, frozen=True, tag="tpast"):
    page: int = 0


class Console(TournamentTap, frozen=True, tag="torg"):
    page: str = ""
    # An entry, a table or a list's page.
    item: int = 0
    # A member of that entry, or a side at that table.
    part: int = 0


class SetPlan(TournamentTap, frozen=True, tag="tset"):
    name: str
    word: str


class Remove(TournamentTap, frozen=True, tag="tkick"):
    user: int


class Pause(TournamentTap, frozen=True, tag="tpause"):
    on: bool


class WithdrawEntry(TournamentTap, frozen=True, tag="tdrop"):
    entry: int


class Substitute(TournamentTap, frozen=True, tag="tsub"):
    entry: int
    place: int
    user: int


class RoundTap(TournamentTap, frozen=True):
    round: int


class AddTime(RoundTap, frozen=True, tag="ttime"):
    in_all: int


class SkipBreak(RoundTap, frozen=True, tag="tnext"):
    pass


class Finish(RoundTap, frozen=True, tag="tend"):
    now: bool


class Forfeit(RoundTap, frozen=True, tag="tforf"):
    table: int
    side: int


class DraftResult(RoundTap, frozen=True, tag="tdraft"):
    table: int
    red: int
    blue: int


class Correct(RoundTap, frozen=True, tag="tfix"):
    table: int
    red: int
    blue: int
    winner: int = UNKNOWN
