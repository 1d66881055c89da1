"""A hand in columns, as the apps lay it out."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct

from guandan_bot.chat.screens.pictures.canvas import INNER, MARGIN, Canvas
from guandan_bot.chat.screens.pictures.cards import Cut, draw_card
from guandan_bot.chat.screens.pictures.tables import TALLEST, WIDTH
from guandan_bot.chat.screens.pictures.themes import BROWN, GOLD, theme_of
from guandan_engine.cards import Card, Level
from guandan_engine.notation import write_rank

Columns = Sequence[Sequence[Card]]

_MOST_ABREAST = 17
_NARROWEST_CARD, _WIDEST_CARD = 44, 138
_HEAD, _FOOT, _SHELF_GAP, _SHORTEST = 122, 38, 26, 480


class HandPicture(Struct, frozen=True):
    """Each column reads downwards: its last card lies in front, on the baseline."""

    columns: tuple[tuple[Card, ...], ...]
    level: Level
    theme: str

    def draw(self) -> bytes:
        columns = [column for column in self.columns if column]
        abreast = ceil(len(columns) / ceil(len(columns) / _MOST_ABREAST)) if columns else 1
        # More columns than can be read side by side go on a second shelf.
        shelves = [columns[at : at + abreast] for at in range(0, len(columns), abreast)]
        gap = 8 if abreast < 10 else 4
        overlaps = [max(map(len, shelf)) - 1 for shelf in shelves]

        def needed(cut: Cut, step: int) -> int:
            return _HEAD + _FOOT + len(shelves) * (cut.height + _SHELF_GAP) - _SHELF_GAP + step * sum(overlaps)

        # The widest cards whose ranks and suits all show; only an impossible column is squeezed.
        cuts = map(Cut, range(min(_WIDEST_CARD, (INNER + gap) // abreast - gap), _NARROWEST_CARD, -1))
        cut = min(cuts, key=lambda cut: max(TALLEST, needed(cut, cut.strip)))
        step = min(cut.strip, (TALLEST - needed(cut, 0)) // max(1, sum(overlaps)))
        height = max(_SHORTEST, needed(cut, step))

        canvas = Canvas(theme_of(self.theme), height)
        draw_level(canvas, self.level)
        baseline = height - _FOOT
        for shelf, overlap in zip(reversed(shelves), reversed(overlaps), strict=True):
            draw_columns(canvas, shelf, self.level, baseline, cut, gap, step)
            baseline -= cut.height + overlap * step + _SHELF_GAP
        if not columns:
            canvas.sign("tick", WIDTH / 2, height / 2, 180, canvas.theme.accent)
        return canvas.encode()


def draw_level(canvas: Canvas, level: Level) -> None:
    canvas.box(MARGIN, MARGIN, 160, 70, GOLD, 35)
    canvas.sign("star", MARGIN + 44, MARGIN + 33, 46, BROWN)
    canvas.text(write_rank(level), MARGIN + 107, MARGIN + 35, 54, BROWN)


def draw_columns(canvas: Canvas, columns: Columns, level: Level, baseline: int, cut: Cut, gap: int, step: int) -> None:
    left = (WIDTH + gap - len(columns) * (cut.width + gap)) // 2
    for n, column in enumerate(columns):
        for row, card in enumerate(column):
            in_front = len(column) - 1 - row
            x, y = left + n * (cut.width + gap), baseline - cut.height - in_front * step
            draw_card(canvas, card, level, x, y, cut, covered=in_front > 0)
