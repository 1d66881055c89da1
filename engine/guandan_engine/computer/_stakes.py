"""What a deal is played for."""

from guandan_engine.scoring import plays_for_ace
from guandan_engine.view import SeatView


def plays_to_pass(view: SeatView, team: int) -> bool:
    """Whether the team needs a good enough finish to win the match. In a deciding deal, first place is enough."""
    return plays_for_ace(view.standing, team, view.rules) and not view.deal.deciding
