"""The review of a deal."""

from guandan_bot.coach.reviews import Review
from guandan_bot.locales import Translator
from guandan_bot.wording.advice import evidence_lines, fact_text, move_label, neighbour, reasons_text
from guandan_bot.wording.cards import play_text, rank_text
from guandan_bot.wording.hints import move_text
from guandan_bot.wording.story import payer_to
from guandan_engine.cards import seat_after
from guandan_engine.computer.advice import Fact
from guandan_engine.computer.review import AS_GOOD, Moment, Verdict
from guandan_engine.events import Phase
from guandan_engine.view import SeatView


def title(t: Translator, review: Review) -> str:
    return t("🎓 Review of deal {n} · level {level}", n=review.number, level=rank_text(t, review.level))


def summary_lines(t: Translator, review: Review) -> list[str]:
    if review.accuracy is None:
        lines = [t("🎯 Too few choices for an accuracy.")]
    else:
        lines = [t("🎯 Accuracy about <b>{percent}%</b>, over {n} choices", percent=review.accuracy, n=review.choices)]
    if all(moment.verdict is not Verdict.SLIP for moment in review.moments):
        lines.append(t("Nothing stood out: the computer finds no costly choice of yours."))
    if any(moment.is_played_to_pass for moment in review.moments):
        stakes = t(
            "Playing to pass {goal}: the estimates count passing it as 3 levels, and a win that falls short as half.",
            goal=rank_text(t, review.level),
        )
        lines.append(stakes)
    return lines


def caveat(t: Translator) -> str:
    return t("The computer saw only what you could see. Its figures are estimates, not facts.")


def heading(t: Translator, moment: Moment, number: int) -> str:
    if moment.verdict is Verdict.BEST:
        return t("{n}. ⭐ Your best move", n=number)
    if moment.verdict is Verdict.SOUND:
        return t("{n}. ✅ A turning point, well played", n=number)
    return t("{n}. ⚠️ Turning point", n=number)


def situation_lines(t: Translator, view: SeatView) -> list[str]:
    deal = view.deal
    if deal.phase is Phase.RETURN:
        return [t("<b>Return</b> to {who}", who=neighbour(t, view, payer_to(view.seat, deal.tribute)))]
    turn = t("your lead")
    if deal.top:
        turn = t(
            "{play} from {who}", play=play_text(t, deal.top.play, view.level), who=neighbour(t, view, deal.top.seat)
        )
    after, partner, before = (view.counts[seat_after(view.seat, step)] for step in (1, 2, 3))
    return [
        t("Trick {n}", n=len(deal.tricks) + 1) + " · " + turn,
        t(
            "Cards left: next {after}, partner {partner}, previous {before}",
            after=after,
            partner=partner,
            before=before,
        ),
    ]


def _price_to_tell(moment: Moment) -> Fact | None:
    """The bomb that the better move breaks up, unless a reason has named it already."""
    price, reasons = moment.advice.price, moment.advice.reasons
    # Praise with a price and no reason would read as blame.
    if moment.verdict is not Verdict.SLIP and not reasons:
        return None
    return price if price and all(fact.play != price.play for fact in reasons) else None


def verdict_lines(t: Translator, moment: Moment) -> list[str]:
    """The move that was made, set against the other."""
    view, advice, level = moment.view, moment.advice, moment.view.level
    is_slip, levels = moment.verdict is Verdict.SLIP, f"{moment.gap:.1f}"
    worse = moment.made if is_slip else moment.other
    lines = [t("You: {move}", move=move_text(t, moment.made, level))]
    if is_slip:
        lines.append(t("Computer: {move}", move=move_text(t, moment.other, level)))
    if advice.reasons:
        why = reasons_text(t, view, advice)
        lines.append("👍 " + t("{move}: {why}.", move=move_label(t, advice.move, level), why=why))
    if price := _price_to_tell(moment):
        lines.append("⚖️ " + t("Its price: {why}.", why=fact_text(t, view, price)))
    if advice.flaw and moment.gap >= AS_GOOD:
        why = fact_text(t, view, advice.flaw)
        lines.append("👎 " + t("{move}: {why}.", move=move_label(t, worse, level), why=why))
    if is_slip and not (advice.reasons or advice.flaw):
        lines.append(t("I find no plain reason, so treat this one with care."))
    # One move's figure says nothing about a choice between two.
    is_compared = advice.odds is not None and advice.odds.other is not None and moment.gap > 0
    lines += evidence_lines(t, view, advice._replace(odds=advice.odds if is_compared else None, behind=None))
    if is_slip:
        lines.append(t("Estimated cost: about {n} levels", n=levels))
    elif moment.gap >= AS_GOOD:
        lines.append(t("Estimated gain over {move}: about {n} levels", move=move_label(t, worse, level), n=levels))
    return lines
