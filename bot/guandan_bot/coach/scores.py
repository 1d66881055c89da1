"""Accuracy. A deal is scored when a review or /stats first needs it, by the network alone, and the figure is kept."""

import asyncio
from contextlib import suppress

from guandan_bot.computer.questions import Priority
from guandan_bot.computer.thinker import Thinker
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data import journal
from guandan_data.database import Database, StorageError
from guandan_data.records import accuracy
from guandan_data.records.accuracy import PlayedDeal
from guandan_engine.computer import review
from guandan_engine.computer.analysis import Analysis, Choice
from guandan_engine.computer.review import Decision

TREND_DEALS = 20
# /stats waits so many seconds for deals to be scored. The older ones are left for the next time.
TREND_WITHIN = 2


class Scores:
    def __init__(self, db: Database, thinker: Thinker) -> None:
        self._db, self._thinker = db, thinker

    async def decisions(self, deal: PlayedDeal) -> list[Decision]:
        """The person's own choices, as the network ranks them. Raises Refusal while it is away or too busy."""
        steps = await self._db.read(lambda db: journal.steps(db, deal.table_id, deal.number))
        if all(step.chosen_by != deal.seat for step in steps):
            return []
        decisions = []
        for view, made in review.choices(deal.rules, steps, deal.seat):
            ranked = await self._thinker.ranked(view, made, priority=Priority.REVIEW)
            if ranked is None:
                raise Refusal(Why.COACH_AWAY)
            decisions.append(Decision(view, made, Analysis(tuple(Choice(*choice) for choice in ranked))))
        return decisions

    async def accuracy(self, deal: PlayedDeal, decisions: list[Decision] | None = None) -> int | None:
        if deal.is_scored:
            return deal.percent
        percent = review.accuracy(decisions or await self.decisions(deal))
        with suppress(StorageError):
            return await self._db.write(lambda db: accuracy.keep(db, deal, percent))
        return percent

    async def trend(self, account: int, scope: int, computers: bool) -> list[int]:
        """The latest deals' figures, oldest first. Those that cannot be scored now are left out."""
        deals = await self._db.read(lambda db: accuracy.recent(db, account, scope, computers, TREND_DEALS))
        percents = [deal.percent for deal in deals]
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(TREND_WITHIN):
                for place, deal in enumerate(deals):
                    percents[place] = await self.accuracy(deal)
        return [percent for percent in reversed(percents) if percent is not None]
