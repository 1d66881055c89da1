"""The panel's buttons for table talk and the partner's hand."""

from msgspec.structs import replace

from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.handlers.hand_context import TableContext
from guandan_bot.chat.handlers.request import CallbackRequest
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.screens.hand import taps
from guandan_bot.chat.screens.hand.selection import Page
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why

router = Router()


@router.button(taps.Say)
async def say(tap: CallbackRequest, button: taps.Say) -> None:
    context = _context(tap, button.table)
    tap.services.talk.say(Actor(tap.player), button.table, button.phrase)
    if context.selection.page is Page.TALK:
        tap.services.selections.keep(tap.user.id, replace(context.selection, page=Page.MAIN))
    tap.services.presenter.hand(tap.user.id, Urgency.ASKED)


@router.button(taps.Mute)
async def mute(tap: CallbackRequest, button: taps.Mute) -> None:
    _context(tap, button.table)
    t, preferences = tap.t, replace(tap.user.preferences, muted=button.on)
    tap.user = await tap.services.people.change(tap.user.id, preferences=preferences)
    tap.tell(t("🔕 You will not see what the others say.") if button.on else t("🔔 You will see what the others say."))
    tap.services.presenter.hand(tap.user.id, Urgency.ASKED)


@router.button(taps.SeePartner)
async def see_partner(tap: CallbackRequest, button: taps.SeePartner) -> None:
    context = _context(tap, button.table)
    if button.deal != context.view.deal.number:
        raise Refusal(Why.STALE)
    if button.on:
        # For its refusal. The panel asks again each time that it is drawn.
        tap.services.tables.partner_hand(button.table, tap.user.id)
    tap.services.selections.keep(tap.user.id, replace(context.selection, sees_partner=button.on, page=Page.MAIN))
    tap.services.presenter.hand(tap.user.id, Urgency.ASKED)


def _context(tap: CallbackRequest, table_id: int) -> TableContext:
    if tap.in_group:
        raise Refusal(Why.STALE)
    return TableContext(tap, table_id)
