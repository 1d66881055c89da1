"""What a table adds to the hand's keyboard: its actions, talk, the partner's hand and the way to the group."""

from guandan_bot.chat.conduct.screens import Controls
from guandan_bot.chat.hand import taps
from guandan_bot.chat.hand.screens import company
from guandan_bot.chat.hand.screens.keyboard import Keyboard
from guandan_bot.chat.hand.screens.selection import Page, Selection
from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, packed
from guandan_bot.locales import Translator
from guandan_bot.tables.actions import Leave, Resume, StepAway, WaitLonger
from guandan_bot.tables.company import talk
from guandan_bot.tables.view import TableView


class TableKeyboard(Keyboard):
    table: TableView

    def __init__(
        self,
        t: Translator,
        table: TableView,
        selection: Selection,
        by_rank: bool,
        group_link: str | None,
        muted: bool,
        controls: Controls,
    ) -> None:
        super().__init__(t, table, selection, by_rank)
        self.group_link, self.muted, self.controls = group_link, muted, controls

    def rows(self) -> list[Row]:
        t, table, selection, controls = self.t, self.table, self.selection, self.controls
        if selection.page is Page.MENU:
            return [*controls.menu(), [*self.last_trick(), *self.to_group(), self.back()]]
        if table.paused or table.away[self.view.seat]:
            step = Leave if table.absent else StepAway if table.away[self.view.seat] else Resume | WaitLonger
            page = [self.back()] if selection.page is Page.LAST_TRICK else self.last_trick()
            return [controls.of(step), [*page, *self.to_group(), self.menu()]]
        if (table.can_move and selection.asking) or selection.page is Page.LAST_TRICK:
            return super().rows()
        if selection.page is Page.TALK and talk.is_possible(controls.table):
            mute = company.mute_button(t, table.table_id, self.muted)
            return [*company.phrase_rows(t, table.table_id), [mute, self.back()]]
        if not self.view.hand or self.view.deal.result:
            return [self.partner(), self.with_table_tools(self.last_trick())]
        return super().rows()

    def gifts(self) -> list[Row]:
        *cards, last = super().gifts()
        return [*cards, [*last, self.menu()]]

    def tools(self) -> Row:
        return [*super().tools(), *self.talk()] if self.selection.selected else self.with_table_tools(super().tools())

    def with_table_tools(self, tools: Row) -> Row:
        """Add Group, Talk and the menu. The menu also holds Group, which gives way when the row is too narrow."""
        row = [*tools, *self.to_group(), *self.talk(), self.menu()]
        return row if len(packed(row, len(row), PRIVATE_ROW)) == 1 else [*tools, *self.talk(), self.menu()]

    def menu(self) -> Button:
        return Button(self.t("Menu"), self.turn(Page.MENU))

    def talk(self) -> Row:
        return [Button(self.t("😀 Talk"), self.turn(Page.TALK))] if talk.is_possible(self.controls.table) else []

    def partner(self) -> Row:
        if not self.table.may_see_partner:
            return []
        t, shown = self.t, self.selection.sees_partner
        label = t("Hide partner's hand") if shown else t("🤝 See partner's hand")
        return [Button(label, taps.SeePartner(*self.hand_at, not shown))]

    def to_group(self) -> Row:
        return [Button(self.t("Group"), self.group_link)] if self.group_link else []
