"""Choose and analyse a seat's moves, within whatever time the caller allows."""

from random import Random

import numpy as np

from guandan_engine.cards import SEATS
from guandan_engine.computer import strong
from guandan_engine.computer.analysis import Analysis, Choice, Stop
from guandan_engine.computer.master.position import position_of
from guandan_engine.computer.master.search import Search
from guandan_engine.computer.strong.player import MOST_LEVELS, opinion, practice_views
from guandan_engine.computer.strong.reading import unpack
from guandan_engine.events import Phase
from guandan_engine.moves import Move
from guandan_engine.view import SeatView

_SEARCHES_FROM = 48  # Cards left in all four hands.
_CLOSE, _MOST_MOVES = 0.6, 4
_MOST_GUESSES = 192
# A round plays out about this many cards, so that rounds take the same time early and late.
_ROUND_CARDS = 2400
_ANALYSIS_ROUNDS, _ANALYSIS_GUESSES = 8, 128
# A move stays in the race while it is within this many errors of the leader.
_HOPE = 1.2


def _never() -> bool:
    return False


def _round_size(view: SeatView, moves: int) -> int:
    return min(48, max(4, _ROUND_CARDS // (moves * sum(view.counts))))


def _search(view: SeatView, ranking: list[tuple[Move, float]], rng: Random) -> Search:
    moves, losses = map(list, zip(*ranking, strict=True))
    return Search(position_of(view, moves), losses, np.random.default_rng(rng.getrandbits(64)))


def _race(view: SeatView, search: Search, moves: int, stop: Stop) -> None:
    """Play on while more than one move could be the best. The first is the yardstick, and stays to the end."""
    racing = list(range(moves))
    while search.play(sorted({0, *racing}), _round_size(view, len({0, *racing}))):
        gains, errors = search.estimates()
        leader = max(racing, key=lambda move: gains[move])
        racing = [move for move in racing if gains[move] + _HOPE * max(errors[[move, leader]]) >= gains[leader]]
        if len(racing) < 2 or len(search.guesses) >= _MOST_GUESSES or stop():
            break


def choose(view: SeatView, rng: Random, stop: Stop | None = None) -> Move:
    """The move of a seat that is due. Stopped at once, it is `strong`'s."""
    stop, ranking = stop or _never, opinion(view).losses
    close = [(move, loss) for move, loss in ranking[:_MOST_MOVES] if loss <= _CLOSE]
    if view.deal.phase is not Phase.PLAY or sum(view.counts) > _SEARCHES_FROM or len(close) < 2:
        return ranking[0][0]
    if len(getattr(close[0][0], "cards", ())) == len(view.hand) or stop():
        return ranking[0][0]
    search = _search(view, close, rng)
    _race(view, search, len(close), stop)
    return close[int(search.estimates().gains.argmax())][0]


def analyse(view: SeatView, rng: Random, also: Move | None = None, stop: Stop | None = None) -> Analysis:
    """A due seat's sensible moves, best first. The best few, and `also`, are played out from the same guesses."""
    stop = stop or _never
    if view.deal.phase is not Phase.PLAY or stop():
        return Analysis(tuple(Choice(*ranked) for ranked in strong.ranked(view, also)))
    expected, ranking = opinion(view, also)
    chosen = [pair for place, pair in enumerate(ranking) if place < 3 or pair[0] == also]
    search, moves = _search(view, chosen, rng), list(range(len(chosen)))
    for _ in range(_ANALYSIS_ROUNDS):
        if not search.play(moves, _round_size(view, len(moves))) or len(search.guesses) >= _ANALYSIS_GUESSES or stop():
            break
    gains = search.estimates().gains.tolist()
    if len(getattr(chosen[0][0], "cards", ())) == len(view.hand):
        gains = [min(gain, 0) for gain in gains]
    choices = [Choice(chosen[move][0], expected + gains[move], search.playouts(move)) for move in moves]
    choices += [Choice(move, expected - loss) for move, loss in ranking if (move, loss) not in chosen]
    choices.sort(key=lambda choice: -choice.value)
    return Analysis(
        tuple(choice._replace(value=max(-MOST_LEVELS, min(MOST_LEVELS, choice.value))) for choice in choices),
        tuple(tuple(unpack(*hands[seat]) for seat in SEATS) for hands in search.guesses.tolist()),
    )


def warm_up() -> None:
    """Compile everything and load the weights."""
    strong.warm_up()
    *_, view = practice_views()
    _search(view, opinion(view).losses[:2], Random(0)).play([0], 2)
