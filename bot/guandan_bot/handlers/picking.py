"""The panel's buttons that select and arrange cards. They work while waiting too."""

from msgspec.structs import replace

from guandan_bot.handlers.desks import Desk, TableDesk, tapped_desk
from guandan_bot.handlers.request import Declined, Said, Tapped
from guandan_bot.handlers.rights import own_table
from guandan_bot.handlers.routes import routes
from guandan_bot.screens.hand import taps
from guandan_bot.screens.hand.keyboard import selection_text
from guandan_bot.screens.hand.picker import Page, Picker, slots
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Card, holds
from guandan_engine.combos import readings
from guandan_engine.moves import Fault, IllegalMove


def _desk(tap: Tapped, button: taps.HandTap) -> Desk:
    desk = tapped_desk(tap, button.table, button.deal)
    if button.deal != desk.view.deal.number:
        raise Refusal(Why.STALE)
    return desk


async def _select(tap: Tapped, desk: Desk, picker: Picker) -> None:
    """The answer echoes the selection, as the keyboard may lag behind quick fingers."""
    tap.tell(selection_text(tap.t, desk.glance, picker))
    await desk.show(picker)


@routes.button(taps.PickCard)
async def pick(tap: Tapped, button: taps.PickCard) -> None:
    desk, slot = _desk(tap, button), (Card(button.card), button.copy)
    if slot not in slots(desk.view.hand):
        raise IllegalMove(Fault.NOT_HELD)
    await _select(tap, desk, desk.picker.pick(slot, button.on))


@routes.button(taps.SelectCards)
async def select(tap: Tapped, button: taps.SelectCards) -> None:
    desk, cards = _desk(tap, button), taps.unspell(button.cards)
    if not holds(desk.view.hand, cards):
        raise IllegalMove(Fault.NOT_HELD)
    await _select(tap, desk, desk.picker.select(cards))


@routes.button(taps.TurnPage)
async def turn_page(tap: Tapped, button: taps.TurnPage) -> None:
    desk = _desk(tap, button)
    if button.page not in tuple(Page) or button.number < 0:
        raise Refusal(Why.STALE)
    if button.page in (Page.MORE, Page.KIND) and not desk.glance.can_move:
        raise IllegalMove(Fault.NOT_DUE)
    await desk.show(replace(desk.picker, page=Page(button.page), page_number=button.number, asking=()))


@routes.command("last")
async def last_trick(said: Said) -> None:
    desk, t = TableDesk(said, own_table(said)), said.t
    if not desk.view.deal.tricks:
        raise Declined(t("No trick has finished in this deal yet."))
    await desk.show(replace(desk.picker, page=Page.LAST_TRICK, asking=()))


@routes.button(taps.Lock)
async def lock(tap: Tapped, button: taps.Lock) -> None:
    desk, t = _desk(tap, button), tap.t
    if button.on and not readings(desk.picker.cards, desk.view.level):
        raise Declined(t("Select cards that make a combination, then lock them."))
    tap.tell(t("🔒 Locked: suggestions keep these cards together.") if button.on else t("Unlocked."))
    await desk.show(desk.picker.lock() if button.on else replace(desk.picker, locked=(), split=0))


@routes.button(taps.UseSplit)
async def use_split(tap: Tapped, button: taps.UseSplit) -> None:
    desk, t = _desk(tap, button), tap.t
    splits = len(desk.picker.splits(desk.view.level))
    if splits == 1:
        tap.tell(t("This hand has no other good split."))
    await _sort(tap, by_rank=False)
    await desk.show(replace(desk.picker, split=button.number % splits))


@routes.button(taps.SortByRank)
async def sort(tap: Tapped, button: taps.SortByRank) -> None:
    desk = _desk(tap, button)
    await _sort(tap, by_rank=button.on)
    await desk.show(desk.picker)


async def _sort(tap: Tapped, *, by_rank: bool) -> None:
    tap.user = await tap.bot.people.change(tap.user.id, preferences=replace(tap.user.preferences, by_rank=by_rank))
