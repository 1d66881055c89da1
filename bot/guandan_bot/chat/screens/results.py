"""The result of a deal, and of a match."""

from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.pictures import ResultPicture
from guandan_bot.chat.screens.records import OpenReplay
from guandan_bot.chat.screens.screen import Button, Row, Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.posts import ResultNews, Scene
from guandan_bot.wording.markup import LONGEST_CAPTION, fits_a_message
from guandan_bot.wording.results import began_the_deal, result_sections


def result_screen(t: Translator, scene: Scene, news: ResultNews, theme: str, reader: int | None) -> Screen:
    """`reader` is None in a group."""
    text = "\n\n".join(map("\n".join, result_sections(t, scene, news, reader)))
    if not (news.fresh and news.result):
        return Screen(text, [_next_match(t, scene, news)])
    goal = news.rules.goal if news.rules.climbs else None
    picture = ResultPicture(news.result, None if scene.duplicate else news.ended, theme, goal)
    keyboard = [_next_match(t, scene, news), _looking_back(t, scene, news, reader)]
    return Screen(text, keyboard, picture if fits_a_message(text, LONGEST_CAPTION) else None)


def _next_match(t: Translator, scene: Scene, news: ResultNews) -> Row:
    if scene.round or not news.ended:
        return []
    if scene.quick:
        return [
            Button(t("Find players"), taps.FindPlayers(), "primary"),
            Button(t("Same partner"), taps.SamePartner(scene.table)),
        ]
    return [Button(t("Rematch"), taps.Rematch(scene.table), "primary")]


def _looking_back(t: Translator, scene: Scene, news: ResultNews, reader: int | None) -> Row:
    """A duplicate deal is not in the records until its round is over."""
    if scene.duplicate:
        return []
    review = [Button(t("Review"), taps.Review(scene.table, news.number))] if began_the_deal(scene, reader) else []
    return [Button(t("Replay"), OpenReplay(scene.table, news.number)), *review]
