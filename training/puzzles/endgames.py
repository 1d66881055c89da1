"""Endgames made of the hands that `strong` is left with late in a deal against itself."""

from collections.abc import Iterator
from random import Random

from guandan_engine.cards import SEATS, Card, Level, Seat
from guandan_engine.combos import Play, readings
from guandan_engine.computer import strong
from guandan_engine.deal import decide
from guandan_engine.match import next_deal
from guandan_engine.plays import legal_plays
from guandan_engine.puzzles._puzzle import NEXT, PARTNER, PREVIOUS, Endgame, Goal
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view

# What can be read on a phone.
MOST_IN_HAND, MOST_CARDS = 10, 22
_LEAST_IN_HAND = 4
_PLAIN_HAND_ODDS = 3
# (goal, who is out, how often it is tried)
_SETTINGS: tuple[tuple[Goal, tuple[Seat, ...], int], ...] = (
    (Goal.FIRST, (), 16),
    (Goal.ONE_TWO, (), 8),
    (Goal.ONE_TWO, (PARTNER,), 5),
    (Goal.NOT_LAST, (PARTNER,), 2),
    *((Goal.NOT_LAST, (seat,), 1) for seat in (NEXT, PREVIOUS)),
    *((Goal.NOT_LAST, (PARTNER, seat), 1) for seat in (NEXT, PREVIOUS)),
    *((Goal.STOP_ONE_TWO, (seat,), 3) for seat in (NEXT, PREVIOUS)),
)

# A seat's play, and the hand that it left.
Moment = tuple[Play, tuple[Card, ...]]


def self_play(rng: Random) -> tuple[Level, list[list[Moment]]]:
    """One deal's level, and each seat's moments with a short hand."""
    match = Match(Rules(random_first_level=True))
    match = fold(match, next_deal(match, rng))
    moments: list[list[Moment]] = [[] for _ in SEATS]
    while match.deal.due:
        seat = match.deal.due[0]
        move = strong.choose(seat_view(match, seat), rng)
        match = fold(match, decide(match, seat, move))
        if isinstance(move, Play) and len(match.hands[seat]) <= MOST_IN_HAND:
            moments[seat].append((move, match.hands[seat]))
    return match.deal.level, moments


def endgames(level: Level, moments: list[list[Moment]], rng: Random, tries: int) -> Iterator[Endgame]:
    """Yield endgames. Each takes its hands from moments of its own, since a deal seldom has all four short at once."""
    # `strong` keeps its bombs to the end, and too many puzzles would turn on one.
    held = [
        [moment for moment in own if moment[1] for _ in range(1 if _has_bomb(moment[1], level) else _PLAIN_HAND_ODDS)]
        for own in moments
    ]
    seen = set()
    for _ in range(tries):
        goal, out, _ = rng.choices(_SETTINGS, [weight for *_, weight in _SETTINGS])[0]
        order = rng.sample(SEATS, len(SEATS))
        choices = [(moments if seat in out else held)[order[seat]] for seat in SEATS]
        if not all(choices):
            continue
        chosen = [rng.choice(choice) for choice in choices]
        hands = tuple(() if seat in out else chosen[seat][1] for seat in SEATS)
        holder = rng.choice((None, None, None, PREVIOUS, PREVIOUS, PARTNER, NEXT))
        endgame = Endgame(goal, level, hands, out, None if holder is None else (holder, chosen[holder][0]))
        if endgame not in seen and _is_fit(endgame):
            seen.add(endgame)
            yield endgame


def _has_bomb(hand: tuple[Card, ...], level: Level) -> bool:
    return any(play.is_bomb for play in legal_plays(hand, level))


def _is_fit(endgame: Endgame) -> bool:
    hands, level, over = endgame.hands, endgame.level, endgame.top and endgame.top[1]
    if len(hands[0]) < _LEAST_IN_HAND or sum(map(len, hands)) > MOST_CARDS or readings(hands[0], level, over):
        return False
    if not endgame.top:
        return True
    holder = endgame.top[0]
    if holder in endgame.out[:-1] or len(legal_plays(hands[0], level, over)) < 2:
        return False
    return all(_would_pass(endgame, seat, holder) for seat in SEATS[holder + 1 :] if hands[seat])


def _would_pass(endgame: Endgame, seat: Seat, holder: Seat) -> bool:
    """Whether the pass that the position credits to this seat is believable."""
    hand, level, over = endgame.hands[seat], endgame.level, endgame.top and endgame.top[1]
    if readings(hand, level, over):
        return False
    return seat % 2 == holder % 2 or all(play.is_bomb for play in legal_plays(hand, level, over))
