"""Guests, in a live or a past event: claiming a name, the organiser's answer, and removing a name."""

from functools import partial

from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, Router
from guandan_bot.chat.screen import UNKNOWN, Screen
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.attention import Asked
from guandan_bot.chat.tournaments.handlers import drawn, go_private, linked_numbers, organised, perform, readable, show
from guandan_bot.chat.tournaments.screens import guests as screens
from guandan_bot.tournaments import claims, guests
from guandan_bot.wording.held import claim_waits_text
from guandan_bot.wording.markup import short_name

router = Router()


@router.button(taps.FindGuest)
async def find_tapped(tap: CallbackRequest, button: taps.FindGuest) -> None:
    if not tap.in_group:
        await show_names(tap, button.tournament, button.page)
    elif (await readable(tap, button.tournament)).has_ended:
        tap.send_to_private(f"guest_{button.tournament}")
    else:
        await go_private(tap, button.tournament, "guest")


@router.link("guest")
async def find_link(message: MessageRequest) -> None:
    (tournament_id,) = linked_numbers(message)
    await show_names(message, tournament_id)


async def show_names(request: Request, tournament_id: int, page: int = UNKNOWN, typed: str = "") -> None:
    tournament = await readable(request, tournament_id)
    request.services.attention.turn_to(request.user.id, tournament_id, Asked.OWN_NAME)
    _turn(request, page, await drawn(request, tournament, partial(screens.find_screen, page=page, typed=typed)))


@router.private_button(taps.FOR_ACTION[claims.ClaimGuest])
async def claim(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    await perform(tap, button.tournament, taps.action_of(button))
    tap.services.attention.stop_asking(tap.user.id)
    tap.show(await drawn(tap, await readable(tap, button.tournament), partial(screens.find_screen, page=0)))


@router.button(taps.AnswerClaim)
async def answer_claim(tap: CallbackRequest, button: taps.AnswerClaim) -> None:
    tournaments, t = tap.services.tournaments, tap.t
    asked = claims.claim_of(await tournaments.require_known(button.tournament), button.user)
    await tap.ask(
        lambda actor: guests.answer_claim(
            tournaments, actor, button.tournament, button.user, button.guest, button.accept
        )
    )
    tournament = await tournaments.require_known(button.tournament)
    if waiting := claims.claim_of(tournament, button.user):
        tap.show(Screen(claim_waits_text(t, waiting)))
        return
    if button.listed or asked is None:
        tap.show(screens.manage_screen(t, tournament, 0))
        return
    names = {"name": short_name(asked.by.name, 30), "guest": short_name(asked.guest.name, 30)}
    tap.show(Screen(t("🔗 {name} is now {guest}.", **names) if button.accept else t("{name} is not {guest}.", **names)))


@router.button(taps.ManageGuests)
async def manage_tapped(tap: CallbackRequest, button: taps.ManageGuests) -> None:
    tournament = await organised(tap, button.tournament)
    if tap.in_group:
        tap.send_to_private(f"guests_{tournament.id}")
    else:
        _turn(tap, button.page, screens.manage_screen(tap.t, tournament, button.page))


@router.link("guests")
async def manage_link(message: MessageRequest) -> None:
    message.reply(screens.manage_screen(message.t, await organised(message, *linked_numbers(message)), 0))


@router.private_button(taps.RemoveGuest)
async def remove(tap: CallbackRequest, button: taps.RemoveGuest) -> None:
    services, t = tap.services, tap.t
    if button.confirmed:
        await tap.ask(lambda actor: services.privacy.remove_guest(actor, button.tournament, button.guest))
        tap.tell(t("The name is removed."))
        tap.show(screens.manage_screen(t, await services.tournaments.require_known(button.tournament), 0))
        return
    await tap.ask(lambda actor: guests.events_of(services.tournaments, actor, button.tournament, button.guest))
    tournament = await services.tournaments.require_known(button.tournament)
    tap.show(screens.removal_question(t, tournament, claims.guest_in(tournament, button.guest)))


def _turn(request: Request, page: int, screen: Screen) -> None:
    if page == UNKNOWN:
        request.reply(screen)
    else:
        show(request, screen)
