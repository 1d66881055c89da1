"""The result card of a deal or a match, with its ladder of levels, and a tournament's podium."""

from collections.abc import Sequence
from itertools import groupby, product
from math import ceil
from typing import Self

from msgspec import Struct

from guandan_bot.chat.pictures.canvas import INNER, LEFT, MARGIN, RIGHT, WIDTH, Canvas, draw_confetti, draw_rays
from guandan_bot.chat.pictures.cards import CardSize, draw_card
from guandan_bot.chat.pictures.shapes import lettering
from guandan_bot.chat.pictures.themes import BLACK, BROWN, GOLD, MEDALS, WHITE, Colour, mix, theme_of
from guandan_bot.tournaments.scoring import Format, StandingsRow
from guandan_engine.cards import ACE, LEVELS, SEATS, TWO, Card, Level, Seat, in_order, team_of
from guandan_engine.events import DealEnded, MatchEnded
from guandan_engine.notation import write_rank

_DEAL_HEAD, _MATCH_HEAD, _GAP = 172, 300, 12
_CARDS_LEFT, _CARDS_ROOM = MARGIN + 118, 644


class ResultPicture(Struct, frozen=True):
    """A deal's result: a row for each seat in finishing order, then those still holding cards."""

    result: DealEnded
    ended: MatchEnded | None
    theme: str
    # The top of the ladder; None where teams do not climb.
    goal: Level | None = Level(ACE)

    def draw(self) -> bytes:
        result = self.result
        seats = (*result.out, *(seat for seat in SEATS if seat not in result.out))
        hands = [in_order(result.left[seat] if result.left else (), result.before.level)[::-1] for seat in seats]
        top = _MATCH_HEAD if self.ended else _DEAL_HEAD
        rows = sum(_row_height(len(hand)) + _GAP for hand in hands)
        canvas = Canvas(theme_of(self.theme), top + rows + (_LADDER_HEIGHT if self.goal else -_GAP) + MARGIN)
        if self.ended:
            _draw_match_head(canvas, self.ended)
            if not result.after.totals:
                _draw_final_score(canvas, result, self.ended.winner, by_level=bool(self.goal))
        else:
            _draw_deal_head(canvas, result)
        if result.multiplier > 1:
            _draw_multiplier(canvas, result.multiplier, top - 50 if self.ended else top // 2 + 6)
        for seat, hand in zip(seats, hands, strict=True):
            _draw_row(canvas, result, seat, hand, top)
            top += _row_height(len(hand)) + _GAP
        if self.goal:
            _draw_ladder(canvas, result, top, self.goal)
        return canvas.encode()


def _draw_deal_head(canvas: Canvas, result: DealEnded) -> None:
    team, x, y = result.winner, WIDTH / 2, _DEAL_HEAD / 2 + 6
    before, after, colour = result.before.levels[team], result.after.levels[team], canvas.theme.teams[team]
    if before == after:
        canvas.token(write_rank(after), x, y, 124, colour)
        return
    canvas.token(write_rank(before), x - 130, y, 96, mix(colour, canvas.theme.panel, 0.25))
    canvas.sign("arrow", x - 6, y, 88, canvas.theme.text)
    canvas.token(write_rank(after), x + 130, y, 124, colour)


def _draw_match_head(canvas: Canvas, ended: MatchEnded) -> None:
    theme, x, y = canvas.theme, WIDTH / 2, _MATCH_HEAD / 2 + 4
    winner = team_of(ended.winners[0]) if ended.winners else ended.winner
    if winner is None:
        canvas.sign("flag", x, y, 150, theme.text)
    else:
        draw_rays(canvas, round(y), _MATCH_HEAD + 60)
        draw_confetti(canvas, 54, _MATCH_HEAD - 50, theme.teams[winner])
        canvas.sign("burst", x, y, 266, GOLD)
        canvas.sign("disc", x, y, 206, theme.teams[winner])
        canvas.sign("trophy", x, y + 6, 140, GOLD)
        canvas.sign("star", x, y - 28, 44, theme.teams[winner])


def _draw_final_score(canvas: Canvas, result: DealEnded, winner: int | None, *, by_level: bool) -> None:
    theme, x, y = canvas.theme, WIDTH / 2, _MATCH_HEAD / 2 + 4
    for team, side in enumerate((x - 222, x + 222)):
        points = result.after.points[team]
        score = write_rank(result.after.levels[team]) if by_level else f"{points:+}" if points else "0"
        canvas.token(score, side, y, 136 if team == winner else 108, theme.teams[team])
        if team == winner:
            canvas.sign("crown", side, y - 96, 80, canvas.theme.accent)


def _draw_multiplier(canvas: Canvas, multiplier: int, y: int) -> None:
    figures = lettering(str(multiplier), 60, 84)
    canvas.box(MARGIN, y - 38, figures.width + 88, 76, GOLD, 38)
    canvas.sign("times", MARGIN + 38, y + 2, 34, BROWN)
    canvas.stamp(figures, MARGIN + 62, y, BROWN, LEFT)


def _spread(count: int) -> tuple[int, CardSize]:
    """Return how many lines some cards take, and their size."""
    if count <= 12:
        return 1, CardSize(min(58, _CARDS_ROOM // max(1, count) - 2))
    return 2, CardSize(44)


def _row_height(count: int) -> int:
    return 108 if not count else 124 if _spread(count)[0] == 1 else 178


def _draw_row(canvas: Canvas, result: DealEnded, seat: Seat, hand: tuple[Card, ...], top: int) -> None:
    colour, height = canvas.theme.teams[team_of(seat)], _row_height(len(hand))
    middle, place, points = top + height // 2, result.place(seat), result.points_of(seat)
    won = team_of(seat) == result.winner
    canvas.box(MARGIN, top, INNER, height, GOLD if won else mix(colour, WHITE, 0.3))
    canvas.box(MARGIN + 3, top + 3, INNER - 6, height - 6, colour if won else mix(colour, BLACK, 0.14), 19)
    canvas.medal(place, MARGIN + 60, middle, 82)
    canvas.text(f"{points:+}" if points else "0", WIDTH - MARGIN - 24, middle, 70, WHITE, RIGHT, widest=130)
    if place == 1:
        canvas.sign("crown", _CARDS_LEFT + 44, middle - 2, 72, GOLD)
    elif not hand:
        canvas.sign("tick", _CARDS_LEFT + 44, middle, 54, mix(colour, WHITE, 0.6))
    lines, size = _spread(len(hand))
    abreast, first = ceil(len(hand) / lines), middle + 2 - lines * (size.height + 4) // 2
    for n, card in enumerate(hand):
        line, column = divmod(n, abreast)
        x, y = _CARDS_LEFT + column * (size.width + 2), first + line * (size.height + 4)
        draw_card(canvas, card, result.before.level, x, y, size)


_LADDER_HEIGHT = 244
_START, _TOKEN = MARGIN + 58, 76


def _draw_ladder(canvas: Canvas, result: DealEnded, top: int, goal: Level) -> None:
    def x(level: int) -> float:
        return _START + (level - TWO) * (WIDTH - 2 * _START) / max(1, goal - TWO)

    levels = LEVELS[: LEVELS.index(goal) + 1]
    theme, middle = canvas.theme, top + _LADDER_HEIGHT // 2
    canvas.panel(top, _LADDER_HEIGHT)
    for level in levels:
        canvas.text(write_rank(level), x(level), middle, 40, mix(theme.panel, theme.text, 0.85))
    for team, y in enumerate((middle - 68, middle + 68)):
        before, after, colour = result.before.levels[team], result.after.levels[team], theme.teams[team]
        rail, climbed = mix(theme.panel, theme.text, 0.18), mix(theme.panel, colour, 0.6)
        canvas.box(x(TWO), y - 4, x(goal) - x(TWO), 8, rail)
        canvas.box(x(TWO), y - 4, x(min(before, after)) - x(TWO) + 2, 8, climbed)
        for level in levels:
            canvas.sign("disc", x(level), y, 18, climbed if level <= min(before, after) else rail)
        if before != after:
            way = 1 if after > before else -1
            tip = x(after) - way * (_TOKEN / 2 + 14)
            canvas.box(min(x(before), tip), y - 9, abs(tip - x(before)), 18, colour, 2)
            canvas.sign("disc", x(before), y, 34, colour)
            if abs(after - before) > 1:
                canvas.sign("right" if way > 0 else "left", tip, y, 42, colour)
            canvas.sign("disc", x(before), y, 16, theme.panel)
        if result.passed_ace and team == result.winner:
            canvas.sign("burst", x(after), y, _TOKEN + 24, GOLD)
        canvas.token(write_rank(after), x(after), y, _TOKEN, colour)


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
    def of(cls, format: Format, rows: Sequence[StandingsRow], theme: str) -> Self:
        steps = []
        for rank, group in groupby((row for row in rows if row.rank <= 3), key=lambda row: row.rank):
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
