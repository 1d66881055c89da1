"""A puzzle's four open hands, in the order of play."""

from guandan_bot.chat.hand.screens.layout import LINE_WIDTH
from guandan_bot.locales import Translator
from guandan_bot.wording import puzzles
from guandan_bot.wording.cards import cards_text, play_text
from guandan_bot.wording.markup import plain, width
from guandan_bot.wording.names import PLACES, TEAM_MARKS
from guandan_bot.wording.practice import SeatNames, level_text
from guandan_bot.wording.story import count_text
from guandan_engine.cards import SEATS, Seat, in_order, team_of
from guandan_engine.puzzles import Puzzle
from guandan_engine.state import Match


def position_text(t: Translator, puzzle: Puzzle, match: Match) -> str:
    """The goal and the solver's own hand come last, where a small screen still shows them above the buttons."""
    hands = "\n".join(f"<blockquote>{_hand(t, match, seat)}</blockquote>" for seat in (*SEATS[1:], SEATS[0]))
    return f"{hands}\n{level_text(t, puzzle.level)}\n🎯 <b>{puzzles.goal_text(t, puzzle)}</b>"


def facing_text(t: Translator, match: Match) -> str:
    if (top := match.deal.top) is None:
        return t("<b>Your lead:</b> play anything.")
    play = t("<b>To beat:</b> {play}", play=play_text(t, top.play, match.deal.level))
    return _on_a_line(play, t("({name})", name=SeatNames(t)(top.seat)))


def _hand(t: Translator, match: Match, seat: Seat) -> str:
    deal = match.deal
    name = f"{TEAM_MARKS[team_of(seat)]}<b>{SeatNames(t)(seat)}</b>"
    if seat in deal.out:
        return f"{name} {t(PLACES[deal.out.index(seat)])}"
    hand = in_order(match.hands[seat], deal.level)[::-1]
    return _on_a_line(f"{name} {count_text(t, len(hand), announced=False)}", cards_text(t, hand, deal.level))


def _on_a_line(first: str, second: str) -> str:
    """Or on two, as a phone would break the line inside the second."""
    return first + (" " if width(plain(first + second)) < LINE_WIDTH else "\n") + second
