"""A tournament's buttons: one for each action, and those that only turn a page."""

from msgspec import defstruct, structs

from guandan_bot.chat.screen import UNKNOWN, TableTap, Tap
from guandan_bot.tournaments import (
    answers,
    claims,
    door,
    draws,
    entries,
    in_person,
    organiser,
    reserves,
    rulings,
    setup,
)
from guandan_bot.tournaments.lists import intake
from guandan_bot.tournaments.step import TournamentAction


class TournamentTap(Tap, frozen=True):
    tournament: int


class ShowEntry(TournamentTap, frozen=True, tag="tme"):
    pass


class FindPartner(TournamentTap, frozen=True, tag="tmate"):
    page: int = 0


class AddComputers(TournamentTap, frozen=True, tag="tbots"):
    pass


class OpenEntries(Tap, frozen=True, tag="tnew"):
    pass


class ChooseStart(TournamentTap, frozen=True, tag="twhen"):
    """Lead from the group to the menu's page for the start."""


class StartAt(TournamentTap, frozen=True, tag="tat"):
    # By the wall clock.
    moment: int


class GiveZone(TournamentTap, frozen=True, tag="tzone"):
    zone: str


class Ready(TableTap, frozen=True, tag="tready"):
    pass


class OpenStandings(TournamentTap, frozen=True, tag="topen"):
    """Show the standings in a new message, from one that must stay as it is."""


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


class DraftResult(TournamentTap, frozen=True, tag="tdraft"):
    """A result that the organiser is choosing. A level of 0 is still to be chosen."""

    round: int
    table: int
    red: int
    blue: int


class Correct(DraftResult, frozen=True, tag="tfix"):
    """The button for `SetResult`."""

    winner: int = UNKNOWN
    excuses: bool = False


class DraftReport(TournamentTap, frozen=True, tag="trep"):
    """A result that a player is choosing. A level of 0 is still to be chosen, and a table of 0 goes back."""

    round: int = 0
    table: int = 0
    ours: int = 0
    theirs: int = 0


class Report(DraftResult, frozen=True, tag="tsay"):
    """The button for `ReportResult`."""

    winner: int = UNKNOWN


class Score(Report, frozen=True, tag="tscore"):
    """An answer to a question about a typed result."""


class DropScore(Tap, frozen=True, tag="tnot"):
    pass


class OpenReport(TournamentTap, frozen=True, tag="tmine"):
    """Lead from the scoreboard to reporting one's own table."""


class ConfirmReport(TournamentTap, frozen=True, tag="tsame"):
    """From the scoreboard, agree with what one's opponents have reported."""

    # The latest report that the scoreboard shows.
    up_to: int


class SendList(TournamentTap, frozen=True, tag="tsend"):
    pass


class DoorCode(TournamentTap, frozen=True, tag="tqr"):
    pass


class LetIn(TournamentTap, frozen=True, tag="tlate"):
    """`Admit`, from the post that tells of a latecomer."""

    user: int


class FindGuest(TournamentTap, frozen=True, tag="tguest"):
    """Choose one's own name among the guests. With no page, the list opens in a new message."""

    page: int = UNKNOWN


class ManageGuests(TournamentTap, frozen=True, tag="tnames"):
    """The organiser's list of guests. With no page, it opens in a new message."""

    page: int = UNKNOWN


class AnswerClaim(TournamentTap, frozen=True, tag="tis"):
    user: int
    guest: int
    accept: bool
    # It is on the list of guests, and not on the claim's own post.
    listed: bool = False


class RemoveGuest(TournamentTap, frozen=True, tag="terase"):
    guest: int
    confirmed: bool = False


_TAGS: dict[type[TournamentAction], str] = {
    entries.Enter: "tin",
    entries.Withdraw: "tout",
    entries.AskPartner: "task",
    entries.AnswerPartner: "tans",
    entries.AcceptLink: "tlink",
    entries.SplitUp: "tsplit",
    entries.StandDown: "tdown",
    setup.SetPlan: "tset",
    setup.RemoveEntrant: "tkick",
    setup.StartTournament: "tgo",
    organiser.SetPaused: "tpause",
    organiser.AddTime: "ttime",
    organiser.SkipBreak: "tnext",
    organiser.WithdrawEntry: "tdrop",
    reserves.Substitute: "tsub",
    reserves.AddEntry: "tadd",
    rulings.AwardForfeit: "tforf",
    answers.AnswerRuling: "tyes",
    organiser.FinishEarly: "tend",
    entries.ComeBack: "tback",
    setup.BringBack: "tall",
    intake.AddListed: "tlist",
    claims.ClaimGuest: "tclaim",
    door.CheckIn: "there",
    door.SetPresent: "ttick",
    door.Admit: "tadmit",
    draws.Swap: "tswap",
    in_person.AcceptReports: "tokay",
}


def _tap_class(kind: type[TournamentAction], tag: str) -> type[TournamentTap]:
    """Make the button that carries an action: its tag, the tournament's id, and then the action's own fields."""
    fields = [(field.name, field.type, field.default) for field in structs.fields(kind)]
    made = defstruct(f"{kind.__name__}Tap", fields, bases=(TournamentTap,), frozen=True, tag=tag)
    assert issubclass(made, TournamentTap)
    return made


FOR_ACTION = {kind: _tap_class(kind, tag) for kind, tag in _TAGS.items()}
_ACTIONS = {tap: kind for kind, tap in FOR_ACTION.items()}


def tap_for(tournament_id: int, action: TournamentAction) -> TournamentTap:
    if isinstance(action, rulings.SetResult):
        winner = UNKNOWN if action.winner is None else action.winner
        return Correct(tournament_id, action.round, action.table, *(action.levels or (0, 0)), winner, action.excuses)
    if isinstance(action, in_person.ReportResult):
        winner = UNKNOWN if action.winner is None else action.winner
        return Report(tournament_id, action.round, action.table, *action.levels, winner)
    return FOR_ACTION[type(action)](tournament_id, *structs.astuple(action))


def action_of(tap: TournamentTap) -> TournamentAction:
    """Return the action that a button of `FOR_ACTION` carries."""
    return _ACTIONS[type(tap)](*structs.astuple(tap)[1:])
