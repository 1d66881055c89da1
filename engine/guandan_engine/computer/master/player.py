"""Choose and analyse a seat's moves, within whatever time the caller allows."""

from random import Random

import numpy as np

from guandan_engine.cards import SEATS
from guandan_engine.computer import strong
from guandan_engine.computer.advice import Position, risks
from guandan_engine.computer.analysis import Analysis, Choice, Stop
from guandan_engine.computer.master.playouts import ENDGAME
from guandan_engine.computer.master.position import position_of
from guandan_engine.computer.master.search import Search, doubt
from guandan_engine.computer.master.tie_breaks import demerits
from guandan_engine.computer.strong.jit import Floats
from guandan_engine.computer.strong.multipliers import multipliers_of
from guandan_engine.computer.strong.player import goes_out, multiplied_worths, opinion, practice_views, preference
from guandan_engine.computer.strong.reading import unpack
from guandan_engine.deal import decide
from guandan_engine.events import Phase
from guandan_engine.match import open_deal
from guandan_engine.moves import Move
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import SeatView, seat_view

Ranking = list[tuple[Move, float]]
# A move is searched if the network puts it behind its best by at most this many times `doubt`, its usual error.
_CLOSE = 2.5
_MOST_MOVES, _MOST_ENDGAME_MOVES = 4, 6
_MOST_GUESSES, _MOST_ENDGAME_GUESSES = 128, 160
# A round plays out about this many cards, so that rounds take the same time early and late.
_ROUND_CARDS, _CARDS_TO_LAST_LOOK = 2400, 30
# In the endgame most of a round's time is hindsight's, which is the same for any number of moves.
_ENDGAME_ROUND = 32
_ANALYSIS_MOVES, _ANALYSIS_ROUNDS = 3, 8
# A move stays in the race while this many errors would put it ahead of the leader by a gain worth finding.
_HOPE, _WORTH_FINDING = 1.4, 0.02


def _never() -> bool:
    return False


def _round_size(cards: int, moves: int) -> int:
    return min(48, max(4, _ROUND_CARDS // (moves * cards)))


def _search(view: SeatView, ranking: Ranking, rng: Random, *, in_full: bool) -> Search:
    position, losses = position_of(view, [move for move, _ in ranking]), [loss for _, loss in ranking]
    return Search(position, losses, np.random.default_rng(rng.getrandbits(64)), in_full=in_full)


def _demerits(view: SeatView, ranking: Ranking) -> Floats:
    return np.array(demerits(view, [move for move, _ in ranking]), np.float32)


def _race(search: Search, view: SeatView, close: Ranking, expected: float, stop: Stop) -> int:
    """Play on while more than one move could be the best. The first is the yardstick, and stays to the end."""
    penalties, multipliers = _demerits(view, close), multipliers_of(view, [move for move, _ in close])
    racing, leader, early = list(range(len(close))), 0, sum(view.counts) > ENDGAME
    while search.play(
        moves := sorted({0, *racing}), _round_size(_CARDS_TO_LAST_LOOK, len(moves)) if early else _ENDGAME_ROUND
    ):
        gains, errors = search.estimates()
        if multipliers:
            gains = multipliers.worth(search.outlook(expected) + gains)
        gains -= penalties
        leader = racing[int(gains[racing].argmax())]
        hopes = gains + _HOPE * np.maximum(errors, errors[leader]) - gains[leader]
        racing = [move for move in racing if move == leader or hopes[move] > _WORTH_FINDING]
        if len(racing) < 2 or len(search.guesses) >= (_MOST_GUESSES if early else _MOST_ENDGAME_GUESSES) or stop():
            break
    return leader


def choose(view: SeatView, rng: Random, stop: Stop | None = None) -> Move:
    """The move of a seat that is due. Stopped at once, it is `strong`'s."""
    stop, (expected, ranking), cards = stop or _never, preference(view), sum(view.counts)
    most = _MOST_MOVES if cards > ENDGAME else _MOST_ENDGAME_MOVES
    close = [(move, loss) for move, loss in ranking[:most] if loss <= _CLOSE * doubt(cards)]
    if view.deal.phase is not Phase.PLAY or len(close) < 2 or goes_out(view, close[0][0]) or stop():
        return ranking[0][0]
    return close[_race(_search(view, close, rng, in_full=False), view, close, expected, stop)][0]


def _by_worth(view: SeatView, choices: list[Choice]) -> tuple[Choice, ...]:
    """Value and order choices as the computer plays where points are multiplied. They come best first, in levels."""
    worths = multiplied_worths(view, [choice.move for choice in choices], [choice.value for choice in choices])
    if worths is None:
        return tuple(choices)
    # A move that is ruled out stays as far behind the first as it was.
    values = np.where(np.isinf(worths), [worths[0] - choices[0].value + choice.value for choice in choices], worths)
    return tuple(choices[place]._replace(value=float(values[place])) for place in np.argsort(-values, kind="stable"))


def analyse(view: SeatView, rng: Random, also: Move | None = None, stop: Stop | None = None) -> Analysis:
    """Rank a due seat's sensible moves, best first.

    The best few, `also`, and the best that lets no opponent go out are played out from the same guesses.
    """
    stop, (expected, ranking) = stop or _never, opinion(view, also)
    unsearched = _by_worth(view, [Choice(move, expected - loss) for move, loss in ranking])
    if view.deal.phase is not Phase.PLAY or stop():
        return Analysis(unsearched)
    position = Position(view)
    safest = next((move for move, _ in ranking if not risks(position, move)), None)
    wanted = also, safest, unsearched[0].move
    chosen = [pair for place, pair in enumerate(ranking) if place < _ANALYSIS_MOVES or pair[0] in wanted]
    search, moves = _search(view, chosen, rng, in_full=True), list(range(len(chosen)))
    size = _round_size(sum(view.counts), len(moves))
    for _ in range(_ANALYSIS_ROUNDS):
        if not search.play(moves, size) or len(search.guesses) >= _MOST_GUESSES or stop():
            break
    expected, penalties = search.outlook(expected), _demerits(view, chosen)
    gains = search.estimates().gains - penalties + penalties[0]
    if goes_out(view, chosen[0][0]):
        gains = np.minimum(gains, 0)
    choices = [Choice(chosen[move][0], expected + float(gains[move]), search.playouts(move)) for move in moves]
    choices += [Choice(move, expected - loss) for move, loss in ranking if (move, loss) not in chosen]
    choices.sort(key=lambda choice: -choice.value)
    # Tie-breaks and unplayed cards count in a value, but nobody should be told of a loss that the deal cannot bring.
    least = choices[0].value - search.at_stake()
    return Analysis(
        _by_worth(view, [choice._replace(value=max(least, choice.value)) for choice in choices]),
        tuple(tuple(unpack(*hands[seat]) for seat in SEATS) for hands in search.guesses.tolist()),
    )


def warm_up() -> None:
    """Compile everything and load the weights."""
    strong.warm_up()
    *_, view = practice_views()
    _search(view, opinion(view).losses[:2], Random(0), in_full=False).play([0], 2)
    # An endgame's playouts use other compiled code.
    short_hands = tuple(view.hand[seat:12:4] for seat in SEATS)
    ending = fold(Match(Rules()), open_deal(1, view.standing, short_hands, leader=SEATS[0]))
    lead = strong.choose(seat_view(ending, SEATS[0]), Random(0))
    view = seat_view(fold(ending, decide(ending, SEATS[0], lead)), SEATS[1])
    analyse(view, Random(0))
    _search(view, opinion(view).losses[:1], Random(0), in_full=False).play([0], 2)
