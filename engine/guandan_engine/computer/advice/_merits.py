"""The reasons for a move, in the order that a good player would give them.

A reason is given only where it is to the point: a big joker is not "the lowest answer", nor a way to feed a partner.
"""

from collections.abc import Iterator

from guandan_engine.cards import Card, power, rank_of
from guandan_engine.combos import Play
from guandan_engine.computer.advice._facts import Fact
from guandan_engine.computer.advice._leads import for_lead
from guandan_engine.computer.advice._position import NEARLY_OUT, SMALLEST_BOMB, Position, bombs_in, turns_in
from guandan_engine.computer.reasons import Reason, plain_reasons
from guandan_engine.moves import Move, Pass, PayTribute, ReturnCard
from guandan_engine.plays import legal_plays
from guandan_engine.tribute import paid_by_partner, returnable

# With no more plays than this left, a lead is worth a bomb.
FEW_TURNS = 3


def merits(position: Position, move: Move) -> list[Fact]:
    """List what is good about a move, the most telling first. There may be nothing."""
    plain = set(plain_reasons(position.view, move, position.groups))
    match move:
        case PayTribute():
            return [Fact(Reason.HIGHEST_CARD)]
        case ReturnCard(card):
            return list(_for_return(position, card))
        case Pass():
            return list(_for_pass(position, plain))
    return [Fact(Reason.GOES_OUT)] if Reason.GOES_OUT in plain else list(_for_play(position, move, plain))


def _for_return(position: Position, card: Card) -> Iterator[Fact]:
    view = position.view
    lone = [other for other in returnable(view) if not position.broken_by(other)]
    if card in lone:
        highest = max(power(rank_of(other), view.level) for other in lone)
        if paid_by_partner(view) and len(lone) > 1 and power(rank_of(card), view.level) == highest:
            yield Fact(Reason.HELPS_PARTNER)
        yield Fact(Reason.SPARE_CARD)
        return
    rest = position.rest_after([card])
    if bombs_in(rest) >= bombs_in(position.groups) and turns_in(rest) <= turns_in(position.groups) + (not lone):
        yield Fact(Reason.CHEAP_RETURN, rest=rest)


def _for_pass(position: Position, plain: set[Reason]) -> Iterator[Fact]:
    view = position.view
    if Reason.PARTNER_WINNING in plain:
        yield Fact(Reason.PARTNER_WINNING if position.partner_is_in else Reason.TAKES_OVER)
        return
    if Reason.CANNOT_BEAT in plain:
        yield Fact(Reason.CANNOT_BEAT)
        return
    if Reason.SAVES_BOMBS in plain:
        if turns_in(position.groups) > FEW_TURNS:
            yield Fact(Reason.TOO_EARLY_TO_BOMB, number=turns_in(position.groups))
        top = position.top
        if top and view.rules.announce_at and top.seat in position.rivals and not position.count(top.seat):
            yield Fact(Reason.RIVAL_IS_FAR, top.seat, view.rules.announce_at)
        yield Fact(Reason.SAVES_BOMBS)
    elif not position.whole_answers:
        answers = [play for play in legal_plays(view.hand, view.level, view.over) if not play.is_bomb]
        broken = filter(None, map(position.broken_by, sorted(answers, key=position.power)))
        yield Fact(Reason.KEEPS_GROUPS, play=min(broken, key=lambda group: group.is_bomb))
    elif position.is_high(lowest := position.whole_answers[0]) and turns_in(position.groups) > 1:
        yield Fact(Reason.KEEPS_CONTROL, play=lowest)
    if position.partner_is_to_answer and 0 < (count := position.count(position.partner)) < len(view.hand):
        yield Fact(Reason.LEAVES_TO_PARTNER, position.partner, count)


def _for_play(position: Position, play: Play, plain: set[Reason]) -> Iterator[Fact]:
    rest, broken = position.rest_after(play.cards), position.broken_by(play)
    control = [Fact(reason) for reason in (Reason.UNBEATABLE, Reason.ONLY_BOMB_BEATS) if reason in plain]
    if Reason.ONE_PLAY_LEFT in plain:
        yield Fact(Reason.ONE_PLAY_LEFT)
        yield from control
    elif bombs_in(rest) and turns_in(rest) <= 1:
        yield Fact(Reason.ONLY_BOMBS_LEFT, rest=rest)
    if position.top is None:
        yield from for_lead(position, play, control, broken)
    else:
        yield from _for_danger(position, play, plain)
        if play.is_bomb:
            yield from _for_bomb(position, rest, control)
        else:
            yield from _for_answer(position, play, control, broken)
    if broken and not play.is_bomb and bombs_in(rest) >= bombs_in(position.groups):
        if turns_in(rest) < turns_in(position.groups):
            yield Fact(Reason.REGROUPS, rest=rest)
        elif position.top and turns_in(rest) == turns_in(position.groups):
            yield Fact(Reason.SPLITS_FREELY, play=broken, rest=rest)
    if position.rival_is_winning:
        yield from _for_contest(position, play, broken, rest)
    if not broken and not play.is_bomb:
        yield Fact(Reason.WHOLE_GROUP)
    elif broken and not play.is_bomb and position.is_in_another_split(play):
        yield Fact(Reason.OTHER_SPLIT)


def _for_contest(position: Position, play: Play, broken: Play | None, rest: tuple[Play, ...]) -> Iterator[Fact]:
    """Why an opponent's play is worth beating at some cost."""
    top, view = position.top, position.view
    assert top is not None
    if (count := position.count(top.seat)) > NEARLY_OUT:
        yield Fact(Reason.CONTESTS_LEAD, top.seat, count)
    if not position.partner_is_to_answer:
        yield Fact(Reason.LAST_DEFENDER)
    if play.is_bomb:
        answers = legal_plays(view.unplayed().elements(), view.level, top.play)
        if not top.play.is_bomb and all(answer.is_bomb for answer in answers):
            yield Fact(Reason.NEEDS_A_BOMB)
    elif broken and not position.whole_answers:
        keeps_bombs = bombs_in(rest) >= bombs_in(position.groups)
        if keeps_bombs and turns_in(rest) == turns_in(position.groups) + 1:
            yield Fact(Reason.SPLITS_CHEAPLY, play=broken, rest=rest)


def _for_danger(position: Position, play: Play, plain: set[Reason]) -> Iterator[Fact]:
    top, size = position.top, len(play.cards)
    assert top is not None
    is_highest = all(position.power(other) <= position.power(play) for other in position.whole_answers)
    if size <= 2 and position.count(position.next) == size and is_highest and not position.is_low(play):
        yield Fact(Reason.HOLDS_OFF, position.next, size)
    if Reason.BLOCKS_OPPONENT in plain:
        yield Fact(Reason.BLOCKS_OPPONENT, top.seat, position.count(top.seat))
    if len(position.rivals) == 1 and 0 < position.count(last := position.rivals[0]) < min(size, SMALLEST_BOMB):
        yield Fact(Reason.TOO_MANY_TO_FOLLOW, last, position.count(last))
    if position.rival_is_winning and top.seat not in position.rivals and not position.is_low(play):
        yield Fact(Reason.DENIES_TAKEOVER, top.seat)


def _for_bomb(position: Position, rest: tuple[Play, ...], control: list[Fact]) -> Iterator[Fact]:
    if not position.rival_is_winning:
        return
    if turns_in(rest) <= FEW_TURNS:
        yield Fact(Reason.BOMBS_TO_LEAD, rest=rest)
    yield from control
    if bombs_in(rest):
        yield Fact(Reason.SPARE_BOMB, number=bombs_in(rest))


def _for_answer(position: Position, play: Play, control: list[Fact], broken: Play | None) -> Iterator[Fact]:
    yield from control
    is_high, answers = position.is_high(play), position.whole_answers
    if broken:
        if is_high and not broken.is_bomb:
            # Nobody fights their own partner for the lead.
            if position.rival_is_winning:
                yield Fact(Reason.SPLITS_HIGH, play=broken)
            elif position.next in position.rivals:
                yield Fact(Reason.RAISES, position.next)
        return
    is_lowest = all(position.power(other) >= position.power(play) for other in answers)
    needless = not is_lowest or (is_high and not position.rival_is_winning)
    if needless and not position.is_low(play) and position.next in position.rivals:
        yield Fact(Reason.RAISES, position.next)
    if not is_high:
        yield Fact(Reason.SHEDS)
    elif is_lowest and position.rival_is_winning:
        yield Fact(Reason.LOWEST_WHOLE)
