"""A seat's hand as its player thinks of it: whole groups, high plays and low ones, and who is nearly out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from guandan_engine.arrange import Arrangement, arrange, arrangements
from guandan_engine.cards import TEN, Card, Seat, holds, partner_of, power, rank_of, seat_after, wild_of, without
from guandan_engine.combos import RUNS, Kind, Play, laid_out, readings, strength
from guandan_engine.computer.reasons import known_count, unions
from guandan_engine.plays import legal_plays
from guandan_engine.view import SeatView

# An opponent with this many cards or fewer can go out in one ordinary play.
NEARLY_OUT = 6
SMALLEST_BOMB = 4
# A play is high when the unseen cards make at most this many higher ranks of its kind.
_MOST_ABOVE_HIGH = 2
# A run is low when it starts no higher than this.
_LOW_RUN = 6


class Position:
    """A seat's view, with the facts that advice needs. An `arrangement` takes the place of the best split."""

    def __init__(self, view: SeatView, arrangement: Arrangement = ()) -> None:
        self.view, self.level, self.top = view, view.level, view.deal.top
        self.groups = arrangement or arrange(view.hand, view.level)
        self.partner, self.next = partner_of(view.seat), seat_after(view.seat)
        # Those who still have cards, the next to play first.
        self.rivals = [seat for seat in (self.next, seat_after(view.seat, 3)) if seat not in view.deal.out]
        self.partner_is_in = self.partner not in view.deal.out
        self.rival_is_winning = self.top is not None and self.top.seat != self.partner

    def count(self, seat: Seat) -> int:
        """Return how many cards a seat has left, or 0 until it has announced."""
        return known_count(self.view, seat)

    @property
    def partner_is_to_answer(self) -> bool:
        """Whether the partner still has a turn at the opponents' play, should this seat pass."""
        return self.partner_is_in and self.rival_is_winning and self.top is not None and self.top.seat != self.next

    @cached_property
    def parts(self) -> list[Play]:
        """The groups, with a full house as its triple and its pair: a player parts those at no cost."""
        parts: list[Play] = []
        for group in self.groups:
            cards = laid_out(group, self.level)
            halves = (cards[:3], cards[3:]) if group.kind is Kind.FULL_HOUSE else ()
            parts += [readings(half, self.level)[0] for half in halves] or [group]
        return parts

    @cached_property
    def unseen_plays(self) -> list[Play]:
        return legal_plays(self.view.unseen().elements(), self.level)

    def power(self, play: Play) -> int:
        return strength(play, self.level)[1]

    def is_high(self, play: Play) -> bool:
        above = [other for other in self.unseen_plays if other.kind is play.kind]
        above = [other for other in above if self.power(other) > self.power(play)]
        return not play.is_bomb and not self.is_low(play) and len(above) <= _MOST_ABOVE_HIGH

    def is_low(self, play: Play) -> bool:
        return not play.is_bomb and self.power(play) <= (_LOW_RUN if play.kind in RUNS else TEN)

    def whole_plays(self, like: Play) -> list[Play]:
        """The plays of this ordinary kind that break no group, the lowest first, and with it the lowest pair."""
        parts = [part for part in self.parts if not part.is_bomb]
        plays = (play for cards in unions(parts, len(like.cards)) for play in readings(cards, self.level))
        return sorted((play for play in plays if play.kind is like.kind), key=self._height)

    def kept_alike(self, play: Play) -> list[Play]:
        """The whole plays of its kind that are still in hand after it, the lowest first."""
        left = without(self.view.hand, play.cards)
        return [other for other in self.whole_plays(play) if holds(left, other.cards)]

    @cached_property
    def whole_answers(self) -> list[Play]:
        """Those that beat the play without a bomb, the lowest first."""
        over = self.view.over
        if over is None or over.is_bomb:
            return []
        return [play for play in self.whole_plays(over) if self.power(play) > self.power(over)]

    def broken_by(self, given: Play | Card) -> Play | None:
        """The best group that a play or a gift spoils. Suits count only in a straight flush."""
        cards, is_bomb = (given.cards, given.is_bomb) if isinstance(given, Play) else ((given,), False)
        wanted = self._ranks(cards)
        # A bomb is spoiled by any play but a bomb, even one that takes all of it.
        usable = [part for part in self.parts if self._ranks(part.cards) <= wanted and (is_bomb or not part.is_bomb)]
        if not any(self._ranks(whole) == wanted for whole in unions(usable, len(cards))):
            return max(self._drawn_on(wanted, usable), key=lambda part: (part.is_bomb, len(part.cards)))
        left = without(self.view.hand, cards)
        flushes = (part for part in self.parts if part.kind is Kind.STRAIGHT_FLUSH and part not in usable)
        return next((flush for flush in flushes if not holds(left, flush.cards)), None)

    def is_in_another_split(self, play: Play) -> bool:
        """Whether one of the splits that Arrange offers has it as a group, in any suits."""
        groups = (group for split in arrangements(self.view.hand, self.level) for group in split)
        return any(group.kind is play.kind and self._ranks(group.cards) == self._ranks(play.cards) for group in groups)

    def rest_after(self, cards: Sequence[Card]) -> Arrangement:
        left = without(self.view.hand, cards)
        return arrange(left, self.level) if left else ()

    def _height(self, play: Play) -> tuple[int, int]:
        return self.power(play), sum(power(rank_of(card), self.level) for card in play.cards)

    def _drawn_on(self, wanted: Counter[int], usable: list[Play]) -> Iterator[Play]:
        """The groups that must be cut to make up these ranks, once the whole ones have been used."""
        spare = []
        for part in sorted(self.parts, key=lambda part: -len(part.cards)):
            if part in usable and (ranks := self._ranks(part.cards)) <= wanted:
                wanted = wanted - ranks
            else:
                spare.append(part)
        for part in sorted(spare, key=lambda part: (part.is_bomb, len(part.cards))):
            if (ranks := self._ranks(part.cards)) & wanted:
                wanted = wanted - ranks
                yield part

    def _ranks(self, cards: Iterable[Card]) -> Counter[int]:
        """Return the cards' ranks, with 0 for a wild."""
        return Counter(0 if card == wild_of(self.level) else rank_of(card) for card in cards)


def bombs_in(groups: Iterable[Play]) -> int:
    return sum(group.is_bomb for group in groups)


def turns_in(groups: Iterable[Play]) -> int:
    """手数: the plays that need a lead or a chance to follow, which a bomb does not."""
    return sum(not group.is_bomb for group in groups)
