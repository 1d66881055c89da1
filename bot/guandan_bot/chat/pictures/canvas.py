"""A picture in the making: the table behind it, the pen, and the rays and confetti for a winner."""

from collections.abc import Callable
from functools import cache, lru_cache
from io import BytesIO
from math import cos, pi, sin

from PIL import Image, ImageChops, ImageDraw, ImageOps

from guandan_bot.chat.pictures.shapes import fill_rounded, lettering, shape, smooth
from guandan_bot.chat.pictures.themes import BROWN, GOLD, MEDALS, WHITE, Colour, Theme, mix, rgb

# Three pixels to each one of a phone's chat. Telegram shrinks a picture with a side over 1280.
WIDTH, TALLEST = 990, 1280


@lru_cache(maxsize=8)
def table(theme: Theme) -> Image.Image:
    """Draw the tallest table, with a soft light and the theme's motif. A picture takes a copy of its top."""
    light = Image.radial_gradient("L").crop((20, 60, 236, 256))
    # The light changes so slowly that the quickest scaling shows no steps.
    image = ImageOps.colorize(light, *theme.table).resize((WIDTH, TALLEST), Image.Resampling.NEAREST)
    _MOTIFS[theme.motif](image, theme)
    return image


def scatter(count: int, width: int, height: int) -> list[tuple[int, int]]:
    """Return points that look strewn but never bunch, the same every time (the R2 sequence)."""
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


MARGIN = 32
INNER = WIDTH - 2 * MARGIN
# The share of a mask that lies left of its x.
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

# Loads the encoder now, so that the first picture does not wait for it.
Image.preinit()


class Canvas:
    """A picture being drawn. Signs and text are placed by their middle, boxes by their top left corner."""

    def __init__(self, theme: Theme, height: int) -> None:
        self.theme = theme
        self.image = table(theme).crop((0, 0, WIDTH, height))
        ImageDraw.Draw(self.image).rectangle((12, 12, WIDTH - 13, height - 13), outline=theme.trim, width=3)

    def stamp(self, mask: Image.Image, x: float, y: float, colour: Colour, align: float = CENTRE) -> None:
        self.image.paste(colour, (round(x - mask.width * align), round(y - mask.height / 2)), mask)

    def sign(self, name: str, x: float, y: float, size: float, colour: Colour) -> None:
        self.stamp(shape(name, round(size)), x, y, colour)

    def text(
        self, text: str, x: float, y: float, size: float, colour: Colour, align: float = CENTRE, widest: float = 0
    ) -> int:
        """Draw text, and return the width that it took."""
        mask = lettering(text, round(size), round(widest))
        self.stamp(mask, x, y, colour, align)
        return mask.width

    def box(self, x: float, y: float, width: float, height: float, colour: Colour, radius: int = 22) -> None:
        fill_rounded(self.image, round(x), round(y), round(width), round(height), colour, radius)

    def panel(self, y: int, height: int) -> None:
        self.box(MARGIN, y, INNER, height, mix(self.theme.panel, self.theme.trim, 0.45))
        self.box(MARGIN + 2, y + 2, INNER - 4, height - 4, self.theme.panel, 20)

    def token(self, text: str, x: float, y: float, size: int, colour: Colour, ink: Colour = WHITE) -> None:
        """Draw a rimmed disc that bears a rank or a place."""
        self.sign("disc", x, y, size, mix(colour, WHITE, 0.7))
        self.sign("disc", x, y, size - 2 * max(4, size // 20), colour)
        self.text(text, x, y, size * 0.62, ink, widest=size * 0.62)

    def medal(self, place: int, x: float, y: float, size: int) -> None:
        self.token(str(place), x, y, size, MEDALS[place - 1], BROWN)

    def encode(self) -> bytes:
        out = BytesIO()
        # Full colour detail keeps small red suits sharp.
        self.image.save(out, "JPEG", quality=86, subsampling=0)
        return out.getvalue()


_FRAME = 15


def draw_rays(canvas: Canvas, source: int, height: int) -> None:
    """Draw rays that spread from a point `source` below the top, and fade out within `height`."""
    canvas.image.paste(GOLD, (_FRAME, _FRAME), _rays(source - _FRAME, height))


def draw_confetti(canvas: Canvas, count: int, height: int, colour: Colour) -> None:
    colours = (GOLD, colour, WHITE)
    for n, (x, y) in enumerate(scatter(count, INNER - 20, height)):
        name = ("star", "diamond", "sparkle", "disc")[n % 4]
        canvas.sign(name, MARGIN + 10 + x, MARGIN + y, 13 if name == "disc" else 26, colours[n % 3])


@cache
def _rays(source: int, height: int) -> Image.Image:
    width = WIDTH - 2 * _FRAME

    def paint(pen: ImageDraw.ImageDraw, scale: int) -> None:
        x, y, far = width * scale / 2, source * scale, WIDTH * scale
        for ray in range(0, 40, 2):
            ends = [(x + far * cos(n * pi / 20), y + far * sin(n * pi / 20)) for n in (ray - 0.5, ray + 0.5)]
            pen.polygon([(x, y), *ends], fill=255)

    fade = Image.linear_gradient("L").point(lambda value: min(60, (255 - value) // 2))
    return ImageChops.multiply(smooth(width, height, paint), fade.resize((width, height), Image.Resampling.NEAREST))
