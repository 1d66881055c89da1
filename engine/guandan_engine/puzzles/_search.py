"""The exact solver: who wins the race when both teams see every hand and play perfectly."""

from guandan_engine.cards import SEATS, Seat
from guandan_engine.combos import Play
from guandan_engine.moves import Pass
from guandan_engine.puzzles._holdings import NO_PLAY, Continuation, Holding, force_of, hand_of
from guandan_engine.puzzles._puzzle import RACES, Endgame
from guandan_engine.state import Match

# The four hands, the seat to move, the force of the play to beat, and that play's seat.
Node = tuple[tuple[Holding, ...], int, int, int]


class TooLarge(Exception):
    pass


class Solver:
    """Solves an endgame and all that can follow from it, and remembers what it has solved."""

    def __init__(self, endgame: Endgame, most_nodes: float = float("inf")) -> None:
        self.most_nodes = most_nodes
        self._level, self._race = endgame.level, RACES[endgame.goal]
        self._hands = [hand_of(cards, endgame.level) for cards in endgame.hands]
        self._solved: dict[Node, bool] = {}

    @property
    def nodes(self) -> int:
        return len(self._solved)

    def node(self, match: Match) -> Node:
        """Return the solver's form of a position whose goal is still open."""
        holdings = tuple(hand.holding(cards) for hand, cards in zip(self._hands, match.hands, strict=True))
        seat, top = match.deal.due[0], match.deal.top
        return (holdings, seat, force_of(top.play, self._level), top.seat) if top else (holdings, seat, NO_PLAY, seat)

    def move(self, match: Match, option: Continuation) -> Play | Pass:
        seat: Seat = match.deal.due[0]
        return self._hands[seat].in_suits_held(option.play, match.hands[seat]) if option.play else Pass()

    def options(self, node: Node) -> list[Continuation]:
        holdings, seat, over, holder = node
        return holdings[seat].options(over, holder == seat ^ 2)

    def after(self, node: Node, option: Continuation) -> Node | None:
        """Return the position after a move, or None when the move wins the race."""
        holdings, seat, over, holder = node
        if option.force:
            over, holder, rest = option.force, seat, option.rest
            if not rest.counts and (self._race[seat & 1] == 1 or not holdings[seat ^ 2].counts):
                return None
            holdings = (*holdings[:seat], rest, *holdings[seat + 1 :])
        while (seat := (seat + 1) % len(SEATS)) != holder:
            if holdings[seat].counts:
                return holdings, seat, over, holder
        leader = holder if holdings[holder].counts else holder ^ 2
        return holdings, leader, NO_PLAY, leader

    def wins(self, node: Node) -> bool:
        """Whether the team of the seat to move wins. Raises TooLarge."""
        won = self._solved.get(node)
        if won is None:
            if len(self._solved) > self.most_nodes:
                raise TooLarge
            won = self._solved[node] = self.first_winner(node) is not None
        return won

    def wins_with(self, node: Node, option: Continuation) -> bool:
        following = self.after(node, option)
        return following is None or self.wins(following) != (following[1] ^ node[1]) & 1

    def first_winner(self, node: Node) -> Continuation | None:
        """The most natural move that wins."""
        for option in self.options(node):
            if self.wins_with(node, option):
                return option
        return None
