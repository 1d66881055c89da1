"""The buttons of a table's actions: which button each action gets, and which action each button asks for."""

from guandan_bot.chat.lobby import taps as lobby
from guandan_bot.chat.screen import UNKNOWN, TableTap, Tap, known
from guandan_bot.tables import actions
from guandan_bot.tables.actions import Action
from guandan_bot.tables.model import Motion


class ShowHand(Tap, frozen=True, tag="hand"):
    pass


class Auto(TableTap, frozen=True, tag="auto"):
    on: bool


class PauseTable(TableTap, frozen=True, tag="hold"):
    pass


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


class Vote(TableTap, frozen=True, tag="vote"):
    """For a motion that has no button of its own."""

    motion: Motion
    deal: int


class AskFirst(TableTap, frozen=True, tag="sure"):
    """It brings up the question that comes before a vote is begun or, with no motion, before a match is left."""

    motion: str = ""


class Answer(TableTap, frozen=True, tag="yes"):
    """Under that question. In a group only the person who was asked may answer."""

    user: int
    yes: bool
    motion: str
    deal: int


def tap_for(table: int, action: Action) -> TableTap:
    """Return the button that asks for an action. Leaving a match is asked about when its button is tapped."""
    match action:
        case actions.Join(seat, terms):
            terms = UNKNOWN if terms is None else terms
            return lobby.Join(table, terms) if seat is None else lobby.Sit(table, seat, terms)
        case actions.MoveTo(seat):
            return lobby.Sit(table, seat)
        case actions.Leave(forfeit):
            return AskFirst(table) if forfeit else lobby.Leave(table)
        case actions.Remove(user):
            return lobby.Remove(table, user)
        case actions.AcceptStake(terms):
            return lobby.AcceptStake(table, terms)
        case actions.Start(without_kept):
            return lobby.StartWithout(table) if without_kept else lobby.Start(table)
        case actions.AnswerLatecomer(user, admit):
            return lobby.AnswerLatecomer(table, user, admit)
        case actions.StepAway(on):
            return Auto(table, on)
        case actions.PauseTable():
            return PauseTable(table)
        case actions.Resume():
            return Resume(table)
        case actions.WaitLonger():
            return WaitLonger(table)
        case actions.Vote(motion, deal):
            return _vote_tap(table, motion, UNKNOWN if deal is None else deal)
        case actions.Rematch():
            return lobby.Rematch(table)


def action_of(tap: TableTap) -> Action:
    """Return the action of a button that needs no more than performing. Seats, Start and Rematch have handlers."""
    match tap:
        case lobby.Leave():
            return actions.Leave()
        case lobby.Remove(_, user):
            return actions.Remove(user)
        case lobby.AcceptStake(_, terms):
            return actions.AcceptStake(terms)
        case lobby.AnswerLatecomer(_, user, admit):
            return actions.AnswerLatecomer(user, admit)
        case Auto(_, on):
            return actions.StepAway(on)
        case PauseTable():
            return actions.PauseTable()
        case Resume():
            return actions.Resume()
        case WaitLonger():
            return actions.WaitLonger()
        case EndTable(_, now, deal):
            return actions.Vote(Motion.VOID if now else Motion.END, known(deal))
        case PlayOn(_, deal):
            return actions.Vote(Motion.PLAY_ON, known(deal))
        case Vote(_, motion, deal):
            return actions.Vote(motion, deal)
    raise TypeError(f"{tap} has a handler of its own")


# The buttons that `action_of` reads.
PLAIN = (
    *(lobby.Leave, lobby.Remove, lobby.AcceptStake, lobby.AnswerLatecomer),
    *(Auto, PauseTable, Resume, WaitLonger, EndTable, PlayOn, Vote),
)


def _vote_tap(table: int, motion: Motion, deal: int) -> TableTap:
    if motion in (Motion.END, Motion.VOID):
        return EndTable(table, motion is Motion.VOID, deal)
    return PlayOn(table, deal) if motion is Motion.PLAY_ON else Vote(table, motion, deal)
