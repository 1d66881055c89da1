"""The parts that a handler may use."""

from collections.abc import Callable
from dataclasses import dataclass

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.chat_menus import ChatMenus
from guandan_bot.chat.delivery.feeds import Feeds
from guandan_bot.chat.delivery.panels import Panels
from guandan_bot.chat.delivery.replies import Replies
from guandan_bot.chat.delivery.scheduler import Scheduler
from guandan_bot.chat.find.panels import SearchPanels
from guandan_bot.chat.hand.panels import Selections
from guandan_bot.chat.lesson.panels import Learners
from guandan_bot.chat.links import Links
from guandan_bot.chat.practice.panels import DailyPosts, PracticePanels
from guandan_bot.chat.presenter import Presenter
from guandan_bot.chat.tournaments.panels import Scoreboards
from guandan_bot.chat.watch.panels import WatchPanels
from guandan_bot.coach import Coach
from guandan_bot.computer.thinker import Thinker
from guandan_bot.matchmaking.matchmaker import Matchmaker
from guandan_bot.matchmaking.search import Searches
from guandan_bot.practice.registry import Practice
from guandan_bot.records.privacy import Privacy
from guandan_bot.settings import Settings
from guandan_bot.tables.company.talk import Talk
from guandan_bot.tables.company.watching import Spectators
from guandan_bot.tables.people import People
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_data.database import Database


@dataclass(frozen=True, kw_only=True)
class Services:
    settings: Settings
    # The wall clock, for dates; and one that never jumps, for intervals.
    now: Callable[[], float]
    steady_now: Callable[[], float]
    db: Database
    tables: TableRegistry
    tournaments: TournamentRegistry
    spectators: Spectators
    talk: Talk
    searches: Searches
    matchmaker: Matchmaker
    thinker: Thinker
    practice: Practice
    coach: Coach
    privacy: Privacy
    api: Api
    links: Links
    people: People
    selections: Selections
    learners: Learners
    scheduler: Scheduler
    panels: Panels
    feeds: Feeds
    replies: Replies
    menus: ChatMenus
    presenter: Presenter
    scoreboards: Scoreboards
    watch_panels: WatchPanels
    search_panels: SearchPanels
    practice_panels: PracticePanels
    daily_posts: DailyPosts
