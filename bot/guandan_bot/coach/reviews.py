"""A finished deal's turning points and best move, for someone who played it."""

import asyncio
import logging
from collections.abc import Callable, Hashable
from sqlite3 import Connection
from typing import NamedTuple

from cachetools import LRUCache

from guandan_bot.coach.scores import Scores
from guandan_bot.computer.questions import Priority
from guandan_bot.computer.thinker import Thinker
from guandan_bot.runtime.tasks import Tasks
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_data.database import Database, StorageError
from guandan_data.records import accounts, accuracy
from guandan_data.records.accuracy import PlayedDeal
from guandan_engine.cards import Level, Seat
from guandan_engine.computer import review
from guandan_engine.computer.review import Moment

log = logging.getLogger(__name__)

REVIEWS_REMEMBERED = 256
# Seconds. A longer silence looks as if the request was lost.
SLOW_AFTER = 1


class Review(NamedTuple):
    table_id: int
    number: int
    level: Level
    choices: int
    # A percentage; None with too few choices.
    accuracy: int | None
    moments: list[Moment]


class Reviews:
    def __init__(self, db: Database, thinker: Thinker, scores: Scores, tournaments: TournamentRegistry) -> None:
        self._db, self._thinker, self._scores, self._tournaments = db, thinker, scores, tournaments
        self._finished: LRUCache[tuple[int, Seat], Review] = LRUCache(REVIEWS_REMEMBERED)
        self._tasks = Tasks()
        self._wanted: dict[Hashable, tuple[PlayedDeal, Callable[[Review | Refusal], None]]] = {}

    async def find(self, user_id: int, deal: tuple[int, int] | None = None) -> PlayedDeal:
        """The deal with this table and number, or the person's last. Raises Refusal unless they may review it now."""
        event = self._tournaments.of_user(user_id)
        if event and event.plan.duplicate and event.stage is Stage.ROUND and event.is_entrant(user_id):
            raise Refusal(Why.REVIEWS_WAIT)

        def read(db: Connection) -> PlayedDeal | None:
            if (account := accounts.find(db, user_id)) is None:
                return None
            return accuracy.find(db, account, *deal) if deal else accuracy.last(db, account)

        if (found := await self._db.read(read)) is None:
            raise Refusal(Why.NO_DEAL_TO_REVIEW)
        return found

    def order(
        self,
        reader: Hashable,
        deal: PlayedDeal,
        deliver: Callable[[Review | Refusal], None],
        when_slow: Callable[[], None] = lambda: None,
    ) -> None:
        """Start a review in the background, and `deliver` it. A newer order replaces one that is not done."""
        is_served = reader in self._wanted
        self._wanted[reader] = deal, deliver
        if not is_served:
            self._tasks.start(self._serve(reader, when_slow))

    async def stop(self) -> None:
        await self._tasks.finish(0)

    async def _serve(self, reader: Hashable, when_slow: Callable[[], None]) -> None:
        slow = asyncio.get_running_loop().call_later(SLOW_AFTER, when_slow)
        try:
            while True:
                deal, _ = self._wanted[reader]
                outcome = await self._attempt(deal)
                wanted, deliver = self._wanted[reader]
                if wanted.id == deal.id:
                    return deliver(outcome)
        finally:
            slow.cancel()
            del self._wanted[reader]

    async def _attempt(self, deal: PlayedDeal) -> Review | Refusal:
        try:
            return self._finished.get((deal.id, deal.seat)) or await self._review(deal)
        except Refusal as refusal:
            return refusal
        except StorageError:
            return Refusal(Why.COACH_AWAY)
        except Exception:
            log.exception("A review failed.")
            return Refusal(Why.REVIEW_FAILED)

    async def _review(self, deal: PlayedDeal) -> Review:
        decisions = await self._scores.decisions(deal)
        if not decisions:
            raise Refusal(Why.NO_CHOICES)
        percent, searched, was_thorough = await self._scores.accuracy(deal, decisions), [], True
        for decision in review.worth_searching(decisions):
            analysis = await self._thinker.analyse(decision.view, decision.made, priority=Priority.REVIEW)
            searched.append(decision._replace(analysis=analysis) if analysis else decision)
            was_thorough &= review.is_played_out(searched[-1])
        moments = review.moments(decisions, searched)
        done = Review(deal.table_id, deal.number, decisions[0].view.level, len(decisions), percent, moments)
        # One that the load cut short is worth doing again.
        return self._finished.setdefault((deal.id, deal.seat), done) if was_thorough else done
