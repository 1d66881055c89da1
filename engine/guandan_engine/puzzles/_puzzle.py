"""An endgame with every hand shown, and what its player must achieve."""

from enum import StrEnum
from hashlib import sha256

from msgspec import Struct

from guandan_engine.cards import SEATS, Level, Seat, team_of
from guandan_engine.combos import Play
from guandan_engine.events import Hands, Passed, Phase, Played, Standing, Turn
from guandan_engine.moves import Pass
from guandan_engine.rules import Rules
from guandan_engine.state import Deal, Match

YOU, NEXT, PARTNER, PREVIOUS = SEATS


class Goal(StrEnum):
    """What the first seat's team must achieve."""

    FIRST = "first"  # 争头游: either of them goes out first.
    ONE_TWO = "one_two"  # 双上
    NOT_LAST = "not_last"  # Neither of them is 末游.
    STOP_ONE_TWO = "stop_one_two"  # 不被双下


# Every goal is a race: so many of each team must be out for that team to win it.
RACES = {Goal.FIRST: (1, 1), Goal.ONE_TWO: (2, 1), Goal.NOT_LAST: (2, 2), Goal.STOP_ONE_TWO: (1, 2)}


class Endgame(Struct, frozen=True, cache_hash=True):
    """A position with short hands, in which the first seat is to play."""

    goal: Goal
    level: Level
    hands: Hands
    # Who has gone out, in order.
    out: tuple[Seat, ...] = ()
    # The play to beat and its seat. Everyone between that seat and the first has passed.
    top: tuple[Seat, Play] | None = None

    def match(self) -> Match:
        """The position on the real engine. Short hands are not announced."""
        deal = Deal(1, self.level, Phase.PLAY, (YOU,), trick=self._trick(), out=self.out)
        return Match(Rules(announce_at=0), Standing((self.level, self.level)), deal, decision=1, hands=self.hands)

    def outcome(self, match: Match) -> bool | None:
        """Whether the goal has been reached or missed; None while it is open."""
        left = list(RACES[self.goal])
        for seat in match.deal.out:
            left[team_of(seat)] -= 1
            if not left[team_of(seat)]:
                return team_of(seat) == team_of(YOU)
        return None

    def _trick(self) -> tuple[Turn, ...]:
        if not self.top:
            return ()
        seat, play = self.top
        place = self.out.index(seat) + 1 if seat in self.out else 0
        passes = [Passed(other) for other in SEATS[seat + 1 :] if self.hands[other]]
        return Played(seat, play, len(self.hands[seat]), place=place), *passes


class Puzzle(Endgame, frozen=True, kw_only=True):
    """An endgame with one winning first move."""

    # It follows from the position alone.
    id: str
    # On the scale of a player's rating: higher is harder.
    rating: int
    key: Play | Pass
    # The losing move that a player is likeliest to make.
    tempting: Play | Pass


def id_of(endgame: Endgame) -> str:
    """Return a puzzle's id. Records hold it, so what goes into it never changes."""
    top = endgame.top and (endgame.top[0], endgame.top[1].kind.value, endgame.top[1].rank, endgame.top[1].cards)
    facts = endgame.goal.value, endgame.level, endgame.hands, endgame.out, top
    return sha256(repr(facts).encode()).hexdigest()[:8]
