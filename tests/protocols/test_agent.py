import io
import json
import subprocess
import sys
from random import Random

import pytest

from guandan_bot.protocols import serve_lines, write_cards, write_level, write_play
from guandan_bot.protocols.agent import Agent, player_of
from guandan_engine.cards import SEATS
from guandan_engine.combos import Play
from guandan_engine.computer import steady
from guandan_engine.deal import decide, legal_moves
from guandan_engine.events import CardsReturned, Passed, Phase, Played, TributePaid, TributeRefused
from guandan_engine.match import next_deal
from guandan_engine.moves import Pass
from guandan_engine.rules import Rules
from guandan_engine.scoring import plays_for_ace
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view
from tests.hands import play_of

PASS = ["PASS", "PASS", "PASS"]
STAGES = {Phase.PLAY: "play", Phase.TRIBUTE: "tribute", Phase.RETURN: "back"}
TOLD = ("seat", "play", "left", "place")
LEAD = {
    "type": "act",
    "stage": "play",
    "curRank": "2",
    "handCards": ["S9", "D9"],
    "greaterPos": -1,
    "greaterAction": None,
    "publicInfo": [{"rest": 2}, {"rest": 5}, {"rest": 5}, {"rest": 5}],
    "actionList": [["Single", "9", ["S9"]], ["Single", "9", ["D9"]], ["Pair", "9", ["D9", "S9"]]],
}


def talk(player, *messages):
    lines = b"".join((m if isinstance(m, bytes) else json.dumps(m).encode()) + b"\n" for m in messages)
    sink = io.BytesIO()
    serve_lines(Agent(player).answer, io.BytesIO(lines), sink)
    return [json.loads(line) for line in sink.getvalue().splitlines()]


def action_of(move, stage="play"):
    if isinstance(move, Pass):
        return PASS
    return write_play(move) if isinstance(move, Play) else [stage, stage, write_cards((move.card,))]


def notice_of(event):
    match event:
        case Played() | Passed():
            return {"stage": "play", "curPos": event.seat, "curAction": action_of(getattr(event, "play", Pass()))}
        case TributePaid() | CardsReturned():
            result = [[gift.giver, gift.receiver, *write_cards((gift.card,))] for gift in event.gifts]
            return {"stage": "tribute" if isinstance(event, TributePaid) else "back", "result": result}
        case TributeRefused():
            return {"stage": "anti-tribute", "antiPos": event.holders}
    return {"stage": "unheard of"}


def arena(player, deals, passes=True):
    """Referee deals between four agents, yielding the true view after each question has been answered."""
    rng, match, agents = Random(2), Match(Rules()), [Agent(player) for _ in SEATS]

    def tell(agent, kind, message):
        return agent.answer(json.dumps({"type": kind} | message).encode())

    for _ in range(deals):
        agents.reverse()
        for seat, agent in enumerate(agents):
            if out := match.deal.out:
                order = [*out, *(other for other in SEATS if other not in out)]
                tell(agent, "notify", {"stage": "episodeOver", "order": order})
            tell(agent, "notify", {"stage": "beginning", "myPos": seat})
        events = next_deal(match, rng)
        while (match := fold(match, events)).deal.due:
            for event in events:
                for agent in agents if passes or not isinstance(event, Passed) else ():
                    assert tell(agent, "notify", notice_of(event)) is None
            view = seat_view(match, match.deal.due[0])
            moves, stage, top = legal_moves(view), STAGES[view.deal.phase], view.deal.top
            question = {
                "stage": stage,
                "curRank": write_level(view.level),
                "handCards": write_cards(view.hand),
                "greaterPos": top.seat if top else -1,
                "greaterAction": top and write_play(top.play),
                "publicInfo": [{"rest": count} for count in view.counts],
                "actionList": [action_of(move, stage) for move in moves],
            }
            index = tell(agents[view.seat], "act", question)["actIndex"]
            assert 0 <= index < len(moves)
            yield view, moves
            events = decide(match, view.seat, moves[index])


class Spy:
    def __init__(self, move=None):
        self.move = move

    def __call__(self, view, rng):
        self.view = view
        return self.move or steady.choose(view, rng)


@pytest.mark.parametrize("strength", ["easy", "steady", "strong"])
def test_each_strength_plays_whole_deals_with_tribute(strength):
    assert {view.deal.phase for view, _ in arena(player_of(strength), deals=3)} == set(STAGES)


@pytest.mark.slow
def test_master_searches_from_what_the_arena_tells_it(monkeypatch):
    asked = []

    def one_round(limit):
        asked.append(limit)
        return asked.count(limit) > 1

    monkeypatch.setattr("guandan_bot.computer.allowance.Limit.is_near", one_round)
    assert {view.deal.phase for view, _ in arena(player_of("master"), deals=3)} == set(STAGES)
    assert len(asked) > len(set(asked)) > 3


@pytest.mark.parametrize("passes", [True, False])
def test_the_player_is_shown_what_its_seat_really_knows(passes):
    def known(view):
        deal = view.deal
        tricks = [*(trick.turns for trick in deal.tricks), deal.trick] if passes else []
        turns = [[[getattr(turn, name, None) for name in TOLD] for turn in trick] for trick in tricks]
        gifts = deal.previous, deal.tribute, deal.returns, deal.refused_by
        return view.seat, view.hand, view.level, view.counts, view.over, view.unseen(), deal.out, gifts, turns

    spy = Spy()
    for view, moves in arena(spy, deals=4, passes=passes):
        if len(moves) > 1:
            assert known(spy.view) == known(view)


@pytest.mark.parametrize(
    ("ours", "theirs", "at_stake"), [("A", "9", [False, True]), ("9", "A", [True, False]), ("A", "A", [False, False])]
)
def test_the_levels_say_who_plays_to_pass_ace(ours, theirs, at_stake):
    spy, begin = Spy(), {"type": "notify", "stage": "beginning", "myPos": 1}
    talk(spy, begin, LEAD | {"curRank": "A", "selfRank": ours, "oppoRank": theirs})
    assert [plays_for_ace(spy.view.standing, team) for team in (0, 1)] == at_stake


@pytest.mark.parametrize(
    ("order", "previous"),
    [([3, 1, 0, 2], (3, 1)), ([3, 2, 1, 0], (3, 2, 1)), (None, ()), ([3, 3, 1, 0], ())],
)
def test_a_deal_may_begin_with_the_last_finishing_order(order, previous):
    spy, begin = Spy(), {"type": "notify", "stage": "beginning", "myPos": 0, "prevOrder": order}
    assert len(talk(spy, begin, {"type": "notify", "stage": "anti-tribute", "antiPos": [0]}, LEAD)) == 1
    assert spy.view.deal.previous == previous


def test_a_move_that_the_arena_does_not_offer_becomes_the_most_alike():
    actions = [["Single", "9", ["S9"]], ["Pair", "8", ["D8", "S8"]], ["Pair", "9", ["C9", "S9"]]]
    assert talk(Spy(play_of("♠9 ♦9")), LEAD | {"actionList": actions}) == [{"actIndex": 2}]


def test_four_jokers_are_found_under_their_other_name():
    jokers = ["SB", "SB", "HR", "HR"]
    actions = [["Pair", "B", jokers[:2]], ["Bomb", "3", ["S3", "S3", "D3", "D3"]], ["Bomb", "JOKER", jokers]]
    assert talk(Spy(play_of("sj sj bj bj")), LEAD | {"actionList": actions}) == [{"actIndex": 2}]


@pytest.mark.parametrize(
    "line",
    [
        b"{",
        b"\xff",
        b"[]",
        {"type": "act"},
        LEAD | {"curRank": "B"},
        LEAD | {"handCards": []},
        LEAD | {"handCards": ["S1"]},
        LEAD | {"handCards": ["S9"] * 3},
        LEAD | {"actionList": []},
        LEAD | {"stage": "back"},
        LEAD | {"greaterPos": 7},
        LEAD | {"greaterPos": 1},
        LEAD | {"greaterPos": 1, "greaterAction": ["Pair", "9", []]},
        LEAD | {"greaterPos": 1, "greaterAction": ["Straight", "R", ["S3", "S4", "S5", "S6", "D7"]]},
        LEAD | {"publicInfo": [{"rest": -1}] * 4},
        {"type": "notify", "stage": "beginning", "myPos": 4},
        {"type": "notify", "stage": "play", "curPos": 1, "curAction": ["Rocket", "9", ["S9"]]},
        {"type": "notify", "stage": "tribute", "result": [[0, 1, "??"]]},
    ],
)
@pytest.mark.parametrize("strength", ["steady", "strong"])
def test_a_malformed_line_gets_an_error_and_the_next_is_answered(strength, line):
    error, answer = talk(player_of(strength), line, LEAD)
    assert list(error) == ["error"]
    assert answer == {"actIndex": 2}


def test_only_strong_loads_numba():
    program = (
        "import sys; from guandan_bot.protocols import agent; agent.serve('steady'); print('numpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], input=json.dumps(LEAD), capture_output=True, text=True)
    assert done.stdout.split() == ['{"actIndex":2}', "False"]
