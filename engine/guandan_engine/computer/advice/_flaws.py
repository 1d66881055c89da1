"""What a move costs, the gravest first."""

from collections.abc import Iterator

from guandan_engine.cards import wild_of
from guandan_engine.combos import Play, beats, readings
from guandan_engine.computer.advice._facts import Fact, Flaw
from guandan_engine.computer.advice._position import NEARLY_OUT, Position, bombs_in, turns_in
from guandan_engine.moves import Move, Pass
from guandan_engine.plays import legal_plays


def flaws(position: Position, move: Move) -> list[Fact]:
    """List what a move costs. A good move can have flaws too, so they tell only against a move that lacks them."""
    view = position.view
    if not isinstance(move, Play | Pass):
        broken = position.broken_by(move.card)
        return [Fact(Flaw.BREAKS, play=broken)] if broken else []
    if isinstance(move, Play) and len(move.cards) == len(view.hand):
        return []
    missed = [Fact(Flaw.MISSES_OUT)] if readings(view.hand, view.level, view.over) else []
    return [*missed, *(_of_play(position, move) if isinstance(move, Play) else _of_pass(position))]


def flaw_beside(position: Position, worse: Move, better: Move) -> Fact | None:
    """The gravest cost of one move that the other does not have."""
    theirs = {fact.kind: fact for fact in flaws(position, better)}
    for fact in flaws(position, worse):
        if fact.kind not in theirs or (_breaks_bomb(fact) and not _breaks_bomb(theirs[fact.kind])):
            return fact
    if not (isinstance(worse, Play) and isinstance(better, Play)):
        return None
    rest, better_rest = position.rest_after(worse.cards), position.rest_after(better.cards)
    if turns_in(rest) > turns_in(better_rest) and bombs_in(rest) <= bombs_in(better_rest):
        return Fact(Flaw.LEAVES_MORE, number=turns_in(rest) - turns_in(better_rest), rest=rest)
    if position.top and worse.is_bomb == better.is_bomb and beats(worse, better, position.level):
        return Fact(Flaw.OVERPAYS)
    if not position.top and position.is_high(worse) and not (position.is_high(better) or better.is_bomb):
        return Fact(Flaw.LEADS_HIGH)
    return None


def lost_bomb(position: Position, move: Move) -> Fact | None:
    """Report a bomb that the move breaks up, which nobody should learn only after playing it."""
    if isinstance(move, Pass) or (isinstance(move, Play) and move.is_bomb):
        return None
    broken = next(filter(_breaks_bomb, flaws(position, move)), None)
    cards = move.cards if isinstance(move, Play) else (move.card,)
    return broken if broken and bombs_in(position.rest_after(cards)) < bombs_in(position.groups) else None


def _breaks_bomb(fact: Fact) -> bool:
    return fact.kind is Flaw.BREAKS and fact.play is not None and fact.play.is_bomb


def _of_pass(position: Position) -> Iterator[Fact]:
    view, top = position.view, position.top
    assert top is not None
    could_stop = position.rival_is_winning and bool(legal_plays(view.hand, view.level, top.play))
    if could_stop and 0 < (count := position.count(top.seat)) <= NEARLY_OUT:
        yield Fact(Flaw.LETS_RUN, top.seat, count)
    if position.whole_answers and not position.is_high(lowest := position.whole_answers[0]):
        yield Fact(Flaw.MISSES_SHED, play=lowest)
    if could_stop and not position.partner_is_to_answer:
        yield Fact(Flaw.GIVES_LEAD)


def _of_play(position: Position, play: Play) -> Iterator[Fact]:
    top, size, is_high = position.top, len(play.cards), position.is_high(play)
    for seat in position.rivals:
        if size <= 2 and position.count(seat) == size and not is_high and (top is None or seat == position.next):
            yield Fact(Flaw.LETS_OUT, seat, size)
    if broken := position.broken_by(play):
        yield Fact(Flaw.BREAKS, play=broken)
    if top and not position.rival_is_winning and (play.is_bomb or is_high):
        yield Fact(Flaw.OVERTAKES_PARTNER)
    if play.is_bomb:
        if turns_in(rest := position.rest_after(play.cards)) > 1:
            yield Fact(Flaw.SPENDS_BOMB, number=turns_in(rest), rest=rest)
        return
    if wild_of(position.level) in play.cards:
        yield Fact(Flaw.SPENDS_WILD)
    if top is None and 0 < (count := position.count(position.partner)) < min(size, 3):
        yield Fact(Flaw.STRANDS_PARTNER, position.partner, count)
    weakest = next(iter(position.kept_alike(play)), play)
    if position.is_low(weakest) and position.power(weakest) < position.power(play):
        if is_high:
            yield Fact(Flaw.SPENDS_CONTROL, play=weakest)
        elif top is None:
            yield Fact(Flaw.KEEPS_WEAKEST, play=weakest)
