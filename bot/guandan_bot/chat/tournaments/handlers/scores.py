"""/score: results that are typed, by the organiser or by a player of the table."""

from guandan_bot.chat.parsing.scores import Doubt, DoubtfulResult, TypedResult, UnreadResult, read_results
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, Router
from guandan_bot.chat.screen import Screen, known
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.handlers import meant, perform
from guandan_bot.chat.tournaments.screens import own_table
from guandan_bot.chat.tournaments.screens import scores as screens
from guandan_bot.tables.actor import Actor
from guandan_bot.tournaments import actions, in_person
from guandan_bot.tournaments.model import Ruling, Tournament
from guandan_bot.tournaments.plan import MOST_PEOPLE
from guandan_bot.tournaments.problems import Cause, TournamentRefusal, require
from guandan_bot.tournaments.rulings import SetResult
from guandan_bot.tournaments.scoring import Format
from guandan_bot.tournaments.step import may_organise, require_organiser
from guandan_bot.wording.markup import split_into_messages
from guandan_bot.wording.tournaments import outcome_text, problem_text, ruling_warnings

router = Router()

# Twice the tables of a full event.
MOST_LINES = MOST_PEOPLE // 2
MOST_QUESTIONS = 4


@router.command("score")
async def score_command(message: MessageRequest) -> None:
    t, tournament, services = message.t, meant(message), message.services
    if tournament is None:
        raise Declined(t("There is no tournament to give a result for. Send this in the group that has one."))
    require(tournament.rounds, Cause.NOT_STARTED)
    if not tournament.plan.in_person:
        await message.check(lambda actor: require_organiser(tournament, actor))
    if tournament.plan.duplicate:
        raise Declined(t("A duplicate match has no levels. Set its winner in the organiser's menu."))
    if not (typed := read_results(message.whole_text)):
        message.reply(screens.how_text(t, services.links.command("score", message.in_group)))
        if not message.in_group and own_table.has_panel(tournament, message.user.id):
            services.evening_panels.show_table(message.user.id, taps.DraftReport(tournament.id), 0)
        return
    if len(typed) > MOST_LINES:
        raise Declined(t("That is over {n} lines, so nothing was recorded.", n=MOST_LINES))
    lines, questions = [], list[Screen]()
    for number, line in enumerate(typed, 1):
        try:
            answer = (
                screens.unread_text(t, line)
                if isinstance(line, UnreadResult)
                else await _take(message, tournament, line, is_last=number == len(typed))
            )
        except TournamentRefusal as refusal:
            answer = screens.left_out_text(t, line.typed, problem_text(t, refusal))
        if isinstance(answer, str):
            lines.append(answer)
        elif len(questions) < MOST_QUESTIONS:
            questions.append(answer)
        else:
            lines.append(screens.left_out_text(t, line.typed, t("It leaves a doubt. Send it again by itself.")))
    for screen in (*map(Screen, split_into_messages(lines)), *questions):
        message.reply(screen)


@router.button(taps.Score)
async def answer_question(tap: CallbackRequest, button: taps.Score) -> None:
    levels, winner = (button.red, button.blue), known(button.winner)
    text = await _give(tap, button.tournament, SetResult(button.round, button.table, levels, winner))
    tap.show(Screen(text))


@router.button(taps.DropScore)
async def drop(tap: CallbackRequest, _: taps.DropScore) -> None:
    tap.show(Screen(tap.t("Nothing was recorded. Send the result again.")))


async def _take(
    message: MessageRequest, tournament: Tournament, line: TypedResult | DoubtfulResult, *, is_last: bool
) -> str | Screen:
    """Give one line's result and say what came of it, or return the question that it leaves."""
    t, typed = message.t, line.reading if isinstance(line, DoubtfulResult) else line
    table = in_person.own_table(tournament, message.user.id) if typed.table is None else typed.table
    if typed.table is None and not table:
        return screens.left_out_text(t, line.typed, t("You are at no table, so give its number, as in 3 8:5."))
    require(table in tournament.table_numbers, Cause.NO_SUCH_TABLE, number=len(tournament.pairings))
    side = in_person.side_at(tournament, message.user.id, table)
    if typed.ours_first and side is None:
        return screens.left_out_text(t, line.typed, t("You are not at that table, so give 🔴's level and then 🔵's."))
    listed, turned, why = typed.levels, typed.levels[::-1], ""
    orders = [turned if typed.ours_first and side else listed]
    if side and not typed.ours_first and listed != turned:
        # A player who is listed second may well put their own level first.
        is_from_list = typed.table is not None and await message.check(lambda actor: may_organise(tournament, actor))
        if not is_from_list:
            orders, why = [turned, listed], t("Which side reached which level?")
    winners = (0, 1) if listed == turned and tournament.plan.format is Format.KNOCKOUT else (None,)
    readings = [SetResult.of(tournament.plan, tournament.round_number, table, o, w) for o in orders for w in winners]
    if len(winners) > 1:
        why = t("A knockout match needs a winner.")
    if not tournament.plan.in_person:
        # The bot has its own result for an online table, and the line may have been meant for another event.
        old = tournament.pairings[table - 1].outcome
        replaced = [t("That replaces {result}.", result=outcome_text(t, old, False))] if old else []
        why = "\n".join(replaced + ruling_warnings(t, tournament, message.user.id, table))
    if isinstance(line, DoubtfulResult) and line.doubt is Doubt.NUMBER_FOR_CARD:
        why = t("Levels are 2 to A, and that could be a score. Did you mean this?")
    elif isinstance(line, DoubtfulResult):
        why = t("The first number could be a table. Did you mean two levels?")
    is_anonymous = await message.check(lambda actor: not actor.id)
    if is_anonymous and not why:
        # A tap says who made it.
        why = t("An anonymous admin could be playing at that table, so confirm it with a tap.")
    if not why:
        return await _give(message, tournament.id, readings[0], is_last=is_last)

    def require_allowed(actor: Actor) -> None:
        if refusal := actions.why_not(tournament, actor, _action(tournament, actor, readings[0])):
            raise refusal

    await message.check(require_allowed)
    return screens.question_screen(t, tournament, line.typed, why, readings)


async def _give(request: Request, tournament_id: int, result: SetResult, *, is_last: bool = True) -> str:
    before = request.services.tournaments.require(tournament_id)
    action = await request.check(lambda actor: _action(before, actor, result))
    await perform(request, tournament_id, action, is_last=is_last)
    after = request.services.tournaments.get(tournament_id) or before
    return screens.outcome_text(request.t, before, after, result.table, Ruling(None, action.levels, action.winner))


def _action(tournament: Tournament, actor: Actor, result: SetResult) -> in_person.ReportResult | SetResult:
    assert result.levels
    return in_person.giving(tournament, actor, result.round, result.table, result.levels, result.winner)
