"""/review: a finished deal's costliest choices."""

from sqlite3 import Connection

from guandan_bot.chat.handlers import seating
from guandan_bot.chat.handlers.records.guards import held_back
from guandan_bot.chat.handlers.request import CallbackRequest, Declined, MessageRequest, Request
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.coach import review_screen
from guandan_bot.computer.questions import Priority
from guandan_bot.tournaments.model import Stage
from guandan_data import journal
from guandan_data.records import accounts, history
from guandan_engine.cards import SEATS, Seat
from guandan_engine.computer import coach
from guandan_engine.rules import Rules

router = Router()


@router.command("review")
@router.link("review")
async def review_command(message: MessageRequest) -> None:
    if message.in_group:
        seating.send_to_private(message, "review")
    else:
        await _review(message)


@router.button(taps.Review)
async def review_tapped(tap: CallbackRequest, button: taps.Review) -> None:
    if tap.in_group:
        tap.open("review")
    else:
        await _review(tap, (button.table, button.deal))


async def _review(request: Request, deal: tuple[int, int] | None = None) -> None:
    services, user_id, t = request.services, request.user.id, request.t
    tournament = services.tournaments.of_user(user_id)
    if tournament and tournament.plan.duplicate and tournament.stage is Stage.ROUND and tournament.is_entrant(user_id):
        raise held_back(request)
    found = await services.db.read(lambda db: _played(db, user_id, *deal) if deal else history.last_deal(db, user_id))
    if found is None:
        raise Declined(t("A review needs a finished deal that you played from its start."))
    table_id, number, seat, rules = found
    slips = []
    for view, made in coach.choices(
        rules, await services.db.read(lambda db: journal.steps(db, table_id, number)), seat
    ):
        ranked = await services.thinker.ranked(view, made, priority=Priority.REVIEW)
        if ranked is None:
            raise Declined(t("The coach is still warming up. Try again in a minute."))
        slips.append(coach.slip_in(view, made, ranked))
    if not slips:
        raise Declined(t("You made no choice of your own in that deal, so there is nothing to review."))
    request.reply(review_screen(t, number, slips[0].view.level, coach.costliest(slips)))


def _played(db: Connection, user_id: int, table_id: int, number: int) -> tuple[int, int, Seat, Rules] | None:
    replay, account = history.replay(db, table_id, number), accounts.find(db, user_id)
    seats = [person and person.account for person in replay.seats] if replay and account else []
    return (table_id, number, SEATS[seats.index(account)], replay.rules) if replay and account in seats else None
