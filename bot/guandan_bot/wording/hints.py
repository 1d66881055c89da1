"""A hint, and its why."""

from guandan_bot.coach.hints import Hint
from guandan_bot.locales import Translator
from guandan_bot.tables.view import HandView
from guandan_bot.wording.advice import evidence_lines, fact_text, reasons_text
from guandan_bot.wording.cards import card_text, play_text
from guandan_engine.cards import Level
from guandan_engine.combos import Play
from guandan_engine.computer.advice import Fact
from guandan_engine.moves import Move, Pass
from guandan_engine.suggest import breaks_lock


def move_text(t: Translator, move: Move, level: Level) -> str:
    if isinstance(move, Play):
        return play_text(t, move, level)
    return t("pass") if isinstance(move, Pass) else card_text(t, move.card, level)


def hint_lines(t: Translator, hand: HandView, hint: Hint) -> list[str]:
    """Return the move with its reason, and then any evidence."""
    view, (choice, advice) = hand.view, hint
    said = {"move": move_text(t, advice.move, view.level), "reason": _reason(t, hand, hint)}
    head = t("💡 {move}: {reason}.", **said) if choice == 1 else t("💡 Choice {n}, {move}: {reason}.", n=choice, **said)
    return [head, *evidence_lines(t, view, advice)]


def _reason(t: Translator, hand: HandView, hint: Hint) -> str:
    view, advice = hand.view, hint.advice
    if breaks_lock(advice.move, view, hand.arrangement.locked):
        return t("it breaks a locked group")
    cost = fact_text(t, view, advice.flaw) if advice.flaw else ""
    if not advice.reasons:
        return cost or t("I find no plain reason for it")
    reason = reasons_text(t, view, advice)
    if not cost or (advice.flaw and _repeats(advice.flaw, advice.reasons[0])):
        return reason
    return t("{reason}, but {cost}", reason=reason, cost=cost)


def _repeats(flaw: Fact, reason: Fact) -> bool:
    """Return whether the reason has already told the cost, by naming the split group or what a bomb leaves."""
    return bool(flaw.play and flaw.play == reason.play) or bool(flaw.rest and flaw.rest == reason.rest)
