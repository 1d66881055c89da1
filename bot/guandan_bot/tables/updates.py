"""What a step did at a table, as its watchers are told."""

from collections.abc import Mapping

from msgspec import Struct

from guandan_bot.tables.model import Chair, Motion, Table
from guandan_bot.tables.posts import Queued

Users = frozenset[int]
_NOBODY: Users = frozenset()


class TableUpdate(Struct, kw_only=True):
    """One stored step. It holds no hidden card."""

    table: Table
    posts: list[Queued] = []
    # The table is new, or has been restored after a restart.
    opened: bool = False
    started: bool = False
    # The match went on: a deal, a move or a result.
    moved: bool = False
    # Someone came, went, began or ended 托管, or is now waited for.
    seats_changed: bool = False
    # The seats, badges, keys, options, language, pause or deal changed, which every screen of the table shows.
    setting_changed: bool = False
    vote_changed: bool = False
    # The vote asks something new of the players, or has carried.
    vote_renewed: bool = False

    sat: Users = _NOBODY
    stood: Users = _NOBODY
    # A seat is now kept for them, or is no longer waiting for them.
    called: Users = _NOBODY
    released: Users = _NOBODY
    # They began, or ceased, to wait for the next deal.
    queued: Users = _NOBODY
    unqueued: Users = _NOBODY
    # A room has begun or ceased to expect them.
    guests_changed: Users = _NOBODY

    # Of those who are seated: who has a new turn, has ended one, was given more time, switched 托管 or timed out.
    prompted: Users = _NOBODY
    answered: Users = _NOBODY
    extended: Users = _NOBODY
    switched: Users = _NOBODY
    timed_out: Users = _NOBODY
    # Their last seconds began or ended.
    warned: Users = _NOBODY
    # Their cards, or the piles that those lie in, changed.
    rearranged: Users = _NOBODY


def describe(before: Table | None, after: Table, posts: list[Queued]) -> TableUpdate:
    """Say what the step from one public table to the next did. `before` is None for a new table."""
    old = before or Table(after.id, after.origin)
    update = TableUpdate(table=after, posts=posts, opened=before is None)
    update.started = after.match is not None and old.match is None
    update.moved = after.match is not old.match
    was = seated = after.seated
    if _seats(old) != _seats(after):
        update.seats_changed, was = True, old.seated
        update.sat, update.stood = _came_and_went(was, seated)
        update.queued, update.unqueued = _came_and_went(old.latecomers, after.latecomers)
        awaited = ({player.id: 0 for player in table.awaited} for table in (old, after))
        update.called, update.released = _came_and_went(*awaited)
    update.guests_changed = old.seating.expected ^ after.seating.expected
    update.setting_changed = update.opened or update.seats_changed or _setting(old) != _setting(after)
    if old.votes.is_open or after.votes.is_open:
        update.vote_renewed = question_of(old) != question_of(after)
        update.vote_changed = update.setting_changed or old.votes != after.votes or _moment(old) != _moment(after)
    old_chairs, chairs = old.chairs, after.chairs
    for user_id, seat in seated.items():
        _describe_turn(update, user_id, old_chairs[was[user_id]] if user_id in was else Chair(), chairs[seat])
    return update


def rearranged(before: Table | None, after: Table) -> Users:
    """Return `TableUpdate.rearranged`, which only the whole tables show."""
    if not (before and before.match and after.match):
        return frozenset(after.seated)
    old, new, were, are = before.match.hands, after.match.hands, before.arrangements, after.arrangements
    if old is new and were == are:
        return _NOBODY
    seated = after.seated.items()
    return frozenset([user for user, seat in seated if (old[seat], were.get(user)) != (new[seat], are.get(user))])


def question_of(table: Table) -> str:
    """Return a key for what the vote asks, which changes only when the players should be alerted again."""
    # Play on is a question only when it would undo something.
    motions = sorted({m for m in table.votes.ballots.values() if table.votes.carried or m is not Motion.PLAY_ON})
    return f"{table.votes.carried}:{','.join(motions)}" if table.votes.is_open else ""


def _describe_turn(update: TableUpdate, user_id: int, old: Chair, new: Chair) -> None:
    user = {user_id}
    if old.away != new.away:
        update.switched |= user
    if not (old.clock or new.clock):
        return
    if old.player and new.timeouts > old.timeouts:
        update.timed_out |= user
    before, now = old.prompt, new.prompt
    if now and not (before and before.serial == now.serial):
        update.prompted |= user
    elif before and now and before.deadline and before.deadline != now.deadline:
        update.extended |= user
    elif not new.clock:
        update.answered |= user
    if ((before and before.warned and before.serial) or None) != ((now and now.warned and now.serial) or None):
        update.warned |= user


def _came_and_went(before: Mapping[int, int], after: Mapping[int, int]) -> tuple[Users, Users]:
    return frozenset(after.keys() - before.keys()), frozenset(before.keys() - after.keys())


def _seats(table: Table) -> object:
    chairs = table.chairs
    return table.closed, [(c.player, c.kept_for, c.latecomer, c.leaving, c.absent, c.away, c.hints) for c in chairs]


def _setting(table: Table) -> object:
    clocks = table.clocks
    waits = clocks.pause, clocks.ready_by, clocks.time_up_at, clocks.time_called
    people = table.seating.host, table.seating.keys, [chair.badge for chair in table.chairs], table.warming_up
    return table.origin, table.deal_number, table.language, table.terms, people, table.votes.carried, waits


def _moment(table: Table) -> object:
    return table.deal_number, table.in_play
