"""Smooth masks of suits, signs and lettering. They are cached and shared between threads: never draw on one."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import cos, pi, sin

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]
Outline = Sequence[Point]

SUIT_SHAPES = ("spade", "heart", "club", "diamond")
# Pillow draws jagged edges, so shapes are drawn this many times too large and reduced.
_FINE = 4


def _oval(x: float, y: float, radius: float, squash: float = 1) -> Outline:
    return [(x + radius * cos(n * pi / 32), y + radius * squash * sin(n * pi / 32)) for n in range(64)]


def _curve(*points: Point) -> list[Point]:
    """Cubic Béziers end to end: a start, then two handles and an end for each."""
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
    "lantern": [
        _oval(50, 40, 36, 0.78),
        _whole([(49, 0), (49, 5), (36, 5), (36, 10)]),
        _whole([(36, 70), (36, 75), (49, 75), (49, 81), (46, 81), (43, 100)]),
    ],
}


def smooth(width: int, height: int, paint: Callable[[ImageDraw.ImageDraw, int], None], fine: int = 2) -> Image.Image:
    """A mask from `paint(pen, scale)`, which draws at `scale` times the size."""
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


def rounded(width: int, height: int, radius: int) -> Image.Image:
    """A rounded rectangle, pieced from the quarters of a disc."""
    radius = max(1, min(radius, width // 2, height // 2))
    mask, disc = Image.new("L", (width, height), 255), shape("disc", 2 * radius)
    for x, left in ((0, 0), (width - radius, radius)):
        for y, top in ((0, 0), (height - radius, radius)):
            mask.paste(disc.crop((left, top, left + radius, top + radius)), (x, y))
    return mask


@lru_cache(maxsize=1024)
def lettering(text: str, size: int, widest: int = 0) -> Image.Image:
    """Bold ASCII, centred on its capitals and narrowed to `widest`."""
    # A font is not safe to share between threads, and is quick to load.
    font = ImageFont.load_default(size)
    mask = Image.new("L", (round(font.getlength(text)) + size, round(size * 1.2)))
    start = (size // 2, round(size * 0.95))
    ImageDraw.Draw(mask).text(start, text, 255, font, anchor="ls", stroke_width=size / 42)
    left, _, right, _ = mask.getbbox() or (0, 0, 1, 1)
    mask = mask.crop((left, 0, right, mask.height))
    if not 0 < widest < mask.width:
        return mask
    # Past a point, narrow figures read worse than small ones.
    height = max(1, round(mask.height * min(1, widest / mask.width / 0.65)))
    return mask.resize((widest, height), Image.Resampling.LANCZOS)
