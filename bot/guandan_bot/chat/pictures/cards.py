"""A playing card. A wild is gold and starred; another level card is tinted, with a gold corner."""

from functools import lru_cache

from msgspec import Struct
from PIL import Image, ImageFilter

from guandan_bot.chat.pictures.canvas import Canvas
from guandan_bot.chat.pictures.shapes import SUIT_SHAPES, fill_rounded
from guandan_bot.chat.pictures.themes import BLACK, GOLD, WHITE, Colour, mix, rgb
from guandan_engine.cards import ACE, BIG_JOKER, Card, Level, rank_of, suit_of, wild_of
from guandan_engine.notation import write_rank

_SHADOW = 8
_AMBER, _WILD_INK = rgb(0xE89200), rgb(0xBE1118)
_SMALL_JOKER_FACE, _BIG_JOKER_FACE = rgb(0x30343F), rgb(0xD5262C)


class Cut(Struct, frozen=True):
    """The measures of a card of some width. A narrow one has its suit under its rank, so that both stay large."""

    width: int

    @property
    def narrow(self) -> bool:
        return self.width < 84

    @property
    def height(self) -> int:
        return round(self.width * (1.72 if self.narrow else 1.42))

    @property
    def strip(self) -> int:
        """How much must show of a card that another overlaps."""
        return round(self.width * (1.56 if self.narrow else 0.62))


def draw_card(canvas: Canvas, card: Card, level: Level, x: int, y: int, cut: Cut, covered: bool = False) -> None:
    theme, width, rank, wild = canvas.theme, cut.width, rank_of(card), card == wild_of(level)
    if rank > ACE:
        _draw_joker(canvas, card == BIG_JOKER, x, y, cut, covered)
        return
    face = GOLD if wild else theme.level_face if rank == level else theme.face
    ink = _WILD_INK if wild else theme.suits[suit_of(card)]
    suit = SUIT_SHAPES[suit_of(card)]
    _draw_blank(canvas, x, y, cut, face, _AMBER if rank == level else theme.edge)
    if rank == level:
        canvas.sign("corner", x + width * 0.89 - 2, y + width * 0.11 + 2, width * 0.22, _AMBER)
    if cut.narrow:
        canvas.text(write_rank(rank), x + width / 2, y + width * 0.46, width * 0.82, ink, widest=width * 0.78)
        canvas.sign("star" if wild else suit, x + width / 2, y + width * 1.17, width * (0.72 if wild else 0.62), ink)
        return
    canvas.text(write_rank(rank), x + width * 0.29, y + width * 0.32, width * 0.56, ink, widest=width * 0.44)
    canvas.sign("star" if wild else suit, x + width * 0.73, y + width * 0.33, width * (0.42 if wild else 0.37), ink)
    if not covered:
        canvas.sign(suit, x + width / 2, y + width * 0.98, width * 0.6, ink)


def _draw_joker(canvas: Canvas, big: bool, x: int, y: int, cut: Cut, covered: bool) -> None:
    face, ink = (_BIG_JOKER_FACE, GOLD) if big else (_SMALL_JOKER_FACE, WHITE)
    _draw_blank(canvas, x, y, cut, face, mix(face, ink, 0.75))
    room = cut.strip if covered else cut.height
    # The big joker has the bigger cap, for those who cannot tell by colour.
    size = min(cut.width, room) * (0.84 if big else 0.68)
    canvas.sign("joker", x + cut.width / 2, y + room / 2, size, ink)


def _draw_blank(canvas: Canvas, x: int, y: int, cut: Cut, face: Colour, edge: Colour) -> None:
    blank = _blank(cut, face, edge)
    canvas.image.paste(blank, (x - _SHADOW, y - _SHADOW), blank)


@lru_cache(maxsize=128)
def _blank(cut: Cut, face: Colour, edge: Colour) -> Image.Image:
    width, height, radius = cut.width, cut.height, max(6, cut.width // 11)
    cover = Image.new("L", (width + 2 * _SHADOW, height + 2 * _SHADOW))
    fill_rounded(cover, _SHADOW, _SHADOW, width, height, 70, radius)
    cover = cover.filter(ImageFilter.BoxBlur(4))
    fill_rounded(cover, _SHADOW, _SHADOW, width, height, 255, radius)
    blank = Image.new("RGB", cover.size, BLACK)
    fill_rounded(blank, _SHADOW, _SHADOW, width, height, edge, radius)
    fill_rounded(blank, _SHADOW + 2, _SHADOW + 2, width - 4, height - 4, face, radius - 2)
    blank.putalpha(cover)
    return blank
