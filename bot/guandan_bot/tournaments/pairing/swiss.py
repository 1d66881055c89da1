"""Swiss (积分编排): nearest totals meet, with no rematch while one can be avoided (H28)."""

from guandan_bot.tournaments.outcomes import EntryId, Round
from guandan_bot.tournaments.pairing.draws import best_draws
from guandan_bot.tournaments.pairing.field import Field
from guandan_bot.tournaments.pairing.matching import TIER


def pair(field: Field, ahead: int) -> Round | None:
    """Before round 1 all are level and their places are by lot, so that round is drawn."""
    if len(field.places) < 2:
        return None

    def distance(one: EntryId, other: EntryId) -> int:
        # Squared, so that two small gaps are better than one large one.
        points = field.half_points[one] - field.half_points[other]
        places = field.places[one] - field.places[other]
        return points**2 * TIER + places**2

    draw = next(best_draws(field, field.opponents(), len(field.places) % 2, distance, ahead))
    return field.lay_out([((one,), (other,)) for one, other in draw.twos], draw.byes)
