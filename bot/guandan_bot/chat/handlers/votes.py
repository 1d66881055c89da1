"""/end, and the buttons of its vote."""

import unicodedata

from guandan_bot.chat.handlers.finding import named_table
from guandan_bot.chat.handlers.request import CallbackRequest, MessageRequest
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.handlers.tournaments import console
from guandan_bot.chat.screens import taps
from guandan_bot.tables import ending
from guandan_bot.tables.ending import Outcome
from guandan_bot.wording.vote import outcome_text

router = Router()

_NOW = ("now", "立即", "马上", "馬上", "现在", "現在")


@router.command("end")
async def end_command(message: MessageRequest) -> None:
    if tournament := console.tournament_meant(message):
        await console.end_by_command(message, tournament)
        return
    words = unicodedata.normalize("NFKC", message.text).lower().split()
    table = named_table(message, "end", next((word for word in words if word.isdecimal()), ""))
    outcome = await message.act(table.id, ending.vote, now=any(word in _NOW for word in words))
    after = message.services.tables.get(table.id)
    here = message.chat_id == table.origin.id or not message.in_group
    if after is None:
        # A match's end is posted.
        if not (table.match and here):
            message.reply(outcome_text(message.t, table, outcome))
    elif (
        outcome in (Outcome.STARTER_LEFT, Outcome.NOT_A_STARTER)
        or not here
        or (table.end_votes, table.end_now_votes, table.last_deal)
        == (after.end_votes, after.end_now_votes, after.last_deal)
    ):
        message.reply(outcome_text(message.t, after, outcome))
    else:
        # The vote's own message is the answer.
        message.services.presenter.bring_vote_down(after, message.chat_id)


@router.button(taps.EndTable)
async def end_tapped(tap: CallbackRequest, button: taps.EndTable) -> None:
    table = tap.services.tables.require(button.table)
    outcome = await tap.act(table.id, ending.vote, now=button.now, deal=taps.known(button.deal))
    explains = outcome in (Outcome.STARTER_LEFT, Outcome.NOT_A_STARTER)
    tap.tell(outcome_text(tap.t, tap.services.tables.get(table.id) or table, outcome), alert=explains)


@router.button(taps.PlayOn)
async def play_on(tap: CallbackRequest, button: taps.PlayOn) -> None:
    table = tap.services.tables.require(button.table)
    outcome = await tap.act(table.id, ending.play_on, taps.known(button.deal))
    tap.tell(outcome_text(tap.t, tap.services.tables.get(table.id) or table, outcome))
