"""Why a hinted move is good. Each reason is a fact that the seat could check for itself."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from guandan_engine._suits import ranks_and_wilds
from guandan_engine.arrange import Arrangement
from guandan_engine.cards import Card, Seat, partner_of, seat_after, without
from guandan_engine.combos import Kind, Play, readings, strength
from guandan_engine.moves import Move, Pass, PayTribute, ReturnCard
from guandan_engine.plays import legal_plays
from guandan_engine.view import SeatView

# An opponent with this many cards or fewer can go out in one ordinary play.
_NEARLY_OUT = 6


class Reason(Enum):
    GOES_OUT = auto()  # these are the seat's last cards
    PARTNER_WINNING = auto()  # a pass: the play to beat is the partner's
    CANNOT_BEAT = auto()  # a pass: nothing in the hand beats the play
    SAVES_BOMBS = auto()  # a pass: only a bomb would beat the play
    KEEPS_GROUPS = auto()  # a pass: every answer but a bomb would break up a group of the best split
    UNBEATABLE = auto()  # the cards in the other hands cannot beat it, even with a bomb
    ONLY_BOMB_BEATS = auto()  # the cards in the other hands can beat it only with a bomb
    ONE_PLAY_LEFT = auto()  # the cards left after it go out in one play
    BLOCKS_OPPONENT = auto()  # it beats the play of an opponent who has announced and has at most six cards
    FEEDS_PARTNER = auto()  # a lead of a single or pair, of just as many cards as the partner has announced
    TOO_MANY_TO_FOLLOW = auto()  # more cards than an announced opponent holds, who has too few for a bomb
    CHEAPEST_ANSWER = auto()  # no lower play in the hand beats the play
    WHOLE_GROUP = auto()  # it is a group of the best split, so the other groups stay whole
    HIGHEST_CARD = auto()  # tribute: the highest card but the wilds must go
    SPARE_CARD = auto()  # a return: the card is a lone single in the best split
    JUDGEMENT = auto()  # nothing simple can be said: it is just what the computer would do
    # The rest come only from `advice`, with the seat, plays or number that they speak of.
    TAKES_OVER = auto()  # 接风, a pass: the partner went out with the play to beat
    KEEPS_CONTROL = auto()  # 留大牌, a pass: the lowest whole answer is high, and is needed to win a lead later
    LEAVES_TO_PARTNER = auto()  # 让对家, a pass: the partner has yet to answer, and holds fewer cards
    TOO_EARLY_TO_BOMB = auto()  # 留炸, a pass: only a bomb beats the play, and several plays would still need a lead
    RIVAL_IS_FAR = auto()  # 留炸, a pass: only a bomb beats the play, and its player has not announced
    ONLY_BOMBS_LEFT = auto()  # the cards left after it are bombs, and at most one other play
    HOLDS_OFF = auto()  # 顶: the highest whole single or pair, against an opponent with just that many cards
    AVOIDS_COUNT = auto()  # a lead that an announced opponent cannot go out on by following
    DENIES_TAKEOVER = auto()  # it beats the last play of an opponent, whose partner would otherwise lead
    SHEDS = auto()  # 顺牌: a whole group that is not high, played in answer
    LOWEST_WHOLE = auto()  # it is high, but no lower answer leaves every group whole
    RAISES = auto()  # 顶下家: a higher answer than was needed, with an opponent next
    SPLITS_HIGH = auto()  # 拆牌: this group, which is no bomb, is split to give a high answer
    SPLITS_FREELY = auto()  # an answer that breaks a group, but leaves no more plays and no fewer bombs
    LAST_DEFENDER = auto()  # the partner has passed or is out, so a pass would leave the trick to the opponents
    BOMBS_TO_LEAD = auto()  # a bomb where nothing else would do, with few plays left to lead
    SPARE_BOMB = auto()  # a bomb that leaves another in hand
    CAN_RETAKE = auto()  # 回手, a lead: the hand keeps a high play of the same kind
    OPPONENTS_PASSED = auto()  # a lead of a kind on which each opponent has passed, at this rank or lower
    PARTNER_LED = auto()  # a low lead of the kind that the partner last led
    LONG_GROUP = auto()  # a lead of five or more cards that breaks no group
    WEAKEST = auto()  # a lead of the lowest group of its kind, which is not high
    KEEPS_TAIL = auto()  # 留尾牌, a lead: the one lower group of its kind can go last
    REGROUPS = auto()  # it breaks a group, but the rest splits anew into fewer plays, with as many bombs
    OTHER_SPLIT = auto()  # it breaks a group, but is itself a group of another good split of the hand
    SPLITS_CHEAPLY = auto()  # no whole group answers, and this split costs one more play and no bomb
    NEEDS_A_BOMB = auto()  # a bomb on an opponent's ordinary play, which no hand can beat without one
    HELPS_PARTNER = auto()  # a return to the partner of the highest lone card that may go
    CHEAP_RETURN = auto()  # a return that costs no bomb, and at most one more play
    PARTNER_MAY_ANSWER = auto()  # an estimate, for a pass: the partner has yet to answer, and probably can
    LIKELY_TO_HOLD = auto()  # an estimate: probably neither opponent can beat it without a bomb
    PLAYS_OUT_BETTER = auto()  # an estimate: it did clearly better than the next choice when both were played out
    CONTESTS_LEAD = auto()  # it beats the play of an opponent who has announced, and has more than six cards


def plain_reasons(view: SeatView, move: Move, groups: Arrangement) -> Iterator[Reason]:
    """The reasons that need no detail, the most telling first."""
    match move:
        case PayTribute():
            yield Reason.HIGHEST_CARD
        case ReturnCard(card):
            if any(play.cards == (card,) for play in groups):
                yield Reason.SPARE_CARD
        case Pass():
            if (reason := _for_pass(view, groups)) is not Reason.JUDGEMENT:
                yield reason
        case Play():
            yield from _for_play(view, move, groups)


def _for_pass(view: SeatView, groups: Arrangement) -> Reason:
    top = view.deal.top
    if top and top.seat == partner_of(view.seat):
        return Reason.PARTNER_WINNING
    answers = legal_plays(view.hand, view.level, view.over)
    if not answers:
        return Reason.CANNOT_BEAT
    if all(play.is_bomb for play in answers):
        return Reason.SAVES_BOMBS
    # Whole groups can also join into an answer, as a triple and a pair do.
    joined = unions(groups, len(top.play.cards) if top else 0)
    if any(not play.is_bomb for cards in joined for play in readings(cards, view.level, view.over)):
        return Reason.JUDGEMENT
    return Reason.KEEPS_GROUPS


def unions(groups: Sequence[Play], size: int) -> Iterator[tuple[Card, ...]]:
    """Every way to make up this many cards from whole groups."""
    if not size:
        yield ()
    for place, group in enumerate(groups):
        if len(group.cards) <= size:
            yield from (group.cards + rest for rest in unions(groups[place + 1 :], size - len(group.cards)))


def _for_play(view: SeatView, play: Play, groups: Arrangement) -> Iterator[Reason]:
    level, top, size = view.level, view.deal.top, len(play.cards)
    if size == len(view.hand):
        yield Reason.GOES_OUT
    rivals = seat_after(view.seat), seat_after(view.seat, 3)
    if top and top.seat in rivals and 0 < known_count(view, top.seat) <= _NEARLY_OUT:
        yield Reason.BLOCKS_OPPONENT
    threats = legal_plays(view.unseen().elements(), level, play)
    if not threats:
        yield Reason.UNBEATABLE
    elif not play.is_bomb and all(threat.is_bomb for threat in threats):
        yield Reason.ONLY_BOMB_BEATS
    if readings(without(view.hand, play.cards), level):
        yield Reason.ONE_PLAY_LEFT
    if not top and size <= 2 and size == known_count(view, partner_of(view.seat)):
        yield Reason.FEEDS_PARTNER
    if not top and any(0 < known_count(view, seat) < min(size, 4) for seat in rivals):
        yield Reason.TOO_MANY_TO_FOLLOW
    if top and strength(play, level) == min(strength(p, level) for p in legal_plays(view.hand, level, top.play)):
        yield Reason.CHEAPEST_ANSWER
    if _is_group(view, play, groups):
        yield Reason.WHOLE_GROUP


def _is_group(view: SeatView, play: Play, arrangement: Arrangement) -> bool:
    """Whether the arrangement has this play, in suits that leave its straight flushes whole."""
    groups, left = list(arrangement), list(without(view.hand, play.cards))
    key = ranks_and_wilds(play, view.level)
    same = [group for group in groups if group.kind is play.kind and ranks_and_wilds(group, view.level) == key]
    if not same:
        return False
    groups.remove(play if play in same else same[0])
    suited = [card for group in groups if group.kind is Kind.STRAIGHT_FLUSH for card in group.cards]
    return all(suited.count(card) <= left.count(card) for card in suited)


def known_count(view: SeatView, seat: Seat) -> int:
    """A seat's cards once it has announced; 0 before, since a table may hide the counts until then."""
    return view.counts[seat] if seat in view.deal.announced else 0
