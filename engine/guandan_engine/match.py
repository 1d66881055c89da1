"""The rules between deals: dealing, leaving and stopping."""

from random import Random

from msgspec import Struct

from guandan_engine import scoring, tribute
from guandan_engine.cards import DECK, HAND_SIZE, LEVELS, SEATS, Card, Level, Seat
from guandan_engine.events import Asked, DealStarted, Ending, Event, Hands, MatchEnded, Phase, SeatLeft, Standing
from guandan_engine.state import Match


class GivenDeal(Struct, frozen=True, omit_defaults=True):
    """A deal that is set out rather than shuffled."""

    hands: Hands
    # The level of both teams, or all of where they stand. None goes on from the match.
    level: Level | Standing | None = None
    leader: Seat = SEATS[0]
    # Who went out in the deal before, if it opens with tribute.
    previous: tuple[Seat, ...] = ()

    def __post_init__(self) -> None:
        if len(self.hands) != len(SEATS) or not all(self.hands):
            raise ValueError("a deal needs four hands")


def given_deal(match: Match, given: GivenDeal) -> list[Event]:
    _require_deal_due(match)
    standing = given.level or match.standing
    if not isinstance(standing, Standing):
        standing = Standing((standing, standing), points=match.standing.points)
    return open_deal(match.deal.number + 1, standing, given.hands, previous=given.previous, leader=given.leader)


def next_deal(match: Match, rng: Random) -> list[Event]:
    """Shuffle and deal. A real table passes the operating system's randomness."""
    _require_deal_due(match)
    deck = rng.sample(DECK, len(DECK))
    hands = tuple(tuple(deck[seat * HAND_SIZE : (seat + 1) * HAND_SIZE]) for seat in SEATS)
    last, number = match.deal.result, match.deal.number + 1
    if last and not last.afresh:
        return open_deal(number, match.standing, hands, previous=last.out)
    level = rng.choice(LEVELS) if match.rules.random_first_level else LEVELS[0]
    turned = rng.randrange(len(deck))
    standing = Standing((level, level), points=match.standing.points)
    return open_deal(number, standing, hands, leader=SEATS[turned // HAND_SIZE], drawn=deck[turned])


def open_deal(
    number: int,
    standing: Standing,
    hands: Hands,
    *,
    previous: tuple[Seat, ...] = (),
    leader: Seat = SEATS[0],
    drawn: Card | None = None,
) -> list[Event]:
    """Begin a deal on given hands: with tribute after `previous` went out, else with `leader` to play."""
    hands = tuple(tuple(sorted(hand)) for hand in hands)
    started = DealStarted(number, standing, hands, previous, None if drawn is None else (leader, drawn))
    return [started, *(tribute.demand(hands, previous) if previous else [Asked(Phase.PLAY, (leader,))])]


def leave(match: Match, seat: Seat) -> list[Event]:
    """A person gives up their seat."""
    return [SeatLeft(seat)] if match.rules.afresh_on_leave and match.deal.phase is not Phase.OVER else []


def call_time(match: Match) -> list[Event]:
    """A timed match's time is up. Call it between deals."""
    _require_deal_due(match)
    return [] if match.deciding else [scoring.judge(match.rules, match.standing)]


def stop(match: Match) -> list[Event]:
    """End the match now. Between deals it is judged as a short match; an unfinished deal scores nothing."""
    if match.ended:
        return []
    if match.deal.result:
        return [MatchEnded(Ending.LAST_DEAL, scoring.team_ahead(match.standing))]
    return [MatchEnded(Ending.BROKE_UP, None)]


def _require_deal_due(match: Match) -> None:
    if match.ended or match.deal.phase is not Phase.OVER:
        raise ValueError("no deal is due")
