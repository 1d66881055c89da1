"""What a person can do at a table, worked out once. A front end draws `available`, and hands one back to `perform`.

An action is offered exactly when its own check passes. What the table cannot know (a balance, a seat elsewhere, who
belongs to the group, whom the chat can reach) is checked only when it is performed, so that the refusal can explain.
"""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import Struct

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.change import Change, Receipt
from guandan_bot.tables.conduct import away, pause, votes
from guandan_bot.tables.model import Motion, Player, Table
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.seating import admission, latecomers, lobby, opening, seats, stakes
from guandan_engine.cards import SEATS, Seat

# Any member of a table's group who has no part in it.
_PASSER_BY = Player(-1, "")


class _Action(Struct, frozen=True):
    """`check` raises Refusal unless the person may do it, and `apply` checks again and does it."""


class Join(_Action, frozen=True, tag="join"):
    """Sit down, say Ready, come back to one's seat, or ask to play from the next deal."""

    seat: int | None = None
    # The revision of the terms that the button showed.
    terms: int | None = None

    def check(self, table: Table, actor: Actor) -> None:
        admission.seats_for(table, actor.id)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return seats.sit(change, actor, self.seat, self.terms)


class Leave(_Action, frozen=True, tag="leave"):
    """Get up. Without `forfeit` it is refused wherever it would cost the match, so that the player is asked first."""

    forfeit: bool = False

    def check(self, table: Table, actor: Actor) -> None:
        seats.check_leave(table, actor, self.forfeit)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return seats.leave(change, actor, self.forfeit)


class MoveTo(_Action, frozen=True, tag="move_to"):
    seat: Seat

    def check(self, table: Table, actor: Actor) -> None:
        lobby.check_move(table, actor, self.seat)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return lobby.move_to(change, actor, self.seat)


class Remove(_Action, frozen=True, tag="remove"):
    user: int

    def check(self, table: Table, actor: Actor) -> None:
        lobby.check_remove(table, actor, self.user)

    def apply(self, change: Change, actor: Actor) -> None:
        lobby.remove(change, actor, self.user)


class AcceptStake(_Action, frozen=True, tag="accept_stake"):
    terms: int

    def check(self, table: Table, actor: Actor) -> None:
        stakes.check_accept(table, actor, self.terms)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return stakes.accept(change, actor, self.terms)


class Start(_Action, frozen=True, tag="start"):
    # Give the seats that a rematch still keeps to computers.
    without_kept: bool = False

    def check(self, table: Table, actor: Actor) -> None:
        lobby.check_start(table, actor, self.without_kept)

    def apply(self, change: Change, actor: Actor) -> None:
        lobby.start(change, actor, self.without_kept)


class AnswerLatecomer(_Action, frozen=True, tag="answer_latecomer"):
    user: int
    admit: bool

    def check(self, table: Table, actor: Actor) -> None:
        latecomers.check_answer(table, actor, self.user)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return latecomers.answer(change, actor, self.user, self.admit)


class StepAway(_Action, frozen=True, tag="step_away"):
    """Turn 托管 on or off."""

    on: bool

    def check(self, table: Table, actor: Actor) -> None:
        away.check(table, actor, self.on)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return away.switch(change, actor, self.on)


class PauseTable(_Action, frozen=True, tag="pause"):
    def check(self, table: Table, actor: Actor) -> None:
        pause.check_pause(table, actor)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return pause.pause(change, actor)


class Resume(_Action, frozen=True, tag="resume"):
    def check(self, table: Table, actor: Actor) -> None:
        pause.check_resume(table, actor)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return pause.resume(change, actor)


class WaitLonger(_Action, frozen=True, tag="wait_longer"):
    def check(self, table: Table, actor: Actor) -> None:
        pause.check_wait(table, actor)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return pause.agree_to_wait(change, actor)


class Vote(_Action, frozen=True, tag="vote"):
    motion: Motion
    # The deal that the button was drawn in; 0 in a lobby, and None for a command.
    deal: int | None = None

    def check(self, table: Table, actor: Actor) -> None:
        votes.check(table, actor, self.motion, self.deal)

    def apply(self, change: Change, actor: Actor) -> Receipt:
        return votes.cast(change, actor, self.motion, self.deal)


class Rematch(_Action, frozen=True, tag="rematch"):
    """Open the rematch of a table that has closed, or join it if it is open."""


# Those that are one step at one open table.
StepAction = (
    Join
    | Leave
    | MoveTo
    | Remove
    | AcceptStake
    | Start
    | AnswerLatecomer
    | StepAway
    | PauseTable
    | Resume
    | WaitLonger
    | Vote
)
Action = StepAction | Rematch


def available(table: Table, actor: Actor) -> list[Action]:
    """Return what the person can do at the table now. Unless their role is given, they are taken for no admin."""
    if table.closed:
        return [Rematch()] if actor.id in table.finishers and not table.origin.keeps_seats else []
    actor = actor if actor.role else replace(actor, role=Role.MEMBER)
    return [action for action in _candidates(table, actor) if _allows(action, table, actor)]


def available_to_any(table: Table) -> list[Action]:
    """Return what at least one member of the table's group can do, for a message that they all share."""
    people = [_PASSER_BY, *(chair.holder for chair in table.chairs), *table.awaited]
    people += [chair.latecomer.player for chair in table.chairs if chair.latecomer]
    return list(dict.fromkeys(action for player in people if player for action in available(table, Actor(player))))


async def perform(tables: TableRegistry, table_id: int, actor: Actor, action: Action, language: str) -> Receipt | None:
    """Do what a person asks. Raises Refusal or RoleNeeded, and then nothing has changed.

    `language` is for a table that it opens. The receipt is None when the table itself shows all that happened.
    """
    if isinstance(action, Rematch):
        table = await opening.rematch(tables, actor, table_id, language)
        if actor.id in table.seated:
            return None
        # The button stands under the last match, so it agrees to no stake that has risen since.
        table_id, action = table.id, Join(terms=0)
    if isinstance(action, Join):
        await opening.prepare_to_sit(tables, actor, table_id)
    return await tables.act(table_id, actor, action.apply)


def _candidates(table: Table, actor: Actor) -> Iterator[StepAction]:
    """Yield each action that is worth checking. Of two forms of one, only the one that fits is yielded."""
    revision = table.terms.revision
    if actor.id not in table.seated and _allows(Join(), table, actor):
        yield Join(None, revision)
        if len(choice := admission.seats_for(table, actor.id)) > 1:
            yield from (Join(seat, revision) for seat in sorted(choice))
    if table.match:
        yield from (AnswerLatecomer(user_id, admit) for user_id in table.latecomers for admit in (True, False))
        yield from (Resume(), WaitLonger()) if table.paused else (PauseTable(),)
        if (seat := table.seated.get(actor.id)) is not None:
            yield StepAway(not table.chairs[seat].away)
    else:
        yield from (AcceptStake(revision), Start(bool(table.awaited)))
        yield from (MoveTo(seat) for seat in SEATS if seat != table.seated.get(actor.id))
        yield from map(Remove, table.seated)
    yield from (Vote(motion, table.deal_number) for motion in Motion)
    yield Leave(forfeit=not _allows(Leave(), table, actor))


def _allows(action: StepAction, table: Table, actor: Actor) -> bool:
    try:
        action.check(table, actor)
    except Refusal:
        return False
    return True
