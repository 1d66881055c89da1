"""One plain-text spelling of cards and plays, for tests, lessons and records: `♠5 ♥10 ♦K sj bj`."""

from collections.abc import Iterable

from guandan_engine.cards import (
    ACE,
    BIG,
    FACES,
    LEVELS,
    LOW_ACE,
    RANKS,
    SMALL,
    Card,
    Level,
    Rank,
    rank_of,
    suit_of,
)

SUIT_SIGNS = "♠♥♣♦"
_RANK_NAMES = dict(zip(RANKS, "2 3 4 5 6 7 8 9 10 J Q K A".split(), strict=True))  # noqa: SIM905
_RANK_NAMES |= {LOW_ACE: "A", SMALL: "sj", BIG: "bj"}


class NotationError(ValueError):
    """Text that names no card or level; `word` is the text."""

    def __init__(self, word: str) -> None:
        super().__init__(word)
        self.word = word


def write_rank(rank: Rank) -> str:
    return _RANK_NAMES[rank]


def write_card(card: Card) -> str:
    rank = rank_of(card)
    return write_rank(rank) if rank > ACE else SUIT_SIGNS[suit_of(card)] + write_rank(rank)


def write_cards(cards: Iterable[Card]) -> str:
    return " ".join(map(write_card, cards))


_CARDS = {write_card(card).upper(): card for card in FACES}
_LEVELS = {write_rank(level): level for level in LEVELS}


def read_cards(text: str) -> tuple[Card, ...]:
    """Read cards between spaces, in any case, with or without the emoji mark after a suit.

    >>> write_cards(read_cards("♠5 ♥10 ♦k BJ"))
    '♠5 ♥10 ♦K bj'
    """
    try:
        return tuple(_CARDS[word] for word in text.replace("\ufe0f", "").upper().split())
    except KeyError as error:
        raise NotationError(error.args[0]) from None


def read_level(text: str) -> Level:
    """Read a level from its rank's name. Raises NotationError.

    >>> read_level("Q")
    12
    """
    try:
        return _LEVELS[text.upper()]
    except KeyError:
        raise NotationError(text) from None
