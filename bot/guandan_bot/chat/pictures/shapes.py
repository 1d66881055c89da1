"""Smooth masks of suits, signs and lettering. They are cached and shared between threads: never draw on one."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil, cos, pi, sin

from PIL import Image, ImageDraw, ImageFont

from guandan_bot.chat.pictures.themes import Colour

Point = tuple[float, float]
Outline = Sequence[Point]

SUIT_SHAPES = ("spade", "heart", "club", "diamond")
# Pillow draws jagged edges, so shapes are drawn this many times too large and reduced.
_FINE = 4
_MASTER, _TRACKING = 120, 7


def _oval(x: float, y: float, radius: float, squash: float = 1) -> Outline:
    return [(x + radius * cos(n * pi / 32), y + radius * squash * sin(n * pi / 32)) for n in range(64)]


def _curve(*points: Point) -> list[Point]:
    """Trace cubic Béziers end to end: a start, then two handles and an end for each."""
    traced = []
    for at in range(0, len(points) - 1, 3):
        for step in range(13):
            t = step / 12
            weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3)
            pulls = [(w * x, w * y) for w, (x, y) in zip(weights, points[at : at + 4], strict=True)]
            traced.append((sum(x for x, _ in pulls), sum(y for _, y in pulls)))
    return traced


def _flip(outline: Outline) -> Outline:
    return [(100 - x, y) for x, y in outline]


def _whole(half: Outline) -> Outline:
    return [*half, *reversed(_flip(half))]


def _star(tips: int, inner: float, y: float) -> Outline:
    spokes = [(n * pi / tips, inner if n % 2 else 51) for n in range(2 * tips)]
    return [(50 + radius * sin(turn), y - radius * cos(turn)) for turn, radius in spokes]


_STEM = _whole(_curve((47, 55), (47, 80), (42, 92), (31, 99)))
_HORN = _curve((23, 76), (25, 58), (20, 44), (7, 48), (12, 22), (42, 26), (52, 76))
_HANDLE = _curve((26, 12), (-10, 4), (-2, 52), (34, 54)) + _curve((32, 47), (6, 44), (0, 13), (26, 19))

# Filled outlines on a square of 100.
_SHAPES: dict[str, list[Outline]] = {
    "spade": [_whole(_curve((50, 0), (38, 22), (6, 36), (6, 60), (6, 84), (40, 88), (50, 64))), _STEM],
    "heart": [_whole(_curve((50, 26), (42, -4), (2, -2), (2, 33), (2, 58), (36, 74), (50, 98)))],
    "club": [_oval(50, 24, 23), _oval(23, 60, 22), _oval(77, 60, 22), _oval(50, 52, 12), _STEM],
    "diamond": [_whole(_curve((50, 0), (39, 18), (24, 36), (9, 50), (24, 64), (39, 82), (50, 100)))],
    "joker": [
        _HORN,
        _flip(_HORN),
        _whole(_curve((50, 12), (38, 28), (34, 50), (36, 76))),
        _whole([(22, 81), (20, 94)]),
        *(_oval(x, y, 7.5) for x, y in ((8, 55), (92, 55), (50, 10))),
    ],
    "star": [_star(5, 23, 55)],
    "sparkle": [_star(4, 13, 50)],
    "burst": [_star(14, 42, 50)],
    "disc": [_oval(50, 50, 49.5)],
    "corner": [[(0, 0), (100, 0), (100, 100)]],
    "crown": [
        _whole([(50, 18), (32, 52), (8, 30), (17, 74)]),
        _whole([(17, 79), (17, 90)]),
        *(_oval(x, y, 7) for x, y in ((8, 28), (92, 28), (50, 15))),
    ],
    "trophy": [
        _whole([*_curve((22, 4), (22, 40), (28, 58), (45, 64), (46, 76), (42, 82), (33, 85)), (27, 85), (27, 97)]),
        _HANDLE,
        _flip(_HANDLE),
    ],
    "person": [_oval(50, 26, 23), _whole(_curve((50, 53), (22, 53), (8, 68), (8, 100)))],
    "flag": [
        [(14, 4), (22, 4), (22, 98), (14, 98)],
        _curve((26, 10), (50, -4), (64, 24), (92, 10)) + _curve((92, 56), (64, 70), (50, 42), (26, 56)),
    ],
    "tick": [[(4, 55), (17, 42), (38, 63), (84, 15), (97, 28), (38, 89)]],
    "times": [[(8, 22), (22, 8), (92, 78), (78, 92)], [(78, 8), (92, 22), (22, 92), (8, 78)]],
    "arrow": [[(2, 39), (54, 39), (54, 14), (99, 50), (54, 86), (54, 61), (2, 61)]],
    "up": [[(50, 12), (96, 88), (4, 88)]],
    "down": [[(50, 88), (96, 12), (4, 12)]],
    "right": [[(10, 2), (95, 50), (10, 98)]],
    "left": [[(90, 2), (5, 50), (90, 98)]],
    "bird": [_whole(_curve((50, 56), (38, 30), (18, 26), (0, 38), (20, 36), (38, 46), (50, 72)))],
    "lantern": [
        _oval(50, 40, 36, 0.78),
        _whole([(49, 0), (49, 5), (36, 5), (36, 10)]),
        _whole([(36, 70), (36, 75), (49, 75), (49, 81), (46, 81), (43, 100)]),
    ],
}


def smooth(width: int, height: int, paint: Callable[[ImageDraw.ImageDraw, int], None], fine: int = 2) -> Image.Image:
    """Make a mask from `paint(pen, scale)`, which draws at `scale` times the size."""
    mask = Image.new("L", (width * fine, height * fine))
    paint(ImageDraw.Draw(mask), fine)
    return mask.reduce(fine)


@lru_cache(maxsize=512)
def shape(name: str, size: int) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw, scale: int) -> None:
        unit = size * scale / 100
        for outline in _SHAPES[name]:
            pen.polygon([(x * unit, y * unit) for x, y in outline], fill=255)

    return smooth(size, size, paint, _FINE)


def fill_rounded(image: Image.Image, x: int, y: int, width: int, height: int, ink: Colour | int, radius: int) -> None:
    """Fill a rounded rectangle. Only its corners are blended, as a solid fill is many times quicker."""
    radius = max(1, min(radius, width // 2, height // 2))
    disc = shape("disc", 2 * radius)
    for left in (x, x + width - 2 * radius):
        for top in (y, y + height - 2 * radius):
            image.paste(ink, (left, top), disc)
    image.paste(ink, (x + radius, y, x + width - radius, y + height))
    image.paste(ink, (x, y + radius, x + width, y + height - radius))


@lru_cache(maxsize=1024)
def lettering(text: str, size: int, widest: int = 0) -> Image.Image:
    """Return a mask of bold ASCII, centred on its capitals and narrowed to `widest`."""
    glyphs = [_glyph(letter) for letter in text]
    line = Image.new("L", (sum(glyph.width + _TRACKING for glyph in glyphs) - _TRACKING, glyphs[0].height))
    x = 0
    for glyph in glyphs:
        line.paste(glyph, (x, 0))
        x += glyph.width + _TRACKING
    width, height = line.width * size / _MASTER, line.height * size / _MASTER
    if 0 < widest < width:
        # Past a point, narrow figures read worse than small ones.
        width, height = widest, height * min(1, widest / width / 0.65)
    return line.resize((ceil(width), ceil(height)), Image.Resampling.BICUBIC)


@lru_cache(maxsize=64)
def _glyph(letter: str) -> Image.Image:
    """Draw a character once, to be scaled to every size, as the font is slow to draw."""
    mask = Image.new("L", (_MASTER * 3 // 2, round(_MASTER * 1.2)))
    pen, start = ImageDraw.Draw(mask), (_MASTER // 4, round(_MASTER * 0.95))
    if letter == "-":
        # The font has no minus sign, and its hyphen is easy to miss.
        pen.rectangle([_MASTER * share for share in (0.2, 0.57, 0.62, 0.68)], fill=255)
    else:
        # Each call loads its own font, which is not safe to share between threads.
        pen.text(start, letter, 255, ImageFont.load_default(_MASTER), anchor="ls", stroke_width=3)
    left, _, right, _ = mask.getbbox() or (0, 0, 1, 1)
    return mask.crop((left, 0, right, mask.height))
