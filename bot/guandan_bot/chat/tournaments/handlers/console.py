"""The organiser's buttons, and the table commands that mean the whole tournament when an organiser sends them."""

from functools import partial

from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, require_private
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen, known
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.handlers.common import act, linked_numbers, live_view, show
from guandan_bot.chat.tournaments.screens import console_entries, console_plan, console_tables
from guandan_bot.chat.tournaments.screens.console import FINISH, console_screen
from guandan_bot.tables.options import Options
from guandan_bot.tables.origin import Round
from guandan_bot.tournaments import organiser, plan, requests
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal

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


@router.button(taps.SetPlan)
async def set_plan(tap: CallbackRequest, button: taps.SetPlan) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.change_plan, partial(plan.choose, name=button.name, word=button.word))
    await show_page(tap, taps.Console(button.tournament))


@router.button(taps.Remove)
async def remove(tap: CallbackRequest, button: taps.Remove) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.remove, button.user)
    await _done(tap, taps.Console(button.tournament, console_plan.PEOPLE))


@router.button(taps.Pause)
async def pause(tap: CallbackRequest, button: taps.Pause) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.pause, button.on)
    await _done(tap, taps.Console(button.tournament))


@router.button(taps.AddTime)
async def add_time(tap: CallbackRequest, button: taps.AddTime) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.add_time, button.round, button.in_all)
    await _done(tap, taps.Console(button.tournament))


@router.button(taps.SkipBreak)
async def skip_break(tap: CallbackRequest, button: taps.SkipBreak) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.skip_break, button.round)
    await _done(tap, taps.Console(button.tournament))


@router.button(taps.WithdrawEntry)
async def withdraw(tap: CallbackRequest, button: taps.WithdrawEntry) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.withdraw, button.entry)
    await _done(tap, taps.Console(button.tournament, console_entries.ENTRY, button.entry))


@router.button(taps.Substitute)
async def substitute(tap: CallbackRequest, button: taps.Substitute) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.substitute, button.entry, button.place, button.user)
    await _done(tap, taps.Console(button.tournament, console_entries.ENTRY, button.entry))


@router.button(taps.Forfeit)
async def forfeit(tap: CallbackRequest, button: taps.Forfeit) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.award_forfeit, button.round, button.table, button.side)
    await _done(tap, taps.Console(button.tournament, console_tables.TABLE, button.table))


@router.button(taps.DraftResult)
async def draft_result(tap: CallbackRequest, button: taps.DraftResult) -> None:
    require_private(tap)
    await _require_organiser(tap, button.tournament)
    screen = console_tables.result_page(tap.t, await live_view(tap, button.tournament), button)
    if screen is None:
        raise TournamentRefusal(Cause.ROUND_PASSED)
    tap.edit(screen)


@router.button(taps.Correct)
async def correct(tap: CallbackRequest, button: taps.Correct) -> None:
    require_private(tap)
    levels = button.red, button.blue
    await act(tap, button.tournament, organiser.correct, button.round, button.table, levels, known(button.winner))
    await _done(tap, taps.Console(button.tournament, console_tables.TABLE, button.table))


@router.button(taps.Finish)
async def finish(tap: CallbackRequest, button: taps.Finish) -> None:
    require_private(tap)
    await act(tap, button.tournament, organiser.finish, button.round, button.now)
    await _done(tap, taps.Console(button.tournament))


def tournament_meant(message: MessageRequest) -> Tournament | None:
    """What /pause, /resume or /end is about, when it can be about no ordinary table."""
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
    """What /rules is about, for an entrant who can mean no ordinary table."""
    tournament = tournament_meant(message)
    return plan.table_options(tournament.plan) if tournament and tournament.is_entrant(message.user.id) else None


async def pause_by_command(message: MessageRequest, tournament: Tournament, on: bool) -> None:
    await act(message, tournament.id, organiser.pause, on)
    # In the group, its announcement is the answer.
    if not message.in_group:
        await show_page(message, taps.Console(tournament.id))
    elif tournament.paused == on:
        t = message.t
        message.reply(t("⏸ The organiser has paused the tournament.") if on else t("The tournament is not paused."))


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
        show(request, console_screen(t, await live_view(request, at.tournament), at))


async def _done(tap: CallbackRequest, then: taps.Console) -> None:
    t = tap.t
    tap.tell(t("Done."))
    await show_page(tap, then)


async def _require_organiser(request: Request, tournament_id: int) -> None:
    await request.ask(partial(requests.directed, request.services.tournaments, tournament_id=tournament_id))
