"""The coach's hints and reviews in players' words. An estimate always says that it is one."""

from guandan_bot.coach import DealReview, Hint
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.view import HandView
from guandan_bot.wording.cards import card_text, label_in_sentence, play_text, rank_text
from guandan_bot.wording.story import payer_to
from guandan_engine.cards import Level, Seat, rank_of, seat_after
from guandan_engine.combos import Kind, Play
from guandan_engine.computer.advice import Advice, Clue, Fact, Flaw, Milestone, Odds, Reason
from guandan_engine.computer.review import AS_GOOD, Moment, Verdict
from guandan_engine.events import Phase
from guandan_engine.moves import Move, Pass
from guandan_engine.suggest import breaks_lock
from guandan_engine.view import SeatView

_NEIGHBOURS = {1: N_("the next player"), 2: N_("your partner"), 3: N_("the player before you")}

FACTS: dict[Reason | Flaw | Clue, str] = {
    Reason.GOES_OUT: N_("it takes you out"),
    Reason.PARTNER_WINNING: N_("your partner's play is winning"),
    Reason.TAKES_OVER: N_("your partner is out, and if nobody beats that play the lead is yours"),
    Reason.CANNOT_BEAT: N_("nothing you hold beats the play"),
    Reason.SAVES_BOMBS: N_("beating the play would cost a bomb, and this saves it"),
    Reason.TOO_EARLY_TO_BOMB: N_(
        "beating the play would cost a bomb, and with {n} other plays to go it is early for one"
    ),
    Reason.RIVAL_IS_FAR: N_("a bomb can wait, as {who} still has more than {n} cards"),
    Reason.KEEPS_GROUPS: N_("no whole pile follows, and this keeps {piles} together"),
    Reason.KEEPS_CONTROL: N_("it keeps {play} to win a lead later"),
    Reason.LEAVES_TO_PARTNER: N_("it leaves the trick to your partner, who is down to {cards}"),
    Reason.UNBEATABLE: N_("no cards still out can beat it"),
    Reason.ONLY_BOMB_BEATS: N_("only a bomb can beat it"),
    Reason.ONE_PLAY_LEFT: N_("the rest then goes in one play ({rest})"),
    Reason.ONLY_BOMBS_LEFT: N_("it leaves you just {rest}"),
    Reason.BLOCKS_OPPONENT: N_("it takes the trick from {who}, who is down to {cards}"),
    Reason.CONTESTS_LEAD: N_("it fights for the lead with {who}, who is down to {cards}"),
    Reason.HOLDS_OFF: N_("it is as high as you can go without touching a bomb"),
    Reason.DENIES_TAKEOVER: N_("{who} is out, and a pass may hand their partner the lead"),
    Reason.LAST_DEFENDER: N_("your partner has no turn to beat it, so it is up to you"),
    Reason.SHEDS: N_("it gets rid of these cards without needing a lead"),
    Reason.LOWEST_WHOLE: N_("it is your lowest answer that breaks nothing"),
    Reason.RAISES: N_("it is high, so the next player cannot follow cheaply"),
    Reason.SPLITS_HIGH: N_("splitting {piles} gives a high answer, to fight for the lead"),
    Reason.SPLITS_FREELY: N_("it splits {piles}, but once regrouped you have no more plays than now"),
    Reason.REGROUPS: N_("it splits {piles}, and the rest regroups into {rest}"),
    Reason.BOMBS_TO_LEAD: N_("it fights for the lead, with just {rest} to go"),
    Reason.SPARE_BOMB: N_("it fights for the lead, and you still have {rest}"),
    Reason.FEEDS_PARTNER: N_("it may feed your partner, who has just {cards} left"),
    Reason.TOO_MANY_TO_FOLLOW: N_("{who} has just {cards} left, too few to follow it"),
    Reason.AVOIDS_COUNT: N_("{who} has {cards} left, and cannot go out by following it"),
    Reason.CAN_RETAKE: N_("you keep {play} to win the lead back"),
    Reason.OPPONENTS_PASSED: N_("the other side has passed on this kind before"),
    Reason.PARTNER_LED: N_("it is the kind that your partner last led"),
    Reason.LONG_GROUP: N_("it gets rid of {cards} at once"),
    Reason.WEAKEST: N_("it is your weakest of its kind, and the hardest to lose by following"),
    Reason.KEEPS_TAIL: N_("your lowest, {play}, can go last"),
    Reason.WHOLE_GROUP: N_("it leaves your other groups whole"),
    Reason.HIGHEST_CARD: N_("tribute is your highest card"),
    Reason.SPARE_CARD: N_("it is a lone card that no group needs"),
    Reason.HELPS_PARTNER: N_("it goes to your partner, and is the highest lone card that you may give"),
    Reason.CHEAP_RETURN: N_("it costs no bomb, and the rest regroups into {rest}"),
    Reason.OTHER_SPLIT: N_("it is a whole group in another good split of your hand"),
    Reason.SPLITS_CHEAPLY: N_("no whole pile answers, and splitting {piles} costs only one more play once regrouped"),
    Reason.NEEDS_A_BOMB: N_("nobody can stop that play without a bomb"),
    Reason.PARTNER_MAY_ANSWER: N_("leave it to your partner, who can probably follow (an estimate: {chance})"),
    Reason.LIKELY_TO_HOLD: N_("the other side probably needs a bomb to beat it (an estimate: {chance})"),
    Reason.PLAYS_OUT_BETTER: N_("it did clearly better when the deal was played out"),
    Reason.UNLIKELY_TO_FOLLOW: N_("{who} has {cards} left, but probably cannot go out on it (an estimate: {chance})"),
    Reason.UNLIKELY_ONE_PLAY: N_("{who} has just {cards} left, but probably not as one play (an estimate: {chance})"),
    Reason.PARTNER_MAY_GO_OUT: N_("your partner can probably go out on it (an estimate: {chance})"),
    Reason.CANNOT_STOP: N_("those are probably a bomb that you cannot beat (an estimate: {chance})"),
    Reason.LOST_EITHER_WAY: N_("with every move played out, {lost}"),
    Reason.BOMB_FALLS_SHORT: N_("{other} would still leave you {rest}"),
    Reason.SAFETY_BREAKS: N_("{other} would break up {piles}"),
    Reason.SAFETY_DOES_WORSE: N_("{other} did worse when played out"),
    Reason.SAFETY_IS_NO_BETTER: N_("{other} was not clearly better when played out"),
    Flaw.MISSES_OUT: N_("your whole hand could have gone in one play"),
    Flaw.LETS_OUT: N_("{who} has just {cards} left, and may go out on it"),
    Flaw.BREAKS: N_("it breaks up {piles}"),
    Flaw.OVERTAKES_PARTNER: N_("it spends strength on your own partner's play"),
    Flaw.SPENDS_BOMB: N_("it spends a bomb with {plays} still to go"),
    Flaw.SPENDS_WILD: N_("it spends a wild card on an ordinary play"),
    Flaw.SPENDS_CONTROL: N_("it spends a high play, and leaves {play} behind"),
    Flaw.LETS_RUN: N_("{who} has just {cards} left, and may get away"),
    Flaw.MISSES_SHED: N_("it misses a chance to get rid of {play}"),
    Flaw.GIVES_LEAD: N_("your partner has no turn to beat the play, so it gives up the trick"),
    Flaw.STRANDS_PARTNER: N_("your partner has just {cards} left, and cannot follow it"),
    Flaw.KEEPS_WEAKEST: N_("it leaves your weaker {play} in hand"),
    Flaw.LEAVES_MORE: N_("it leaves you {plays} more to get rid of"),
    Flaw.OVERPAYS: N_("it is higher than was needed"),
    Flaw.LEADS_HIGH: N_("it spends a high play that could have won a lead back"),
    Clue.WAS_GIVEN: N_("Certain: {who} still holds the {card} from the tribute."),
    Clue.REFUSED_WITH: N_("Certain: {who} still holds a {card} that refused the tribute."),
    Clue.ONLY_HOLDER: N_("Certain: {who} holds {card}, as nobody else has cards."),
    Clue.HOLDS_JOKER: N_("Estimate: {who} holds a big joker ({chance})."),
    Clue.CAN_GO_OUT: N_("Estimate: {who} can go out on it ({chance})."),
    Clue.ENDS_ON_BOMB: N_("Estimate: {who} has just a bomb left, which beats this and any ordinary play ({chance})."),
    Clue.PARTNER_CAN_FOLLOW: N_("Estimate: your partner can follow ({chance})."),
    Clue.CANNOT_FOLLOW: N_("Estimate: the other side cannot beat it without a bomb ({chance})."),
    Clue.HAS_BOMB: N_("Estimate: the other side has a bomb that beats it ({chance})."),
    Clue.HAS_NO_BOMB: N_("Estimate: the other side has no bomb that beats it ({chance})."),
}
_GOALS = {
    Milestone.FIRST: N_("your side goes out first"),
    Milestone.ONE_TWO: N_("your side finishes 1-2"),
    Milestone.NOT_ONE_TWO_DOWN: N_("you escape a 1-2 loss"),
    Milestone.NOT_LAST: N_("you are not last"),
    Milestone.TEAM_NOT_LAST: N_("neither of you is last"),
}
_LOSSES = {
    Milestone.FIRST: N_("your side hardly ever goes out first"),
    Milestone.ONE_TWO: N_("your side hardly ever finishes 1-2"),
    Milestone.NOT_ONE_TWO_DOWN: N_("you hardly ever escape a 1-2 loss"),
    Milestone.NOT_LAST: N_("you are nearly always last"),
    Milestone.TEAM_NOT_LAST: N_("one of you is nearly always last"),
}
# After a fact that has named the safer move.
_OF_THE_SAME_MOVE: dict[object, str] = {
    Reason.SAFETY_DOES_WORSE: N_("it did worse when played out"),
    Reason.SAFETY_IS_NO_BETTER: N_("it was not clearly better when played out"),
}
# These state the risk themselves.
_OF_A_SMALL_RISK = (Reason.UNLIKELY_TO_FOLLOW, Reason.UNLIKELY_ONE_PLAY)
# These hold however the hand is laid out.
_OF_NO_PILE = (Reason.GOES_OUT, Reason.CANNOT_BEAT, Reason.PARTNER_WINNING, Reason.TAKES_OVER, Reason.HIGHEST_CARD)
# More piles than this are counted instead.
_MOST_NAMED = 3


def neighbour(t: Translator, view: SeatView, seat: Seat) -> str:
    return t(_NEIGHBOURS[(seat - view.seat) % 4])


def fact_text(t: Translator, view: SeatView, fact: Fact) -> str:
    return t(
        FACTS[fact.kind],
        who="" if fact.seat is None else neighbour(t, view, fact.seat),
        n=fact.number,
        cards=t.plural("{n} card", "{n} cards", fact.number),
        plays=_plays(t, fact.number),
        play=move_label(t, fact.play, view.level) if fact.play else "",
        card=card_text(t, fact.card, view.level) if fact.card else "",
        piles=_piles(t, fact.piles, view.level),
        rest=_piles(t, fact.rest, view.level) if len(fact.rest) <= _MOST_NAMED else _counted(t, fact.rest),
        other=move_label(t, fact.other, view.level) if fact.other else "",
        lost=t(_LOSSES[fact.goal]) if fact.goal else "",
        chance="" if fact.share is None else _chance(t, round(10 * fact.share)),
    )


def reasons_text(t: Translator, view: SeatView, advice: Advice) -> str:
    """Word the reasons, after the risk that they answer. It is empty if there is neither."""
    reasons, texts = advice.reasons, [fact_text(t, view, fact) for fact in advice.reasons]
    if len(reasons) > 1 and reasons[1].kind in _OF_THE_SAME_MOVE:
        texts[1] = t(_OF_THE_SAME_MOVE[reasons[1].kind])
    if any(fact.kind in _OF_A_SMALL_RISK for fact in reasons):
        return _in_turn(t, texts)
    why = t("{first}, and {second}", first=texts[0], second=texts[1]) if len(texts) > 1 else "".join(texts)
    risk = fact_text(t, view, advice.risk) if advice.risk else ""
    return t("{risk}, but {why}", risk=risk, why=why) if risk and why else risk or why


def _in_turn(t: Translator, clauses: list[str]) -> str:
    """Join the clauses that are not empty."""
    first, *more = [clause for clause in clauses if clause] or [""]
    return t("{first}; {second}", first=first, second=_in_turn(t, more)) if more else first


def evidence_lines(t: Translator, view: SeatView, advice: Advice) -> list[str]:
    lines = ["🔎 " + fact_text(t, view, advice.clue)] if advice.clue else []
    if advice.odds:
        lines.append("🎲 " + _odds_text(t, view.level, advice.move, advice.odds))
    elif advice.behind:
        other, levels = move_label(t, advice.behind[0], view.level), f"{advice.behind[1]:.1f}"
        lines.append("📉 " + t("Estimate: about {n} levels worse than {other}.", n=levels, other=other))
    return lines


def move_label(t: Translator, move: Move, level: Level) -> str:
    """Name a move in a sentence. A level card keeps its mark, or a 3 that wins the lead back reads as nonsense."""
    if not isinstance(move, Play):
        return move_text(t, move, level)
    return label_in_sentence(t, move, level)


def _odds_text(t: Translator, level: Level, move: Move, odds: Odds) -> str:
    if odds.tenths is None:
        assert odds.other is not None
        return t("The playouts do not settle it against {other}.", other=move_label(t, odds.other, level))
    said = {"goal": t(_GOALS[odds.goal]), "chance": _chance(t, odds.tenths)}
    if odds.other is None:
        return t("Playout estimate: {goal}, {chance}.", **said)
    said["other"] = move_label(t, odds.other, level)
    if odds.other_tenths is None:
        return t("Playout estimate: {goal}, {chance}. A close call with {other}.", **said)
    said |= {"move": move_label(t, move, level), "theirs": _chance(t, odds.other_tenths)}
    if odds.close:
        return t("Playout estimate: {goal}, {chance} with {move}, {theirs} with {other}: too close to tell.", **said)
    return t("Playout estimate: {goal}, {chance} with {move}, {theirs} with {other}.", **said)


def _chance(t: Translator, tenths: int) -> str:
    """Word a chance, never as certain, which no sample can show."""
    if tenths in (0, 10):
        return t("over 9 in 10") if tenths else t("under 1 in 10")
    return t("about {n} in 10", n=tenths)


def _piles(t: Translator, piles: tuple[Play, ...], level: Level) -> str:
    """Name some piles. A single is called one, or "just 3" would read as a count."""
    labels = ((move_label(t, pile, level), pile.kind is Kind.SINGLE) for pile in piles)
    return t(", ").join(t("a single {card}", card=label) if is_single else label for label, is_single in labels)


def _counted(t: Translator, rest: tuple[Play, ...]) -> str:
    bombs = sum(play.is_bomb for play in rest)
    plays = len(rest) - bombs
    if plays and bombs:
        return t("{plays} and {bombs}", plays=_plays(t, plays), bombs=_bombs(t, bombs))
    return _bombs(t, bombs) if bombs else _plays(t, plays)


def _plays(t: Translator, n: int) -> str:
    return t.plural("{n} play", "{n} plays", n)


def _bombs(t: Translator, n: int) -> str:
    return t.plural("{n} bomb", "{n} bombs", n)


def move_text(t: Translator, move: Move, level: Level) -> str:
    if isinstance(move, Play):
        return play_text(t, move, level)
    return t("pass") if isinstance(move, Pass) else card_text(t, move.card, level)


def hint_lines(t: Translator, hand: HandView, hint: Hint, *, by_rank: bool = False) -> list[str]:
    """Return the move with its reason, and then any evidence. `by_rank` is the reader's setting for their hand."""
    view, choice, advice = hand.view, hint.choice, hint.advice
    said = {"move": move_text(t, advice.move, view.level), "reason": _reason(t, hand, hint)}
    head = t("💡 {move}: {reason}.", **said) if choice == 1 else t("💡 Choice {n}, {move}: {reason}.", n=choice, **said)
    unshown = _unshown_piles(t, hand, advice) if hand.arrangement.is_by_rank(by_rank) else []
    source = [t("⏳ This hint is by the steady bot, as the coach is warming up or busy.")] if hint.by_steady else []
    return [head, *source, *evidence_lines(t, view, advice), *unshown]


def _unshown_piles(t: Translator, hand: HandView, advice: Advice) -> list[str]:
    """Name the piles that the reasons count on, where a hand in rank order does not show them."""
    level = hand.view.level
    piles = (pile.play for pile in hand.arrangement.piles(level, by_rank=False) if pile.play and not pile.own)
    mixed = tuple(play for play in piles if len(set(map(rank_of, play.cards))) > 1)
    if not mixed or any(fact.kind in _OF_NO_PILE for fact in advice.reasons):
        return []
    return ["🗂 " + t("Counted as piles: {piles}.", piles=_piles(t, mixed, level))]


def _reason(t: Translator, hand: HandView, hint: Hint) -> str:
    view, advice = hand.view, hint.advice
    if breaks_lock(advice.move, view, hand.arrangement.locked):
        return _in_turn(t, [t("it breaks a locked group"), *_costs(t, view, advice.cut, advice.risk)])
    reason, flaw = reasons_text(t, view, advice), advice.flaw
    # A reason that names what a bomb leaves has told its cost.
    if flaw and not any(fact.rest and fact.rest == flaw.rest for fact in advice.reasons):
        cost = fact_text(t, view, flaw)
        is_praise = advice.reasons and not advice.risk
        reason = t("{reason}, but {cost}", reason=reason, cost=cost) if is_praise else _in_turn(t, [reason, cost])
    elif advice.is_better and not advice.reasons:
        reason = _in_turn(t, [reason, t("I find no plain reason for it")])
    return _in_turn(t, [reason, *_costs(t, view, advice.price)]) or t("I find no plain reason for it")


def _costs(t: Translator, view: SeatView, *facts: Fact | None) -> list[str]:
    return [fact_text(t, view, fact) for fact in facts if fact]


def title(t: Translator, review: DealReview) -> str:
    return t("🎓 Review of deal {n} · level {level}", n=review.number, level=rank_text(t, review.level))


def summary_lines(t: Translator, review: DealReview) -> list[str]:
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
    if any(moment.is_multiplied for moment in review.moments):
        lines.append(t("Big bombs multiply the points here, and the estimates allow for that."))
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
        play, who = play_text(t, deal.top.play, view.level), neighbour(t, view, deal.top.seat)
        turn = t("{play} from {who}", play=play, who=who)
    after, partner, before = (view.counts[seat_after(view.seat, step)] for step in (1, 2, 3))
    counts = t(
        "Cards left: next {after}, partner {partner}, previous {before}", after=after, partner=partner, before=before
    )
    return [t("Trick {n}", n=len(deal.tricks) + 1) + " · " + turn, counts]


def verdict_lines(t: Translator, moment: Moment) -> list[str]:
    """Set the move that was made against the other."""
    view, advice, level = moment.view, moment.advice, moment.view.level
    is_slip, levels = moment.verdict is Verdict.SLIP, f"{moment.gap:.1f}"
    worse = moment.made if is_slip else moment.other
    lines = [t("You: {move}", move=move_text(t, moment.made, level))]
    if is_slip:
        lines.append(t("Computer: {move}", move=move_text(t, moment.other, level)))
    if advice.reasons:
        why = reasons_text(t, view, advice)
        lines.append("👍 " + t("{move}: {why}.", move=move_label(t, advice.move, level), why=why))
    # Praise with a price and no reason would read as blame.
    if (is_slip or advice.reasons) and (
        costs := _costs(t, view, None if advice.reasons else advice.risk, advice.price)
    ):
        lines.append("⚖️ " + t("Its price: {why}.", why=_in_turn(t, costs)))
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
