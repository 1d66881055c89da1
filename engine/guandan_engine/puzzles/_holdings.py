"""A hand and every part of it that play can leave, each with its moves in the order that a person tries them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from guandan_engine.cards import Card, Level, wild_of
from guandan_engine.combos import Kind, Play, strength
from guandan_engine.puzzles._choices import every_play, stand_ins

# Cards are counted in fields of one integer. Each field has a spare top bit, which a subtraction can borrow.
_FIELD = 5
_FORCES = 1 << 12
_KINDS = {kind: number for number, kind in enumerate(Kind)}
_BOMB = len(_KINDS) * _FORCES
NO_PLAY = 0


def force_of(play: Play, level: Level) -> int:
    """A play as a number. It beats any lower one of its own kind, and bombs come above every kind."""
    tier, order = strength(play, level)
    return (_BOMB if tier else _KINDS[play.kind] * _FORCES) + tier * 32 + order


class Continuation(NamedTuple):
    # How many more plays the hand needs than if it were played in its best groups. A lost bomb counts too.
    harm: int
    is_bomb: bool
    wilds: int
    force: int
    play: Play | None
    rest: "Holding"


class SolverHand:
    def __init__(self, cards: Sequence[Card], level: Level) -> None:
        self.stand_in = stand_ins(cards, level)
        fields = {card: place for place, card in enumerate(sorted(set(self.stand_in.values())))}
        self._units = {card: 1 << _FIELD * fields[same] for card, same in self.stand_in.items()}
        self.spare_bits = sum(1 << _FIELD * place + _FIELD - 1 for place in fields.values())
        self.plays = [
            (self._count(play.cards), force_of(play, level), play.cards.count(wild_of(level)), play)
            for play in every_play(cards, level)
        ]
        self._parts: dict[int, Holding] = {}

    def holding(self, cards: Iterable[Card]) -> "Holding":
        return self.part(self._count(cards))

    def part(self, counts: int) -> "Holding":
        if (found := self._parts.get(counts)) is None:
            found = self._parts[counts] = Holding(self, counts)
        return found

    def in_suits_held(self, play: Play, held: Iterable[Card]) -> Play:
        """The play with real cards in place of their stand-ins."""
        wanted, cards = Counter(play.cards), []
        for card in sorted(held):
            if wanted[self.stand_in[card]]:
                wanted[self.stand_in[card]] -= 1
                cards.append(card)
        return Play(play.kind, play.rank, tuple(cards))

    def _count(self, cards: Iterable[Card]) -> int:
        return sum(self._units[card] for card in cards)


@lru_cache(maxsize=64)
def hand_of(cards: tuple[Card, ...], level: Level) -> SolverHand:
    """Return a hand's solver form, cached as the miner meets one hand in many endgames."""
    return SolverHand(cards, level)


class Holding:
    """What is left of a hand. There is one for each part of it, so it is compared by identity."""

    def __init__(self, hand: SolverHand, counts: int) -> None:
        self.counts = counts
        spare = hand.spare_bits
        self._plays = [play for play in hand.plays if ((counts | spare) - play[0]) & spare == spare]
        self._hand = hand
        self._options: dict[int, list[Continuation]] = {}

    @cached_property
    def burden(self) -> int:
        """The fewest plays that it goes out in. A bomb counts as none, since it wins a lead for another."""
        if not self.counts:
            return 0
        lowest_field = (1 << _FIELD) - 1 << ((self.counts & -self.counts).bit_length() - 1) // _FIELD * _FIELD
        return min(
            (force < _BOMB) + self._hand.part(self.counts - counts).burden
            for counts, force, _, _ in self._plays
            if counts & lowest_field
        )

    def options(self, over: int, partners: bool) -> list[Continuation]:
        """Every move against a play of this force, the partner's or not. A pass has no play."""
        key = -over if partners else over
        if (found := self._options.get(key)) is None:
            found = self._options[key] = self._answers(over, partners) if over else self._leads
        return found

    @cached_property
    def _leads(self) -> list[Continuation]:
        found = []
        for counts, force, wilds, play in self._plays:
            rest, is_bomb = self._hand.part(self.counts - counts), force >= _BOMB
            harm = (not is_bomb) + rest.burden - self.burden if rest.counts else -1
            found.append(Continuation(harm, is_bomb, wilds, force, play, rest))
        return sorted(found, key=_naturalness)

    def _answers(self, over: int, partners: bool) -> list[Continuation]:
        ceiling = (over // _FORCES + 1) * _FORCES
        found = [way for way in self._leads if way.force > over and (way.force < ceiling or way.is_bomb)]
        # A person goes out if they can, and else leaves a partner's play alone and breaks no group for an opponent's.
        before = sum(way.harm < (0 if partners else 1) for way in found)
        found.insert(before, Continuation(0, False, 0, NO_PLAY, None, self))
        return found


def _naturalness(option: Continuation) -> tuple[int, ...]:
    if option.harm < 0:
        return option.harm, -option.force
    return option.harm, option.is_bomb, option.force % _FORCES, option.wilds
