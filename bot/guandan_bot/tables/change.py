"""One step at a table: a draft of it, with the events and news that the step makes."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from guandan_bot.tables import story
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.clocks import slow_play
from guandan_bot.tables.model import Clock, Player, Table
from guandan_bot.tables.origin import Quick
from guandan_bot.tables.posts import News, Notice, NoticeNews, ResultNews
from guandan_bot.tables.presence import Presence
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.journal import Step
from guandan_engine.cards import SEATS, Seat
from guandan_engine.events import Asked, Event, Phase
from guandan_engine.plays import legal_plays
from guandan_engine.state import Match, fold

# In pauses (GUANDAN_PAUSE).
BREAK = 8
# An automatic pass waits about as long as a person would, or its speed would give the hand away.
AUTO_PASS_DELAY = (2, 5)
# So that nobody can fill a group's queue by coming and going.
NOTICES_A_DEAL = 8
# A quick match has no group, and a panel does not say who did these.
TOLD_PRIVATELY = (Notice.LEFT, Notice.RETURNED, Notice.PAUSED)


class Addressed(NamedTuple):
    news: News
    # The group, people, or both.
    readers: tuple[int, ...]


class Receipt(NamedTuple):
    """What a person's request did, for a front end to answer them with."""

    news: NoticeNews
    # The group that is being told of it anyway.
    posted_in: int | None


@dataclass
class Change:
    table: Table
    now: float
    # How long a computer waits before its move.
    pace: float
    rng: Random
    presence: Presence
    steps: list[Step] = field(default_factory=list)
    news: list[Addressed] = field(default_factory=list)
    # Who must hold the stake's minimum balance for the step to stand.
    must_afford: list[Player] = field(default_factory=list)
    # A crash may lose this step, so nobody waits for the disk.
    lazy: bool = False
    # No screen shows this step and a restart would undo it, so it is neither announced nor stored until the next.
    fleeting: bool = False

    @property
    def match(self) -> Match:
        if self.table.match is None:
            raise Refusal(Why.NOT_STARTED)
        return self.table.match

    def tell(self, news: News, *readers: int | None) -> None:
        if named := tuple(dict.fromkeys(reader for reader in readers if reader)):
            self.news.append(Addressed(news, named))

    def announce(self, notice: Notice) -> None:
        """Something that the table did by itself."""
        if not self.table.options.quiet:
            self.tell(NoticeNews(notice), self.table.group_id)

    def announce_act(self, notice: Notice, actor: Actor, seat: Seat | None, number: int = 0) -> Receipt:
        """Something that a person did. A quiet table's group hears of it only if it was asked for there."""
        table, spent = self.table, self.table.spent_by(actor.id)
        news = NoticeNews(notice, actor.player if actor.id else None, seat, number)
        unwanted = table.options.quiet and not actor.is_in(table.group_id)
        readers: list[int | None] = [table.group_id]
        if isinstance(table.origin, Quick) and notice in TOLD_PRIVATELY:
            readers = [user_id for user_id in table.seated if user_id != actor.id]
        if not any(readers) or unwanted or spent.notices >= NOTICES_A_DEAL:
            return Receipt(news, None)
        table.spent[actor.id] = replace(spent, notices=spent.notices + 1)
        self.tell(news, *readers)
        return Receipt(news, table.group_id)

    def emit(self, events: list[Event], chosen_by: Seat | None = None) -> None:
        if not events:
            return
        table = self.table
        table.match = match = fold(self.match, events)
        self.steps.append(Step(events, chosen_by))
        for news in story.news_of(table, events):
            self._add_to_story(news)
        asked = any(isinstance(event, Asked) for event in events)
        for seat in SEATS:
            if seat not in match.deal.due:
                table.chairs[seat].clock = None
            elif asked:
                self.ask(seat)
        if match.ended:
            table.closed = True
        elif match.deal.phase is Phase.OVER:
            table.next_deal_at = self.now + BREAK * self.pace

    def ask(self, seat: Seat) -> None:
        """Prompt a seat that is due. Only a new decision may keep the new clock that this gives."""
        chair, deal = self.table.chairs[seat], self.match.deal
        pass_at = None
        if chair.auto_pass and deal.top and not legal_plays(self.match.hands[seat], deal.level, deal.top.play):
            pass_at = self.now + self.pace * self.rng.uniform(*AUTO_PASS_DELAY)
        self.table.prompts += 1
        seconds = slow_play.short_turn(self.table) if slow_play.is_slow(self.table, chair) else None
        chair.clock = Clock(self.table.prompts, self.now, seconds=seconds, pass_at=pass_at)

    def _add_to_story(self, news: News) -> None:
        last = self.news[-1] if self.news else None
        if isinstance(news, ResultNews) and last and isinstance(last.news, ResultNews):
            # The match stopped with that deal, or goes to a deciding one, and one post says both.
            both = replace(last.news, ended=news.ended, decider=news.decider, quitters=news.quitters)
            self.news[-1] = Addressed(both, last.readers)
        elif isinstance(news, ResultNews):
            # Even with nobody to read it, since it is what enters the records.
            readers = dict.fromkeys(filter(None, story.readers(self.table, news)))
            self.news.append(Addressed(news, tuple(readers)))
        else:
            self.tell(news, *(r for r in story.readers(self.table, news) if r and not self.presence.is_attending(r)))
