"""The one panel in which a person practises."""

from msgspec.structs import replace

from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.links import Links
from guandan_bot.chat.lobby.taps import PlaySolo
from guandan_bot.chat.mini_app import screens as open_table
from guandan_bot.chat.practice import taps
from guandan_bot.chat.practice.screens.puzzle import puzzle_screen
from guandan_bot.chat.practice.screens.retry import retry_screen
from guandan_bot.chat.screen import Button, Row, Screen
from guandan_bot.locales import Translator
from guandan_bot.practice.view import PracticeView, PuzzleView
from guandan_bot.wording.practice import puzzle_title, retry_title

# The graphical table's address for the go in hand.
_ON_THE_PAGE = "p"


def practice_screen(
    t: Translator, shown: PracticeView, selection: Selection, links: Links, *, by_rank: bool, has_game: bool
) -> Screen:
    """`has_game`: a solo game has been put aside."""
    if isinstance(shown, PuzzleView):
        screen = puzzle_screen(t, shown, selection)
    else:
        screen = retry_screen(t, shown, selection, by_rank)
    if shown.is_over:
        return replace(screen, keyboard=[*screen.keyboard, _to_game(t, has_game)])
    return open_table.offered(t, links, screen, _ON_THE_PAGE)


def aside_screen(t: Translator, shown: PracticeView, *, has_game: bool) -> Screen:
    title = puzzle_title(t, shown.task.day) if isinstance(shown, PuzzleView) else retry_title(t, shown)
    text = f"<b>{title}</b>\n" + t("Put aside for later. What you type is no longer played here.")
    return Screen(text, [[Button(t("Go on with it"), taps.GoOn(shown.table_id)), *_to_game(t, has_game)]])


def _to_game(t: Translator, has_game: bool) -> Row:
    return [Button(t("▶ Resume my game"), PlaySolo())] if has_game else []
