"""The result card of a deal or a match, with its ladder of levels."""

from math import ceil

from msgspec import Struct

from guandan_bot.chat.pictures.canvas import INNER, LEFT, MARGIN, RIGHT, WIDTH, Canvas, draw_confetti, draw_rays
from guandan_bot.chat.pictures.cards import Cut, draw_card
from guandan_bot.chat.pictures.shapes import lettering
from guandan_bot.chat.pictures.themes import BLACK, BROWN, GOLD, WHITE, mix, theme_of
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
        canvas = Canvas(theme_of(self.theme), top + rows + (LADDER_HEIGHT if self.goal else -_GAP) + MARGIN)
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
            draw_ladder(canvas, result, top, self.goal)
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


def _spread(count: int) -> tuple[int, Cut]:
    """Return how many lines some cards take, and their size."""
    if count <= 12:
        return 1, Cut(min(58, _CARDS_ROOM // max(1, count) - 2))
    return 2, Cut(44)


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
    lines, cut = _spread(len(hand))
    abreast, first = ceil(len(hand) / lines), middle + 2 - lines * (cut.height + 4) // 2
    for n, card in enumerate(hand):
        line, column = divmod(n, abreast)
        x, y = _CARDS_LEFT + column * (cut.width + 2), first + line * (cut.height + 4)
        draw_card(canvas, card, result.before.level, x, y, cut)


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
