"""One openskill rating a person, moved by which team won each rated deal."""

from collections.abc import Collection, Sequence
from sqlite3 import Connection

from openskill.models import PlackettLuce, PlackettLuceRating

from guandan_data.records import boards
from guandan_data.records.boards import Measure

FIRST = 1000
CHARTED = 100
# Spelled out, so that a change of the library's defaults cannot change a rebuilt rating.
_MODEL = PlackettLuce(mu=25, sigma=25 / 3, beta=25 / 6, kappa=0.0001, tau=25 / 300)


def shown(rating: PlackettLuceRating) -> int:
    """Return the cautious estimate, so that a few lucky deals do not top a board."""
    return FIRST + round(20 * (rating.mu - 3 * rating.sigma))


def rate(db: Connection, seats: Sequence[int], winner: int, idle: Collection[int] = ()) -> list[tuple[int, int]]:
    """Move the four ratings, and return each seat's (shown rating, change). One in `idle` can only fall."""
    before = [_load(db, account) for account in seats]
    old = [shown(rating) for rating in before]
    teams = _MODEL.rate([before[0::2], before[1::2]], ranks=[winner, 1 - winner])
    after = [teams[seat % 2][seat // 2] for seat in range(4)]
    for seat in idle:
        # Loaded again, because the model changes the ratings that it is given.
        unchanged = _load(db, seats[seat])
        # The ordinal is compared too, since a smaller sigma alone raises it.
        if seat % 2 == winner or after[seat].ordinal() > unchanged.ordinal():
            after[seat] = unchanged
    for account, rating in zip(seats, after, strict=True):
        db.execute(
            "INSERT OR REPLACE INTO ratings (account, mu, sigma) VALUES (?, ?, ?)", (account, rating.mu, rating.sigma)
        )
        boards.follow(db, Measure.RATING, account, shown(rating))
    return [(shown(rating), shown(rating) - was) for rating, was in zip(after, old, strict=True)]


def current(db: Connection, account: int) -> int:
    return shown(_load(db, account))


def recent(db: Connection, account: int) -> tuple[int, ...]:
    """Return the rating before the latest rated deals and after each, oldest first; empty for the unrated."""
    rows = db.execute(
        """SELECT rating, change FROM results INDEXED BY results_rated
        WHERE account = ? AND rating IS NOT NULL ORDER BY deal DESC LIMIT ?""",
        (account, CHARTED),
    ).fetchall()[::-1]
    return (rows[0][0] - rows[0][1], *(rating for rating, _ in rows)) if rows else ()


def _load(db: Connection, account: int) -> PlackettLuceRating:
    return _MODEL.rating(*db.execute("SELECT mu, sigma FROM ratings WHERE account = ?", (account,)).fetchone() or ())
