"""Who may take which seat."""

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.change import Change
from guandan_bot.tables.conduct import rights
from guandan_bot.tables.model import Admission, Invitation, Table
from guandan_bot.tables.posts import Notice, NoticeNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import SEATS, Seat, team_of

MOST_INVITED = 20
# How long a Join is trusted as proof of membership, in a group that does not say who is in it.
TRUSTED_FOR = 10 * 60


def free_seats(table: Table) -> list[Seat]:
    """A leaver's comes first."""
    free = [seat for seat in SEATS if not table.chairs[seat].player]
    return sorted(free, key=lambda seat: table.chairs[seat].starting_player is None)


def seat_for(table: Table, actor: Actor, now: float, wanted: int | None = None) -> Seat:
    """The seat that the person would get: the one wanted if they may have it, and never a second hand in a deal."""
    if actor.id in table.seated:
        raise Refusal(Why.ALREADY_SEATED)
    if actor.id in table.removed:
        raise Refusal(Why.REMOVED)
    if actor.id in table.forfeited:
        raise Refusal(Why.FORFEITED)
    if table.origin.keeps_seats:
        return _kept_for(table, actor.id)
    _require_member(table, actor, now)
    free = _own_side(table, actor.id, _unseen(table, actor.id, free_seats(table)))
    if not free:
        raise Refusal(Why.FULL)
    allowed = [seat for seat in free if not is_reserved(table, seat, actor.id, now)]
    if not allowed:
        raise Refusal(Why.SEAT_RESERVED)
    invitation = table.invited.get(actor.id)
    wishes = (wanted, invitation and invitation.seat, table.played.get(actor.id), table.reserved.get(actor.id))
    return next((seat for wish in wishes for seat in allowed if seat == wish), allowed[0])


def is_reserved(table: Table, seat: Seat, user_id: int, now: float) -> bool:
    """Whether a rematch keeps the seat for someone else."""
    if table.match or now >= table.reserved_until or table.reserved.get(user_id) == seat:
        return False
    return seat in table.reserved.values()


def needs_admitting(table: Table, user_id: int) -> bool:
    invitation = table.invited.get(user_id)
    granted = invitation is not None and invitation.admission is Admission.GRANTED
    is_known = user_id in table.starters or table.origin.keeps_seats
    return bool(table.match) and table.options.people_only and not (is_known or granted)


def invite(change: Change, actor: Actor, wanted: int | None = None, terms: int | None = None) -> Invitation:
    """Note a Join that must be finished in private. Only its sender can use the link that they are given."""
    table = change.table
    seat_for(table, actor, change.now, wanted)
    invitation = table.invited.pop(actor.id, Invitation(change.now, terms=table.terms))
    if actor.is_in(table.group_id):
        invitation = replace(invitation, at=change.now)
    if wanted is not None:
        invitation = replace(invitation, seat=wanted)
    if terms is not None:
        invitation = replace(invitation, terms=terms)
    table.invited[actor.id] = invitation
    if len(table.invited) > MOST_INVITED:
        del table.invited[next(iter(table.invited))]
    return invitation


def ask_host(change: Change, actor: Actor, wanted: int | None = None) -> None:
    """A latecomer at a people-only table. Asking again disturbs nobody."""
    table = change.table
    invitation = invite(change, actor, wanted)
    if not table.seated:
        raise Refusal(Why.NOT_ADMITTED)
    if invitation.admission is Admission.NOT_ASKED:
        table.invited[actor.id] = replace(invitation, admission=Admission.WAITING)
        change.tell(NoticeNews(Notice.ASKS_TO_JOIN, actor.player), table.group_id, table.host)


def answer_latecomer(change: Change, actor: Actor, user_id: int, admit: bool) -> None:
    table = change.table
    rights.require_director(table, actor)
    invitation = table.invited.get(user_id)
    if invitation is None or invitation.admission is not Admission.WAITING:
        raise Refusal(Why.STALE)
    if admit:
        table.invited[user_id] = replace(invitation, at=change.now, admission=Admission.GRANTED)
    else:
        del table.invited[user_id]
        table.removed |= {user_id}
    change.tell(NoticeNews(Notice.ADMITTED if admit else Notice.DECLINED), user_id)


def withdraw(change: Change, user_id: int) -> None:
    """The person has left the group."""
    change.table.invited.pop(user_id, None)
    change.table.reserved.pop(user_id, None)
    change.table.sat -= {user_id}


def _kept_for(table: Table, user_id: int) -> Seat:
    for seat, kept in zip(SEATS, table.places, strict=True):
        if user_id and kept and kept.id == user_id:
            return seat
    raise Refusal(Why.SEATS_KEPT)


def _require_member(table: Table, actor: Actor, now: float) -> None:
    """Anyone can send any button's data, and a link can be forwarded."""
    if actor.is_in(table.group_id) or actor.id in table.starters or actor.id == table.origin.id:
        return
    invitation = table.invited.get(actor.id)
    known = invitation or actor.id in table.reserved or actor.id in table.sat
    if table.group_id is None or actor.group_id is not None or not known:
        raise Refusal(Why.NOT_INVITED)
    role = actor.role_in(table.group_id)
    if role is Role.OUTSIDER:
        raise Refusal(Why.NOT_IN_GROUP)
    if role is Role.UNDISCLOSED and invitation and now - invitation.at > TRUSTED_FOR:
        raise Refusal(Why.NOT_INVITED)


def _own_side(table: Table, user_id: int, free: list[Seat]) -> list[Seat]:
    """Someone who has played for one team could throw the match from a seat on the other."""
    if user_id not in table.played:
        return free
    if table.options.rules.changing_partners:
        return _own_seat(table.played[user_id], free)
    ours = [seat for seat in free if team_of(seat) == team_of(table.played[user_id])]
    if free and not ours:
        raise Refusal(Why.OTHER_TEAM)
    return ours


def _own_seat(own: Seat, free: list[Seat]) -> list[Seat]:
    """With changing partners every other seat is a rival's, and has other points."""
    if free and own not in free:
        raise Refusal(Why.OTHER_POINTS)
    return [own] if free else []


def _unseen(table: Table, user_id: int, free: list[Seat]) -> list[Seat]:
    """Those of the free seats that would show the person no second hand."""
    if (seen := table.seen.get(user_id)) is not None:
        if seen in free:
            return [seen]
        if table.in_play and (holder := table.chairs[seen].player):
            raise Refusal(Why.SEAT_LOST, holder.name)
    elif table.in_play and table.seen_by_strangers:
        # Where leaving forfeits, someone forgotten must not take their own hand back as a stranger.
        if table.options.rules.afresh_on_leave:
            return []
        return [seat for seat in free if table.seen_by_strangers == {seat}]
    return free
