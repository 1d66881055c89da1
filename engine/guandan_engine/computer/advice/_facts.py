"""The things that can be said of a move, beside the `Reason`s for it."""

from enum import Enum, auto
from typing import NamedTuple

from guandan_engine.cards import Card, Seat
from guandan_engine.combos import Play
from guandan_engine.computer.reasons import Reason


class Flaw(Enum):
    """What a move costs."""

    MISSES_OUT = auto()  # the whole hand could have gone in one play
    LETS_OUT = auto()  # a low single or pair, before an opponent with just that many cards
    BREAKS = auto()  # 拆牌: it takes part of this group
    OVERTAKES_PARTNER = auto()  # it beats the partner's play with a bomb or a high play
    SPENDS_BOMB = auto()  # a bomb, with these plays still to go
    SPENDS_WILD = auto()  # a wild goes on a play that is no bomb
    SPENDS_CONTROL = auto()  # it spends a high play, and this low one of its kind stays
    LETS_RUN = auto()  # a pass on the play of an opponent who is nearly out
    MISSES_SHED = auto()  # a pass, though this low whole group could have gone
    GIVES_LEAD = auto()  # a pass after the partner's, on an opponent's play that the hand could beat
    STRANDS_PARTNER = auto()  # a lead of more cards than the partner holds
    KEEPS_WEAKEST = auto()  # a lead that leaves this lower group of the same kind
    # Beside a better move.
    LEAVES_MORE = auto()  # it leaves this many more plays, and no more bombs
    OVERPAYS = auto()  # it answers with a higher play of the same sort
    LEADS_HIGH = auto()  # it leads a high play, which could have won a lead back, where the better one is not high


class Clue(Enum):
    """Who holds what."""

    # Certain.
    WAS_GIVEN = auto()  # the seat got this card in tribute, and has played no copy of it
    REFUSED_WITH = auto()  # the seat showed this big joker to refuse tribute, and has not played it
    ONLY_HOLDER = auto()  # this card is unplayed, and only one other seat has cards
    # Estimates, each with the share of the guesses in which it holds.
    HOLDS_JOKER = auto()  # the seat holds a big joker
    CAN_GO_OUT = auto()  # the opponent's last cards beat the move, in one play
    PARTNER_CAN_FOLLOW = auto()  # the partner can beat the move, or after a pass the play, without a bomb
    CANNOT_FOLLOW = auto()  # neither opponent can beat the move without a bomb
    HAS_BOMB = auto()  # an opponent holds a bomb that beats the move
    HAS_NO_BOMB = auto()  # neither does


class Fact(NamedTuple):
    kind: Reason | Flaw | Clue
    seat: Seat | None = None
    # Of cards, plays or bombs.
    number: int = 0
    # The group that it speaks of.
    play: Play | None = None
    card: Card | None = None
    # A split of the cards that the move leaves.
    rest: tuple[Play, ...] = ()
    # Only in an estimate.
    share: float | None = None
