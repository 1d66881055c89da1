"""The panel's buttons that select and arrange cards, talk, and show the partner's hand. They work while waiting too."""

from msgspec.structs import replace

from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.hand import taps
from guandan_bot.chat.hand.handlers.context import HandContext, TableContext
from guandan_bot.chat.hand.handlers.tapped_hand import tapped_hand
from guandan_bot.chat.hand.screens.selection import Page, Selection, slots
from guandan_bot.chat.hand.screens.wording import selection_text
from guandan_bot.chat.routing.finding import own_table
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Router
from guandan_bot.hands import rearranged
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Card, holds
from guandan_engine.combos import readings
from guandan_engine.moves import Fault, IllegalMove

router = Router()


def _dealt_hand(tap: CallbackRequest, button: taps.HandTap) -> HandContext:
    context = tapped_hand(tap, button.table, button.deal)
    if button.deal != context.view.deal.number:
        raise Refusal(Why.STALE)
    return context


async def _select(tap: CallbackRequest, context: HandContext, selection: Selection) -> None:
    """Show a selection, and echo it in the tap's answer, as the keyboard may lag behind quick fingers."""
    tap.tell(selection_text(tap.t, context.table, selection))
    await context.show(selection)


@router.button(taps.PickCard)
async def pick(tap: CallbackRequest, button: taps.PickCard) -> None:
    context, slot = _dealt_hand(tap, button), (Card(button.card), button.copy)
    if slot not in slots(context.view.hand):
        raise IllegalMove(Fault.NOT_HELD)
    selection = context.selection
    if button.on != taps.TOGGLE:
        selection = selection.pick(slot, bool(button.on))
    elif selection.toggled_by != tap.update_id:
        selection = replace(selection.pick(slot, slot not in selection.selected), toggled_by=tap.update_id)
    await _select(tap, context, selection)


@router.button(taps.SelectCards)
async def select(tap: CallbackRequest, button: taps.SelectCards) -> None:
    context, cards = _dealt_hand(tap, button), taps.unspell(button.cards)
    if not holds(context.view.hand, cards):
        raise IllegalMove(Fault.NOT_HELD)
    await _select(tap, context, context.selection.select(cards))


@router.button(taps.TurnPage)
async def turn_page(tap: CallbackRequest, button: taps.TurnPage) -> None:
    context = _dealt_hand(tap, button)
    if button.page not in tuple(Page) or button.number < 0:
        raise Refusal(Why.STALE)
    if button.page in (Page.MORE, Page.KIND) and not context.table.can_move:
        raise IllegalMove(Fault.NOT_DUE)
    await context.show(replace(context.selection, page=Page(button.page), page_number=button.number, asking=()))


@router.command("last")
async def last_trick(message: MessageRequest) -> None:
    context, t = TableContext(message, own_table(message).id), message.t
    if not context.view.deal.tricks:
        raise Declined(t("No trick has finished in this deal yet."))
    await context.show(replace(context.selection, page=Page.LAST_TRICK, asking=()))


@router.button(taps.Lock)
async def lock(tap: CallbackRequest, button: taps.Lock) -> None:
    context, t = _dealt_hand(tap, button), tap.t
    if button.on and not readings(context.selection.cards, context.view.level):
        raise Declined(t("Select cards that make a combination, then lock them."))
    tap.tell(t("🔒 Locked: suggestions keep the cards in [ ] together.") if button.on else t("Unlocked."))
    arrangement = context.table.arrangement
    if button.on:
        cleared = replace(context.selection, selected=(), hint="")
        await context.show(cleared, arrangement.with_lock(context.selection.cards))
    else:
        await context.show(context.selection, arrangement.with_own((), context.view.level))


@router.button(taps.UseSplit)
async def use_split(tap: CallbackRequest, button: taps.UseSplit) -> None:
    context, t = _dealt_hand(tap, button), tap.t
    if len(context.table.arrangement.splits(context.view.level)) == 1:
        tap.tell(t("This hand has no other good split."))
    await context.show(context.selection, rearranged(context.table, split=button.number))


@router.button(taps.SortByRank)
async def sort(tap: CallbackRequest, button: taps.SortByRank) -> None:
    context = _dealt_hand(tap, button)
    preferences = replace(tap.user.preferences, by_rank=button.on)
    tap.user = await tap.services.people.change(tap.user.id, preferences=preferences)
    await context.show(context.selection, replace(context.table.arrangement, by_rank=None))


@router.button(taps.Say)
async def say(tap: CallbackRequest, button: taps.Say) -> None:
    context = _at_table(tap, button.table)
    tap.services.talk.say(Actor(tap.player), button.table, button.phrase)
    if context.selection.page is Page.TALK:
        tap.services.selections.keep(tap.user.id, replace(context.selection, page=Page.MAIN))
    tap.services.presenter.hand(tap.user.id, Urgency.ASKED)


@router.button(taps.Mute)
async def mute(tap: CallbackRequest, button: taps.Mute) -> None:
    _at_table(tap, button.table)
    t, preferences = tap.t, replace(tap.user.preferences, muted=button.on)
    tap.user = await tap.services.people.change(tap.user.id, preferences=preferences)
    tap.tell(t("🔕 You will not see what the others say.") if button.on else t("🔔 You will see what the others say."))
    tap.services.presenter.hand(tap.user.id, Urgency.ASKED)


@router.button(taps.SeePartner)
async def see_partner(tap: CallbackRequest, button: taps.SeePartner) -> None:
    context = _at_table(tap, button.table)
    if button.deal != context.view.deal.number:
        raise Refusal(Why.STALE)
    if button.on:
        # For its refusal. The panel asks again each time that it is drawn.
        tap.services.tables.partner_hand(button.table, tap.user.id)
    tap.services.selections.keep(tap.user.id, replace(context.selection, sees_partner=button.on, page=Page.MAIN))
    tap.services.presenter.hand(tap.user.id, Urgency.ASKED)


def _at_table(tap: CallbackRequest, table_id: int) -> TableContext:
    if tap.in_group:
        raise Refusal(Why.STALE)
    return TableContext(tap, table_id)
