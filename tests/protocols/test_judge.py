import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guandan_bot.protocols import LONGEST_LINE, serve_lines
from guandan_bot.protocols.judge import answer
from tests.engine.positions import seeded

READ = {"ask": "read", "level": "2", "cards": ["S9", "D9", "C9", "H2", "H2"]}
READ_ANSWER = {"readings": [["Bomb", "9"], ["ThreeWithTwo", "9"]]}
PLAYS = {"ask": "plays", "level": "2", "hand": ["S3", "SK", "HR"], "over": ["Single", "9", ["S9"]]}
DEAL = {
    "ask": "deal",
    "rules": "huaian",
    "level": "2",
    "hands": [["S3"], ["S4"], ["S5"], ["SA"]],
    "previous": [0, 1, 2],
    "moves": [
        [3, "tribute", "SA"],
        [0, "return", "S3"],
        [3, "play", ["Single", "3", ["S3"]]],
        [0, "pass"],
        [1, "play", ["Single", "4", ["S4"]]],
    ],
}
ADVANCE = {"ask": "advance", "rules": "standard", "levels": ["A", "9"], "owner": 0, "out": [0, 1, 2]}


def ask(*questions):
    lines = [question if isinstance(question, bytes) else json.dumps(question).encode() for question in questions]
    sink = io.BytesIO()
    serve_lines(answer, io.BytesIO(b"\n".join(lines)), sink)
    return [json.loads(line) for line in sink.getvalue().splitlines()]


def test_read_gives_every_reading():
    assert ask(READ) == [READ_ANSWER]


def test_lowest_run_has_the_rank_ace():
    assert ask(READ | {"cards": ["SA", "D2", "S3", "S4", "S5"]}) == [{"readings": [["Straight", "A"]]}]


def test_plays_lists_what_beats_the_play():
    assert ask(PLAYS) == [{"plays": [["Single", "K", ["SK"]], ["Single", "R", ["HR"]]]}]


@pytest.mark.parametrize("name", [["FourKings", "B"], ["Bomb", "JOKER"]])
def test_four_jokers_are_read_under_both_names(name):
    over = [*name, ["SB", "SB", "HR", "HR"]]
    assert ask(PLAYS | {"hand": ["S3", "S3", "D3", "D3"], "over": over}) == [{"plays": []}]


def test_deal_is_played_from_tribute_to_points():
    (said,) = ask(DEAL)
    assert said == {
        "refused": None,
        "phase": "over",
        "due": [],
        "out": [3, 1],
        "announced": [],
        "points": [-4, 4, -4, 4],
        "hands": [["SA"], [], ["S5"], []],
    }


def test_deal_stops_at_the_first_illegal_move():
    (said,) = ask(DEAL | {"moves": [[3, "tribute", "SA"], [1, "pass"], [0, "return", "S3"]]})
    assert (said["refused"], said["phase"], said["due"], said["points"]) == (1, "return", [0], None)


def test_advance_gives_levels_owner_and_winner():
    assert ask(ADVANCE, ADVANCE | {"out": [3, 1]}) == [
        {"levels": ["A", "9"], "owner": 0, "winner": 0},
        {"levels": ["A", "Q"], "owner": 1, "winner": None},
    ]


def test_blank_lines_a_byte_order_mark_and_crlf_are_no_trouble():
    assert ask(b"\xef\xbb\xbf" + json.dumps(READ).encode() + b"\r", b"", b" \r", READ) == [READ_ANSWER] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"hello", "malformed"),
        (b"[]", "object"),
        (b'{"ask": "read", "level": "\xff", "cards": []}', "UTF-8"),
        pytest.param(b'{"x":' + b"[" * 100_000, "recursion", id="deep"),
        pytest.param(b"x" * (2 * LONGEST_LINE + 9), "at most", id="long"),
        ({"ask": "dance"}, "dance"),
        ({"ask": "read"}, "level"),
        (READ | {"level": "B"}, "not a level"),
        (READ | {"cards": ["S1"]}, "not a card"),
        (READ | {"cards": ["S3"] * 3}, "only two"),
        (PLAYS | {"over": ["Rocket", "9", ["S9"]]}, "not a play"),
        (PLAYS | {"over": ["Bomb", "9", []]}, "do not make"),
        (PLAYS | {"over": ["Pair", "9", ["S9", "SK"]]}, "do not make"),
        (DEAL | {"rules": "house"}, "house"),
        (DEAL | {"hands": [["S3"], [], ["S5"], ["S6"]]}, "needs a card"),
        (DEAL | {"moves": [[4, "pass"]]}, "seats are"),
        (DEAL | {"moves": [[True, "pass"]]}, "seats are"),
        (DEAL | {"moves": [[0, "dance"]]}, "not a move"),
        (ADVANCE | {"out": [0, 0]}, "finishing order"),
        (ADVANCE | {"out": [0, 1]}, "finishing order"),
    ],
)
def test_malformed_line_gets_its_cause_and_the_judge_goes_on(line, cause):
    refusal, following = ask(line, READ)
    assert cause in refusal["error"]
    assert following == READ_ANSWER


@seeded(200)
@given(st.binary(min_size=1).filter(lambda line: b"\n" not in line and line.strip()))
def test_any_bytes_get_an_error(line):
    refusal, following = ask(line, READ)
    assert (list(refusal), following) == (["error"], READ_ANSWER)


WORDS = st.sampled_from(["H2", "SB", "HR", "S3", "A", "B", "R", "Bomb", "Straight", "FourKings", "pass", "return"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 4) | st.floats() | st.text(max_size=3) | WORDS,
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=6,
)


def spoiled(value, data):
    """The value with one part, at any depth, swapped for junk."""
    if isinstance(value, dict) or (isinstance(value, list) and data.draw(st.integers(0, 3))):
        key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        value = value.copy()
        value[key] = spoiled(value[key], data)
        return value
    return data.draw(WORDS | JUNK)


@pytest.mark.slow
@seeded(400)
@given(st.sampled_from([READ, PLAYS, DEAL, DEAL, ADVANCE]), st.data())
def test_spoiled_question_gets_exactly_one_reply(question, data):
    reply, following = ask(spoiled(question, data), READ)
    assert reply.keys() & {"error", "readings", "plays", "phase", "levels"}
    assert following == READ_ANSWER
