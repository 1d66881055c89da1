"""The sections of a hand's panel, wherever the hand is played."""

from collections import Counter

from guandan_bot.chat.hand.screens.layout import Layout, hand_text
from guandan_bot.chat.hand.screens.selection import Page, Selection
from guandan_bot.chat.hand.screens.wording import question_text, selection_text
from guandan_bot.chat.pictures import HandPicture
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.view import HandView
from guandan_bot.wording import story
from guandan_bot.wording.cards import WILD, play_label, play_text, rank_text
from guandan_bot.wording.markup import plain, width
from guandan_bot.wording.names import PLACES, TEAM_MARKS, Names
from guandan_engine.arrange import straight_flushes
from guandan_engine.cards import Seat, partner_of, power, rank_of, seat_after, team_of, wild_of
from guandan_engine.deal import legal_moves
from guandan_engine.events import Phase, Played
from guandan_engine.plays import legal_plays
from guandan_engine.suggest import breaks_lock

# In digits, on a phone 360 px wide.
_TEXT_WIDTH = 33
# By the seats after the reader's own.
_PLACINGS = {1: N_("next"), 2: N_("partner"), 3: N_("previous")}


def joined(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))


class Sections:
    def __init__(self, t: Translator, table: HandView, selection: Selection, by_rank: bool, names: Names) -> None:
        self.t, self.table, self.selection = t, table, selection
        self.layout = Layout(table.arrangement, table.view.level, by_rank)
        self.view, self.deal, self.level = table.view, table.view.deal, table.view.level
        self.names = names

    def seats(self) -> str:
        return "\n".join(self.seat(seat_after(self.view.seat, step)) for step in (0, 1, 2, 3))

    def seat(self, seat: Seat) -> str:
        t, deal = self.t, self.deal
        line = TEAM_MARKS[team_of(seat)] + self.placed(seat) + self.badge(seat)
        if seat in deal.out:
            line += " " + t(PLACES[deal.out.index(seat)])
        else:
            line += " " + story.count_text(t, self.view.counts[seat], seat in deal.announced)
        if turn := next((turn for turn in reversed(deal.trick) if turn.seat == seat), None):
            # More than one card would wrap, and the one to beat is spelled out below.
            action = story.action_text(t, turn, self.level, isinstance(turn, Played) and len(turn.play.cards) > 1)
            return f"{line}  <b>{action}</b>" if turn is deal.top else f"{line}  {action}"
        earlier = deal.tricks[-1].turns if deal.tricks else ()
        turn = next((turn for turn in reversed(earlier) if turn.seat == seat), None)
        if isinstance(turn, Played) and seat not in deal.out:
            return f"{line}  <i>" + t("(before: {action})", action=play_label(t, turn.play, self.level)) + "</i>"
        return line

    def badge(self, seat: Seat) -> str:
        return ""

    def placed(self, seat: Seat) -> str:
        """Return a name, after where its player sits."""
        me = self.view.seat
        if seat == me:
            return self.names(seat)
        name = f"{self.t(_PLACINGS[(seat - me) % 4])} {self.names(seat)}"
        return name + "🤝" if seat == partner_of(me) else name

    def exchange(self) -> str:
        """Return how the deal opened, until the reader has had a turn to see it."""
        t, deal = self.t, self.deal
        if any(turn.seat == self.view.seat for turn in deal.turns):
            return ""
        lines = [story.drawn_text(t, self.names, deal.drawn, self.level)] if deal.drawn else []
        if deal.refused_by:
            lines.append(story.refusal_text(t, self.names, deal.refused_by))
        lines += story.gift_lines(t, self.names, deal.tribute, self.level, returned=False)
        return "\n".join(lines + story.gift_lines(t, self.names, deal.returns, self.level, returned=True))

    def counter(self) -> str:
        if self.deal.phase is not Phase.PLAY:
            return ""
        unseen = self.view.unseen()
        wilds = unseen.pop(wild_of(self.level), 0)
        ranks = Counter(map(rank_of, unseen.elements()))
        order = sorted(ranks, key=lambda rank: -power(rank, self.level))
        counts = [f"{WILD}×{wilds}"] * bool(wilds) + [f"{rank_text(self.t, rank)}×{ranks[rank]}" for rank in order]
        return self.t("Unseen: {counts}", counts=" ".join(counts))

    def hand(self) -> str:
        return hand_text(self.t, self.layout) if self.view.hand else ""

    def picture(self, theme: str) -> HandPicture:
        groups = self.layout.groups()
        locked = tuple(place for place, group in enumerate(groups) if group.locked)
        return HandPicture(tuple(group.cards for group in groups), self.level, theme, locked, low=True)

    def last_trick(self) -> str:
        trick = self.deal.tricks[-1]
        lines = story.turn_lines(self.t, self.names, trick.turns, self.level)
        return "\n".join(["<b>" + self.t("Last trick") + "</b>", *lines])

    def status(self) -> str:
        return "\n".join(filter(None, (self.turn(), self.note())))

    def turn(self) -> str:
        return self.prompt()

    def note(self) -> str:
        """Return what the open page or the selection has to say."""
        t, table, selection = self.t, self.table, self.selection
        if selection.asking and table.can_move:
            return question_text(t, table, selection.asked(self.view))
        if selection.page is Page.FLUSHES:
            found = straight_flushes(self.view.hand, self.level)
            return t("Tap a straight flush to select it.") if found else t("This hand has no straight flush.")
        if selection.page in (Page.MORE, Page.KIND) and table.can_move:
            text = t("Tapping a play makes it.")
            return text + "\n" + t("🔓 marks one that breaks a locked group.") if table.arrangement.locked else text
        if selection.hint:
            return selection.hint
        if self.must_give_a_locked_card():
            return t("🔓 Any card that you may give breaks a locked group, even if time runs out.")
        if selection.selected and self.view.hand and not self.deal.result:
            return selection_text(t, table, selection)
        return t("Select cards and lock them to keep them together.") if selection.page is Page.ARRANGE else ""

    def must_give_a_locked_card(self) -> bool:
        if not self.table.can_move or self.deal.phase is Phase.PLAY:
            return False
        return all(breaks_lock(move, self.view, self.table.arrangement.locked) for move in legal_moves(self.view))

    def prompt(self) -> str:
        t, deal, view = self.t, self.deal, self.view
        if deal.phase is Phase.TRIBUTE:
            return t("<b>Pay tribute:</b> tap your highest card.")
        if deal.phase is Phase.RETURN:
            giver = story.payer_to(view.seat, deal.tribute)
            return t("<b>Return a card</b> to {name}: tap one.", name=self.placed(giver))
        if (top := deal.top) is None:
            carried = deal.tricks and deal.tricks[-1].winner != view.seat
            return (
                t("<b>Your lead</b>, taken over from your partner.")
                if carried
                else t("<b>Your lead:</b> play anything.")
            )
        stuck = not legal_plays(view.hand, self.level, top.play)
        return self.to_beat(top) + ("\n" + t("Nothing you hold beats it.") if stuck else "")

    def to_beat(self, top: Played) -> str:
        play = self.t("<b>To beat:</b> {play}", play=play_text(self.t, top.play, self.level))
        player = self.t("({name})", name=self.placed(top.seat))
        # Left to itself, a phone would break the line inside the name.
        return play + (" " if width(plain(play + player)) <= _TEXT_WIDTH else "\n") + player
