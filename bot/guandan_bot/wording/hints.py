"""A hint, and its reason."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.view import HandView
from guandan_bot.wording.cards import card_text, play_text
from guandan_engine.cards import Level
from guandan_engine.combos import Play
from guandan_engine.computer.reasons import Reason, reason_for
from guandan_engine.moves import Move, Pass
from guandan_engine.suggest import breaks_lock

_REASONS = {
    Reason.GOES_OUT: N_("it takes you out"),
    Reason.PARTNER_WINNING: N_("your partner's play is winning"),
    Reason.CANNOT_BEAT: N_("nothing you hold beats the play"),
    Reason.SAVES_BOMBS: N_("only a bomb would beat the play, and this saves it"),
    Reason.KEEPS_GROUPS: N_("any ordinary answer would break up a group"),
    Reason.UNBEATABLE: N_("no cards still out can beat it"),
    Reason.ONLY_BOMB_BEATS: N_("only a bomb can beat it"),
    Reason.ONE_PLAY_LEFT: N_("the rest of your hand then goes in one play"),
    Reason.BLOCKS_OPPONENT: N_("it stops an opponent who is nearly out"),
    Reason.FEEDS_PARTNER: N_("your partner holds just this many cards"),
    Reason.TOO_MANY_TO_FOLLOW: N_("an opponent has too few cards to follow it"),
    Reason.CHEAPEST_ANSWER: N_("it is your lowest answer"),
    Reason.WHOLE_GROUP: N_("it leaves your other groups whole"),
    Reason.HIGHEST_CARD: N_("tribute is your highest card"),
    Reason.SPARE_CARD: N_("it is a lone card that no group needs"),
    Reason.JUDGEMENT: N_("the computer's judgement of the whole hand"),
}


def move_text(t: Translator, move: Move, level: Level) -> str:
    if isinstance(move, Play):
        return play_text(t, move, level)
    return t("pass") if isinstance(move, Pass) else card_text(t, move.card, level)


def hint_text(t: Translator, table: HandView, move: Move, choice: int) -> str:
    """`choice` is 1 for the best move."""
    view = table.view
    if breaks_lock(move, view, table.arrangement.locked):
        reason = t("it breaks a locked group")
    else:
        reason = t(_REASONS[reason_for(view, move, table.groups)])
    said = {"move": move_text(t, move, view.level), "reason": reason}
    return t("💡 {move}: {reason}.", **said) if choice == 1 else t("💡 Choice {n}, {move}: {reason}.", n=choice, **said)
