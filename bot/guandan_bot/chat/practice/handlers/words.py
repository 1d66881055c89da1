"""Commands and words from someone whose practice panel is open. Most would else be told that they are at no table."""

import re

from msgspec.structs import replace

from guandan_bot.chat.hand.screens.selection import Page
from guandan_bot.chat.practice import taps
from guandan_bot.chat.practice.handlers import practice
from guandan_bot.chat.practice.handlers.practice import practice_in_use, show_panel
from guandan_bot.chat.routing.command_words import HINT
from guandan_bot.chat.routing.request import MessageRequest
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.practice.view import PracticeView, PuzzleView, RetryView
from guandan_bot.wording.practice import answer_cost
from guandan_engine.text import fold

_ANSWER = re.compile(r"(?:[查看]*答案|正解|放弃|认输|(?:show ?)?answer|give ?up)[吧啦了.。!]*")
_AGAIN = re.compile(r"(?:(?:再[试来打]|重[试来打做])(?:一次)?|retry|(?:try ?)?again)[吧啦.。!]*")


async def answered(message: MessageRequest, name: str) -> bool:
    """Answer a message that is for practice, and return whether it was. `name` is its command, if it has one."""
    services, user_id = message.services, message.user.id
    is_open = not message.in_group and services.practice_panels.is_open(user_id)
    if (shown := services.practice.in_memory(user_id) if is_open else None) is None:
        return False
    text = "" if name else fold(message.text)
    if isinstance(shown, PuzzleView) and (name == HINT or _ANSWER.fullmatch(text)):
        await _offer_answer(message, shown, wants_hint=name == HINT)
    elif _AGAIN.fullmatch(text):
        await practice.open_panel(message, lambda actor: services.practice.start_over(actor, shown.table_id))
    elif services.tables.of_user(user_id) or services.tournaments.of_user(user_id):
        return False
    else:
        return _as_at_a_table(message, name, shown)
    return True


async def _offer_answer(message: MessageRequest, shown: PuzzleView, *, wants_hint: bool) -> None:
    t, hand_id, cost = message.t, shown.table_id, answer_cost(message.t, shown.task)
    if not (cost or wants_hint):
        await practice.open_panel(message, lambda actor: message.services.practice.show_answer(actor, hand_id))
        return
    message.services.practice_panels.note_warning(message.user.id, hand_id)
    lines = t("A puzzle has no hints, only its answer.") if wants_hint else "", cost
    message.reply(Screen("\n".join(filter(None, lines)), [[Button(t("💡 Answer"), taps.ShowAnswer(hand_id))]]))


def _as_at_a_table(message: MessageRequest, name: str, shown: PracticeView) -> bool:
    context, t = practice_in_use(message), message.t
    if name == "last" and context and isinstance(shown, RetryView) and shown.view.deal.tricks:
        show_panel(message, replace(context.selection, page=Page.LAST_TRICK, asking=()))
    elif name in ("hand", "resume", "last"):
        show_panel(message)
    elif name in ("leave", "end", "pause") and context:
        message.services.practice_panels.put_aside(message.user.id)
        message.reply(t("Put aside for later. What you type is no longer played here."))
    else:
        return False
    return True
