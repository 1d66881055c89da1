"""What a table adds to the hand's keyboard: 托管, pauses, talk, the partner's hand and the way to the group."""

from guandan_bot.chat.conduct.taps import Auto, Resume, WaitLonger
from guandan_bot.chat.hand import taps
from guandan_bot.chat.hand.screens import company
from guandan_bot.chat.hand.screens.keyboard import Keyboard
from guandan_bot.chat.hand.screens.selection import Page, Selection
from guandan_bot.chat.screen import Button, Row
from guandan_bot.locales import Translator
from guandan_bot.tables.view import TableView


class TableKeyboard(Keyboard):
    table: TableView

    def __init__(
        self, t: Translator, table: TableView, selection: Selection, by_rank: bool, group_link: str | None, muted: bool
    ) -> None:
        super().__init__(t, table, selection, by_rank)
        self.group_link, self.muted = group_link, muted

    def rows(self) -> list[Row]:
        t, table, selection = self.t, self.table, self.selection
        if table.away[self.view.seat]:
            page = [self.back()] if selection.page is Page.LAST_TRICK else self.last_trick()
            return [[Button(t("I'm back"), Auto(table.table_id, False), "primary")], [*page, *self.to_group()]]
        if table.paused:
            wait = [Button(t("Wait longer"), WaitLonger(table.table_id))] if table.may_extend_pause else []
            return [[Button(t("▶ Resume"), Resume(table.table_id), "primary"), *wait], self.to_group()]
        if (table.can_move and selection.asking) or selection.page is Page.LAST_TRICK:
            return super().rows()
        if selection.page is Page.TALK and company.has_listeners(table):
            mute = company.mute_button(t, table.table_id, self.muted)
            return [*company.phrase_rows(t, table.table_id), [mute, self.back()]]
        if not self.view.hand or self.view.deal.result:
            return [self.partner(), [*self.last_trick(), *self.to_group(), *self.talk()]]
        return super().rows()

    def tools(self) -> Row:
        to_group = [] if self.selection.selected else self.to_group()
        return [*super().tools(), *to_group, *self.talk()]

    def talk(self) -> Row:
        return [Button(self.t("😀 Talk"), self.turn(Page.TALK))] if company.has_listeners(self.table) else []

    def partner(self) -> Row:
        if not self.table.may_see_partner:
            return []
        t, shown = self.t, self.selection.sees_partner
        label = t("Hide partner's hand") if shown else t("🤝 See partner's hand")
        return [Button(label, taps.SeePartner(*self.hand_at, not shown))]

    def to_group(self) -> Row:
        return [Button(self.t("Group"), self.group_link)] if self.group_link else []
