"""Cards, and a hand in columns as the apps lay it out. A wild is gold and starred, and another level card tinted."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from msgspec import Struct
from PIL import Image, ImageFilter

from guandan_bot.chat.pictures.canvas import INNER, MARGIN, TALLEST, WIDTH, Canvas
from guandan_bot.chat.pictures.shapes import SUIT_SHAPES, fill_rounded
from guandan_bot.chat.pictures.themes import BLACK, BROWN, GOLD, WHITE, Colour, mix, rgb, theme_of
from guandan_engine.cards import ACE, BIG_JOKER, Card, Level, rank_of, suit_of, wild_of
from guandan_engine.notation import read_cards, read_level, write_rank

_SHADOW = 8
_AMBER, _WILD_INK = rgb(0xE89200), rgb(0xBE1118)
_SMALL_JOKER_FACE, _BIG_JOKER_FACE = rgb(0x30343F), rgb(0xD5262C)


class CardSize(Struct, frozen=True):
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


def draw_card(canvas: Canvas, card: Card, level: Level, x: int, y: int, size: CardSize, covered: bool = False) -> None:
    theme, width, rank, wild = canvas.theme, size.width, rank_of(card), card == wild_of(level)
    if rank > ACE:
        _draw_joker(canvas, card == BIG_JOKER, x, y, size, covered)
        return
    face = GOLD if wild else theme.level_face if rank == level else theme.face
    ink = _WILD_INK if wild else theme.suits[suit_of(card)]
    suit = SUIT_SHAPES[suit_of(card)]
    _draw_blank(canvas, x, y, size, face, _AMBER if rank == level else theme.edge)
    if rank == level:
        canvas.sign("corner", x + width * 0.89 - 2, y + width * 0.11 + 2, width * 0.22, _AMBER)
    if size.narrow:
        canvas.text(write_rank(rank), x + width / 2, y + width * 0.46, width * 0.82, ink, widest=width * 0.78)
        canvas.sign("star" if wild else suit, x + width / 2, y + width * 1.17, width * (0.72 if wild else 0.62), ink)
        return
    canvas.text(write_rank(rank), x + width * 0.29, y + width * 0.32, width * 0.56, ink, widest=width * 0.44)
    canvas.sign("star" if wild else suit, x + width * 0.73, y + width * 0.33, width * (0.42 if wild else 0.37), ink)
    if not covered:
        canvas.sign(suit, x + width / 2, y + width * 0.98, width * 0.6, ink)


def _draw_joker(canvas: Canvas, big: bool, x: int, y: int, size: CardSize, covered: bool) -> None:
    face, ink = (_BIG_JOKER_FACE, GOLD) if big else (_SMALL_JOKER_FACE, WHITE)
    _draw_blank(canvas, x, y, size, face, mix(face, ink, 0.75))
    room = size.strip if covered else size.height
    # The big joker has the bigger cap, for those who cannot tell by colour.
    cap = min(size.width, room) * (0.84 if big else 0.68)
    canvas.sign("joker", x + size.width / 2, y + room / 2, cap, ink)


def _draw_blank(canvas: Canvas, x: int, y: int, size: CardSize, face: Colour, edge: Colour) -> None:
    blank = _blank(size, face, edge)
    canvas.image.paste(blank, (x - _SHADOW, y - _SHADOW), blank)


@lru_cache(maxsize=128)
def _blank(size: CardSize, face: Colour, edge: Colour) -> Image.Image:
    width, height, radius = size.width, size.height, max(6, size.width // 11)
    cover = Image.new("L", (width + 2 * _SHADOW, height + 2 * _SHADOW))
    fill_rounded(cover, _SHADOW, _SHADOW, width, height, 70, radius)
    cover = cover.filter(ImageFilter.BoxBlur(4))
    fill_rounded(cover, _SHADOW, _SHADOW, width, height, 255, radius)
    blank = Image.new("RGB", cover.size, BLACK)
    fill_rounded(blank, _SHADOW, _SHADOW, width, height, edge, radius)
    fill_rounded(blank, _SHADOW + 2, _SHADOW + 2, width - 4, height - 4, face, radius - 2)
    blank.putalpha(cover)
    return blank


Columns = Sequence[Sequence[Card]]

_MOST_ABREAST = 17
_NARROWEST_CARD, _WIDEST_CARD = 44, 138
_HEAD, _FOOT, _SHELF_GAP, _SHORTEST = 122, 38, 26, 480
# A low picture leaves a phone room for the caption above it and the keyboard below.
_LOW, _LOW_HEAD, _LOW_FOOT, _GROUP_GAP, _SMALLEST_CARD = 430, 24, 58, 18, 15


class HandPicture(Struct, frozen=True):
    """A hand in columns. Each reads downwards: its last card lies in front, on the baseline."""

    columns: tuple[tuple[Card, ...], ...]
    level: Level
    theme: str
    # The places of the locked columns, which a low picture marks.
    locked: tuple[int, ...] = ()
    low: bool = False

    def draw(self) -> bytes:
        return self._draw_low() if self.low and self.columns else self._draw_tall()

    def _draw_low(self) -> bytes:
        """Draw the low picture, in which a group that is too tall stands in several columns that touch."""
        size, tallest = _low_size(self.columns)
        groups = [_folded(column, tallest) for column in self.columns]
        canvas, baseline = Canvas(theme_of(self.theme), _LOW), _LOW - _LOW_FOOT
        left = (WIDTH - _low_width(groups, size)) // 2
        for place, group in enumerate(groups):
            width = len(group) * size.width
            for n, column in enumerate(group):
                _draw_column(canvas, column, self.level, left + n * size.width, baseline, size, size.strip)
            if place in self.locked:
                _draw_lock(canvas, left, baseline + 4, width)
            left += width + _GROUP_GAP
        return canvas.encode()

    def _draw_tall(self) -> bytes:
        columns = [column for column in self.columns if column]
        abreast = ceil(len(columns) / ceil(len(columns) / _MOST_ABREAST)) if columns else 1
        # More columns than can be read side by side go on a second shelf.
        shelves = [columns[at : at + abreast] for at in range(0, len(columns), abreast)]
        gap = 8 if abreast < 10 else 4
        overlaps = [max(map(len, shelf)) - 1 for shelf in shelves]

        def needed(size: CardSize, step: int) -> int:
            return _HEAD + _FOOT + len(shelves) * (size.height + _SHELF_GAP) - _SHELF_GAP + step * sum(overlaps)

        # The widest cards whose ranks and suits all show; only an impossible column is squeezed.
        sizes = map(CardSize, range(min(_WIDEST_CARD, (INNER + gap) // abreast - gap), _NARROWEST_CARD, -1))
        size = min(sizes, key=lambda size: max(TALLEST, needed(size, size.strip)))
        step = min(size.strip, (TALLEST - needed(size, 0)) // max(1, sum(overlaps)))
        height = max(_SHORTEST, needed(size, step))

        canvas = Canvas(theme_of(self.theme), height)
        _draw_level(canvas, self.level)
        baseline = height - _FOOT
        for shelf, overlap in zip(reversed(shelves), reversed(overlaps), strict=True):
            left = (WIDTH + gap - len(shelf) * (size.width + gap)) // 2
            for n, column in enumerate(shelf):
                _draw_column(canvas, column, self.level, left + n * (size.width + gap), baseline, size, step)
            baseline -= size.height + overlap * step + _SHELF_GAP
        if not columns:
            canvas.sign("tick", WIDTH / 2, height / 2, 180, canvas.theme.accent)
        return canvas.encode()


def _folded(column: Sequence[Card], tallest: int) -> Columns:
    height = ceil(len(column) / ceil(len(column) / tallest))
    return [column[at : at + height] for at in range(0, len(column), height)]


def _low_width(groups: Sequence[Columns], size: CardSize) -> int:
    return sum(map(len, groups)) * size.width + (len(groups) - 1) * _GROUP_GAP


def _low_size(columns: Columns) -> tuple[CardSize, int]:
    """Return the widest cards that fit a low picture, and how many of them one column can hold."""
    for size in map(CardSize, range(_WIDEST_CARD, _SMALLEST_CARD, -1)):
        tallest = 1 + (_LOW - _LOW_HEAD - _LOW_FOOT - size.height) // size.strip
        if tallest >= 3 and _low_width([_folded(column, tallest) for column in columns], size) <= INNER:
            break
    return size, tallest


def _draw_lock(canvas: Canvas, left: int, top: int, width: int) -> None:
    """Draw a padlock on a gold bar."""
    middle = left + width / 2
    canvas.box(left, top, width, 38, GOLD, 10)
    canvas.box(middle - 9, top + 4, 18, 24, BROWN, 9)
    canvas.box(middle - 5, top + 8, 10, 16, GOLD, 5)
    canvas.box(middle - 13, top + 17, 26, 17, BROWN, 3)


def _draw_level(canvas: Canvas, level: Level) -> None:
    canvas.box(MARGIN, MARGIN, 160, 70, GOLD, 35)
    canvas.sign("star", MARGIN + 44, MARGIN + 33, 46, BROWN)
    canvas.text(write_rank(level), MARGIN + 107, MARGIN + 35, 54, BROWN)


def _draw_column(
    canvas: Canvas, column: Sequence[Card], level: Level, left: int, baseline: int, size: CardSize, step: int
) -> None:
    for row, card in enumerate(column):
        in_front = len(column) - 1 - row
        draw_card(canvas, card, level, left, baseline - size.height - in_front * step, size, covered=in_front > 0)


_SAMPLE = "sj bj | ♠2 ♥2 | ♠A ♥A ♣A ♦A | ♣9 ♣10 ♣J ♣Q ♣K | ♥8 ♣8 ♦8 | ♠6 ♦6 | ♠3"


class ThemePicture(Struct, frozen=True):
    theme: str

    def draw(self) -> bytes:
        return HandPicture(tuple(map(read_cards, _SAMPLE.split("|"))), read_level("2"), self.theme).draw()
