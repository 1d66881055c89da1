"""Hints, reviews and accuracy, for both front ends."""

from guandan_bot.coach.hints import Hints
from guandan_bot.coach.reviews import Reviews
from guandan_bot.coach.scores import Scores
from guandan_bot.computer.thinker import Thinker
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_data.database import Database


class Coach:
    def __init__(self, db: Database, thinker: Thinker, tournaments: TournamentRegistry) -> None:
        self.hints = Hints(thinker)
        self.scores = Scores(db, thinker)
        self.reviews = Reviews(db, thinker, self.scores, tournaments)
