"""Ending a table early. A deal is voided only when both teams agree."""

from enum import Enum, auto

from msgspec.structs import replace

from guandan_bot.tables import play
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.change import Change
from guandan_bot.tables.conduct import pause, rights
from guandan_bot.tables.model import Away, Player, Table
from guandan_bot.tables.posts import Notice, NoticeNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.match import stop

# Each vote alerts the other players.
VOTES_A_DEAL = 4


class Outcome(Enum):
    CLOSED = auto()
    NEEDS_MORE_VOTES = auto()
    LAST_DEAL = auto()
    NEEDS_BOTH_TEAMS = auto()
    NOT_A_STARTER = auto()
    STARTER_LEFT = auto()
    PLAYS_ON = auto()


def vote(change: Change, actor: Actor, *, now: bool, deal: int | None = None) -> Outcome:
    """The host, an admin or a majority makes this deal the last; `now` is also a vote to void it."""
    table = change.table
    _require_current(table, deal)
    rights.require_say(table, actor)
    if actor.id != table.host and actor.is_admin_of(table.group_id):
        table.end_by_admin = True
    voids = (
        now and table.in_play and actor.id in table.starters and actor.id in table.seated and not absent_starter(table)
    )
    if actor.id in table.seated:
        _cast(table, actor.id, voids)
    if voids and _agreed_to_void(table):
        change.emit(stop(change.match))
    elif table.last_deal:
        _carry_out(change, actor)
    if table.closed:
        return Outcome.CLOSED
    if now and table.in_play and absent_starter(table):
        return Outcome.STARTER_LEFT
    if now and table.in_play:
        return Outcome.NEEDS_BOTH_TEAMS if voids else Outcome.NOT_A_STARTER
    return Outcome.LAST_DEAL if table.last_deal else Outcome.NEEDS_MORE_VOTES


def play_on(change: Change, actor: Actor, deal: int | None = None) -> Outcome:
    """Take back one's own vote. The host also calls off what neither a majority nor an admin wants."""
    table = change.table
    _require_current(table, deal)
    rights.require_say(table, actor)
    if not is_voting(table):
        raise Refusal(Why.VOTE_OVER)
    table.end_votes -= {actor.id}
    table.end_now_votes -= {actor.id}
    if table.end_by_admin and actor.is_admin_of(table.group_id):
        table.end_by_admin = False
    if is_voting(table) and not table.has_majority_to_end and rights.directs(table, actor):
        table.end_decided = False
        table.end_votes = table.end_now_votes = frozenset()
    if not is_voting(table):
        change.announce_act(Notice.PLAYS_ON, actor, table.seated.get(actor.id))
        return Outcome.PLAYS_ON
    return Outcome.LAST_DEAL if table.last_deal else Outcome.NEEDS_MORE_VOTES


def drop_voter(change: Change, user_id: int) -> None:
    """Call it before they get up. A decision that has been made stands."""
    table = change.table
    if table.match and table.last_deal and user_id in table.end_votes:
        table.end_decided = True
    table.end_votes -= {user_id}
    table.end_now_votes -= {user_id}


def recount_lobby(change: Change) -> None:
    """With one person fewer, the votes to close it may be a majority."""
    if change.table.last_deal:
        _close_lobby(change, Notice.LOBBY_CLOSED)


def is_voting(table: Table) -> bool:
    return bool(table.end_votes or table.end_decided or table.end_by_admin) and not table.closed


def may_be_voided(table: Table) -> bool:
    """Whether the vote has come as far as the question of ending now."""
    return table.in_play and bool(table.last_deal or table.end_now_votes)


def absent_starter(table: Table) -> Player | None:
    """Someone without whom the deal cannot be voided, and who is not here."""
    if _can_void(table, frozenset(table.seated)):
        return None
    return next(chair.starting_player for chair in table.chairs if chair.starting_player and not chair.starter_is_here)


def expire(change: Change) -> None:
    """Nobody has come back to a lobby or a paused table."""
    table = change.table
    if not table.match:
        _close_lobby(change, Notice.LOBBY_EXPIRED)
        return
    change.announce(Notice.EXPIRED)
    if not table.must_finish:
        change.emit(stop(table.match))
        return
    table.end_decided = table.hurried = True
    for chair in table.chairs:
        chair.away = Away.IDLE if chair.player else None
    pause.restart(change)


def give_up(change: Change) -> None:
    """A solo game's player has begun another."""
    if change.table.suspended:
        change.emit(stop(change.match))
    else:
        change.table.hurried = True


def _require_current(table: Table, deal: int | None) -> None:
    """A vote's button names its deal, and a command means the present one."""
    if deal is not None and deal != table.deal_number:
        raise Refusal(Why.VOTE_OVER)


def _cast(table: Table, user_id: int, voids: bool) -> None:
    if user_id in table.end_votes and voids == (user_id in table.end_now_votes):
        return
    spent = table.spent_by(user_id)
    if spent.votes >= VOTES_A_DEAL and len(table.seated) > 1:
        raise Refusal(Why.VOTED_TOO_OFTEN, number=VOTES_A_DEAL)
    table.spent[user_id] = replace(spent, votes=spent.votes + 1)
    table.end_votes |= {user_id}
    table.end_now_votes = table.end_now_votes | {user_id} if voids else table.end_now_votes - {user_id}


def _carry_out(change: Change, actor: Actor) -> None:
    table = change.table
    if not table.match:
        _close_lobby(change, Notice.LOBBY_CLOSED, actor)
        return
    if _agreed_to_void(table):
        # The deciding vote was to finish the deal, so whoever would void it must say so again.
        table.end_now_votes = frozenset()
    play.stop_if_done(change)
    if not table.closed and table.paused and all(chair.by_computer for chair in table.chairs):
        # Nobody is there to resume it.
        pause.restart(change)
        change.announce_act(Notice.RESUMED, actor, table.seated.get(actor.id))


def _agreed_to_void(table: Table) -> bool:
    """A lone starter among latecomers also needs the host or a majority."""
    votes = table.end_now_votes
    return table.in_play and bool(votes) and _can_void(table, votes) and (len(votes) > 1 or table.last_deal)


def _can_void(table: Table, voters: frozenset[int]) -> bool:
    """Each team of people agrees through one of its starters, and nobody voids alone what another person began."""
    people = [seat for seat, chair in enumerate(table.chairs) if chair.starting_player]
    agreed = [seat for user_id, seat in table.starters.items() if user_id in voters]
    teams_agree = {seat % 2 for seat in agreed} == {seat % 2 for seat in people}
    return teams_agree and len(agreed) >= min(2, len(people))


def _close_lobby(change: Change, notice: Notice, actor: Actor | None = None) -> None:
    others = [user_id for user_id in change.table.seated if not actor or user_id != actor.id]
    change.tell(NoticeNews(notice), *others)
    change.table.closed = True
