"""A group's guests across its events: knowing them again, linking one to an account, and who may do that."""

from collections.abc import Iterable
from functools import partial
from hashlib import sha256
from sqlite3 import Connection

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.model import Player
from guandan_bot.tournaments import claims, entries, store
from guandan_bot.tournaments.model import Claim, Member, Signup, Stage, Tournament, is_guest
from guandan_bot.tournaments.problems import Cause, TournamentRefusal, require
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_bot.tournaments.step import NewsKind, TournamentStep, may_organise, require_organiser
from guandan_data import tournaments

# A listed name is looked for in so many of the group's events.
EVENTS_REMEMBERED = 60
# No Telegram chat has an id so far below zero.
GUEST_IDS = range(-(2**49), -(2**48))


def new_guest(group_id: int, name: str) -> Player:
    """Make a guest. A name always gets the same id in a group, so that removing it reaches every backup that has it."""
    digest = sha256(f"{group_id} {claims.name_key(name)}".encode()).digest()
    return Player(GUEST_IDS[int.from_bytes(digest) % len(GUEST_IDS)], name)


def known_names(db: Connection, group_id: int, names: Iterable[str]) -> dict[str, Player]:
    """Return whom these names meant in a group's past events, by `claims.name_key`.

    A name that was listed goes before a Telegram name, and one that two accounts share means neither.
    """
    known = {}
    for key in set(map(claims.name_key, names)):
        mentions = tournaments.called(db, group_id, key, EVENTS_REMEMBERED)
        players = {Player(mention.user_id, mention.name): mention.linked for mention in mentions}
        listed = [player for player, linked in players.items() if linked or is_guest(player)]
        if listed or len(players) == 1:
            known[key] = next(iter(listed or players))
    return known


async def events_of(registry: TournamentRegistry, actor: Actor, tournament_id: int, guest_id: int) -> list[Tournament]:
    """Return every event that names this tournament's guest, to someone who may link or remove them.

    Any member can open a tournament and list a name, so the right is with whoever first had them, and the admins.
    """
    tournament = await registry.require_known(tournament_id)
    require_organiser(tournament, actor)
    guest = claims.guest_in(tournament, guest_id)
    events = await _naming(registry, guest_id)
    held = [event for event in events if event.stage is not Stage.CANCELLED and event.find(guest_id)]
    if held and not min(held, key=lambda event: event.id).is_organiser(actor.id):
        require(actor.role_in(tournament.group_id) is Role.ADMIN, Cause.NOT_THEIR_ORGANISER, guest.name)
    return events


async def answer_claim(
    registry: TournamentRegistry, actor: Actor, tournament_id: int, user_id: int, guest_id: int, accept: bool
) -> None:
    """Say yes or no to someone who claims a guest. A yes gives them the guest's place in every event.

    One's own yes to a guest who has played only puts the claim to the others in those events, and to the admins.
    """
    tournament = await registry.require_known(tournament_id)
    if (claim := claims.claim_of(tournament, user_id)) and claim.self_approved:
        events = await _naming(registry, guest_id)
        is_in = any(event.involves(actor.id) for event in events)
        require(is_in or may_organise(tournament, actor), Cause.OTHERS_ANSWER)
        require(actor.id != user_id or not accept, Cause.OTHERS_ANSWER)
        claim, events = _waiting(tournament, user_id, guest_id), events if accept else []
    else:
        require_organiser(tournament, actor)
        claim = _waiting(tournament, user_id, guest_id)
        events = await events_of(registry, actor, tournament_id, guest_id) if accept else []
    for event in events:
        _require_one_person(event, claim)
    if actor.id == user_id and _takes_anothers_yes(events, claim):
        async with registry.locked(tournament_id):
            await registry.apply(tournament_id, partial(_ask_the_others, claim=claim), actor.request_id)
        return
    # The claim is answered last, so that it can be answered again after a crash.
    for event in (event for event in events if event.id != tournament_id):
        async with registry.locked(event.id):
            await registry.apply(event.id, partial(_link, claim=claim))

    def answer(step: TournamentStep) -> None:
        _waiting(step.tournament, user_id, guest_id)
        step.tournament.claims = tuple(other for other in step.tournament.claims if other.by.id != user_id)
        if accept:
            _link(step, claim)
        kind = NewsKind.LINKED if accept else NewsKind.CLAIM_DECLINED
        step.tell(
            step.happened(kind, actor.player, replace(claim.guest, id=user_id) if accept else claim.guest), [claim.by]
        )

    async with registry.locked(tournament_id):
        await registry.apply(tournament_id, answer, actor.request_id)


def ids_as_guest(db: Connection, user_id: int) -> set[int]:
    """Return a guest's id, or those that someone with an account had before they were linked."""
    if user_id in GUEST_IDS:
        return {user_id}
    events = map(store.read, tournaments.naming(db, user_id))
    return {event.linked[user_id] for event in events if user_id in event.linked}


async def _naming(registry: TournamentRegistry, guest_id: int) -> list[Tournament]:
    return await registry.tables.db.read(lambda db: list(map(store.read, tournaments.naming(db, guest_id))))


def _takes_anothers_yes(events: list[Tournament], claim: Claim) -> bool:
    """Say whether the guest has played in an event where someone but the claimant has an account."""
    played = (event for event in events if event.rounds and event.places_of(claim.guest.id))
    return any(0 < user_id != claim.by.id for event in played for user_id in event.named())


def _ask_the_others(step: TournamentStep, claim: Claim) -> None:
    tournament = step.tournament
    if claim in tournament.claims:
        asked = replace(claim, self_approved=True)
        tournament.claims = tuple(asked if other == claim else other for other in tournament.claims)
        step.announce(step.happened(NewsKind.CLAIMED, claim.by, claim.guest))


def _waiting(tournament: Tournament, user_id: int, guest_id: int) -> Claim:
    claim = claims.claim_of(tournament, user_id)
    if claim is None or claim.guest.id != guest_id:
        raise TournamentRefusal(Cause.STALE)
    return claim


def _require_one_person(tournament: Tournament, claim: Claim) -> None:
    own = tournament.signup_of(claim.guest.id)
    are_partners = own is not None and own.has(claim.by.id)
    both_placed = tournament.places_of(claim.by.id) and tournament.places_of(claim.guest.id)
    require(not (are_partners or both_placed), Cause.BOTH_PLAYED, claim.guest.name)


def _link(step: TournamentStep, claim: Claim) -> None:
    """Put the account in the guest's place, under the name that was listed. Any signup of its own gives way."""
    tournament, guest, user_id = step.tournament, claim.guest.id, claim.by.id
    _require_one_person(tournament, claim)
    if tournament.find(guest):
        entries.drop(step, Player(guest, claim.guest.name) if tournament.places_of(user_id) else claim.by)

    def linked(player: Player) -> Player:
        return replace(player, id=user_id) if player.id == guest else player

    def in_signups(among: Iterable[Signup]) -> tuple[Signup, ...]:
        return tuple(replace(signup, players=tuple(map(linked, signup.players))) for signup in among)

    for place in tournament.places_of(guest):
        member = tournament.member_at(place)
        parts = tuple(replace(part, player=linked(part.player)) for part in member.parts)
        player, stand_in = (each and linked(each) for each in (member.player, member.stand_in))
        step.set_member(place, Member(player, member.gone, stand_in, parts))
    tournament.signups, tournament.waiting = in_signups(tournament.signups), in_signups(tournament.waiting)
    tournament.last_time, tournament.reserves = (
        in_signups(tournament.last_time),
        tuple(map(linked, tournament.reserves)),
    )
    tournament.listed = tournament.listed and replace(tournament.listed, signups=in_signups(tournament.listed.signups))
    tournament.checked_in = frozenset(user_id if other == guest else other for other in tournament.checked_in)
    tournament.claims = tuple(other for other in tournament.claims if other.guest.id != guest)
    tournament.linked = tournament.linked | {user_id: guest}
    step.work.append(lambda db: tournaments.move_placing(db, tournament.id, guest, user_id))
