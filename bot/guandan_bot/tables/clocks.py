"""What a table does by itself, and when. All of it follows from stored times."""

from typing import Protocol

from msgspec.structs import replace

from guandan_bot.tables import ending, play, seats
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Away, Clock, Table
from guandan_engine.cards import SEATS, Seat
from guandan_engine.computer.steady import timeout_move
from guandan_engine.moves import Pass
from guandan_engine.view import seat_view

# A clock starts when its prompt is delivered, or this long after we stopped trying.
PROMPT_CAP = 120
WARNING = 15
EXTRA_A_TAP, MOST_EXTRA = 5, 30
TIMEOUTS_TO_AWAY = 2
LOBBY_LIFE, PAUSED_LIFE = 30 * 60, 3 * 24 * 3600
GRACE_AFTER_RESTART = 10 * 60


class Reach(Protocol):
    """How well players and the bot can hear each other. Nobody loses a turn to our trouble."""

    def heard_until(self) -> float:
        """Everything that people sent before this time has been handled."""

    def hindered_until(self, user_id: int) -> float:
        """The latest time at which we were failing this user."""


def next_wake(table: Table, pause: float) -> float | None:
    if not table.match or table.paused:
        return table.idle_since + _life(table)
    times = [_due_at(table, seat, pause) for seat in table.match.deal.due]
    return min(times, default=table.next_deal_at)


def computer_due(table: Table, now: float, pause: float) -> Seat | None:
    due = table.match.deal.due if table.match and not table.paused else ()
    return next((seat for seat in due if table.chairs[seat].by_computer and _due_at(table, seat, pause) <= now), None)


def tick(change: Change, reach: Reach) -> None:
    """Do the first thing whose time has come, a computer's move apart."""
    table, wake = change.table, next_wake(change.table, change.pause)
    if wake is None or wake > change.now:
        return
    if not table.match or table.paused:
        ending.expire(change)
    elif not table.match.deal.due:
        play.deal(change)
    else:
        for seat in table.match.deal.due:
            if not table.chairs[seat].by_computer and _due_at(table, seat, change.pause) <= change.now:
                _run_clock(change, seat, reach)
                return


def start(change: Change, seat: Seat, serial: int, promised: float) -> None:
    """The prompt has been delivered, showing the deadline `promised`."""
    chair = change.table.chairs[seat]
    if chair.clock and chair.clock.serial == serial and chair.clock.deadline is None:
        full = change.now + change.table.options.turn_seconds
        # Within a moment of the full time, the promise stands and the panel needs no edit.
        chair.clock = replace(chair.clock, deadline=promised if full - promised < 2 else full)


def add_time(change: Change, user_id: int) -> None:
    """A tap shows that the player is there, and earns a little time."""
    chair = change.table.chairs[change.table.seat_of(user_id)]
    chair.timeouts = 0
    if (clock := chair.prompt) and clock.deadline and clock.extra < MOST_EXTRA:
        chair.clock = replace(clock, deadline=clock.deadline + EXTRA_A_TAP, extra=clock.extra + EXTRA_A_TAP)


def after_restart(table: Table, now: float) -> None:
    for chair in table.chairs:
        if chair.clock:
            chair.clock = Clock(chair.clock.serial, now, pass_at=chair.clock.pass_at)
    table.idle_since = max(table.idle_since, now + GRACE_AFTER_RESTART - _life(table))


def warning_time(table: Table) -> int:
    return min(WARNING, table.options.turn_seconds // 3)


def _life(table: Table) -> int:
    return PAUSED_LIFE if table.match else LOBBY_LIFE


def _due_at(table: Table, seat: Seat, pause: float) -> float:
    chair = table.chairs[seat]
    clock = chair.clock
    assert clock is not None
    if chair.by_computer:
        return clock.asked + pause * any(table.players)
    if clock.pass_at:
        return clock.pass_at
    if clock.deadline is None:
        return clock.asked + PROMPT_CAP
    return clock.deadline - (0 if clock.warned else warning_time(table))


def _run_clock(change: Change, seat: Seat, reach: Reach) -> None:
    table = change.table
    chair, turn = table.chairs[seat], table.options.turn_seconds
    clock, player = chair.clock, chair.player
    assert clock is not None
    assert player is not None
    if clock.pass_at:
        play.make(change, seat, Pass())
    elif clock.deadline is None and (hindered := reach.hindered_until(player.id)) + PROMPT_CAP > change.now:
        chair.clock = replace(clock, asked=min(hindered, change.now))
    elif clock.deadline is None:
        chair.clock = replace(clock, deadline=change.now + turn)
    elif (fair := reach.hindered_until(player.id) + turn) > clock.deadline:
        chair.clock = replace(clock, deadline=fair, warned=False)
    elif not clock.warned:
        # A late warning still leaves the time that it promises.
        deadline = change.now + warning_time(table)
        chair.clock = replace(
            clock, warned=True, deadline=deadline if deadline - clock.deadline > 2 else clock.deadline
        )
    elif reach.heard_until() >= clock.deadline:
        chair.timeouts += 1
        play.make(change, seat, timeout_move(seat_view(change.match, SEATS[seat])))
        if chair.timeouts >= TIMEOUTS_TO_AWAY and not table.closed:
            seats.step_away(change, player.id, Away.IDLE)
