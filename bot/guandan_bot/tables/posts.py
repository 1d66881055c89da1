"""History to be read. A post is stored until it is delivered, and holds only what everyone may see."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from guandan_bot.tables.model import FORMER_PLAYER, Player, Table
from guandan_bot.tables.origin import Group, Quick, Round
from guandan_data.records.results import Settlement
from guandan_engine.cards import SEATS, Card, Level, Seat
from guandan_engine.events import DealEnded, DeciderCalled, Gift, MatchEnded, Standing, TrickWon, Turn
from guandan_engine.rules import Rules


class _News(Struct, frozen=True, omit_defaults=True):
    """Stored posts hold each tag, so a tag never changes."""


class DealNews(_News, frozen=True, tag="DealNews"):
    number: int
    standing: Standing
    drawn: tuple[Seat, Card] | None
    payers: tuple[Seat, ...]
    refused_by: tuple[Seat, ...]
    leader: Seat | None
    rules: Rules = Rules()
    deciding: bool = False


class GiftNews(_News, frozen=True, tag="GiftNews"):
    level: Level
    gifts: tuple[Gift, ...]
    # Set when the gifts are the returns.
    leader: Seat | None = None


class TrickNews(_News, frozen=True, tag="TrickNews"):
    deal: int
    number: int
    level: Level
    turns: tuple[Turn, ...]
    # None while it is open, and for a deal's last trick.
    won: TrickWon | None = None
    standing: Standing | None = None


class Absence(Struct, frozen=True, omit_defaults=True):
    """A seat whose cards its starter did not finish."""

    seat: Seat
    # None for a computer.
    finished_by: Player | None = None
    forfeits: bool = False


class ResultNews(_News, frozen=True, tag="ResultNews"):
    """A deal's end, the match's, or both."""

    number: int
    standing: Standing
    result: DealEnded | None
    ended: MatchEnded | None = None
    # False when the match stopped after this result had been posted.
    fresh: bool = True
    settlement: Settlement | None = None
    absences: tuple[Absence, ...] = ()
    # Seats whose rating could not rise.
    idle: tuple[Seat, ...] = ()
    rules: Rules = Rules()
    # This was a deciding deal.
    deciding: bool = False
    # The next will be one.
    decider: DeciderCalled | None = None
    # Seats whose people cut the match short by leaving.
    quitters: tuple[Seat, ...] = ()


class Notice(StrEnum):
    JOINED = "joined"
    RETURNED = "returned"
    LEFT = "left"
    AWAY = "away"
    BACK = "back"
    PAUSED = "paused"
    IDLE = "idle"
    RESUMED = "resumed"
    PAUSE_RAN_OUT = "pause_ran_out"
    PLAYS_ON = "plays_on"
    TIME_UP = "time_up"
    EXPIRED = "expired"
    STAKE_DROPPED = "stake_dropped"
    ASKS_TO_JOIN = "asks_to_join"
    # For one reader.
    ADMITTED = "admitted"
    DECLINED = "declined"
    LATE = "late"
    STAKE_AHEAD = "stake_ahead"
    REMOVED = "removed"
    SUSPENDED = "suspended"
    SLOW = "slow"
    LOBBY_CLOSED = "lobby_closed"
    LOBBY_EXPIRED = "lobby_expired"
    # Only in posts stored under format 2.
    END_ASKED = "end_asked"
    LAST_DEAL = "last_deal"
    END_NOW_ASKED = "end_now_asked"


class NoticeNews(_News, frozen=True, tag="NoticeNews"):
    notice: Notice
    player: Player | None = None
    seat: Seat | None = None
    # A pause's limit in minutes, or a stake.
    number: int = 0


class LeftNews(_News, frozen=True, tag="LeftNews"):
    """What leaving costs, for the leaver."""

    deal_counts: bool = False
    coins: bool = False
    rating: bool = False
    forfeits: bool = False


class WeekNews(_News, frozen=True, tag="WeekNews"):
    """A group's week has closed. Its winners are looked up when it is sent, so it stores no name."""

    week: int


class TournamentNews(_News, frozen=True, tag="TournamentNews"):
    """Entries and standings are looked up when it is sent."""

    tournament: int
    # One of `tournaments.step.NewsKind`.
    kind: str
    round: int = 0
    table: int = 0
    entry: int | None = None
    number: int = 0
    players: tuple[Player | None, ...] = ()


class TextNews(_News, frozen=True, tag="TextNews"):
    """Ready HTML. Only in posts stored under format 2."""

    text: str


News = DealNews | GiftNews | TrickNews | ResultNews | NoticeNews | LeftNews | WeekNews | TournamentNews | TextNews


class Scene(Struct, frozen=True, omit_defaults=True):
    """The table as it was when the news broke."""

    table: int = 0
    # 0 for a solo game.
    label: int = 0
    thread_id: int | None = None
    language: str = "en"
    players: tuple[Player | None, ...] = ()
    host: int = 0
    title: str = ""
    # Who began the deal; empty when they are the `players`.
    starters: tuple[Player | None, ...] = ()
    # For a tournament's table.
    round: int = 0
    duplicate: bool = False
    quick: bool = False
    # As `Table.first_seats`.
    first_seats: tuple[Seat, ...] = SEATS

    @classmethod
    def of(cls, table: Table) -> "Scene":
        starters = tuple(chair.starting_player for chair in table.chairs)
        scene = cls(table.id, language=table.language, players=table.players, host=table.host)
        if table.first_seats != SEATS:
            scene = replace(scene, first_seats=table.first_seats)
        if table.match and starters != table.players:
            scene = replace(scene, starters=starters)
        if isinstance(origin := table.origin, Group):
            return replace(scene, label=table.label, thread_id=origin.topic, title=origin.title)
        if isinstance(origin, Round):
            return replace(scene, label=table.label, title=origin.title, round=origin.round, duplicate=origin.duplicate)
        return replace(scene, quick=isinstance(origin, Quick))


class Post(Struct, frozen=True):
    scene: Scene
    news: News
    at: float

    def without(self, user_id: int) -> "Post":
        """With no trace of a person."""

        def blank(player: Player | None) -> Player | None:
            return FORMER_PLAYER if player and player.id == user_id else player

        scene, news = self.scene, self.news
        scene = replace(scene, players=tuple(map(blank, scene.players)), starters=tuple(map(blank, scene.starters)))
        if scene.host == user_id:
            scene = replace(scene, host=0)
        if isinstance(news, NoticeNews):
            news = replace(news, player=blank(news.player))
        elif isinstance(news, TournamentNews):
            news = replace(news, players=tuple(map(blank, news.players)))
        elif isinstance(news, ResultNews):
            news = replace(news, absences=tuple(replace(a, finished_by=blank(a.finished_by)) for a in news.absences))
        return Post(scene, news, self.at)


class Queued(Struct, frozen=True):
    id: int
    # The group or the person that is to read it.
    chat_id: int
    post: Post
