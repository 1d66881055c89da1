"""Entering, and finding a partner. After the start, whoever enters is a reserve."""

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import FORMER_PLAYER, Player
from guandan_bot.tournaments import rights
from guandan_bot.tournaments.model import Signup, Stage, Tournament
from guandan_bot.tournaments.plan import MOST_PEOPLE
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import NewsKind, TournamentStep

MOST_RESERVES = 16
# Each alerts someone else.
MOST_REQUESTS = 10


def note_tap(step: TournamentStep, actor: Actor) -> None:
    """For someone who must finish entering in the private chat."""
    tournament = step.tournament
    rights.require_member(tournament, actor)
    if actor.id not in tournament.tapped:
        tournament.tapped = (*tournament.tapped, actor.id)[-MOST_PEOPLE:]


def enter(step: TournamentStep, actor: Actor) -> bool:
    """False if they had a place already."""
    tournament = step.tournament
    rights.require_member(tournament, actor)
    if tournament.is_entrant(actor.id) or tournament.is_reserve(actor.id):
        return False
    if actor.id in tournament.removed:
        raise TournamentRefusal(Cause.REMOVED)
    if tournament.stage is not Stage.ENTRIES:
        if len(tournament.reserves) >= MOST_RESERVES:
            raise TournamentRefusal(Cause.FULL, number=len(tournament.entrants) + MOST_RESERVES)
        tournament.reserves += (actor.player,)
        tournament.unseat(actor.id, *tournament.unseated.get(FORMER_PLAYER.id, ()))
    elif len(tournament.entrants) >= MOST_PEOPLE:
        raise TournamentRefusal(Cause.FULL, number=MOST_PEOPLE)
    else:
        tournament.signups += (_single(step, actor.player),)
    return True


def ask(step: TournamentStep, actor: Actor, user_id: int) -> None:
    """Ask someone who has entered alone. Two who have asked each other are partners."""
    own, other = _two_singles(step.tournament, actor, step.tournament.signup_of(user_id))
    if other.asked == actor.id:
        _pair(step, other, own)
    elif own.asked != user_id:
        spend_request(step.tournament, actor.id)
        _swap(step.tournament, own, replace(own, asked=user_id))
        step.tell(step.happened(NewsKind.ASKED, actor.player), other.players)


def answer(step: TournamentStep, actor: Actor, user_id: int, accept: bool) -> None:
    own, asker = _two_singles(step.tournament, actor, step.tournament.signup_of(user_id))
    if asker.asked != actor.id:
        raise TournamentRefusal(Cause.PARTNER_TAKEN)
    if accept:
        _pair(step, asker, own)
    else:
        _swap(step.tournament, asker, replace(asker, asked=None))
        step.tell(step.happened(NewsKind.DECLINED, actor.player), asker.players)


def inviter(tournament: Tournament, actor: Actor, token: int) -> Signup:
    """Whose link for a partner this is."""
    rights.require_member(tournament, actor)
    _require_pairing(tournament)
    found = next((signup for signup in tournament.signups if token and signup.token == token), None)
    if found is None:
        raise TournamentRefusal(Cause.PARTNER_TAKEN)
    if found.has(actor.id):
        raise TournamentRefusal(Cause.OWN_LINK)
    return found


def accept_link(step: TournamentStep, actor: Actor, token: int) -> None:
    sender = inviter(step.tournament, actor, token)
    enter(step, actor)
    own, sender = _two_singles(step.tournament, actor, sender)
    _pair(step, sender, own)


def split(step: TournamentStep, actor: Actor) -> None:
    """Both stay entered, alone."""
    _require_pairing(step.tournament)
    own = step.tournament.signup_of(actor.id)
    if own is None or len(own.players) == 1:
        raise TournamentRefusal(Cause.STALE)
    drop(step, actor.player)
    step.tournament.signups += (_single(step, actor.player),)


def split_all(step: TournamentStep) -> None:
    tournament = step.tournament
    if any(len(signup.players) > 1 for signup in tournament.signups):
        tournament.signups = tuple(_single(step, player) for player in tournament.entrants)


def drop(step: TournamentStep, player: Player) -> None:
    """Take someone out before the start, or off the reserves. Their partner stays, alone."""
    tournament = step.tournament
    tournament.reserves = tuple(reserve for reserve in tournament.reserves if reserve.id != player.id)
    if own := tournament.signup_of(player.id):
        partners = [other for other in own.players if other.id != player.id]
        _swap(tournament, own, *(_single(step, partner) for partner in partners))
        step.tell(step.happened(NewsKind.PARTNER_LEFT, player), partners)
    tournament.signups = tuple(replace(s, asked=None) if s.asked == player.id else s for s in tournament.signups)


def spend_request(tournament: Tournament, user_id: int) -> None:
    made = tournament.requests.get(user_id, 0)
    if made >= MOST_REQUESTS:
        raise TournamentRefusal(Cause.ASKED_TOO_OFTEN, number=MOST_REQUESTS)
    tournament.requests = tournament.requests | {user_id: made + 1}


def _single(step: TournamentStep, player: Player) -> Signup:
    return Signup((player,), step.tables.rng.randrange(1, 2**48))


def _require_pairing(tournament: Tournament) -> None:
    if tournament.stage is not Stage.ENTRIES:
        raise TournamentRefusal(Cause.STARTED)
    if tournament.plan.is_individual:
        raise TournamentRefusal(Cause.NO_PARTNERS)


def _two_singles(tournament: Tournament, actor: Actor, other: Signup | None) -> tuple[Signup, Signup]:
    _require_pairing(tournament)
    own = tournament.signup_of(actor.id)
    if own is None:
        raise TournamentRefusal(Cause.NOT_ENTERED)
    if partner := next((player for player in own.players if player.id != actor.id), None):
        raise TournamentRefusal(Cause.HAS_PARTNER, partner.name)
    if other is None or other is own or len(other.players) > 1:
        raise TournamentRefusal(Cause.PARTNER_TAKEN)
    return own, other


def _pair(step: TournamentStep, asker: Signup, accepter: Signup) -> None:
    tournament, pair = step.tournament, Signup(asker.players + accepter.players)
    _swap(tournament, accepter)
    _swap(tournament, asker, pair)
    step.tell(step.happened(NewsKind.PAIRED, *accepter.players), asker.players)
    for other in tournament.signups:
        if asked := next((player for player in pair.players if player.id == other.asked), None):
            _swap(tournament, other, replace(other, asked=None))
            step.tell(step.happened(NewsKind.DECLINED, asked), other.players)


def _swap(tournament: Tournament, old: Signup, *new: Signup) -> None:
    place = tournament.signups.index(old)
    tournament.signups = (*tournament.signups[:place], *new, *tournament.signups[place + 1 :])
