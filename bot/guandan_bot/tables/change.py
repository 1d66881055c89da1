"""One step at a table: a draft of it, with the events and news that the step makes."""

from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from guandan_bot.tables.model import Clock, Player, Table
from guandan_bot.tables.posts import DealNews, GiftNews, News, Notice, NoticeNews, ResultNews, TrickNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.journal import Step
from guandan_engine.cards import SEATS, Seat
from guandan_engine.events import (
    Asked,
    CardsReturned,
    DealEnded,
    DealStarted,
    Event,
    MatchEnded,
    Phase,
    TributePaid,
    TrickWon,
)
from guandan_engine.plays import legal_plays
from guandan_engine.state import Deal, Match, fold

# In pauses (GUANDAN_PAUSE).
BREAK = 8
# An automatic pass waits about as long as a person would, or its speed would give the hand away.
AUTO_PASS_DELAY = (2, 5)


@dataclass
class Change:
    table: Table
    now: float
    pause: float
    rng: Random
    steps: list[Step] = field(default_factory=list)
    news: list[News] = field(default_factory=list)
    # Who must hold the stake's minimum balance for the step to stand.
    must_afford: list[Player] = field(default_factory=list)

    @property
    def match(self) -> Match:
        if self.table.match is None:
            raise Refusal(Why.NOT_STARTED)
        return self.table.match

    def notice(self, notice: Notice, player: Player | None = None) -> None:
        self.news.append(NoticeNews(notice, player))

    def emit(self, events: list[Event], chosen_by: Seat | None = None) -> None:
        if not events:
            return
        table = self.table
        table.match = match = fold(self.match, events)
        self.steps.append(Step(events, chosen_by))
        for news in _news(match, events):
            last = self.news[-1] if self.news else None
            if isinstance(news, ResultNews) and isinstance(last, ResultNews):
                # The match stopped with that deal, and one post says both.
                self.news[-1] = replace(last, ended=news.ended)
            else:
                self.news.append(news)
        asked = any(isinstance(event, Asked) for event in events)
        for seat in SEATS:
            if asked or seat not in match.deal.due:
                self.ask(seat)
        if match.ended:
            table.closed = True
        elif match.deal.phase is Phase.OVER:
            table.next_deal_at = self.now + BREAK * self.pause

    def ask(self, seat: Seat) -> None:
        """Give the seat a new clock if it is due, and else none."""
        chair, match = self.table.chairs[seat], self.match
        chair.clock = None
        if seat in match.deal.due and not self.table.paused:
            top = match.deal.top
            stuck = chair.auto_pass and top and not legal_plays(match.hands[seat], match.deal.level, top.play)
            pass_at = self.now + self.pause * self.rng.uniform(*AUTO_PASS_DELAY) if stuck else None
            self.table.prompts += 1
            chair.clock = Clock(self.table.prompts, self.now, pass_at=pass_at)


def open_trick(deal: Deal) -> TrickNews:
    return TrickNews(deal.number, len(deal.tricks) + 1, deal.level, deal.trick)


def _news(match: Match, events: list[Event]) -> list[News]:
    deal = match.deal
    news: list[News] = []
    for event in events:
        match event:
            case DealStarted():
                payers, leader = (deal.due, None) if deal.phase is Phase.TRIBUTE else ((), deal.due[0])
                news.append(DealNews(deal.number, event.standing, deal.drawn, payers, deal.refused_by, leader))
            case TributePaid():
                news.append(GiftNews(deal.level, event.gifts))
            case CardsReturned():
                news.append(GiftNews(deal.level, event.gifts, deal.due[0]))
            case TrickWon():
                news.append(TrickNews(deal.number, len(deal.tricks), deal.level, deal.tricks[-1].turns, event))
    fresh = any(isinstance(event, DealEnded) for event in events)
    if fresh or isinstance(events[-1], MatchEnded):
        if deal.trick and (fresh or not deal.result):
            news.append(open_trick(deal))
        news.append(ResultNews(deal.number, match.standing, deal.result, match.ended, fresh))
    return news
