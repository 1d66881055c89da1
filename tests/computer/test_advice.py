from random import Random

import pytest
from msgspec.structs import replace

from guandan_bot.locales import LANGUAGES, words
from guandan_bot.wording.coach import FACTS, evidence_lines, fact_text, move_label
from guandan_engine.computer import steady
from guandan_engine.computer.advice import Clue, Flaw, Milestone, Odds, Position, advise, clue_for, flaws, merits
from guandan_engine.computer.analysis import Analysis, Choice, Playouts
from guandan_engine.computer.reasons import Reason
from guandan_engine.deal import legal_moves
from guandan_engine.events import Phase
from guandan_engine.moves import Pass
from guandan_engine.rules import PRESETS
from guandan_engine.view import seat_view
from tests.computer.fact_checks import CHECKS, COMPARISONS, ESTIMATES, Case
from tests.engine.positions import any_move, holding, steps
from tests.hands import after, deal_from, play_of

MANY = "♠3 ♦3 ♣4 ♦6 ♣6 ♠7 ♣9 ♦9 ♣J ♥J ♦Q ♣K ♥A"
NO_SEARCH = Analysis(())


def mostly_steady(view, rng):
    return (any_move if rng.random() < 0.15 else steady.choose)(view, rng)


def positions(seeds, deals=3):
    for seed in seeds:
        for match, _ in steps(list(PRESETS.values())[seed % 3], seed, deals, mostly_steady):
            if match.deal.due and not match.offered:
                yield match, seat_view(match, match.deal.due[0])


def some_moves(view, rng):
    moves = legal_moves(view)
    return dict.fromkeys([steady.choose(view, rng), *rng.sample(moves, min(len(moves), 3))])


def guesses_at(match, seat, rng):
    """Near the truth, so that some things are probable and few are sure."""
    guesses = []
    for _ in range(20):
        hands = [list(hand) for hand in match.hands]
        others = [hand for other, hand in enumerate(hands) if other != seat and hand]
        for _ in range(2):
            one, two = rng.choice(others), rng.choice(others)
            i, j = rng.randrange(len(one)), rng.randrange(len(two))
            one[i], two[j] = two[j], one[i]
        guesses.append(tuple(map(tuple, hands)))
    return guesses


@pytest.mark.slow
def test_every_fact_that_is_stated_is_true_of_its_position():
    rng, seen = Random(0), set()
    for match, view in positions(range(6)):
        position, moves = Position(view), list(some_moves(view, rng))
        for move in moves:
            case = Case(match, view.seat, move)
            for fact in filter(None, [*merits(position, move), *flaws(position, move), clue_for(position, move)]):
                assert CHECKS[fact.kind](case, fact), (fact, move, view.hand, view.deal.top)
                seen.add(fact.kind)
        flaw = advise(position, moves[0], NO_SEARCH, moves[-1]).flaw
        if flaw and flaw.kind in COMPARISONS:
            assert COMPARISONS[flaw.kind](case, Case(match, view.seat, moves[0]), flaw), (flaw, moves)
            seen.add(flaw.kind)
    assert seen == {*CHECKS, *COMPARISONS}


@pytest.mark.slow
def test_every_estimate_is_the_share_of_the_guesses_that_bear_it_out():
    rng, seen = Random(0), set()
    for match, view in positions(range(4)):
        if view.deal.phase is not Phase.PLAY:
            continue
        position, guesses = Position(view), guesses_at(match, view.seat, rng)
        for move in (steady.choose(view, rng), any_move(view, rng)):
            advice = advise(position, move, Analysis((), tuple(guesses)))
            for fact in (fact for fact in (*advice.reasons, advice.clue) if fact and fact.kind not in CHECKS):
                case = Case(match, view.seat, move)
                assert sum(ESTIMATES[fact.kind](case, fact, hands) for hands in guesses) / 20 == fact.share >= 0.7
                assert "estimate" in fact_text(words("en"), view, fact).lower()
                assert clue_for(position, move, guesses[:15]) is None
                seen.add(fact.kind)
    assert seen == set(ESTIMATES)


def test_everything_that_can_be_said_has_a_check_and_words():
    unsaid = {Reason.JUDGEMENT, Reason.CHEAPEST_ANSWER}
    assert set(FACTS) == {*Reason, *Flaw, *Clue} - unsaid
    assert set(FACTS) == {*CHECKS, *COMPARISONS, *ESTIMATES, Reason.PLAYS_OUT_BETTER}


@pytest.mark.slow
def test_no_advice_depends_on_a_count_that_is_not_announced():
    rng = Random(0)
    for _, view in positions([1], deals=2):
        known = (view.seat, *view.deal.announced)
        counts = tuple(count if seat in known else rng.randint(1, 3) for seat, count in enumerate(view.counts))
        move, other = any_move(view, rng), any_move(view, rng)
        masked = Position(replace(view, counts=counts))
        assert advise(masked, move, NO_SEARCH, other) == advise(Position(view), move, NO_SEARCH, other)


@pytest.mark.parametrize(
    ("hands", "moves", "said"),
    [
        ("M | M | M | M", ["♣4", "♠7"], "顺掉一手，不拆牌"),
        ("M | M | M | M", ["♣4", "♣K"], "顶下家，不让他轻松顺牌"),
        ("bj M | M | M | M", ["♣4"], "有 大王 可以回手"),
        ("M | ♠4 ♦5 ♣6 ♥7 ♠8 | M | M", ["♠7", "pass"], "没有现成的牌可跟，不想拆 顺4-8"),
        ("M | ♠4 ♦4 ♣4 ♥4 ♠3 ♠5 ♠6 ♦9 | M | M", ["♥A", "pass"], "留炸，手里还有4手牌，现在炸太早"),
        ("♠7 | M | M | M", ["♠7", "pass", "pass"], "对家走完了，没人压就由你接风"),
        (
            "♠3 ♠A ♠5 ♠8 ♠J | M | ♠4 ♠9 | M",
            ["♠3", "pass", "♠4", "pass", "♠A", *["pass"] * 3, "♠5"],
            "送对家，他正好剩1张",
        ),
    ],
)
def test_the_first_reason_is_the_one_that_a_player_would_give(hands, moves, said):
    match = after(deal_from(hands.replace("M", MANY)), *moves[:-1])
    view, move = seat_view(match, match.deal.due[0]), Pass() if moves[-1] == "pass" else play_of(moves[-1])
    assert fact_text(words("zh_Hans"), view, advise(Position(view), move, NO_SEARCH).reasons[0]) == said


def played_out(first, one_two=0.2, deals=96):
    return Playouts(deals, first / 2, first, one_two, 0.1, 0.2, 0.3)


KING = play_of("♠K")


@pytest.mark.parametrize(
    ("advised", "other", "lead", "odds"),
    [
        (played_out(0.72), played_out(0.41), 0.3, Odds(Milestone.FIRST, 7, KING, 4)),
        (played_out(0.7, 0.5), played_out(0.65, 0.2), 0.3, Odds(Milestone.ONE_TWO, 5, KING, 2)),
        (played_out(0.56), played_out(0.54), 0.05, Odds(Milestone.FIRST, 6)),
        (played_out(0.4), played_out(0.7), 0.3, Odds(Milestone.FIRST, 4)),
        (played_out(0.6, deals=16), played_out(0.4, deals=16), 0.3, Odds(Milestone.FIRST, 6)),
        (played_out(0.5), played_out(0.55), 0.6, Odds(Milestone.FIRST, 5)),
        (played_out(0.9, deals=8), played_out(0.1, deals=8), 0.3, None),
    ],
)
def test_figures_stand_side_by_side_only_where_they_bear_the_advice_out(advised, other, lead, odds):
    view = holding("♠4 ♦5 ♠K", over="♠7")
    advice = advise(Position(view), Pass(), Analysis((Choice(Pass(), lead, advised), Choice(KING, 0, other))))
    assert advice.odds == odds
    assert [fact.kind for fact in advice.reasons] == [Reason.PLAYS_OUT_BETTER] * bool(odds and odds.other_tenths)
    for language in LANGUAGES if odds else ():
        (line,) = evidence_lines(words(language), view, advice)
        assert any(word in line for word in ("estimate", "估计", "估計"))


def test_a_review_gives_both_figures_and_says_when_they_are_too_close():
    view = holding("♠4 ♦5 ♠K", over="♠7")
    analysis = Analysis((Choice(KING, 0.5, played_out(0.44)), Choice(Pass(), 0, played_out(0.52))))
    (line,) = evidence_lines(words("en"), view, advise(Position(view), KING, analysis, Pass()))
    assert line.endswith("goes out first, about 4 in 10 with K, about 5 in 10 with pass: too close to tell.")


@pytest.mark.parametrize(
    ("best", "second", "said"),
    [
        ((0.05, 0.54), (0, 0.56), ["🎲 试打估计我方头游约6成，和“K”差别不大。"]),
        ((0.3, 0.4), (0, 0.7), ["🎲 试打估计我方头游约7成，和“K”差别不大。"]),
        ((0.3, 0.7), (0, 0.4), ["🎲 试打估计我方头游：“不出”约4成，“K”约7成。"]),
        ((0.6, 0.5), (0, 0.56), ["📉 估计比“K”亏 0.6 级左右。"]),
        ((0.8, 0.5), (0, None), ["📉 估计比“K”亏 0.8 级左右。"]),
        ((0, None), (0, None), []),
    ],
)
def test_a_later_hint_says_how_it_stands_to_the_first(best, second, said):
    view = holding("♠4 ♦5 ♠K", over="♠7")
    choices = (
        Choice(move, value, first and played_out(first))
        for move, (value, first) in {KING: best, Pass(): second}.items()
    )
    assert evidence_lines(words("zh_Hans"), view, advise(Position(view), Pass(), Analysis(tuple(choices)))) == said


def test_once_an_opponent_is_out_the_figures_tell_a_small_loss_from_a_larger_one():
    view = seat_view(after(deal_from(f"♠7 | ♠4 ♦5 ♠K | {MANY} | {MANY}"), "♠7"), 1)
    king, passing = (Playouts(96, 0, 0, 0, 0.1, 0.2, last) for last in (0.3, 0.7))
    analysis = Analysis((Choice(KING, -1.4, king), Choice(Pass(), -1.8, passing)))
    assert advise(Position(view), KING, analysis).odds == Odds(Milestone.TEAM_NOT_LAST, 7, Pass(), 3)


def test_even_the_first_hint_says_that_it_breaks_up_a_bomb():
    for eights, flaw in ("♠8 ♦8 ♣8 ♥8", Flaw.BREAKS), ("♠8 ♠8 ♦8 ♣8 ♥8", None):
        advice = advise(Position(holding(f"{eights} ♠3 ♦5", over="♠7")), play_of("♠8"), NO_SEARCH)
        assert (advice.flaw and advice.flaw.kind) is flaw


def test_nothing_is_said_for_a_move_that_misses_going_out():
    out, single = play_of("♠A ♦A"), play_of("♠A")
    analysis = Analysis((Choice(out, 1, played_out(0.9)), Choice(single, 0.95, played_out(0.9))))
    advice = advise(Position(holding("♠A ♦A")), single, analysis)
    assert (advice.reasons, advice.flaw.kind, advice.odds) == ((), Flaw.MISSES_OUT, None)


@pytest.mark.parametrize(("last_card", "can_retake"), [("♠Q", False), ("♠3", True)])
def test_winning_the_lead_back_is_no_reason_when_an_opponent_probably_goes_out(last_card, can_retake):
    match = deal_from(f"♠8 ♦9 ♦A bj | {MANY} | {MANY} | ♠4 {last_card}", leader=3)
    match = after(match, "♠4", "♦A", "pass", "pass", "pass")
    advice = advise(Position(seat_view(match, 0)), play_of("♠8"), Analysis((), (match.hands,) * 16))
    assert (advice.clue is not None and advice.clue.kind is Clue.CAN_GO_OUT) != can_retake
    assert (Reason.CAN_RETAKE in [fact.kind for fact in advice.reasons]) == can_retake


def test_a_group_that_a_pass_keeps_is_named_once():
    position = Position(holding("♠4 ♦5 ♣6 ♥7 ♠8", over="♦7"))
    advice = advise(position, Pass(), NO_SEARCH, play_of("♠8"))
    assert ([fact.kind for fact in advice.reasons], advice.flaw) == ([Reason.KEEPS_GROUPS], None)


def test_a_flaw_does_not_say_the_reason_again():
    view = seat_view(after(deal_from(" | ".join([MANY] * 4)), "♣4"), 1)
    advice = advise(Position(view), play_of("♠7"), NO_SEARCH, Pass())
    assert ([fact.kind for fact in advice.reasons], advice.flaw) == ([Reason.SHEDS], None)


def test_a_full_house_that_is_kept_is_named_with_its_lowest_pair():
    position = Position(holding("♠3 ♦3 ♣3 ♠5 ♦5 ♠9 ♦9 ♠Q ♦Q ♠A ♦A ♣A"))
    (reason,) = advise(position, play_of("♠3 ♦3 ♣3 ♠5 ♦5"), NO_SEARCH).reasons
    assert fact_text(words("zh_Hans"), position.view, reason) == "有 AAA带99 可以回手"


@pytest.mark.parametrize(("cards", "label"), [("♠2", "☆2♠\ufe0f"), ("♥2", "★2♥\ufe0f"), ("♠2 ♦2", "对☆2"), ("♠3", "3")])
def test_a_level_card_keeps_its_mark_in_a_sentence(cards, label):
    assert move_label(words("zh_Hans"), play_of(cards), holding("♠3").level) == label
