"""What may be edited into the growing trick's message."""

import pytest

from guandan_bot.chat.delivery.feeds import Feeds
from guandan_bot.chat.delivery.panels import PanelContent
from guandan_bot.chat.screen import Screen
from guandan_bot.tables.posts import Post, Queued, ResultNews, Scene, TextNews, TrickNews
from guandan_engine.notation import read_level
from tests.harness import simulated

TABLE = 7
TRICK = TrickNews(1, 1, read_level("2"), ())


class Narrator:
    """Each post is the name of its kind, with no picture or buttons to keep it apart from the others."""

    def __init__(self):
        self.growing, self.told = True, []

    async def post(self, chat_id, post):
        return Screen(type(post.news).__name__)

    def has_open_trick(self, chat_id, table_id):
        return self.growing

    def open_trick(self, chat_id, table_id):
        return PanelContent(Screen("Growing")) if self.growing else None

    def posted(self, chat_id, posts):
        self.told.append([post.news for post in posts])


@pytest.mark.parametrize("last", [ResultNews(1, None, None), TextNews("")], ids=["result", "other"])
@simulated
async def test_only_tricks_finish_the_growing_trick_and_the_rest_is_a_new_message(club, last):
    services, narrator = club.services, Narrator()
    feeds = Feeds(services.db, services.api, services.scheduler, services.presenter.panels, narrator)
    feeds.refresh(club.group.id, TABLE)
    await club.group.wait_for("Growing")
    await club.settle()
    club.users[0].say("Vote", club.group)
    narrator.growing = False
    news = [TRICK, TRICK, last]
    feeds.add(Queued(n, club.group.id, Post(Scene(TABLE), item, 0)) for n, item in enumerate(news))
    await club.settle()
    assert [message.text for message in club.group.messages] == ["TrickNews\n\nTrickNews", "Vote", type(last).__name__]
    assert narrator.told == [[TRICK, TRICK], [last]]
