"""A player's rating over time, and how often they finish in each place."""

from collections.abc import Sequence
from math import ceil, floor, isfinite, log10

from msgspec import Struct
from PIL import Image, ImageChops, ImageDraw

from guandan_bot.chat.pictures.canvas import LEFT, MARGIN, RIGHT, WIDTH, Canvas
from guandan_bot.chat.pictures.shapes import Point, smooth
from guandan_bot.chat.pictures.themes import MEDALS, mix, theme_of

_CHART_HEIGHT, _BAR_PITCH = 530, 84
_PLOT_LEFT, _PLOT_TOP, _PLOT_WIDTH, _PLOT_HEIGHT = MARGIN + 142, MARGIN + 152, 736, 330
_BAR_LEFT, _BAR_ROOM = MARGIN + 112, 480
# Room round the plot for the thickness of its line.
_BLEED = 6


class StatsPicture(Struct, frozen=True):
    """A chart of `ratings`, oldest first, and of `places`: the firsts, seconds, thirds and lasts."""

    ratings: tuple[float, ...]
    places: tuple[int, int, int, int]
    theme: str

    def draw(self) -> bytes:
        top, height = MARGIN + _CHART_HEIGHT + 16, 4 * _BAR_PITCH + 32
        canvas = Canvas(theme_of(self.theme), top + height + MARGIN)
        canvas.panel(MARGIN, _CHART_HEIGHT)
        ratings = [rating for rating in self.ratings if isfinite(rating)]
        if ratings:
            _draw_headline(canvas, ratings)
            _draw_chart(canvas, ratings)
        else:
            _draw_unrated(canvas)
        canvas.panel(top, height)
        _draw_places(canvas, self.places, top + 16)
        return canvas.encode()


def axis(low: float, high: float) -> range:
    """Return a few round, whole figures that span the ratings."""
    if high - low < 2:
        low, high = low - 5, high + 5
    least = max(1, (high - low) / 4.5)
    step = next(step for n in (1, 2, 5, 10) if (step := n * 10 ** floor(log10(least))) >= least)
    return range(floor(low / step) * step, ceil(high / step) * step + 1, step)


def _draw_headline(canvas: Canvas, ratings: Sequence[float]) -> None:
    theme, y = canvas.theme, MARGIN + 72
    canvas.sign("star", MARGIN + 62, y - 3, 66, theme.accent)
    canvas.text(str(round(ratings[-1])), MARGIN + 112, y, 92, theme.text, LEFT, widest=400)
    if change := round(ratings[-1]) - round(ratings[0]):
        colour, right = theme.accent if change > 0 else mix(theme.panel, theme.text, 0.75), WIDTH - MARGIN - 36
        width = canvas.text(f"{change:+}", right, y, 58, colour, RIGHT, widest=260)
        canvas.sign("up" if change > 0 else "down", right - width - 34, y, 40, colour)


def _draw_chart(canvas: Canvas, ratings: Sequence[float]) -> None:
    theme, marks = canvas.theme, axis(min(ratings), max(ratings))

    def depth(rating: float) -> float:
        return _PLOT_HEIGHT * (marks[-1] - rating) / (marks[-1] - marks[0])

    for mark in marks:
        y = _PLOT_TOP + depth(mark)
        canvas.box(_PLOT_LEFT, y - 1, _PLOT_WIDTH, 2, mix(theme.panel, theme.text, 0.18))
        canvas.text(str(mark), _PLOT_LEFT - 22, y, 38, mix(theme.panel, theme.text, 0.8), RIGHT, widest=104)
    series = ratings if len(ratings) > 1 else [ratings[0]] * 2
    points = [(_PLOT_WIDTH * n / (len(series) - 1), depth(rating)) for n, rating in enumerate(series)]
    canvas.image.paste(theme.accent, (_PLOT_LEFT, _PLOT_TOP), _wash(points))
    canvas.image.paste(theme.accent, (_PLOT_LEFT - _BLEED, _PLOT_TOP - _BLEED), _line(points))
    for x, y in points if 1 < len(ratings) <= 20 else ():
        canvas.sign("disc", _PLOT_LEFT + x, _PLOT_TOP + y, 18, theme.accent)
    for size, colour in ((32, theme.accent), (16, theme.panel)):
        canvas.sign("disc", _PLOT_LEFT + _PLOT_WIDTH, _PLOT_TOP + points[-1][1], size, colour)


def _wash(points: Sequence[Point]) -> Image.Image:
    under = Image.new("L", (_PLOT_WIDTH, _PLOT_HEIGHT))
    ImageDraw.Draw(under).polygon([(0, _PLOT_HEIGHT), *points, (_PLOT_WIDTH, _PLOT_HEIGHT)], fill=255)
    fade = Image.linear_gradient("L").point(lambda value: 96 - value // 3)
    return ImageChops.darker(under, fade.resize(under.size, Image.Resampling.NEAREST))


def _line(points: Sequence[Point]) -> Image.Image:
    def paint(pen: ImageDraw.ImageDraw, scale: int) -> None:
        joints = [((x + _BLEED) * scale, (y + _BLEED) * scale) for x, y in points]
        pen.line(joints, fill=255, width=6 * scale)
        for joint in joints:
            pen.circle(joint, 3 * scale - 1, fill=255)

    return smooth(_PLOT_WIDTH + 2 * _BLEED, _PLOT_HEIGHT + 2 * _BLEED, paint)


def _draw_unrated(canvas: Canvas) -> None:
    theme, x, y = canvas.theme, WIDTH / 2, MARGIN + _CHART_HEIGHT / 2
    for row in range(-2, 3):
        canvas.box(MARGIN + 48, y + row * 96, WIDTH - 2 * MARGIN - 96, 2, mix(theme.panel, theme.text, 0.14))
    canvas.sign("disc", x, y, 290, mix(theme.panel, theme.text, 0.08))
    canvas.sign("star", x, y - 8, 220, theme.accent)
    canvas.text("?", x, y + 6, 88, theme.panel)


def _draw_places(canvas: Canvas, places: Sequence[int], top: int) -> None:
    theme, total = canvas.theme, sum(places)
    for n, count in enumerate(places):
        y = top + (n + 0.5) * _BAR_PITCH
        canvas.medal(n + 1, MARGIN + 60, y, 68)
        canvas.box(_BAR_LEFT, y - 20, _BAR_ROOM, 40, mix(theme.panel, theme.text, 0.1), 12)
        if count:
            colour = mix(MEDALS[n], theme.text, 0.16)
            canvas.box(_BAR_LEFT, y - 20, max(8, _BAR_ROOM * count / max(places)), 40, colour, 12)
        canvas.text(str(count), _BAR_LEFT + _BAR_ROOM + 136, y, 50, theme.text, RIGHT, widest=118)
        canvas.text(f"{count / max(1, total):.0%}", WIDTH - MARGIN - 30, y, 46, theme.accent, RIGHT, widest=124)
