"""The hand's keyboard. Rows keep their places while cards are picked, so that quick fingers hit what they aim at."""

from functools import lru_cache
from itertools import groupby

from guandan_bot.chat.screens import cards as spelling
from guandan_bot.chat.screens.cards import card_text, play_label, play_text
from guandan_bot.chat.screens.hand import taps
from guandan_bot.chat.screens.hand.selection import Page, Selection, Slot, slots
from guandan_bot.chat.screens.screen import PRIVATE_ROW, Button, Row, packed
from guandan_bot.chat.screens.taps import Auto, Resume, WaitLonger
from guandan_bot.locales import Translator
from guandan_bot.tables.view import TableView
from guandan_engine.arrange import straight_flushes
from guandan_engine.cards import ACE, BIG, Card, Level, in_order, rank_of
from guandan_engine.combos import Play, readings
from guandan_engine.events import Phase
from guandan_engine.suggest import every_play, suggestions
from guandan_engine.tribute import return_choices, tribute_choices

CARDS_A_ROW = 6
# More plays than this are listed by kind, and a kind's in pages of as many.
PLAYS_A_PAGE = 24
_PAGES_A_KIND = 100


class Keyboard:
    def __init__(
        self, t: Translator, table: TableView, selection: Selection, by_rank: bool, group_link: str | None
    ) -> None:
        self.t, self.table, self.selection, self.by_rank, self.group_link = t, table, selection, by_rank, group_link
        self.view, self.level = table.view, table.view.level
        self.move_at = table.table_id, self.view.decision
        self.hand_at = table.table_id, self.view.deal.number

    def rows(self) -> list[Row]:
        t, table, selection = self.t, self.table, self.selection
        if table.away[self.view.seat]:
            return [[Button(t("I'm back"), Auto(table.table_id, False), "primary")], self.to_group()]
        if table.paused:
            wait = [Button(t("Wait longer"), WaitLonger(table.table_id))] if table.may_extend_pause else []
            return [[Button(t("▶ Resume"), Resume(table.table_id), "primary"), *wait], self.to_group()]
        if selection.page is Page.LAST_TRICK:
            return [[self.back()]] if not table.can_move else [*self.offers(), [*self.passing(), self.back()]]
        if not self.view.hand or self.view.deal.result:
            return [[*self.last_trick(), *self.to_group()]]
        if table.can_move and self.view.deal.phase is not Phase.PLAY:
            return self.offers()
        if table.can_move and selection.asking:
            return self.question()
        if table.can_move and selection.page in (Page.MORE, Page.KIND):
            return self.more()
        if selection.page is Page.FLUSHES:
            return [*self.flushes(), [self.back(Page.ARRANGE)]]
        tools = self.arranging() if selection.page is Page.ARRANGE else [self.tools()]
        return [*(self.offers() if table.can_move else ()), *self.grid(), self.actions(), *tools]

    def offers(self) -> list[Row]:
        view = self.view
        if view.deal.phase is Phase.PLAY:
            return self.plays(suggestions(view, self.table.groups, self.table.arrangement.locked))
        paying = view.deal.phase is Phase.TRIBUTE
        cards = tribute_choices(view.hand, self.level) if paying else return_choices(view.hand, self.level, view.rules)
        buttons = []
        for card in cards:
            face, give = _face(self.t, card, self.level), taps.GiveCard(*self.move_at, card)
            hinted = self.selection.hint and card in self.selection.cards
            buttons.append(Button(_ticked(face), give, "primary") if hinted else Button(face, give, "success"))
        return [*_even_rows(buttons), [] if paying else self.hint()]

    def plays(self, plays: list[Play]) -> list[Row]:
        return packed(
            (Button(play_label(self.t, p, self.level), taps.PlayCards.of(*self.move_at, p), "success") for p in plays),
            most=5,
            room=PRIVATE_ROW,
        )

    def question(self) -> list[Row]:
        def label(play: Play) -> str:
            if len(self.selection.asking) == 1:
                return self.t("Yes, play {play}", play=play_label(self.t, play, self.level))
            return spelling.reading_text(self.t, play, self.level)

        rows = [
            [Button(label(play), taps.PlayCards.of(*self.move_at, play, confirmed=True), "success")]
            for play in self.selection.asking[:PLAYS_A_PAGE]
        ]
        return [*rows, [self.back()]]

    def more(self) -> list[Row]:
        t, selection = self.t, self.selection
        plays = every_play(self.view, self.table.groups, self.table.arrangement.locked)
        if len(plays) <= PLAYS_A_PAGE:
            return [*self.by_kind(plays), [*self.passing(), self.back()]]
        if selection.page is Page.MORE:
            kinds = [
                Button(
                    f"{t(spelling.KINDS[kind])} ({len(list(same))})",
                    self.turn(Page.KIND, taps.KINDS.index(kind) * _PAGES_A_KIND),
                )
                for kind, same in groupby(plays, key=lambda play: play.kind)
            ]
            return [*packed(kinds, 3), [*self.passing(), self.back()]]
        kind, page = divmod(selection.page_number, _PAGES_A_KIND)
        plays = [play for play in plays if taps.KINDS.index(play.kind) == kind]
        earlier = [Button(t("‹ Previous"), self.turn(Page.KIND, selection.page_number - 1))] if page else []
        rest = plays[page * PLAYS_A_PAGE :]
        later = (
            [Button(t("Next ›"), self.turn(Page.KIND, selection.page_number + 1))] if len(rest) > PLAYS_A_PAGE else []
        )
        return [*self.plays(rest[:PLAYS_A_PAGE]), [*earlier, *later], [*self.passing(), self.back(Page.MORE)]]

    def by_kind(self, plays: list[Play]) -> list[Row]:
        return [row for _, same in groupby(plays, key=lambda play: play.kind) for row in self.plays(list(same))]

    def flushes(self) -> list[Row]:
        return packed(
            Button(play_label(self.t, play, self.level), taps.SelectCards(*self.hand_at, taps.spell(play.cards)))
            for play in straight_flushes(self.view.hand, self.level)
        )

    def grid(self) -> list[Row]:
        return _grid(self.t, self.hand_at, self.view.hand, self.level, self.selection.selected)

    def actions(self) -> Row:
        t, due = self.t, self.table.can_move
        legal = due and readings(self.selection.cards, self.level, self.view.over)
        play = Button(t("Play"), taps.PlaySelected(*self.move_at), "success" if legal else None)
        if not due:
            return [play]
        return [*self.passing(), *self.hint(), Button(t("More…"), self.turn(Page.MORE)), play]

    def passing(self) -> Row:
        return [Button(self.t("Pass"), taps.PassTurn(*self.move_at))] if self.view.over else []

    def hint(self) -> Row:
        return [Button(self.t("Hint"), taps.AskHint(*self.move_at))] if self.table.hints else []

    def tools(self) -> Row:
        t = self.t
        arrange = Button(t("Arrange"), self.turn(Page.ARRANGE))
        if not self.selection.selected:
            return [arrange, *self.last_trick(), *self.to_group()]
        return [arrange, *self.locking(), Button(t("Clear"), taps.SelectCards(*self.hand_at, ""))]

    def arranging(self) -> list[Row]:
        t, arrangement = self.t, self.table.arrangement
        splits, flushes = len(arrangement.splits(self.level)), len(straight_flushes(self.view.hand, self.level))
        sort = Button(
            t("By groups") if self.by_rank else t("By rank"), taps.SortByRank(*self.hand_at, not self.by_rank)
        )
        split = t("Split {n}/{of}", n=arrangement.split % splits + 1, of=splits)
        unlock = [Button(t("Unlock all"), taps.Lock(*self.hand_at, False))] if arrangement.locked else []
        return [
            [
                sort,
                Button(split, taps.UseSplit(*self.hand_at, (arrangement.split + 1) % splits)),
                Button(t("Flushes: {n}", n=flushes), self.turn(Page.FLUSHES)),
            ],
            [Button(t("🔒 Lock"), taps.Lock(*self.hand_at, True)), *unlock, self.back()],
        ]

    def locking(self) -> Row:
        lockable = len(self.selection.selected) > 1 and readings(self.selection.cards, self.level)
        return [Button(self.t("🔒 Lock"), taps.Lock(*self.hand_at, True))] if lockable else []

    def last_trick(self) -> Row:
        return [Button(self.t("Last trick"), self.turn(Page.LAST_TRICK))] if self.view.deal.tricks else []

    def to_group(self) -> Row:
        return [Button(self.t("💬 Group"), self.group_link)] if self.group_link else []

    def back(self, page: Page = Page.MAIN) -> Button:
        return Button(self.t("‹ Back"), self.turn(page))

    def turn(self, page: Page, number: int = 0) -> taps.TurnPage:
        return taps.TurnPage(*self.hand_at, page, number)


@lru_cache(maxsize=2048)
def _grid(
    t: Translator, at: tuple[int, int], hand: tuple[Card, ...], level: Level, selected: tuple[Slot, ...]
) -> list[Row]:
    buttons = []
    for slot in slots(in_order(hand, level)):
        on, face = slot in selected, _face(t, slot[0], level)
        buttons.append(
            Button(_ticked(face) if on else face, taps.PickCard(*at, *slot, not on), "primary" if on else None)
        )
    return _even_rows(buttons)


def _even_rows(cards: Row) -> list[Row]:
    """Of nearly equal length, so that a last card or two are not drawn across the whole screen."""
    rows = -(-len(cards) // CARDS_A_ROW)
    return [cards[len(cards) * row // rows : len(cards) * (row + 1) // rows] for row in range(rows)]


def _face(t: Translator, card: Card, level: Level) -> str:
    if rank_of(card) > ACE:
        return t("🃏Big") if rank_of(card) == BIG else t("🃏sm")
    text = card_text(t, card, level)
    # A phone has room for only so much, and a wild's suit is known.
    return text[:-2] if text[0] == spelling.WILD else text.replace(spelling.LEVEL + "10", "10")


def _ticked(face: str) -> str:
    return "✓" + face.removeprefix(spelling.LEVEL).removeprefix("🃏")


def selection_text(t: Translator, table: TableView, selection: Selection) -> str:
    """What the selected cards make, or why they cannot be played."""
    view, level = table.view, table.view.level
    chosen = spelling.cards_text(t, in_order(selection.cards, level), level)
    ways = readings(selection.cards, level)
    legal = readings(selection.cards, level, view.over) if table.can_move else ways
    if not selection.selected:
        return t("No cards selected")
    if not ways:
        return t("Selected {cards}: not a combination", cards=chosen)
    if len(legal) > 1:
        return t("Selected {cards}: {n} readings, to choose from on Play", cards=chosen, n=len(legal))
    if legal:
        return t("Selected {play}", play=play_text(t, legal[0], level))
    assert view.over is not None
    comparable = next((way for way in ways if way.is_bomb or way.kind is view.over.kind), None)
    if comparable:
        return t("Selected {play}: not high enough", play=play_text(t, comparable, level))
    return t("Selected {play}: the wrong kind for this trick", play=play_text(t, ways[0], level))
