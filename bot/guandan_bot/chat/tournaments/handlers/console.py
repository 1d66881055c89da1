"""The organiser's buttons, and the table commands that mean the whole tournament when an organiser sends them."""

from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, require_private
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen, known
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.handlers.common import linked_numbers, menu_of, perform, show
from guandan_bot.chat.tournaments.screens.console import FINISH, console_screen, page_after, result_page
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.options import Options
from guandan_bot.tables.origin import Round
from guandan_bot.tournaments import organiser, plan
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import TournamentAction, require_organiser

router = Router()


@router.button(taps.Console)
async def open_page(tap: CallbackRequest, button: taps.Console) -> None:
    await _require_organiser(tap, button.tournament)
    if tap.in_group:
        tap.open(f"organise_{button.tournament}")
    else:
        await show_page(tap, button)


@router.link("organise")
async def follow_link(message: MessageRequest) -> None:
    (tournament_id,) = linked_numbers(message)
    await _require_organiser(message, tournament_id)
    await show_page(message, taps.Console(tournament_id))


async def do_action(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    require_private(tap)
    await _perform(tap, button.tournament, taps.action_of(button))


for kind, tap_class in taps.FOR_ACTION.items():
    if issubclass(kind, organiser.OrganiserAction) and kind is not organiser.StartTournament:
        router.button(tap_class)(do_action)


@router.button(taps.FOR_ACTION[organiser.StartTournament])
async def start(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    t = tap.t
    await perform(tap, button.tournament, organiser.StartTournament())
    tap.tell(t("The tournament has begun. Each player's table comes in their private chat."))
    if not tap.in_group:
        await show_page(tap, taps.Console(button.tournament))


@router.button(taps.DraftResult)
async def draft_result(tap: CallbackRequest, button: taps.DraftResult) -> None:
    require_private(tap)
    await _require_organiser(tap, button.tournament)
    screen = result_page(await menu_of(tap, button.tournament, organiser.SetResult), button)
    if screen is None:
        raise TournamentRefusal(Cause.ROUND_PASSED)
    tap.edit(screen)


@router.button(taps.Correct)
async def correct(tap: CallbackRequest, button: taps.Correct) -> None:
    require_private(tap)
    chosen, levels = tap.services.tournaments.require(button.tournament).plan, (button.red, button.blue)
    result = organiser.SetResult.of(chosen, button.round, button.table, levels, known(button.winner))
    await _perform(tap, button.tournament, result)


def tournament_meant(message: MessageRequest) -> Tournament | None:
    """Return the tournament that /pause, /resume or /end is about, when it can be about no ordinary table."""
    services = message.services
    own = services.tables.of_user(message.user.id)
    if own and not isinstance(own.origin, Round):
        return None
    if not message.in_group:
        return services.tournaments.of_user(message.user.id)
    if services.tables.of_origin(message.chat_id) and (own is None or message.text.isdecimal()):
        return None
    return services.tournaments.of_group(message.chat_id)


def options_meant(message: MessageRequest) -> Options | None:
    """Return the options that /rules is about, for an entrant who can mean no ordinary table."""
    tournament = tournament_meant(message)
    return plan.table_options(tournament.plan) if tournament and tournament.is_entrant(message.user.id) else None


async def pause_by_command(message: MessageRequest, tournament: Tournament, on: bool) -> None:
    await perform(message, tournament.id, organiser.SetPaused(on))
    # In the group, its announcement is the answer.
    if not message.in_group:
        await show_page(message, taps.Console(tournament.id))


async def end_by_command(message: MessageRequest, tournament: Tournament) -> None:
    await lead_to_page(message, tournament, FINISH)


async def lead_to_page(message: MessageRequest, tournament: Tournament, page: str = "") -> None:
    await _require_organiser(message, tournament.id)
    if message.in_group:
        seating.send_to_private(message, f"organise_{tournament.id}")
    else:
        await show_page(message, taps.Console(tournament.id, page))


async def show_page(request: Request, at: taps.Console) -> None:
    tournament, t = request.services.tournaments.get(at.tournament), request.t
    if tournament is None or tournament.has_ended:
        show(request, Screen(t("🏁 The tournament has ended.")))
    else:
        show(request, console_screen(await menu_of(request, at.tournament, organiser.OrganiserAction), at))


async def _perform(tap: CallbackRequest, tournament_id: int, action: TournamentAction) -> None:
    t = tap.t
    await perform(tap, tournament_id, action)
    tap.tell(t("Done."))
    await show_page(tap, page_after(tournament_id, action))


async def _require_organiser(request: Request, tournament_id: int) -> None:
    async def check(actor: Actor) -> None:
        require_organiser(request.services.tournaments.require(tournament_id), actor)

    await request.ask(check)
