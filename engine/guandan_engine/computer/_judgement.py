"""How `steady` scores each play. A pass scores 0."""

from collections.abc import Sequence
from math import prod

from guandan_engine._costs import play_cost
from guandan_engine._options import CandidatePlay
from guandan_engine.arrange import Arrangement, arrange
from guandan_engine.cards import partner_of, seat_after, team_of, without
from guandan_engine.combos import Kind, Play, strength
from guandan_engine.computer import _weights as w
from guandan_engine.computer._odds import UnseenCards
from guandan_engine.computer._stakes import plays_to_pass
from guandan_engine.events import Played
from guandan_engine.view import SeatView

NEVER = -99.0
# A hand this short is split afresh after each play that is weighed.
_SHORT_HAND = 10
# Letting an opponent's last card out outweighs anything that a lead could gain.
_LAST_CARD = -6.0
# How much more an opponent's going out matters when it decides whether A is passed.
_DECISIVE = 1.6


class Judgement:
    def __init__(self, view: SeatView, arrangement: Arrangement) -> None:
        self.view, self.groups, self.odds = view, arrangement, UnseenCards(view)
        self.partner = view.counts[partner_of(view.seat)]
        self.top = view.deal.top
        self.selfless = _needs_partner_out(view)
        self.stakes = _DECISIVE if _decides_ace(view) else 1.0
        self.led, self.won = _habits(view) if self.top is None else ({}, set())

    def score(self, option: CandidatePlay) -> float:
        if self.top is None:
            return self._lead(option)
        if self.top.seat == partner_of(self.view.seat):
            return self._over_partner(option, self.top.play)
        return self._bomb(option, self.top) if option.play.is_bomb else self._answer(option, self.top)

    def _lead(self, option: CandidatePlay) -> float:
        play, size, holds = option.play, len(option.play.cards), self.odds.holds(option.play)
        finish = self._finish_after(option)
        # The surer the way out, the less it matters what is kept for later.
        score = (1 - finish) * option.gain - w.LEAD_HARM * option.harm + w.LEAD_FINISH * finish
        if play.is_bomb:
            return score + w.LEAD_BOMB
        if size == 1 and 1 in self.odds.rivals and holds < 1 and any(len(group.cards) > 1 for group in self.groups):
            # No single that can be beaten while there is a lead that a last card cannot follow.
            score += _LAST_CARD
        order = strength(play, self.view.level)
        higher = [g for g in self.groups if g.kind is play.kind and strength(g, self.view.level) > order]
        score += w.LEAD_CARD * size + w.LEAD_HOLDS * holds + w.LEAD_SINGLE * (size == 1)
        score += w.LEAD_CAN_RETAKE * max(map(self.odds.holds, higher), default=0.0)
        score += self.led.get(play.kind, 0.0) + w.LEAD_WON_KIND * (play.kind in self.won)
        if size == self.partner:
            score += w.LEAD_FEEDS_PARTNER * (1 + self.selfless) * self.odds.lets_out(play)
        if size in self.odds.rivals:
            score += (_LAST_CARD if size == 1 else w.LEAD_LETS_OUT) * self.stakes * self.odds.lets_out(play)
        return score

    def _answer(self, option: CandidatePlay, top: Played) -> float:
        holds = self.odds.holds(option.play)
        return (
            option.gain
            + w.ANSWER
            - w.ANSWER_HARM * option.harm
            + w.ANSWER_HOLDS * holds
            + w.ANSWER_DANGER * self._danger(top) * (1 + holds) / 2
            + w.ANSWER_PARTNER_TO_COME * self._partner_to_come(top)
            + w.ANSWER_BLOCKS * self._blocks(option.play, top.play)
            + w.ANSWER_FINISH * self._finish_gain(option)
        )

    def _bomb(self, option: CandidatePlay, top: Played) -> float:
        burden = sum(play_cost(group, self.view.level) for group in self.groups)
        return (
            option.gain
            + w.BOMB
            - w.BOMB_HARM * option.harm
            + w.BOMB_DANGER * self._danger(top)
            + (w.BOMB_ON_BOMB if top.play.is_bomb else w.BOMB_TOP_PLAY * self.odds.holds(top.play))
            + w.BOMB_PARTNER_TO_COME * self._partner_to_come(top)
            + w.BOMB_WEAK_HAND * burden
            + w.BOMB_SPARE * (sum(group.is_bomb for group in self.groups) - 1)
            + w.BOMB_FINISH * self._finish_gain(option)
        )

    def _over_partner(self, option: CandidatePlay, over: Play) -> float:
        if option.play.is_bomb:
            return NEVER
        blocks = w.ANSWER_BLOCKS * 2 * self._blocks(option.play, over)
        if not self.partner and not blocks:
            # A pass brings the lead by 接风.
            return option.gain - 1 - self.odds.holds(over)
        return (
            option.gain
            + blocks
            + w.RAISE
            - w.RAISE_HARM * option.harm
            + w.RAISE_PARTNER_NEAR * (1 + self.selfless) * (self.partner <= 6)
            + w.RAISE_FINISH * self._finish_gain(option)
        )

    def _danger(self, top: Played) -> float:
        """How much it matters that this play keeps the lead: about 1 when its player is nearly out."""
        cards = self.view.counts[top.seat] or self.view.counts[partner_of(top.seat)]
        # 炸不打四: four cards are either a bomb or two plays.
        return self.stakes * (1.0 if cards <= 3 else 0.6 if cards == 4 else max(0.0, 1.2 - cards * 0.06))

    def _partner_to_come(self, top: Played) -> bool:
        return top.seat == seat_after(self.view.seat, 3) and self.partner > 0

    def _blocks(self, play: Play, over: Play) -> float:
        """How much less likely the next opponent is to go out on this play than on the one that it beats."""
        size, view = len(over.cards), self.view
        following = view.counts[seat_after(view.seat)] or (0 if self.partner else view.counts[seat_after(view.seat, 3)])
        if following != size or over.is_bomb:
            return 0.0
        return self.stakes * (self.odds.lets_out(over) - self.odds.lets_out(play))

    def _finish_gain(self, option: CandidatePlay) -> float:
        return self._finish_after(option) - self._finish_off_lead(self.groups, None)

    def _finish_after(self, option: CandidatePlay) -> float:
        """A rough chance of going out without losing control again, after this play."""
        play, view = option.play, self.view
        if play in self.groups:
            rest = list(self.groups)
            rest.remove(play)
        elif len(view.hand) <= _SHORT_HAND:
            rest = list(arrange(without(view.hand, play.cards), view.level))
        else:
            return 0.0
        holds = self.odds.holds(play) * (1.0 if play.is_bomb else 0.9)
        return holds * self._finish_on_lead(rest) + (1 - holds) * self._finish_off_lead(rest, play.kind)

    def _finish_on_lead(self, groups: Sequence[Play]) -> float:
        """Estimate going out from the lead: the weakest group goes last, each bomb regains it, the rest must hold."""
        bombs = [self.odds.holds(group) for group in groups if group.is_bomb]
        plain = sorted(self.odds.holds(group) for group in groups if not group.is_bomb)[1:]
        rescued = (hold + (1 - hold) * (0.4 + 0.5 * bomb) for hold, bomb in zip(plain, bombs, strict=False))
        return prod(rescued) * prod(0.9 * hold for hold in plain[len(bombs) :])

    def _finish_off_lead(self, groups: Sequence[Play], kind: Kind | None) -> float:
        """The same when the lead must first be won, with a bomb or with a group of the kind on the table."""
        best = 0.0
        for place, group in enumerate(groups):
            if group.is_bomb or group.kind is kind:
                rest = [*groups[:place], *groups[place + 1 :]]
                wins = 0.4 + 0.5 * self.odds.holds(group) if group.is_bomb else 0.75 * self.odds.holds(group)
                best = max(best, wins * self._finish_on_lead(rest))
        return best


def _needs_partner_out(view: SeatView) -> bool:
    """Say whether first place is no use unless the partner finishes well too, as in the team's own deal at A."""
    return plays_to_pass(view, team_of(view.seat)) and not view.deal.out


def _decides_ace(view: SeatView) -> bool:
    """Whether the next opponent to go out would pass A for them, or end our chance of passing it."""
    out = view.deal.out
    if not out or not plays_to_pass(view, team_of(out[0])):
        return False
    # The gain of the first player's team if the next place is theirs.
    gain = 4 - len(out)
    if team_of(out[0]) == team_of(view.seat):
        return gain == view.rules.ace_gain
    return gain >= view.rules.ace_gain


def _habits(view: SeatView) -> tuple[dict[Kind, float], set[Kind]]:
    """A bonus for each kind by who last led it, and the kinds in which our side won the last trick."""
    led, won = {}, set()
    for trick in view.deal.tricks:
        plays = [turn for turn in trick.turns if isinstance(turn, Played)]
        first, last = plays[0], plays[-1]
        if first.seat != view.seat and view.counts[first.seat]:
            led[first.play.kind] = w.LEAD_PARTNERS_KIND if first.seat == partner_of(view.seat) else w.LEAD_RIVALS_KIND
        if team_of(last.seat) == team_of(view.seat):
            won.add(last.play.kind)
        else:
            won.discard(last.play.kind)
    return led, won
