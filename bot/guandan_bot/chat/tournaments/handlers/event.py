"""/tournament, Fill with computers and Run again."""

from collections.abc import Callable
from functools import partial

from guandan_bot.chat.parsing.tournament_action import Action, action_in
from guandan_bot.chat.parsing.tournament_plan import plan_words
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.handlers import console, entering
from guandan_bot.chat.tournaments.handlers.common import perform
from guandan_bot.chat.tournaments.panels import SCOREBOARD
from guandan_bot.tables.origin import Group
from guandan_bot.tournaments import organiser, plan, requests
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.plan import TournamentPlan
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_data import groups

router = Router()


@router.command("tournament")
async def tournament_command(message: MessageRequest) -> None:
    services = message.services
    if await _follow_action(message):
        return
    if not message.in_group:
        await _in_private(message)
        return
    group = await services.db.read(lambda db: groups.load(db, message.chat_id))
    edit, remark = plan_words(message.t, message.text, services.now(), group.timezone, services.tables.clock.drift())
    if live := services.tournaments.of_group(message.chat_id):
        await _show_again(message, live, edit)
    else:
        place, language = _place(message), message.t.language
        await message.ask(lambda actor: requests.open_entries(services.tournaments, actor, place, language, edit))
    if remark:
        message.reply(remark)


@router.button(taps.RunAgain)
async def run_again(tap: CallbackRequest, button: taps.RunAgain) -> None:
    t = tap.t
    await tap.ask(partial(requests.run_again, tap.services.tournaments, old_id=button.tournament, place=_place(tap)))
    tap.tell(t("Entries are open again, with the same plan."))


@router.button(taps.AddComputers)
async def add_computers(tap: CallbackRequest, button: taps.AddComputers) -> None:
    t = tap.t
    await perform(tap, button.tournament, organiser.SetPlan("fill_to", str(plan.USUAL_FILL)))
    tap.tell(t("🤖 Computers fill the field to {n} players", n=plan.USUAL_FILL))


async def _follow_action(message: MessageRequest) -> bool:
    """Follow a word that names a button, as in /tournament 报名. Whatever is hard to undo still takes a tap."""
    tournaments, action = message.services.tournaments, action_in(message.text)
    live = tournaments.of_group(message.chat_id) if message.in_group else tournaments.of_user(message.user.id)
    if not (live and action):
        return False
    match action:
        case Action.ENTRY:
            await entering.lead_to_entry(message, live.id)
        case Action.PAUSE | Action.RESUME:
            await console.pause_by_command(message, live, on=action is Action.PAUSE)
        case Action.END:
            await console.end_by_command(message, live)
        case Action.MENU:
            await console.lead_to_page(message, live)
    return True


async def _show_again(
    message: MessageRequest, live: Tournament, edit: Callable[[TournamentPlan], TournamentPlan]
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


def _place(request: Request) -> Group:
    return Group(request.chat_id, request.thread_id, request.title)
