"""What stored matches and posts call things. A class may be renamed; these strings may not."""

from typing import get_args

from guandan_bot.tables.posts import News, Notice
from guandan_engine.events import Event


def tags(union):
    return {kind.__struct_config__.tag for kind in get_args(union)}


def test_events_keep_their_released_tags():
    released = """DealStarted Asked TributeRefused CardOffered TributePaid CardsReturned Played Passed TrickWon
        SeatLeft DealEnded MatchEnded"""
    assert tags(Event) >= set(released.split())


def test_posts_keep_their_released_tags():
    assert tags(News) >= {"DealNews", "GiftNews", "TrickNews", "ResultNews", "NoticeNews", "TextNews"}
    released = "joined left away paused idle resumed end_asked last_deal end_now_asked plays_on expired"
    assert set(Notice) >= set(released.split())
