"""/tournament, the organiser's buttons, and the table commands that mean the whole tournament."""

from collections.abc import Callable
from functools import partial

from guandan_bot.chat.parsing.tournament import Shortcut, plan_words, shortcut_in
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, Router
from guandan_bot.chat.screen import Button, Screen, known
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.handlers import entering, linked_numbers, menu_of, perform
from guandan_bot.chat.tournaments.panels import SCOREBOARD
from guandan_bot.chat.tournaments.screens.console import FINISH, console_screen, page_after, result_page
from guandan_bot.tables.options import Options
from guandan_bot.tables.origin import Group, Round
from guandan_bot.tournaments import actions, organiser, plan
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import TournamentAction, require_organiser
from guandan_data import groups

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


for kind, tap_class in taps.FOR_ACTION.items():
    if issubclass(kind, organiser.OrganiserAction) and kind is not organiser.StartTournament:
        router.private_button(tap_class)(do_action)


@router.button(taps.FOR_ACTION[organiser.StartTournament])
async def start(tap: CallbackRequest, button: taps.TournamentTap) -> None:
    await perform(tap, button.tournament, organiser.StartTournament())
    tap.tell(tap.t("The tournament has begun. Each player's table comes in their private chat."))
    if not tap.in_group:
        await show_page(tap, taps.Console(button.tournament))


@router.private_button(taps.DraftResult)
async def draft_result(tap: CallbackRequest, button: taps.DraftResult) -> None:
    await _require_organiser(tap, button.tournament)
    screen = result_page(await menu_of(tap, button.tournament, organiser.SetResult), button)
    if screen is None:
        raise TournamentRefusal(Cause.ROUND_PASSED)
    tap.show(screen)


@router.private_button(taps.Correct)
async def correct(tap: CallbackRequest, button: taps.Correct) -> None:
    chosen, levels = tap.services.tournaments.require(button.tournament).plan, (button.red, button.blue)
    result = organiser.SetResult.of(chosen, button.round, button.table, levels, known(button.winner))
    await _perform_and_show(tap, button.tournament, result)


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
    await open_page(message, taps.Console(tournament.id, FINISH))


async def show_page(request: Request, at: taps.Console) -> None:
    tournament, t = request.services.tournaments.get(at.tournament), request.t
    if tournament is None or tournament.has_ended:
        request.show(Screen(t("🏁 The tournament has ended.")))
    else:
        request.show(console_screen(await menu_of(request, at.tournament, organiser.OrganiserAction), at))


async def _perform_and_show(tap: CallbackRequest, tournament_id: int, action: TournamentAction) -> None:
    await perform(tap, tournament_id, action)
    tap.tell(tap.t("Done."))
    await show_page(tap, page_after(tournament_id, action))


async def _require_organiser(request: Request, tournament_id: int) -> None:
    await request.check(partial(require_organiser, request.services.tournaments.require(tournament_id)))


@router.command("tournament")
async def tournament_command(message: MessageRequest) -> None:
    services = message.services
    if await _follow_shortcut(message):
        return
    if not message.in_group:
        await _in_private(message)
        return
    group = await services.db.read(lambda db: groups.load(db, message.chat_id))
    edit, remark = plan_words(message.t, message.text, services.now(), group.timezone, services.tables.clock.drift())
    if live := services.tournaments.of_group(message.chat_id):
        await _show_again(message, live, edit)
    else:
        place, language = _group_of(message), message.t.language
        await message.ask(lambda actor: actions.open_entries(services.tournaments, actor, place, language, edit))
    if remark:
        message.reply(remark)


@router.button(taps.RunAgain)
async def run_again(tap: CallbackRequest, button: taps.RunAgain) -> None:
    await tap.ask(partial(actions.run_again, tap.services.tournaments, old_id=button.tournament, place=_group_of(tap)))
    tap.tell(tap.t("Entries are open again, with the same plan."))


@router.button(taps.AddComputers)
async def add_computers(tap: CallbackRequest, button: taps.AddComputers) -> None:
    await perform(tap, button.tournament, organiser.SetPlan("fill_to", str(plan.USUAL_FILL)))
    tap.tell(tap.t("🤖 Computers fill the field to {n} players", n=plan.USUAL_FILL))


async def _follow_shortcut(message: MessageRequest) -> bool:
    """Follow a word that names a button, as in /tournament 报名. Whatever is hard to undo still takes a tap."""
    tournaments, shortcut = message.services.tournaments, shortcut_in(message.text)
    live = tournaments.of_group(message.chat_id) if message.in_group else tournaments.of_user(message.user.id)
    if not (live and shortcut):
        return False
    match shortcut:
        case Shortcut.ENTRY:
            await entering.lead_to_entry(message, live.id)
        case Shortcut.PAUSE | Shortcut.RESUME:
            await pause_by_command(message, live, on=shortcut is Shortcut.PAUSE)
        case Shortcut.END:
            await end_by_command(message, live)
        case Shortcut.MENU:
            await open_page(message, taps.Console(live.id))
    return True


async def _show_again(
    message: MessageRequest, live: Tournament, edit: Callable[[plan.TournamentPlan], plan.TournamentPlan]
) -> None:
    """Show the group's tournament again, after changing its plan by any words of the organiser's."""
    services, t = message.services, message.t
    if message.text:
        try:
            await perform(message, live.id, organiser.EditPlan(edit))
        except TournamentRefusal as refusal:
            if refusal.cause in (Cause.ORGANISER_ONLY, Cause.STARTED):
                raise TournamentRefusal(Cause.ALREADY_OPEN) from None
            raise
    if live.topic is not None or message.thread_id is None:
        # If its topic has been deleted, it then lands in General.
        services.scoreboards.resend_at_bottom(live)
    if live.topic == message.thread_id:
        return
    # A topic's id is that of its first message.
    shown = live.topic or services.panels.message_id(live.group_id, f"{SCOREBOARD}:{live.id}")
    link = shown and services.links.message(live.group_id, shown)
    message.reply(Screen(t("🏆 The tournament is in another topic."), [[Button(t("Go there"), link)]] if link else []))


async def _in_private(message: MessageRequest) -> None:
    own, t = message.services.tournaments.of_user(message.user.id), message.t
    if own and not message.text:
        await entering.show_entry(message, own.id)
    elif own:
        raise Declined(t("Send that in the tournament's group."))
    else:
        text = t(
            "🏆 A tournament is held in a group. Send <code>/tournament</code> there to open entries, "
            "or say more, as in <code>/tournament 3 rounds 2 deals</code>."
        )
        message.reply(Screen(text, [[Button(t("👥 Add me to a group"), message.services.links.add_to_group)]]))


def _group_of(request: Request) -> Group:
    return Group(request.chat_id, request.thread_id, request.title)
