"""What a search found out about a position. All of it is estimated from one seat's view. This loads no numpy."""

from collections.abc import Callable
from typing import NamedTuple

from guandan_engine.cards import Card
from guandan_engine.moves import Move

# Asked between a search's rounds: whether its time is up. The engine has no clock of its own.
Stop = Callable[[], bool]
# One guess at the four hands, by seat. The asker's own is the real one.
Guess = tuple[tuple[Card, ...], ...]


class Playouts(NamedTuple):
    """How a move turned out when the deal was played to its end from each guess, as shares of 1."""

    deals: int
    seat_first: float  # The mover went out first. Once someone is out, this and the next are 0 or 1.
    team_first: float
    one_two: float  # The mover's team finished 1-2.
    lost_one_two: float  # The opponents did.
    seat_last: float  # The mover still held cards at the end.
    team_last: float  # The mover or their partner did.


class Choice(NamedTuple):
    move: Move
    # The levels that the team can expect: the network's estimate, corrected by the playouts as far as they are sure.
    # Where points are multiplied, it is scaled by the bombs that the move plays and keeps.
    value: float
    playouts: Playouts | None = None


class Analysis(NamedTuple):
    # Best first. Only the few most promising, the best safe one and a move that was asked about are played out.
    choices: tuple[Choice, ...]
    # Equally likely guesses at the hidden hands. There are none in a tribute, or when time ran out at once.
    guesses: tuple[Guess, ...] = ()
