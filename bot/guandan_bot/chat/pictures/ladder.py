"""The levels from 2 to the goal, with red's climb above them and blue's below."""

from guandan_bot.chat.pictures.canvas import MARGIN, Canvas
from guandan_bot.chat.pictures.tables import WIDTH
from guandan_bot.chat.pictures.themes import GOLD, mix
from guandan_engine.cards import LEVELS, TWO, Level
from guandan_engine.events import DealEnded
from guandan_engine.notation import write_rank

LADDER_HEIGHT = 244
_START, _TOKEN = MARGIN + 58, 76


def draw_ladder(canvas: Canvas, result: DealEnded, top: int, goal: Level) -> None:
    def x(level: int) -> float:
        return _START + (level - TWO) * (WIDTH - 2 * _START) / max(1, goal - TWO)

    levels = LEVELS[: LEVELS.index(goal) + 1]
    theme, middle = canvas.theme, top + LADDER_HEIGHT // 2
    canvas.panel(top, LADDER_HEIGHT)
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
