"""What a table does by itself, and when. All of it follows from stored times, and from what Presence knows."""

from msgspec.structs import replace

from guandan_bot.tables import play
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.change import AUTO_PASS_DELAY, BREAK, Change
from guandan_bot.tables.clocks import match_time
from guandan_bot.tables.conduct import away, ending, pause
from guandan_bot.tables.model import Clock, Table
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.presence import Presence, Prompt, Sighting
from guandan_bot.tables.seating import places
from guandan_engine.cards import Seat
from guandan_engine.computer.steady import timeout_move
from guandan_engine.moves import Pass
from guandan_engine.view import seat_view

# A clock starts when its prompt is seen, or this long after we stopped trying.
PROMPT_CAP = 120
WARNING = 15
# A deadline that is this nearly right is left alone, and needs no redrawing.
A_MOMENT = 2
TIMEOUTS_TO_AWAY = 2
LOBBY_LIFE, PAUSED_LIFE = 30 * 60, 3 * 24 * 3600
GRACE_AFTER_RESTART = 10 * 60
AT_ONCE = 0.0


def next_wake(table: Table, pace: float, presence: Presence) -> float | None:
    if _out_of_reach(table, presence) is not None:
        return AT_ONCE
    if table.paused and table.origin.has_organiser:
        return None
    if table.ready_by is not None:
        return table.ready_by
    if not table.match or table.paused:
        return pause.ends_at(table) or table.idle_since + _life(table)
    times = [_due_at(table, seat, pace, presence) for seat in table.match.deal.due]
    return min(times, default=table.next_deal_at)


def computer_due(table: Table, now: float, pace: float, presence: Presence) -> Seat | None:
    due = table.match.deal.due if table.match and not table.paused else ()
    return next((s for s in due if table.chairs[s].by_computer and _due_at(table, s, pace, presence) <= now), None)


def computer_moves_at(table: Table, seat: Seat, pace: float) -> float:
    clock = table.chairs[seat].clock
    assert clock is not None
    return clock.asked if table.hurried else clock.asked + pace


def tick(change: Change) -> None:
    """Do the first thing whose time has come, a computer's move apart."""
    table, presence = change.table, change.presence
    wake = next_wake(table, change.pace, presence)
    if wake is None or wake > change.now:
        return
    if (lost := _out_of_reach(table, presence)) is not None:
        away.take_over(change, lost)
    elif table.ready_by is not None:
        places.stop_waiting(change)
    elif pause.ends_at(table):
        pause.restart(change)
        change.announce(Notice.PAUSE_RAN_OUT)
    elif not table.match or table.paused:
        ending.expire(change)
    elif not table.match.deal.due:
        match_time.call_if_up(change)
        if not table.closed:
            play.deal(change)
    else:
        for seat in table.match.deal.due:
            if not table.chairs[seat].by_computer and _due_at(table, seat, change.pace, presence) <= change.now:
                _run_clock(change, seat)
                return


def after_restart(table: Table, now: float, pace: float) -> None:
    """Every turn begins again. No wait is left longer than it could be, in case the machine's clock went back."""
    match_time.give_back_downtime(table, now, pace)
    if table.ready_by is not None:
        table.ready_by = now + table.origin.ready_seconds
    for chair in table.chairs:
        if (clock := chair.clock) and not clock.stopped:
            pass_at = clock.pass_at and min(clock.pass_at, now + max(AUTO_PASS_DELAY) * pace)
            chair.clock = Clock(clock.serial, now, extra=clock.extra, pass_at=pass_at)
    if table.next_deal_at:
        table.next_deal_at = min(table.next_deal_at, now + BREAK * pace)
    if table.pause:
        table.pause = replace(table.pause, since=min(table.pause.since, now))
    table.reserved_until = min(table.reserved_until, now + GRACE_AFTER_RESTART)
    table.idle_since = min(now, max(table.idle_since, now + GRACE_AFTER_RESTART - _life(table)))


def seconds_allowed(table: Table, clock: Clock) -> float:
    return clock.seconds or table.options.turn_seconds


def promised_deadline(table: Table, clock: Clock, drawn_at: float) -> float:
    """What a screen shows of a clock that starts when the screen arrives."""
    return round(drawn_at + seconds_allowed(table, clock))


def began_on_time(table: Table, clock: Clock) -> bool:
    """Its deadline is so near to a whole turn from the asking that a screen may go on showing that."""
    return clock.deadline is not None and abs(clock.deadline - promised_deadline(table, clock, clock.asked)) <= A_MOMENT


def warning_time(table: Table) -> int:
    return min(WARNING, table.options.turn_seconds // 3)


def _life(table: Table) -> int:
    return PAUSED_LIFE if table.match else LOBBY_LIFE


def _out_of_reach(table: Table, presence: Presence) -> Seat | None:
    """A player who would keep the others waiting for a prompt that cannot arrive."""
    seated = table.seated.items() if table.match else ()
    return next(
        (seat for user, seat in seated if not presence.is_reachable(user) and not table.chairs[seat].away), None
    )


def _sighting(table: Table, seat: Seat, presence: Presence) -> Sighting | None:
    chair = table.chairs[seat]
    if not (chair.player and chair.clock):
        return None
    return presence.sighting(chair.player.id, Prompt(table.id, chair.clock.serial))


def _needs_warning(table: Table, clock: Clock) -> bool:
    """A prompt with only moments left is its own warning."""
    return not clock.warned and seconds_allowed(table, clock) > warning_time(table) + A_MOMENT


def _due_at(table: Table, seat: Seat, pace: float, presence: Presence) -> float:
    chair = table.chairs[seat]
    clock = chair.clock
    assert clock is not None
    if chair.by_computer:
        return computer_moves_at(table, seat, pace)
    if clock.pass_at:
        return clock.pass_at
    if clock.deadline is None:
        return AT_ONCE if _sighting(table, seat, presence) else clock.asked + PROMPT_CAP
    return clock.deadline - warning_time(table) if _needs_warning(table, clock) else clock.deadline


def _run_clock(change: Change, seat: Seat) -> None:
    table, chair = change.table, change.table.chairs[seat]
    clock, player = chair.clock, chair.player
    assert clock is not None
    assert player is not None
    if clock.pass_at:
        play.make(change, seat, Pass())
    elif clock.deadline is None:
        chair.clock = _started(change, seat, clock, change.presence.failing_until(player.id))
        change.lazy = True
        change.fleeting = change.presence.is_attending(player.id) and began_on_time(table, chair.clock)
    elif (fair := change.presence.failing_until(player.id) + table.options.turn_seconds) > clock.deadline:
        chair.clock = replace(clock, deadline=fair, seconds=None, warned=False)
    elif _needs_warning(table, clock):
        # A late warning still leaves the time that it promises.
        promised = change.now + warning_time(table)
        deadline = promised if promised - clock.deadline > A_MOMENT else clock.deadline
        chair.clock = replace(clock, warned=True, deadline=deadline)
    elif change.presence.heard_until() >= clock.deadline:
        chair.timeouts += 1
        view = seat_view(change.match, seat)
        locked = table.arrangements.get(player.id, HandArrangement()).fitted_to(view.hand).locked
        play.make(change, seat, timeout_move(view, locked))
        if chair.timeouts >= TIMEOUTS_TO_AWAY and not table.closed:
            away.take_over(change, seat)


def _started(change: Change, seat: Seat, clock: Clock, failing_until: float) -> Clock:
    table = change.table
    if seen := _sighting(table, seat, change.presence):
        promised = promised_deadline(table, clock, seen.drawn_at)
        full = seen.shown_at + seconds_allowed(table, clock)
        # After a pause the least that is owed is short enough for a moment to matter.
        stands = full - promised < A_MOMENT and clock.seconds is None
        return replace(clock, deadline=promised if stands else full)
    if failing_until + PROMPT_CAP > change.now:
        return replace(clock, asked=min(failing_until, change.now))
    return replace(clock, deadline=change.now + seconds_allowed(table, clock))
