"""The review of a deal."""

from guandan_bot.chat.screens.hand.layout import Layout, hand_text
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.wording.cards import play_text, rank_text
from guandan_bot.wording.hints import move_text
from guandan_bot.wording.story import payer_to
from guandan_engine.cards import Level, seat_after
from guandan_engine.computer.coach import Slip
from guandan_engine.events import Phase
from guandan_engine.view import SeatView

_NEIGHBOURS = {1: N_("the next player"), 2: N_("your partner"), 3: N_("the player before you")}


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
