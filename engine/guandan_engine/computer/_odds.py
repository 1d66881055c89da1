"""Card counting: what the cards not yet seen could still beat."""

from math import comb

from guandan_engine.cards import ACE, BIG, RANKS, SMALL, power, rank_of, wild_of
from guandan_engine.combos import RUN_SPANS, RUNS, Kind, Play
from guandan_engine.view import SeatView

# The chance that a player's last cards are one play of the kind led, by their number.
_ONE_PLAY = {1: 1.0, 2: 0.65, 3: 0.35, 5: 0.35, 6: 0.1}


class UnseenCards:
    def __init__(self, view: SeatView) -> None:
        self.level, unseen = view.level, view.unseen()
        self.total = unseen.total()
        self.wilds = unseen.pop(wild_of(view.level), 0)
        self.left = [0] * (BIG + 1)
        for card, copies in unseen.items():
            self.left[rank_of(card)] += copies
        self.rivals = [count for seat, count in enumerate(view.counts) if (seat - view.seat) % 2 and count]
        self._known: dict[tuple[Kind, int, int], float] = {}

    def holds(self, play: Play) -> float:
        """A rough chance that neither opponent can beat the play with one of its own kind, or a bomb with a bomb."""
        key = play.kind, play.rank, len(play.cards)
        if key not in self._known:
            chance = 1.0
            for count in self.rivals:
                if count == len(play.cards) and not play.is_bomb:
                    chance *= 1 - self.lets_out(play)
                elif count >= len(play.cards):
                    chance *= self._lacks(play, min(1.0, count / max(1, self.total)), count)
            self._known[key] = chance
        return self._known[key]

    def lets_out(self, play: Play) -> float:
        """The chance that a player with just as many cards goes out on an ordinary play."""
        size = len(play.cards)
        if play.kind in RUNS:
            highest = RUN_SPANS[play.kind][-1][0]
            return _ONE_PLAY[size] * (highest - play.rank) / highest
        higher, sets = self._sets_above(play)
        return _ONE_PLAY[size] * higher / max(1, sets)

    def _sets_above(self, play: Play) -> tuple[int, int]:
        """How many of the unseen sets of the play's size are higher, and how many there are."""
        order, size, higher, sets = power(play.rank, self.level), min(3, len(play.cards)), 0, 0
        for rank in (*RANKS, SMALL, BIG):
            ways = comb(self.left[rank] + (self.wilds if rank == self.level else 0), size)
            sets += ways
            higher += ways * (power(rank, self.level) > order)
        return higher, sets

    def _lacks(self, play: Play, share: float, count: int) -> float:
        """The chance that a hand with this share of the unseen cards has no answer."""
        chance, order, size = 1.0, power(play.rank, self.level), len(play.cards)
        if play.kind is Kind.FOUR_JOKERS:
            return 1.0
        if play.kind is Kind.SINGLE:
            higher, cards = self._sets_above(play)
            return comb(cards - higher, count) / max(1, comb(cards, count))
        if play.is_bomb:
            flush = play.kind is Kind.STRAIGHT_FLUSH
            for rank in RANKS:
                need = 6 if flush else size + (power(rank, self.level) <= order)
                if need <= count:
                    chance *= 1 - self._has(rank, need, share)
            return chance * (1 - count / 60 if count >= 5 and size < 6 and not flush else 1)
        if play.kind in RUNS:
            for low, ranks in RUN_SPANS[play.kind]:
                if low > play.rank:
                    run = 0.6  # many a run is not worth the sets that it breaks
                    for rank in ranks:
                        run *= self._has(rank, RUNS[play.kind][1], share)
                    chance *= 1 - run
            return chance
        for rank in (*RANKS, SMALL, BIG):
            if power(rank, self.level) > order:
                chance *= 1 - self._has(rank, min(size, 3), share)
        return chance

    def _has(self, rank: int, need: int, share: float) -> float:
        left = self.left[rank] + (self.wilds if rank == self.level else 0)
        chance = _at_least(need, left, share)
        if self.wilds and need > 3 and rank <= ACE and rank != self.level:
            chance += (_at_least(need - 1, left, share) - chance) * share * self.wilds / 2
        return chance


def _at_least(need: int, cards: int, share: float) -> float:
    """The chance of holding `need` or more of some cards, each held with chance `share`."""
    if need > cards:
        return 0.0
    if share >= 1:
        return 1.0
    term, fewer = (1 - share) ** cards, 0.0
    for held in range(need):
        fewer += term
        term *= (cards - held) / (held + 1) * share / (1 - share)
    return 1 - fewer
