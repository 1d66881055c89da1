"""The table behind a picture: a soft light and the theme's motif."""

from collections.abc import Callable
from functools import lru_cache
from math import sin

from PIL import Image, ImageDraw, ImageOps

from guandan_bot.chat.pictures.shapes import shape, smooth
from guandan_bot.chat.pictures.themes import GOLD, Theme, mix, rgb

# Three pixels to each one of a phone's chat. Telegram shrinks a picture with a side over 1280.
WIDTH, TALLEST = 990, 1280


@lru_cache(maxsize=8)
def table(theme: Theme) -> Image.Image:
    """The tallest table; a picture takes a copy of its top."""
    light = Image.radial_gradient("L").crop((20, 60, 236, 256))
    # The light changes so slowly that the quickest scaling shows no steps.
    image = ImageOps.colorize(light, *theme.table).resize((WIDTH, TALLEST), Image.Resampling.NEAREST)
    _MOTIFS[theme.motif](image, theme)
    return image


def scatter(count: int, width: int, height: int) -> list[tuple[int, int]]:
    """Points that look strewn but never bunch, the same every time (the R2 sequence)."""
    return [(int((n * 0.7548777 + sin(n) / 40) % 1 * width), int(n * 0.5698403 % 1 * height)) for n in range(count)]


def _lattice(image: Image.Image, theme: Theme) -> None:
    faint = shape("diamond", 22).point(lambda value: value // 12)
    for row, y in enumerate(range(0, TALLEST, 45)):
        for x in range(row % 2 * 45 - 11, WIDTH, 90):
            image.paste(theme.trim, (x, y), faint)


def _mountains(image: Image.Image, theme: Theme) -> None:
    for x, y, size in ((790, 52, 44), (852, 26, 56), (908, 66, 36)):
        image.paste(theme.trim, (x, y), shape("bird", size))
    for top, phase, depth in ((60, 0.6, 60), (140, 3.1, 85), (250, 5.2, 110)):
        # A ridge is darkest along its crest and fades into mist below.
        ridge = Image.new("L", (WIDTH // 2, 190))
        wash = Image.frombytes("L", (1, 110), bytes(depth * n * n // 110**2 for n in range(110, 0, -1)))
        for x in range(ridge.width):
            crest = 40 + 24 * sin(x / 47 + phase) + 11 * sin(x / 19 + 2 * phase) + 3 * sin(x / 7 + phase)
            ridge.paste(wash, (x, round(crest)))
        image.paste(rgb(0x39434A), (0, top), ridge.resize((WIDTH, 380), Image.Resampling.BILINEAR))


def _lanterns(image: Image.Image, theme: Theme) -> None:
    for n, spot in enumerate(scatter(70, WIDTH, TALLEST)):
        image.paste(GOLD, spot, shape("sparkle", 14 + n % 3 * 8).point(lambda value: value // 4))
    for x, drop, size in ((760, 36, 70), (850, 56, 100)):
        colour, middle = mix(theme.table[0], GOLD, 0.6), x + size // 2
        image.paste(colour, (middle - 1, 14, middle + 1, drop))
        image.paste(colour, (x, drop), shape("lantern", size))
        for spread in (0.1, 0.24):
            ribs = (middle - size * spread, drop + size * 0.12, middle + size * spread, drop + size * 0.68)
            ImageDraw.Draw(image).ellipse(ribs, outline=theme.table[0], width=2)


def _stars(image: Image.Image, theme: Theme) -> None:
    for n, spot in enumerate(scatter(130, WIDTH, TALLEST)):
        star = shape("sparkle", 20) if n % 9 == 0 else shape("disc", 3 + n % 3)
        image.paste(mix(theme.table[0], theme.text, 0.25 + n % 4 * 0.12), spot, star)
    moon = shape("disc", 84).copy()
    moon.paste(0, (-22, -14), shape("disc", 84))
    image.paste(rgb(0xF4EBC3), (850, 38), moon)


def _waves(image: Image.Image, theme: Theme) -> None:
    def paint(pen: ImageDraw.ImageDraw, scale: int) -> None:
        for row in range(-1, 5):
            for x in range(row % 2 * 55, 111, 110):
                for radius in (55, 41, 27, 13):
                    ring = [scale * n for n in (x - radius, row * 30 - radius, x + radius, row * 30 + radius)]
                    pen.ellipse(ring, fill=0, outline=44, width=3 * scale)

    tile = smooth(110, 60, paint)
    for y in range(0, TALLEST, tile.height):
        for x in range(0, WIDTH, tile.width):
            image.paste(theme.trim, (x, y), tile)


_MOTIFS: dict[str, Callable[[Image.Image, Theme], None]] = {
    "lattice": _lattice,
    "mountains": _mountains,
    "lanterns": _lanterns,
    "stars": _stars,
    "waves": _waves,
}
