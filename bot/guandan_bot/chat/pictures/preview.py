"""A theme on show: every suit, both jokers, a wild and a level card."""

from msgspec import Struct

from guandan_bot.chat.pictures.hand import HandPicture
from guandan_engine.notation import read_cards, read_level

_SAMPLE = "sj bj | ♠2 ♥2 | ♠A ♥A ♣A ♦A | ♣9 ♣10 ♣J ♣Q ♣K | ♥8 ♣8 ♦8 | ♠6 ♦6 | ♠3"


class ThemePicture(Struct, frozen=True):
    theme: str

    def draw(self) -> bytes:
        return HandPicture(tuple(map(read_cards, _SAMPLE.split("|"))), read_level("2"), self.theme).draw()
