"""Solving and failing puzzles, and finding a position to try again."""

from guandan_bot.chat.hand.taps import PassTurn, PlayCards
from guandan_bot.chat.practice.taps import TryAgain
from guandan_bot.practice import solving
from guandan_data import journal, practice
from guandan_data.records import history
from guandan_engine import puzzles
from guandan_engine.combos import Play
from guandan_engine.computer import review
from guandan_engine.events import Played
from guandan_engine.moves import Pass
from guandan_engine.notation import write_cards


def own_turns(puzzle):
    return [turn for turn in puzzles.line_after(puzzle, puzzle.match(), puzzle.key) if turn.seat == 0]


def is_long(puzzle):
    """Its solver leads, and makes three plays or more."""
    return not puzzle.top and sum(isinstance(turn, Played) for turn in own_turns(puzzle)) >= 3


def always_give(monkeypatch, wanted=is_long):
    puzzle = next(filter(wanted, puzzles.shipped().values()))
    monkeypatch.setattr(solving, "next_for", lambda *_: puzzle)
    return puzzle


def shown(services, user):
    return services.practice.in_memory(user.id)


def best(services, user):
    now = shown(services, user)
    return puzzles.best_move(now.task.puzzle, now.match)


def panel(club, user):
    return user.chat.by_id[club.services.panels.message_id(user.id, "practice")]


def data_for(club, user, move):
    now = shown(club.services, user)
    at = now.table_id, now.view.decision
    return (PlayCards.of(*at, move, confirmed=True) if isinstance(move, Play) else PassTurn(*at)).data


def as_typed(move):
    return "pass" if isinstance(move, Pass) else write_cards(move.cards)


async def make(club, user, move):
    answer = await user.tap(panel(club, user), data=data_for(club, user, move))
    await club.settle()
    return answer.text


async def solve(club, user):
    while not shown(club.services, user).is_over:
        await make(club, user, best(club.services, user))


async def fail(club, user):
    await make(club, user, shown(club.services, user).task.puzzle.tempting)


async def insist(club, user, label):
    """Tap, read the warning, and tap again. Returns the warning."""
    warning = await club.tap(user, label)
    await club.settle(2)
    await club.tap(user, label)
    return warning


async def record(services, user):
    return await services.db.read(lambda db: practice.record(db, user.id, services.practice.today))


async def choices(services, user):
    """Of their last deal: the button that tries it again, what they saw, and the move that they made."""
    table_id, number, seat, rules = await services.db.read(lambda db: history.last_deal(db, user.id))
    steps = await services.db.read(lambda db: journal.steps(db, table_id, number))
    return [
        (TryAgain(table_id, number, view.decision), view, made) for view, made in review.choices(rules, steps, seat)
    ]
