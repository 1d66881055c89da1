"""Cards, ranks, levels and seats. A card is `rank * 4 + suit`; stored matches rely on these numbers."""

from collections.abc import Iterable
from typing import NewType

Card = NewType("Card", int)
Rank = NewType("Rank", int)
Level = NewType("Level", Rank)
Seat = NewType("Seat", int)

SPADES, HEARTS, CLUBS, DIAMONDS = SUITS = range(4)

LOW_ACE = Rank(1)  # only as the lowest card of a run
TWO, TEN, ACE, SMALL, BIG = Rank(2), Rank(10), Rank(14), Rank(15), Rank(16)
RANKS = tuple(Rank(n) for n in range(TWO, ACE + 1))
LEVELS = tuple(Level(rank) for rank in RANKS)

SMALL_JOKER, BIG_JOKER = Card(SMALL * 4), Card(BIG * 4)
FACES = (*(Card(rank * 4 + suit) for rank in RANKS for suit in SUITS), SMALL_JOKER, BIG_JOKER)
DECK = FACES * 2
HAND_SIZE = 27

SEATS = (Seat(0), Seat(1), Seat(2), Seat(3))


def card_of(rank: int, suit: int) -> Card:
    return Card(rank * 4 + suit)


def rank_of(card: Card) -> Rank:
    return Rank(card >> 2)


def suit_of(card: Card) -> int:
    return card & 3


def wild_of(level: Level) -> Card:
    """Return the wild card (逢人配): the heart of the level rank.

    >>> wild_of(Level(TEN)) == card_of(TEN, HEARTS)
    True
    """
    return Card(level * 4 + HEARTS)


def power(rank: int, level: Level) -> int:
    """Return a rank's order outside runs: 2 to 14, then 15 for the level card and 16 and 17 for the jokers.

    >>> [power(rank, Level(TEN)) for rank in (TWO, ACE, TEN, BIG)]
    [2, 14, 15, 17]
    """
    return 15 if rank == level else rank + 1 if rank > ACE else rank


def in_order(cards: Iterable[Card], level: Level) -> tuple[Card, ...]:
    """Sort cards lowest first, with the wilds after the other level cards.

    >>> from guandan_engine.notation import read_cards, read_level, write_cards
    >>> write_cards(in_order(read_cards("sj ♥5 ♦5 ♠A ♣2"), read_level("5")))
    '♣2 ♠A ♦5 ♥5 sj'
    """
    wild = wild_of(level)
    return tuple(sorted(cards, key=lambda card: (power(rank_of(card), level), card == wild, card)))


def without(hand: Iterable[Card], cards: Iterable[Card]) -> tuple[Card, ...]:
    """The hand less one copy of each card. Raises ValueError if one is not held."""
    rest = list(hand)
    for card in cards:
        rest.remove(card)
    return tuple(rest)


def holds(hand: Iterable[Card], cards: Iterable[Card]) -> bool:
    try:
        without(hand, cards)
    except ValueError:
        return False
    return True


def seat_after(seat: Seat, steps: int = 1) -> Seat:
    return SEATS[(seat + steps) % 4]


def partner_of(seat: Seat) -> Seat:
    return seat_after(seat, 2)


def team_of(seat: Seat) -> int:
    return seat % 2
