"""History for a chat to read. A post is stored until it is delivered, and holds only what everyone may see."""

from enum import StrEnum

from msgspec import Struct

from guandan_bot.tables.model import Player, Table
from guandan_data.records.results import Settlement
from guandan_engine.cards import Card, Level, Seat
from guandan_engine.events import DealEnded, Gift, MatchEnded, Standing, TrickWon, Turn


class _News(Struct, frozen=True, omit_defaults=True):
    """Stored posts hold each tag, so a tag never changes."""


class DealNews(_News, frozen=True, tag="DealNews"):
    number: int
    standing: Standing
    drawn: tuple[Seat, Card] | None
    payers: tuple[Seat, ...]
    refused_by: tuple[Seat, ...]
    leader: Seat | None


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


class ResultNews(_News, frozen=True, tag="ResultNews"):
    """A deal's end, the match's, or both."""

    number: int
    standing: Standing
    result: DealEnded | None
    ended: MatchEnded | None = None
    # False when the match stopped after this result had been posted.
    fresh: bool = True
    settlement: Settlement | None = None


class Notice(StrEnum):
    JOINED = "joined"
    LEFT = "left"
    AWAY = "away"
    PAUSED = "paused"
    IDLE = "idle"
    RESUMED = "resumed"
    END_ASKED = "end_asked"
    LAST_DEAL = "last_deal"
    END_NOW_ASKED = "end_now_asked"
    PLAYS_ON = "plays_on"
    EXPIRED = "expired"


class NoticeNews(_News, frozen=True, tag="NoticeNews"):
    notice: Notice
    player: Player | None = None

    @property
    def needs_answer(self) -> bool:
        return self.notice in (Notice.END_ASKED, Notice.LAST_DEAL, Notice.END_NOW_ASKED)


class TextNews(_News, frozen=True, tag="TextNews"):
    """Ready HTML that belongs to no table."""

    text: str


News = DealNews | GiftNews | TrickNews | ResultNews | NoticeNews | TextNews


class Scene(Struct, frozen=True, omit_defaults=True):
    """The table as it was when the news broke."""

    table: int = 0
    # 0 for a solo game.
    label: int = 0
    thread_id: int | None = None
    language: str = "en"
    players: tuple[Player | None, ...] = ()
    host: int = 0

    @classmethod
    def of(cls, table: Table) -> "Scene":
        label = 0 if table.solo else table.label
        return cls(table.id, label, table.thread_id, table.language, table.players, table.host)


class Post(Struct, frozen=True):
    scene: Scene
    news: News
    at: float


class Queued(Struct, frozen=True):
    id: int
    chat_id: int
    post: Post
