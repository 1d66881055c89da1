"""The parts that a handler may use."""

from random import Random

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.chat_menus import ChatMenus
from guandan_bot.chat.delivery.feeds import Feeds
from guandan_bot.chat.delivery.panels import Panels
from guandan_bot.chat.delivery.rate_limit import RateLimit
from guandan_bot.chat.delivery.replies import Replies
from guandan_bot.chat.delivery.scheduler import Scheduler
from guandan_bot.chat.delivery.solo_pace import SoloPace
from guandan_bot.chat.find.panels import SearchPanels
from guandan_bot.chat.hand.panels import Selections
from guandan_bot.chat.hand.showings import Showings
from guandan_bot.chat.lesson.progress import ChatProgress
from guandan_bot.chat.links import Links
from guandan_bot.chat.panel_contents import PanelContents
from guandan_bot.chat.practice.panels import DailyPosts, PracticePanels
from guandan_bot.chat.presenter import Presenter
from guandan_bot.chat.rooms.panels import RoomPanels
from guandan_bot.chat.scorekeeper.panels import SheetPanels
from guandan_bot.chat.story.panels import Narrator
from guandan_bot.chat.tournaments.attention import Attention
from guandan_bot.chat.tournaments.evening_panels import EveningPanels
from guandan_bot.chat.tournaments.panels import Scoreboards
from guandan_bot.chat.watch.panels import WatchPanels
from guandan_bot.coach import Coach
from guandan_bot.computer.thinker import Thinker
from guandan_bot.matchmaking.matchmaker import Matchmaker
from guandan_bot.matchmaking.search import Searches
from guandan_bot.practice.learners import Learners
from guandan_bot.practice.registry import Practice
from guandan_bot.records.privacy import Privacy
from guandan_bot.rooms.invitations import Invitations
from guandan_bot.rooms.registry import Rooms
from guandan_bot.runtime import SteadyClock
from guandan_bot.scorekeeper.keeper import Scorekeeper
from guandan_bot.seasons.registry import Seasons
from guandan_bot.seasons.repeating import Repeats
from guandan_bot.settings import Rates, Settings
from guandan_bot.tables.capacity import Capacity
from guandan_bot.tables.company.talk import Talk
from guandan_bot.tables.company.watching import Spectators
from guandan_bot.tables.origin import Friends, Group, Origin, Quick, Solo
from guandan_bot.tables.people import People
from guandan_bot.tables.presence import Presence
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_data.database import Database

# What a table in play sends a second that cannot be put off, at a move every 5 s. `benchmarks.pace` measures it.
TABLE_MESSAGES_A_SECOND = 0.29
# One person may open a table for every so many messages that its chat can take.
MESSAGES_A_GROUP_TABLE, MESSAGES_A_SOLO_GAME, MESSAGES_A_SEARCH = 20, 6, 30


class Services:
    """The bot's parts, each built from those above it. `app.wiring` connects their listeners."""

    def __init__(
        self,
        settings: Settings,
        clock: SteadyClock,
        rng: Random,
        db: Database,
        thinker: Thinker,
        api: Api,
        links: Links,
    ) -> None:
        self.settings, self.db, self.thinker, self.api, self.links = settings, db, thinker, api, links
        # The wall clock, for dates; and one that never jumps, for intervals.
        self.now, self.steady_now = clock.wall, clock.now
        self.scheduler = scheduler = Scheduler(settings.rates)
        presence = Presence()
        capacity = _capacity(settings.rates, scheduler, presence)

        self.tables = tables = TableRegistry(db, clock, settings.pause, rng, presence, capacity)
        self.people = people = People(db, presence, settings.language)
        self.tournaments = tournaments = TournamentRegistry(tables)
        self.seasons = Seasons(tournaments)
        self.repeats = Repeats(tournaments, self.seasons, settings.groups)
        self.spectators = spectators = Spectators(tables)
        self.talk = talk = Talk(tables)
        self.searches = Searches(tables)
        self.matchmaker = Matchmaker(tables, self.searches, settings.language)
        self.rooms = Rooms(tables)
        self.invitations = Invitations(tables, self.rooms, people)
        self.practice = Practice(tables, thinker)
        self.keeper = Scorekeeper(tournaments)
        self.coach = Coach(db, thinker, tournaments)
        self.privacy = Privacy(tables, tournaments, self.matchmaker, spectators, self.practice, people)

        self.selections = Selections(db)
        self.showings = Showings(clock.now)
        self.learners = Learners(db, ChatProgress)
        self.menus = ChatMenus(db, api)
        self.panels = panels = Panels(db, api, scheduler)
        self.replies = Replies(api, scheduler, panels)
        self.narrator = Narrator(tournaments, self.seasons, people, links, scheduler.crowding)
        self.feeds = feeds = Feeds(db, api, scheduler, panels, self.narrator)
        solo, crowding = SoloPace(scheduler), scheduler.crowding
        contents = PanelContents(tables, people, self.selections, panels, links, crowding, talk)
        self.presenter = Presenter(tables, people, self.selections, panels, feeds, contents, solo, crowding)
        self.scoreboards = Scoreboards(tournaments, people, panels, feeds)
        self.evening_panels = EveningPanels(tournaments, people, panels, links)
        self.attention = Attention()
        self.watch_panels = WatchPanels(tables, spectators, talk, people, panels, scheduler, settings.rates, links)
        self.search_panels = SearchPanels(tables, self.searches, people, panels, links, self.matchmaker.call_backs)
        self.room_panels = RoomPanels(tables, people, panels)
        self.practice_panels = PracticePanels(self.practice, tables, people, panels, links)
        self.sheet_panels = SheetPanels(db, self.keeper, people, panels, links)
        self.daily_posts = DailyPosts(db, self.replies)


def _capacity(rates: Rates, scheduler: Scheduler, presence: Presence) -> Capacity:
    table_load = TABLE_MESSAGES_A_SECOND / RateLimit.for_all(rates.total).per_second
    openings: dict[type[Origin], float] = {
        Group: rates.group / MESSAGES_A_GROUP_TABLE,
        Friends: rates.private / MESSAGES_A_SEARCH,
        Quick: rates.private / MESSAGES_A_SEARCH,
        Solo: rates.private / MESSAGES_A_SOLO_GAME,
    }
    return Capacity(scheduler.load, table_load, openings, presence.is_attending)
