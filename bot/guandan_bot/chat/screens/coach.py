"""Hints, and the review of a deal."""

from guandan_bot.chat.screens.cards import card_text, play_text, rank_text
from guandan_bot.chat.screens.hand.layout import Layout, hand_text
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.chat.screens.story import payer_to
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.view import TableView
from guandan_engine.cards import Level, seat_after
from guandan_engine.combos import Play
from guandan_engine.computer.coach import Slip
from guandan_engine.computer.reasons import Reason, reason_for
from guandan_engine.events import Phase
from guandan_engine.moves import Move, Pass
from guandan_engine.suggest import breaks_lock
from guandan_engine.view import SeatView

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
_NEIGHBOURS = {1: N_("the next player"), 2: N_("your partner"), 3: N_("the player before you")}


def move_text(t: Translator, move: Move, level: Level) -> str:
    if isinstance(move, Play):
        return play_text(t, move, level)
    return t("pass") if isinstance(move, Pass) else card_text(t, move.card, level)


def hint_text(t: Translator, table: TableView, move: Move, choice: int) -> str:
    """`choice` is 1 for the best move."""
    view = table.view
    if breaks_lock(move, view, table.arrangement.locked):
        reason = t("it breaks a locked group")
    else:
        reason = t(_REASONS[reason_for(view, move, table.groups)])
    said = {"move": move_text(t, move, view.level), "reason": reason}
    return t("💡 {move}: {reason}.", **said) if choice == 1 else t("💡 Choice {n}, {move}: {reason}.", n=choice, **said)


def review_screen(t: Translator, number: int, level: Level, slips: list[Slip]) -> Screen:
    title = "<b>" + t("🎓 Review of deal {n} · level {level}", n=number, level=rank_text(t, level)) + "</b>"
    if not slips:
        return Screen(title + "\n" + t("Nothing stood out: the computer finds no costly choice of yours."))
    note = t("The computer saw only what you could see. Its figures are estimates, not facts.")
    return Screen("\n\n".join([title, *(_slip(t, slip) for slip in slips), f"<i>{note}</i>"]))


def _slip(t: Translator, slip: Slip) -> str:
    view, level = slip.view, slip.view.level
    after, partner, before = (view.counts[seat_after(view.seat, step)] for step in (1, 2, 3))
    lines = [
        _situation(t, view),
        t(
            "Cards left: next {after}, partner {partner}, previous {before}",
            after=after,
            partner=partner,
            before=before,
        ),
        hand_text(t, Layout(HandArrangement(view.hand), level)),
        t("You: {move}", move=move_text(t, slip.made, level)),
        t("Computer: {move}", move=move_text(t, slip.better, level)),
        t("Estimated cost: about {n} levels", n=f"{slip.cost:.1f}"),
    ]
    return "\n".join(lines)


def _situation(t: Translator, view: SeatView) -> str:
    deal = view.deal
    if deal.phase is Phase.RETURN:
        giver = payer_to(view.seat, deal.tribute)
        return t("<b>Return</b> to {who}", who=t(_NEIGHBOURS[(giver - view.seat) % 4]))
    trick = "<b>" + t("Trick {n}", n=len(deal.tricks) + 1) + "</b> · "
    if deal.top is None:
        return trick + t("your lead")
    who = t(_NEIGHBOURS[(deal.top.seat - view.seat) % 4])
    return trick + t("{play} from {who}", play=play_text(t, deal.top.play, view.level), who=who)
