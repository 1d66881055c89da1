"""The organiser's buttons, and the table commands that mean the whole tournament."""

from functools import partial

from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, Request, Router
from guandan_bot.chat.screen import Screen, known
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.handlers import drawn, linked_numbers, perform, show, tapped
from guandan_bot.chat.tournaments.screens import FINISH, has_live_menu
from guandan_bot.chat.tournaments.screens.console import ConsolePage, console_screen, page_after
from guandan_bot.chat.tournaments.screens.door import WHO, who_screen
from guandan_bot.tables.origin import Round
from guandan_bot.tournaments import answers, in_person, organiser, rulings, setup
from guandan_bot.tournaments.lists import intake
from guandan_bot.tournaments.model import Ruling, Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import OrganiserAction, TournamentAction, require_organiser
from guandan_bot.wording import tournaments as words

router = Router()


async def open_page(request: Request, at: taps.Console) -> None:
    """Show an organiser a page of their menu, or from the group lead them to it."""
    await _require_organiser(request, at.tournament)
    if request.in_group:
        request.send_to_private(f"organise_{at.tournament}")
    else:
        await show_page(request, at)


router.button(taps.Console)(open_page)


@router.link("organise")
async def follow_link(message: MessageRequest) -> None:
    (tournament_id,) = linked_numbers(message)
    await open_page(message, taps.Console(tournament_id))


async def do_action(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    await _perform_and_show(tap, button.tournament, taps.action_of(button))


# The group's messages have these buttons too.
_ALSO_IN_GROUPS = (organiser.SkipBreak, in_person.AcceptReports)
for kind, tap_class in taps.FOR_ACTION.items():
    if issubclass(kind, OrganiserAction) and kind not in (setup.StartTournament, intake.AddListed):
        (router.button if kind in _ALSO_IN_GROUPS else router.private_button)(tap_class)(do_action)


@router.button(taps.FOR_ACTION[setup.StartTournament])
async def start(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    action, t = taps.action_of(button), tap.t
    assert isinstance(action, setup.StartTournament)
    try:
        await perform(tap, button.tournament, action)
    except TournamentRefusal as refusal:
        if refusal.cause is not Cause.SOME_ABSENT:
            raise
        if tap.in_group:
            tap.reply(await drawn(tap, tap.services.tournaments.require(button.tournament), who_screen))
        else:
            await show_page(tap, taps.Console(button.tournament, WHO, int(action.hold)))
        return
    if not action.hold:
        tap.tell(t("The tournament has begun. Each player's table comes in their private chat."))
    if not tap.in_group:
        await show_page(tap, taps.Console(button.tournament))
    elif action.who:
        tap.show(Screen(t("The tournament has begun. Each player's table comes in their private chat.")))


@router.private_button(taps.DraftResult)
async def draft_result(tap: CallbackRequest, button: taps.DraftResult) -> None:
    tournament = tap.services.tournaments.require(button.tournament)
    await tap.check(lambda actor: organiser.require_round(tournament, actor, button.round))
    await show_page(tap, button)


@router.private_button(taps.Correct)
async def correct(tap: CallbackRequest, button: taps.Correct) -> None:
    chosen, levels = tap.services.tournaments.require(button.tournament).plan, (button.red, button.blue)
    result = rulings.SetResult.of(chosen, button.round, button.table, levels, known(button.winner), button.excuses)
    await _perform_and_show(tap, button.tournament, result)


@router.button(taps.FOR_ACTION[answers.AnswerRuling])
async def answer_ruling(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    await perform(tap, button.tournament, taps.action_of(button))
    tap.tell(tap.t("Done."))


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


def event_meant(message: MessageRequest) -> Tournament | None:
    """Return the tournament that /rules is about, for an entrant who can mean no ordinary table."""
    tournament = tournament_meant(message)
    return tournament if tournament and tournament.is_entrant(message.user.id) else None


async def pause_by_command(message: MessageRequest, tournament: Tournament, on: bool) -> None:
    if not on and tournament.can_end_pause(message.user.id):
        await perform(message, tournament.id, organiser.ResumeLongPause())
        if not message.in_group:
            message.reply(Screen(message.t("Done.")))
        return
    await perform(message, tournament.id, organiser.SetPaused(on))
    # In the group, its announcement is the answer.
    if not message.in_group:
        await show_page(message, taps.Console(tournament.id))


async def end_by_command(message: MessageRequest, tournament: Tournament) -> None:
    await open_page(message, taps.Console(tournament.id, FINISH))


async def show_page(request: Request, at: ConsolePage) -> None:
    services, t = request.services, request.t
    tournament = services.tournaments.get(at.tournament)
    if tournament is None or tournament.has_ended:
        request.show(Screen(t("🏁 The tournament has ended.")))
        return
    services.attention.turn_to(request.user.id, tournament.id)
    if has_live_menu(tournament, request.user.id):
        services.evening_panels.show_console(request.user.id, at, tapped(request))
    else:
        show(request, await drawn(request, tournament, partial(console_screen, at=at)))


async def _perform_and_show(tap: CallbackRequest, tournament_id: int, action: TournamentAction) -> None:
    tournaments, t = tap.services.tournaments, tap.t
    before = tournaments.require(tournament_id)
    await perform(tap, tournament_id, action)
    tournament = tournaments.get(tournament_id) or before
    if answers.is_waiting(tournament, action):
        tap.tell(t("It affects your own match, so it waits for a yes. The group has been asked."))
    elif isinstance(action, rulings.SetResult) and action.levels:
        tap.tell(words.verdict_text(t, before, action.table, Ruling(None, action.levels, action.winner)))
    else:
        tap.tell(t("Done."))
    if tap.in_group:
        return
    if has_live_menu(tournament, tap.user.id) and not before.plan.in_person:
        # The panel takes the place of this menu.
        tap.services.panels.delete(tap.chat_id, tap.message_id)
    await show_page(tap, page_after(tournament, action))


async def _require_organiser(request: Request, tournament_id: int) -> None:
    await request.check(partial(require_organiser, request.services.tournaments.require(tournament_id)))
