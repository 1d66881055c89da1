"""How often a hint has no concrete reason, what accuracy each kind of player gets, and whether the puzzles are sound.

    python -m benchmarks.coach [--deals N] [--hints N] [--puzzles N] [--seed N]

Hints are asked at a random sample of the real choices in whole matches, with tribute. One seat in each is `steady`, one
is `easy` and two are `strong`, so that the positions are not only the network's own. A forced move is no choice.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean, median

from benchmarks.soundness import check_puzzles
from guandan_bot.computer.worker import unsearched
from guandan_engine.computer import easy, master, review, steady, strong
from guandan_engine.computer.advice import Position, advise
from guandan_engine.computer.strengths import Chooser
from guandan_engine.deal import decide, legal_moves
from guandan_engine.match import next_deal
from guandan_engine.moves import Move
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import SeatView, seat_view

DEALS_A_MATCH = 4


def at_random(view: SeatView, rng: Random) -> Move:
    return rng.choice(legal_moves(view))


def played_deals(players: Sequence[Chooser], deals: int, rng: Random) -> Iterator[list[tuple[SeatView, Move]]]:
    """Each deal's real choices."""
    match = Match(Rules())
    for _ in range(deals):
        if match.ended or match.deal.number == DEALS_A_MATCH:
            match = Match(Rules())
        match, choices = fold(match, next_deal(match, rng)), []
        while match.deal.due:
            view = seat_view(match, match.deal.due[0])
            move = players[view.seat](view, rng)
            choices += [(view, move)] * (len(legal_moves(view)) > 1)
            match = fold(match, decide(match, view.seat, move))
        yield choices


def is_unexplained_unsearched(view: SeatView) -> bool:
    analysis = unsearched(view)
    return not advise(Position(view), analysis.choices[0].move, analysis).reasons


def measure_hints(deals: int, hints: int, rng: Random) -> dict[str, object]:
    players = strong.choose, strong.choose, steady.choose, easy.choose
    views = [view for choices in played_deals(players, deals, rng) for view, _ in choices]
    reasons, evidence, searching, explaining = Counter[str](), Counter[str](), [], []
    for view in (sample := rng.sample(views, min(hints, len(views)))):
        began = time.process_time()
        analysis = master.analyse(view, Random(view.decision))
        searched = time.process_time()
        advice = advise(Position(view), analysis.choices[0].move, analysis)
        searching.append(searched - began)
        explaining.append(time.process_time() - searched)
        reasons[advice.reasons[0].kind.name.lower() if advice.reasons else "none"] += 1
        if advice.clue:
            evidence["certain_clue" if advice.clue.share is None else "estimated_clue"] += 1
        if odds := advice.odds:
            evidence["odds_alone" if odds.other is None else "odds_compared"] += 1

    def shares(counts: Counter[str]) -> dict[str, float]:
        return {name: round(count / len(sample), 3) for name, count in counts.most_common()}

    return {
        "hints": len(sample),
        "unexplained_share": round(reasons["none"] / len(sample), 4),
        "choices": len(views),
        # Over every choice, as under load.
        "unexplained_share_unsearched": round(fmean(map(is_unexplained_unsearched, views)), 4),
        "reasons": shares(reasons),
        "evidence": shares(evidence),
        "search_cpu_ms": {"median": round(1000 * median(searching)), "most": round(1000 * max(searching))},
        "explain_cpu_ms": {"median": round(1000 * median(explaining), 1), "most": round(1000 * max(explaining), 1)},
    }


def mean_accuracy(player: Chooser, deals: int, rng: Random) -> int:
    """At a table with three `strong`."""
    played = played_deals((player, *[strong.choose] * 3), deals, rng)
    judged = ([review.Decision(v, move, unsearched(v, move)) for v, move in deal if v.seat == 0] for deal in played)
    percents = map(review.accuracy, judged)
    return round(fmean(percent for percent in percents if percent is not None))


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return number


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--deals", type=positive, default=40)
    parser.add_argument("--hints", type=positive, default=400)
    parser.add_argument("--puzzles", type=positive, help="check only so many of them")
    parser.add_argument("--seed", type=int, default=101)
    arguments = parser.parse_args()
    master.warm_up()
    figures = measure_hints(arguments.deals, arguments.hints, Random(arguments.seed))
    players: dict[str, Chooser] = {"steady": steady.choose, "easy": easy.choose, "random": at_random}
    accuracy = {
        name: mean_accuracy(player, arguments.deals, Random(arguments.seed)) for name, player in players.items()
    }
    print(json.dumps(figures | {"accuracy": accuracy} | check_puzzles(arguments.puzzles)))


if __name__ == "__main__":
    main()
