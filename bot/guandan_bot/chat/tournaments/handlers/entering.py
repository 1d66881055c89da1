"""Entering a tournament, finding a partner, withdrawing, and Ready."""

from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, require_private
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.handlers.common import act, linked_numbers, live_view, readable, show
from guandan_bot.chat.tournaments.screens import entry
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.origin import Round
from guandan_bot.tables.seating import opening
from guandan_bot.tournaments import entries, withdrawal
from guandan_bot.tournaments.model import Signup, Stage
from guandan_bot.tournaments.problems import Cause, TournamentRefusal

router = Router()


@router.button(taps.Enter)
async def enter_tapped(tap: CallbackRequest, button: taps.Enter) -> None:
    await enter(tap, button.tournament)


@router.link("enter")
async def enter_link(message: MessageRequest) -> None:
    await enter(message, *linked_numbers(message))


async def enter(request: Request, tournament_id: int) -> None:
    t = request.t
    if request.in_group and not request.user.reachable:
        await _go_private(request, tournament_id, "enter")
        return
    is_new = await act(request, tournament_id, entries.enter)
    if not request.in_group:
        show(request, entry.entry_screen(t, await live_view(request, tournament_id), request.user.id))
    elif request.services.tournaments.require(tournament_id).is_reserve(request.user.id):
        request.tell(entry.reserve_text(t))
    elif is_new:
        request.tell(t("You are entered. Each round's table will come in our private chat."))
    else:
        request.tell(t("You are already entered."))


@router.button(taps.ShowEntry)
async def entry_tapped(tap: CallbackRequest, button: taps.ShowEntry) -> None:
    if tap.in_group:
        await _go_private(tap, button.tournament, "entry")
    else:
        await readable(tap, button.tournament)
        tap.edit(entry.entry_screen(tap.t, await live_view(tap, button.tournament), tap.user.id))


@router.link("entry")
async def entry_link(message: MessageRequest) -> None:
    await show_entry(message, *linked_numbers(message))


async def lead_to_entry(message: MessageRequest, tournament_id: int) -> None:
    if message.in_group:
        await _go_private(message, tournament_id, "entry")
    else:
        await show_entry(message, tournament_id)


async def show_entry(message: MessageRequest, tournament_id: int) -> None:
    """Their hand or their invitation stays below it."""
    services, user_id = message.services, message.user.id
    await readable(message, tournament_id)
    message.reply(entry.entry_screen(message.t, await live_view(message, tournament_id), user_id))
    own = services.tables.of_user(user_id)
    if not services.scoreboards.invite_again(user_id) and own and isinstance(own.origin, Round):
        services.presenter.hand(user_id, resend_at_bottom=True)


@router.button(taps.FindPartner)
async def partner_tapped(tap: CallbackRequest, button: taps.FindPartner) -> None:
    if tap.in_group:
        await _go_private(tap, button.tournament, "team")
    else:
        await readable(tap, button.tournament)
        await _show_partners(tap, button.tournament, button.page)


@router.link("team")
async def team_link(message: MessageRequest) -> None:
    (tournament_id,) = linked_numbers(message)
    if message.services.tournaments.require(tournament_id).stage is not Stage.ENTRIES:
        raise TournamentRefusal(Cause.STARTED)
    await act(message, tournament_id, entries.enter)
    await _show_partners(message, tournament_id)


@router.button(taps.AskPartner)
async def ask(tap: CallbackRequest, button: taps.AskPartner) -> None:
    require_private(tap)
    await act(tap, button.tournament, entries.ask, button.user)
    await _show_partners(tap, button.tournament)


@router.button(taps.AnswerPartner)
async def answer(tap: CallbackRequest, button: taps.AnswerPartner) -> None:
    require_private(tap)
    await act(tap, button.tournament, entries.answer, button.user, button.accept)
    await _show_own(tap, button.tournament)


@router.link("partner")
async def partner_link(message: MessageRequest) -> None:
    tournament_id, token = linked_numbers(message, 2)

    async def sender(actor: Actor) -> Signup:
        return entries.inviter(message.services.tournaments.require(tournament_id), actor, token)

    found = await message.ask(sender)
    message.reply(entry.link_screen(message.t, await live_view(message, tournament_id), found))


@router.button(taps.AcceptLink)
async def accept_link(tap: CallbackRequest, button: taps.AcceptLink) -> None:
    require_private(tap)
    await act(tap, button.tournament, entries.accept_link, button.token)
    await _show_own(tap, button.tournament)


@router.button(taps.Split)
async def split(tap: CallbackRequest, button: taps.Split) -> None:
    require_private(tap)
    await act(tap, button.tournament, entries.split)
    await _show_own(tap, button.tournament)


@router.button(taps.Withdraw)
async def withdraw(tap: CallbackRequest, button: taps.Withdraw) -> None:
    t = tap.t
    try:
        await act(tap, button.tournament, withdrawal.withdraw, button.confirmed)
    except TournamentRefusal as refusal:
        if refusal.problem is not Cause.STARTED:
            raise
        if tap.in_group:
            tap.open(f"entry_{button.tournament}")
        else:
            tap.edit(entry.withdraw_question(t, tap.services.tournaments.require(button.tournament), tap.user.id))
        return
    tap.tell(t("You have withdrawn."))
    if not tap.in_group:
        await _show_own(tap, button.tournament)


@router.button(taps.Ready)
async def ready(tap: CallbackRequest, button: taps.Ready) -> None:
    tables, t = tap.services.tables, tap.t
    require_private(tap)
    table = tables.get(button.table)
    if table is None or not isinstance(table.origin, Round):
        raise TournamentRefusal(Cause.TABLE_CLOSED)
    if tap.user.id not in table.seated:
        await tap.ask(lambda actor: opening.take_seat(tables, actor, button.table))
    tap.tell(t("You are ready."))


async def _go_private(request: Request, tournament_id: int, link: str) -> None:
    await act(request, tournament_id, entries.note_tap)
    seating.send_to_private(request, f"{link}_{tournament_id}")


async def _show_own(tap: CallbackRequest, tournament_id: int) -> None:
    tap.edit(entry.entry_screen(tap.t, await live_view(tap, tournament_id), tap.user.id))


async def _show_partners(request: Request, tournament_id: int, page: int = 0) -> None:
    view = await live_view(request, tournament_id)
    tournament, own = view.tournament, view.tournament.signup_of(request.user.id)
    if own is None or len(own.players) > 1 or tournament.plan.is_individual:
        show(request, entry.entry_screen(request.t, view, request.user.id))
    else:
        show(request, entry.partner_screen(request.t, tournament, own, page, request.services.links))
