"""Whatever comes on a socket is a request or is refused, and no request breaks the server."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guandan_bot.web.requests import Request, parse
from testkit.web import Page
from tests.tables.bench import given as deal
from tests.web.pages import HANDS, on_the_web, seated

DOES = [
    {"type": "join", "seat": 1, "terms": 0},
    {"type": "move_to", "seat": 1},
    {"type": "remove", "user": 1},
    {"type": "accept_stake", "terms": 0},
    {"type": "start", "without_kept": False},
    {"type": "answer_latecomer", "user": 1, "admit": True},
    {"type": "step_away", "on": False},
    {"type": "vote", "motion": "play_on", "deal": 1},
]
GOOD = [
    {"type": "open", "to": "t1"},
    {"type": "open", "to": "r1_1"},
    {"type": "open", "to": "s1"},
    {"type": "open", "to": ""},
    {"type": "ping", "visible": True},
    {"type": "seen", "table": 1, "prompt": 1},
    {"type": "select", "cards": [12, 16]},
    {"type": "move", "id": 1, "table": 1, "move": {"type": "play", "decision": 1, "play": ["single", 3, [12]]}},
    {"type": "move", "id": 1, "table": 1, "move": {"type": "tribute", "decision": 1, "card": 12}},
    {"type": "move", "id": 1, "table": 1, "move": {"type": "pass", "decision": 1}},
    {"type": "hint", "id": 1, "table": 1, "decision": 1},
    {"type": "arrange", "id": 1, "table": 1, "deal": 1, "own": [[12, 16], [19]], "split": 1, "by_rank": True},
    {"type": "flushes", "id": 1, "table": 1},
    {"type": "prefer", "sound": False, "language": "en"},
    {"type": "act", "id": 1, "table": 1, "name": "say", "value": 1},
    *({"type": "act", "id": 1, "table": 1, "name": name, "does": {"type": name}} for name in ("resume", "rematch")),
    *({"type": "act", "id": 1, "table": 1, "name": does["type"], "does": does} for does in DOES),
]
ODD = [0, 1, 2, -1, 3, 64, 65, 999, 2**53 - 1, 2**63, -(2**63), 10**30, 1.5, None, True, "", "t" + "9" * 15, "r1_0"]
ODD += ["bomb", "straight", "<b>", "\x00", [], [[]], [12] * 28, [[12]] * 28, [-5], [10**30], {}]


def mutated(value, rng):
    """With one value, at any depth, made odd."""
    if isinstance(value, dict) and len(value) > 1:
        key = rng.choice([key for key in value if key != "type"])
        return value | {key: mutated(value[key], rng)}
    if isinstance(value, list) and rng.random() < 0.7:
        place = rng.randrange(len(value))
        return [*value[:place], mutated(value[place], rng), *value[place + 1 :]]
    return rng.choice(ODD)


@settings(derandomize=True, max_examples=300)
@given(st.sampled_from(GOOD), st.integers(0, 100), st.integers(0, 3), st.binary(max_size=6) | st.just(b"[" * 8000))
def test_damaged_bytes_are_a_request_or_nothing(message, place, cut, noise):
    whole = json.dumps(message).encode()
    assert isinstance(parse(whole), Request)
    assert isinstance(parse(whole[:place] + noise + whole[place + cut :]), Request | None)


@on_the_web
async def test_odd_requests_log_no_error_and_show_no_other_hand(club):
    await seated(club, deal(HANDS), on_page=0, hints="on", turn_seconds=300)
    rng, readers, answers = Random(1), [club.users[0], club.newcomer()], 0
    pages, own = [await Page.open(club.app, user, "t1") for user in readers], set(club.view(club.users[0]).hand)
    while answers < 1500:
        good = rng.choice(GOOD)
        message = mutated(good, rng)
        if not parse(json.dumps(message)):
            continue
        for page in pages:
            page.wire.say(json.dumps(message))
        await club.settle(0.4)
        answers += 2
    assert not any(page.wire.closed.is_set() for page in pages)
    hands = [[m["hand"] for m in page.received if m.get("hand")] for page in pages]
    assert {card for hand in hands[0] for pile in hand["piles"] for card in pile["cards"]} == own
    assert not hands[1]


@pytest.mark.parametrize("started", [False, True])
@on_the_web
async def test_a_number_that_no_button_holds_is_refused_and_changes_nothing(club, started):
    await (club.start if started else club.lobby)(people=2)
    pages, before = [await Page.open(club.app, user, "t1") for user in club.users[::3]], club.table.seating
    for does in DOES:
        for name in does.keys() & {"seat", "terms", "user", "deal"}:
            for number in (-1, -(10**30), 2**63, 10**30, *([4, 99] if name == "seat" else [])):
                for page in pages:
                    done = await page.ask("act", name=does["type"], does=does | {name: number})
                    assert (done["ok"], "went wrong" in done["text"]) == (False, False), (does, name, number)
                await club.settle(0.4)
    assert (club.table.players, club.table.latecomers) == (tuple(chair.player for chair in before.chairs), {})
