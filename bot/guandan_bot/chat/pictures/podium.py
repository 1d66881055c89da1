"""A tournament's podium: a step for each of the first three ranks."""

from collections.abc import Sequence
from itertools import groupby, product
from typing import Self

from msgspec import Struct

from guandan_bot.chat.pictures.canvas import INNER, LEFT, MARGIN, WIDTH, Canvas, draw_confetti, draw_rays
from guandan_bot.chat.pictures.shapes import lettering
from guandan_bot.chat.pictures.themes import BLACK, BROWN, GOLD, MEDALS, WHITE, Colour, mix, theme_of
from guandan_bot.tournaments.scoring import Format, StandingsRow

_HEIGHT, _FLOOR, _STEP_WIDTH, _PITCH = 900, 842, 284, 296
# Each rank's side of the middle, and its step's height.
_PLACES = {1: (0, 400), 2: (-1, 320), 3: (1, 264)}
_PERSON, _TROPHY_Y = 150, 160


class PodiumStep(Struct, frozen=True):
    rank: int
    # How many entries share it.
    entries: int
    # Match points and level score. A knockout has none, as they decide nothing there.
    scores: tuple[float, float] | None


class PodiumPicture(Struct, frozen=True):
    """A podium with every entry whose rank is 3 or better. Their names go in the caption."""

    steps: tuple[PodiumStep, ...]
    pairs: bool
    theme: str

    @classmethod
    def of(cls, format: Format, lines: Sequence[StandingsRow], theme: str) -> Self:
        steps = []
        for rank, group in groupby((line for line in lines if line.rank <= 3), key=lambda line: line.rank):
            first, *others = group
            scores = None if format is Format.KNOCKOUT else (first.match_points, first.level_score)
            steps.append(PodiumStep(rank, 1 + len(others), scores))
        return cls(tuple(steps), format is not Format.INDIVIDUAL, theme)

    def draw(self) -> bytes:
        canvas = Canvas(theme_of(self.theme), _HEIGHT)
        draw_rays(canvas, _TROPHY_Y, _FLOOR - 100)
        draw_confetti(canvas, 60, 330, canvas.theme.teams[0])
        _draw_trophy(canvas)
        steps = {step.rank: step for step in self.steps}
        for rank, (side, height) in _PLACES.items():
            x, top = WIDTH / 2 + side * _PITCH, _FLOOR - height
            if rank in steps:
                _draw_people(canvas, steps[rank], self.pairs, x, top)
                _draw_step(canvas, steps[rank], x, top)
            else:
                _draw_block(canvas, canvas.theme.panel, x, _FLOOR - height // 2)
        canvas.box(MARGIN, _FLOOR, INNER, 26, mix(canvas.theme.panel, canvas.theme.trim, 0.7), 10)
        return canvas.encode()


def _draw_trophy(canvas: Canvas) -> None:
    x, y, colour = WIDTH / 2, _TROPHY_Y, canvas.theme.teams[0]
    canvas.sign("burst", x, y, 244, GOLD)
    canvas.sign("disc", x, y, 190, colour)
    canvas.sign("trophy", x, y + 6, 130, GOLD)
    canvas.sign("star", x, y - 26, 40, colour)


def _draw_people(canvas: Canvas, step: PodiumStep, pairs: bool, x: float, top: int) -> None:
    metal, y = MEDALS[step.rank - 1], top - _PERSON / 2 + 10
    for shift in (-52, 52) if pairs else (0,):
        # The dark edge parts two people, and keeps silver clear on a pale table.
        for right, down in product((-3, 0, 3), repeat=2):
            canvas.sign("person", x + shift + right, y + down, _PERSON, mix(metal, BLACK, 0.45))
        canvas.sign("person", x + shift, y, _PERSON, metal)


def _draw_block(canvas: Canvas, colour: Colour, x: float, top: int) -> None:
    """Draw one step. It reaches under the floor, which hides its lower corners."""
    left, height = x - _STEP_WIDTH / 2, _FLOOR - top
    canvas.box(left, top, _STEP_WIDTH, height + 14, mix(colour, BLACK, 0.45), 14)
    canvas.box(left + 3, top + 3, _STEP_WIDTH - 6, height + 8, colour, 11)
    canvas.box(left + 3, top + 3, _STEP_WIDTH - 6, 22, mix(colour, WHITE, 0.45), 11)


def _draw_step(canvas: Canvas, step: PodiumStep, x: float, top: int) -> None:
    _draw_block(canvas, MEDALS[step.rank - 1], x, top)
    bottom = _FLOOR - 108 if step.scores else _FLOOR
    _draw_rank(canvas, step, x, (top + 24 + bottom) / 2)
    if step.scores:
        _draw_scores(canvas, *step.scores, x, bottom)


def _draw_rank(canvas: Canvas, step: PodiumStep, x: float, y: float) -> None:
    size, metal = (164, 132, 110)[step.rank - 1], MEDALS[step.rank - 1]
    if step.entries == 1:
        canvas.token(str(step.rank), x, y, size, BROWN, metal)
        return
    figures, size = lettering(str(step.entries), 60, 76), min(size, 124)
    left = x - (size + 48 + figures.width) / 2
    canvas.token(str(step.rank), left + size / 2, y, size, BROWN, metal)
    canvas.sign("times", left + size + 26, y + 4, 30, BROWN)
    canvas.stamp(figures, left + size + 48, y, BROWN, LEFT)


def _draw_scores(canvas: Canvas, match_points: float, level_score: float, x: float, top: int) -> None:
    """Draw match points beside a star, and the level score, smaller, beside a climb."""
    canvas.box(x - 128, top + 4, 256, 88, BROWN, 18)
    canvas.sign("star", x - 100, top + 46, 36, GOLD)
    canvas.text(_figure(match_points), x - 38, top + 48, 62, WHITE, widest=78)
    canvas.sign("up", x + 26, top + 48, 24, GOLD)
    canvas.text(_figure(level_score), x + 81, top + 48, 46, WHITE, widest=76)


def _figure(value: float) -> str:
    return f"{value:z.1f}".removesuffix(".0")
