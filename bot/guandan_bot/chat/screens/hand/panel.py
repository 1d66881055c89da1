"""The private panel's text. What a decision needs comes last, next to the keyboard."""

from collections import Counter

from guandan_bot.chat.screens import story
from guandan_bot.chat.screens.cards import WILD, play_text, rank_text
from guandan_bot.chat.screens.hand.keyboard import Keyboard, selection_text
from guandan_bot.chat.screens.hand.layout import Layout, hand_text
from guandan_bot.chat.screens.hand.selection import Page, Selection
from guandan_bot.chat.screens.markup import LONGEST_CAPTION, countdown, fits_a_message
from guandan_bot.chat.screens.names import PLACES, TEAM_MARKS, Names
from guandan_bot.chat.screens.pictures import HandPicture
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.view import TableView
from guandan_data.users import Preferences
from guandan_engine.arrange import straight_flushes
from guandan_engine.cards import Seat, partner_of, power, rank_of, seat_after, team_of, wild_of
from guandan_engine.events import Phase, Played
from guandan_engine.plays import legal_plays
from guandan_engine.scoring import plays_for_ace


def hand_screen(
    t: Translator,
    table: TableView,
    selection: Selection,
    preferences: Preferences,
    group_link: str | None = None,
    title: str = "",
) -> Screen:
    """A `title` takes the place of the deal's heading."""
    by_rank = preferences.by_rank if table.arrangement.by_rank is None else table.arrangement.by_rank
    panel, view = _Panel(t, table, selection, by_rank), table.view
    keyboard = Keyboard(t, table, selection, by_rank, group_link).rows()
    if selection.page is Page.LAST_TRICK and view.deal.tricks:
        return Screen(_joined(panel.last_trick(), panel.hand(), panel.status()), keyboard)
    if view.deal.result:
        return Screen(_joined(panel.heading(), panel.status()), keyboard)
    above = title or panel.heading(), panel.seats(), panel.exchange(), panel.counter()
    if preferences.picture and fits_a_message(caption := _joined(*above, panel.status()), LONGEST_CAPTION):
        columns = tuple(cards for _, cards in panel.layout.groups())
        return Screen(caption, keyboard, HandPicture(columns, view.level, preferences.theme))
    return Screen(_joined(*above, panel.hand(), panel.status()), keyboard)


def _joined(heading: str, *sections: str) -> str:
    return "\n\n".join(filter(None, (heading, *sections)))


class _Panel:
    def __init__(self, t: Translator, table: TableView, selection: Selection, by_rank: bool) -> None:
        self.t, self.table, self.selection = t, table, selection
        self.layout = Layout(table.arrangement, table.view.level, by_rank)
        self.view, self.deal, self.level = table.view, table.view.deal, table.view.level
        self.names = Names(t, table.players, me=self.view.seat)

    def heading(self) -> str:
        t, view, us = self.t, self.view, team_of(self.view.seat)
        standing = view.standing
        title = story.deal_title(t, self.deal.number, self.level, view.rules.deals)
        if self.deal.multiplier > 1:
            title += f" · ×{self.deal.multiplier}"
        if self.table.last_deal:
            title += " · " + t("last deal")
        sides = []
        for team, side in ((us, t("Us")), (1 - us, t("Them"))):
            text = f"{TEAM_MARKS[team]}{side} {rank_text(t, standing.levels[team])}"
            if standing.owner == team:
                text += t(" (owner)")
            if view.rules.three_tries_at_ace and plays_for_ace(standing, team):
                text += " " + t("try {n} of 3", n=standing.failed_aces[team] + 1)
            sides.append(text)
        # The first words are all that a phone's notification shows.
        lead = t("👉 Your turn") + " · " if self.table.can_move else ""
        return f"<b>{lead}{title}</b>\n" + " · ".join(sides)

    def seats(self) -> str:
        return "\n".join(self.seat(seat_after(self.view.seat, step)) for step in (0, 1, 2, 3))

    def seat(self, seat: Seat) -> str:
        t, deal, me = self.t, self.deal, self.view.seat
        line = self.names.marked(seat) + "🤝" * (seat == partner_of(me)) + "💤" * self.table.away[seat]
        if seat in deal.out:
            line += " " + t(PLACES[deal.out.index(seat)])
        else:
            line += " " + story.count_text(t, self.view.counts[seat], seat in deal.announced)
        if turn := next((turn for turn in reversed(deal.trick) if turn.seat == seat), None):
            # A long play would wrap, and the one to beat is spelled out below.
            action = story.action_text(t, turn, self.level, isinstance(turn, Played) and len(turn.play.cards) > 3)
            return f"{line}  <b>{action}</b>" if turn is deal.top else f"{line}  {action}"
        earlier = deal.tricks[-1].turns if deal.tricks else ()
        if (turn := next((turn for turn in reversed(earlier) if turn.seat == seat), None)) and seat not in deal.out:
            return (
                f"{line}  <i>" + t("(before: {action})", action=story.action_text(t, turn, self.level, True)) + "</i>"
            )
        return line

    def exchange(self) -> str:
        """How the deal opened, until the reader has had a turn to see it."""
        t, deal = self.t, self.deal
        if any(turn.seat == self.view.seat for trick in deal.tricks for turn in trick.turns):
            return ""
        lines = [story.drawn_text(t, self.names, deal.drawn, self.level)] if deal.drawn else []
        if deal.refused_by:
            lines.append(story.refusal_text(t, self.names, deal.refused_by))
        lines += story.gift_lines(t, self.names, deal.tribute, self.level, returned=False)
        return "\n".join(lines + story.gift_lines(t, self.names, deal.returns, self.level, returned=True))

    def counter(self) -> str:
        if not self.table.options.counter or self.deal.phase is not Phase.PLAY:
            return ""
        unseen = self.view.unseen()
        wilds = unseen.pop(wild_of(self.level), 0)
        ranks = Counter(map(rank_of, unseen.elements()))
        order = sorted(ranks, key=lambda rank: -power(rank, self.level))
        counts = [f"{WILD}×{wilds}"] * bool(wilds) + [f"{rank_text(self.t, rank)}×{ranks[rank]}" for rank in order]
        return self.t("Unseen: {counts}", counts=" ".join(counts))

    def hand(self) -> str:
        return hand_text(self.t, self.layout) if self.view.hand else ""

    def last_trick(self) -> str:
        trick = self.deal.tricks[-1]
        lines = story.turn_lines(self.t, self.names, trick.turns, self.level)
        return "\n".join(["<b>" + self.t("Last trick") + "</b>", *lines])

    def status(self) -> str:
        t, table, selection = self.t, self.table, self.selection
        lines = [self.prompt() if table.can_move else self.waiting()]
        if table.can_move and table.deadline:
            when = countdown(table.deadline, t("in {n} seconds", n=table.seconds))
            lines.append(t("⏱ Time runs out {when}", when=when))
        if selection.page is Page.FLUSHES:
            found = straight_flushes(self.view.hand, self.level)
            lines.append(t("Tap a straight flush to select it.") if found else t("This hand has no straight flush."))
        elif selection.asking and table.can_move:
            one = play_text(t, selection.asking[0], self.level)
            lines.append(t("Play {play}?", play=one) if len(selection.asking) == 1 else t("Play these cards as what?"))
        elif selection.hint:
            lines.append(selection.hint)
        elif selection.selected and self.view.hand and not self.deal.result:
            lines.append(selection_text(t, table, selection))
        elif selection.page is Page.ARRANGE:
            lines.append(t("Select cards and lock them to keep them together."))
        return "\n".join(lines)

    def prompt(self) -> str:
        t, deal, view = self.t, self.deal, self.view
        if deal.phase is Phase.TRIBUTE:
            return t("<b>Pay tribute:</b> tap your highest card.")
        if deal.phase is Phase.RETURN:
            giver = story.payer_to(view.seat, deal.tribute)
            return t(
                "<b>Return a card</b> to {name}: tap one.",
                name=self.names(giver) + "🤝" * (giver == partner_of(view.seat)),
            )
        if (top := deal.top) is None:
            carried = deal.tricks and deal.tricks[-1].winner != view.seat
            return (
                t("<b>Your lead</b>, taken over from your partner.")
                if carried
                else t("<b>Your lead:</b> play anything.")
            )
        if self.table.auto_passing:
            return self.to_beat(top) + "\n" + t("Nothing beats it, so you pass in a moment.")
        stuck = not legal_plays(view.hand, self.level, top.play)
        return self.to_beat(top) + ("\n" + t("Nothing you hold beats it.") if stuck else "")

    def to_beat(self, top: Played) -> str:
        t = self.t
        name = self.names(top.seat) + "🤝" * (top.seat == partner_of(self.view.seat))
        return t("<b>To beat:</b> {play} ({name})", play=play_text(t, top.play, self.level), name=name)

    def waiting(self) -> str:
        t, table, deal = self.t, self.table, self.deal
        if table.pause_ends:
            when = countdown(table.pause_ends, t("within ten minutes"))
            return t(
                "⏸ The table is paused. It goes on by itself {when}, unless all the others agree to wait.", when=when
            )
        if table.paused:
            return t("⏸ The table is paused.")
        if deal.result:
            return story.outcome_text(t, deal.result) + "\n" + t("The next deal is on its way.")
        if table.away[self.view.seat]:
            return t("💤 The computer is playing for you.")
        names = self.names.listed(deal.due)
        if deal.phase is Phase.TRIBUTE:
            return t("⏳ Waiting for tribute from {names}", names=names)
        if deal.phase is Phase.RETURN:
            return t("⏳ Waiting for a card back from {names}", names=names)
        turn = t("⏳ {name} to play", name=names)
        return f"{self.to_beat(deal.top)}\n{turn}" if deal.top else turn
