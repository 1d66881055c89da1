"""Entering a tournament, finding a partner, withdrawing, and Ready."""

from functools import partial

from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, Router
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.handlers import drawn, go_private, linked_numbers, live_view, perform, readable, show
from guandan_bot.chat.tournaments.screens import entry, own_table
from guandan_bot.tables.actions import Join
from guandan_bot.tables.origin import Round
from guandan_bot.tournaments import entries
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.problems import Cause, TournamentRefusal

router = Router()


@router.button(taps.FOR_ACTION[entries.Enter])
async def enter_tapped(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    await enter(tap, button.tournament)


@router.link("enter")
async def enter_link(message: MessageRequest) -> None:
    await enter(message, *linked_numbers(message))


async def enter(request: Request, tournament_id: int) -> None:
    t = request.t
    if not request.in_group:
        await _ensure_entered(request, tournament_id)
        await show_own(request, tournament_id)
    elif not request.user.reachable:
        await go_private(request, tournament_id, "enter")
    else:
        await perform(request, tournament_id, entries.Enter())
        request.tell(entry.entered_text(t, request.services.tournaments.require(tournament_id), request.user.id))


@router.button(taps.FOR_ACTION[entries.ComeBack])
async def come_back(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    await perform(tap, button.tournament, entries.ComeBack())
    if not tap.in_group:
        await show_own(tap, button.tournament)
    elif tap.user.reachable:
        tap.tell(entry.entered_text(tap.t, tap.services.tournaments.require(button.tournament), tap.user.id))
    else:
        tap.send_to_private(f"entry_{button.tournament}")


@router.button(taps.ShowEntry)
async def entry_tapped(tap: CallbackRequest, button: taps.ShowEntry) -> None:
    if tap.in_group:
        await go_private(tap, button.tournament, "entry")
    else:
        await readable(tap, button.tournament)
        await show_own(tap, button.tournament)


@router.link("entry")
async def entry_link(message: MessageRequest) -> None:
    await show_entry(message, *linked_numbers(message))


async def lead_to_entry(message: MessageRequest, tournament_id: int) -> None:
    if message.in_group:
        await go_private(message, tournament_id, "entry")
    else:
        await show_entry(message, tournament_id)


async def show_entry(message: MessageRequest, tournament_id: int) -> None:
    """Show a person where they stand, and send their hand or invitation again below it."""
    services, user_id = message.services, message.user.id
    if own_table.has_panel(await readable(message, tournament_id), user_id):
        services.attention.turn_to(user_id, tournament_id)
        services.evening_panels.show_table(user_id, taps.DraftReport(tournament_id), 0)
        if services.tournaments.require(tournament_id).is_organiser(user_id):
            services.evening_panels.show_console(user_id, taps.Console(tournament_id), 0)
        return
    await show_own(message, tournament_id)
    own = services.tables.of_user(user_id)
    if not services.scoreboards.invite_again(user_id) and own and isinstance(own.origin, Round):
        services.presenter.hand(user_id, resend_at_bottom=True)


@router.button(taps.FindPartner)
async def partner_tapped(tap: CallbackRequest, button: taps.FindPartner) -> None:
    if tap.in_group:
        await go_private(tap, button.tournament, "team")
    else:
        await readable(tap, button.tournament)
        await _show_partners(tap, button.tournament, button.page)


@router.link("team")
async def team_link(message: MessageRequest) -> None:
    (tournament_id,) = linked_numbers(message)
    if message.services.tournaments.require(tournament_id).stage is not Stage.ENTRIES:
        raise TournamentRefusal(Cause.STARTED)
    await _ensure_entered(message, tournament_id)
    await _show_partners(message, tournament_id)


@router.private_button(taps.FOR_ACTION[entries.AskPartner])
async def ask(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    await perform(tap, button.tournament, taps.action_of(button))
    await _show_partners(tap, button.tournament)


@router.private_button(taps.FOR_ACTION[entries.AnswerPartner])
@router.private_button(taps.FOR_ACTION[entries.AcceptLink])
@router.private_button(taps.FOR_ACTION[entries.SplitUp])
@router.private_button(taps.FOR_ACTION[entries.StandDown])
async def change_own_place(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    await perform(tap, button.tournament, taps.action_of(button))
    await show_own(tap, button.tournament)


@router.link("partner")
async def partner_link(message: MessageRequest) -> None:
    tournament_id, token = linked_numbers(message, 2)
    view, link = await live_view(message, tournament_id), entries.AcceptLink(token)
    await message.check(lambda actor: link.check(view.tournament, actor))
    message.reply(entry.link_screen(message.t, view, link))


@router.button(taps.FOR_ACTION[entries.Withdraw])
async def withdraw(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    t = tap.t
    try:
        await perform(tap, button.tournament, taps.action_of(button))
    except TournamentRefusal as refusal:
        if refusal.cause is not Cause.STARTED:
            raise
        if tap.in_group:
            tap.send_to_private(f"entry_{button.tournament}")
        else:
            tap.show(entry.withdraw_question(t, tap.services.tournaments.require(button.tournament), tap.user.id))
        return
    tap.tell(t("You have withdrawn."))
    if not tap.in_group:
        await show_own(tap, button.tournament)


@router.private_button(taps.Ready)
async def ready(tap: CallbackRequest, button: taps.Ready) -> None:
    tables, t = tap.services.tables, tap.t
    table = tables.get(button.table)
    if table is None or not isinstance(table.origin, Round):
        raise TournamentRefusal(Cause.TABLE_CLOSED)
    if tap.user.id not in table.seated:
        await tap.perform(table.id, Join())
    tap.tell(t("You are ready."))


async def _ensure_entered(request: Request, tournament_id: int) -> None:
    try:
        await perform(request, tournament_id, entries.Enter())
    except TournamentRefusal as refusal:
        if refusal.cause not in (
            Cause.ALREADY_ENTERED,
            Cause.ALREADY_RESERVE,
            Cause.ALREADY_WAITING,
            Cause.CLAIM_WAITS,
            Cause.OWN_CLAIM_WAITS,
        ):
            raise


async def show_own(request: Request, tournament_id: int) -> None:
    request.services.attention.turn_to(request.user.id, tournament_id)
    show(request, await drawn(request, request.services.tournaments.require(tournament_id), entry.entry_screen))


async def _show_partners(request: Request, tournament_id: int, page: int = 0) -> None:
    draw = partial(entry.partner_screen, page=page)
    request.show(await drawn(request, request.services.tournaments.require(tournament_id), draw))
