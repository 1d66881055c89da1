"""The private panel's text. What a decision needs comes last, next to the keyboard."""

from collections.abc import Sequence

from guandan_bot.chat.hand.screens.keyboard import TableKeyboard
from guandan_bot.chat.hand.screens.sections import Layout, Sections, away_badge, hand_text, joined, remarks_text
from guandan_bot.chat.hand.screens.selection import Page, Selection
from guandan_bot.chat.screen import Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.company.talk import Remark
from guandan_bot.tables.origin import Round
from guandan_bot.tables.view import TableView
from guandan_bot.wording import notices, standing, story
from guandan_bot.wording.markup import LONGEST_CAPTION, countdown, fits_a_message
from guandan_bot.wording.names import Names, table_name
from guandan_bot.wording.options import warm_up_lines
from guandan_data.users import Preferences
from guandan_engine.cards import Seat, team_of
from guandan_engine.events import Played


def hand_screen(
    t: Translator,
    table: TableView,
    selection: Selection,
    preferences: Preferences,
    group_link: str | None = None,
    remarks: Sequence[Remark] = (),
    partner_hand: HandArrangement | None = None,
    *,
    follows_moves: bool = True,
) -> Screen:
    """Return a player's panel. Without `follows_moves`, one that waits shows nothing that another's move would date."""
    by_rank, view = table.arrangement.is_by_rank(preferences.by_rank), table.view
    resting = not (follows_moves or table.can_move or table.public.paused or view.deal.result)
    panel = (_RestingSections if resting else _TableSections)(t, table, selection, by_rank)
    keyboard = TableKeyboard(t, table, selection, by_rank, group_link, preferences.muted, resting).rows()
    talk = remarks_text(t, panel.names, remarks)
    if selection.page is Page.LAST_TRICK and view.deal.tricks:
        return Screen(joined(panel.last_trick(), panel.hand(), talk, panel.status()), keyboard)
    if view.deal.result:
        return Screen(joined(heading(t, table), talk, panel.status()), keyboard)
    above = heading(t, table), panel.seats(), panel.exchange(), panel.counter()
    partner = panel.partner(partner_hand) if partner_hand else ""
    if preferences.picture:
        # The picture stands between the caption and the keyboard, so the play to beat and the clock come last of all.
        caption = joined(*above, partner, talk, panel.note(), panel.turn())
        if fits_a_message(caption, LONGEST_CAPTION):
            return Screen(caption, keyboard, panel.picture(preferences.theme))
    return Screen(joined(*above, panel.hand(), partner, talk, panel.status()), keyboard)


def warning_screen(t: Translator, table: TableView, seconds: float) -> Screen:
    """Warn that time is short. It repeats the prompt, which it may push off the screen."""
    warning = t("⏰ {n} seconds left for your move. /hand shows your cards.", n=seconds)
    return Screen(warning + "\n" + _TableSections(t, table, Selection(), by_rank=False).prompt())


def glance_text(t: Translator, table: TableView) -> str:
    """Return how the trick stands, for a tap's answer. What matters most is first, as a long answer is cut."""
    panel, view = _TableSections(t, table, Selection(), by_rank=False), table.view
    if view.deal.result:
        return panel.waiting()
    return joined(panel.prompt() if table.can_move else panel.trick(), panel.seats())


class _TableSections(Sections):
    table: TableView

    def __init__(self, t: Translator, table: TableView, selection: Selection, by_rank: bool) -> None:
        names = Names.at(t, table.public, table.view.seat)
        super().__init__(t, table, selection, by_rank, names)

    def badge(self, seat: Seat) -> str:
        return away_badge(self.table.public.chairs[seat])

    def partner(self, hand: HandArrangement) -> str:
        cards = hand_text(self.t, Layout(hand, self.level, self.layout.by_rank))
        return self.t("<b>🤝 Your partner's hand</b>") + "\n" + cards

    def counter(self) -> str:
        return super().counter() if self.table.public.options.counter else ""

    def turn(self) -> str:
        t, table = self.t, self.table
        if not table.can_move:
            return self.waiting()
        if not table.deadline:
            return self.prompt()
        when = countdown(table.deadline, t("in {n} seconds", n=table.seconds))
        return self.prompt() + "\n" + t("⏱ Time runs out {when}", when=when)

    def prompt(self) -> str:
        if self.table.auto_passing and (top := self.deal.top):
            return self.to_beat(top) + "\n" + self.t("Nothing beats it, so you pass in a moment.")
        return super().prompt()

    def waiting(self) -> str:
        t, table, deal = self.t, self.table, self.deal
        if table.public.absent_seats:
            return notices.adjourned_text(t, self.names, table.public.absent_seats)
        if table.pause_ends:
            when = countdown(table.pause_ends, t("within ten minutes"))
            return t(
                "⏸ The table is paused. It goes on by itself {when}, unless all the others agree to wait.", when=when
            )
        if table.public.paused and table.public.origin.has_organiser:
            return t("⏸ The organiser has paused the tournament.")
        if table.public.paused:
            return t("⏸ The table is paused.")
        if deal.result:
            coming = t("A deciding deal is on its way.") if deal.decider else t("The next deal is on its way.")
            return story.outcome_text(t, deal.result) + "\n" + coming
        if table.is_away:
            playing = t("💤 The computer is playing for you.")
            keeping = t("🔒 It passes rather than break a locked group.")
            return playing + "\n" + keeping if table.arrangement.locked else playing
        return self.trick()

    def trick(self) -> str:
        turn, top = story.due_text(self.t, self.names, self.deal), self.deal.top
        return f"{self.to_beat(top)}\n{turn}" if top else turn


class _RestingSections(_TableSections):
    def seats(self) -> str:
        return ""

    def counter(self) -> str:
        return ""

    def trick(self) -> str:
        busy = self.t("🚦 Many tables are playing, so the others' moves are not shown here.")
        coming = "\n" + self.t("A new message comes when you are due.") if self.view.hand else ""
        return joined(self.timeout(), busy + coming)

    def timeout(self) -> str:
        """Return the move that was made when the reader's time ran out, which they would otherwise never see."""
        t, seat = self.t, self.view.seat
        chair = self.table.public.chairs[seat]
        turn = next((turn for turn in reversed(self.deal.turns) if turn.seat == seat), None) if chair.timeouts else None
        # An automatic pass may have followed it.
        if turn is None or (chair.auto_pass and not isinstance(turn, Played)):
            return ""
        made = t("You: {move}", move=story.action_text(t, turn, self.level))
        return "⏰ " + t("Your time ran out, so that move was made for you.") + "\n" + made


def heading(t: Translator, table: TableView) -> str:
    view = table.view
    names = Names.at(t, table.public, view.seat)
    title = standing.title_of(t, view)
    if table.public.last_deal:
        title += " · " + t("last deal")
    # The first words are all that a phone's notification shows.
    lead = t("👉 Your turn") + " · " if table.can_move else ""
    score = standing.score_of(t, view, names, team_of(view.seat))
    lines = f"<b>{lead}{title}</b>", score, _occasion(t, table), standing.stakes_of(t, view, names)
    return "\n".join(filter(None, [*lines, *warm_up_lines(t, table.public)]))


def _occasion(t: Translator, table: TableView) -> str:
    """Return the round and the match clock."""
    origin, deal = table.public.origin, table.view.deal
    parts = [table_name(t, origin.number, origin.round)] if isinstance(origin, Round) else []
    if table.seconds_left is not None and not (deal.deciding or deal.decider):
        parts.append(standing.time_text(t, table.seconds_left))
    return " · ".join(parts)
