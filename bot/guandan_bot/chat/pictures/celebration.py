"""Rays and confetti behind a winner."""

from functools import cache
from math import cos, pi, sin

from PIL import Image, ImageChops, ImageDraw

from guandan_bot.chat.pictures.canvas import INNER, MARGIN, Canvas
from guandan_bot.chat.pictures.shapes import smooth
from guandan_bot.chat.pictures.tables import WIDTH, scatter
from guandan_bot.chat.pictures.themes import GOLD, WHITE, Colour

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
