"""Telegram's signed word on a visitor."""

import os
import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guandan_bot.sandbox.mini_apps import sign
from guandan_bot.web.acceptor import GOOD_FOR, BadLaunch, check_launch

TOKEN, NOW = "7:a-token", 1_800_000_000
FIELDS = {"user": '{"id":5,"first_name":"梅 \\/ &=+","last_name":""}', "auth_date": str(NOW), "signature": "x"}
NOTES = Path(os.environ.get("MINI_APP_NOTES", Path(__file__).parents[3] / "shared/telegram/mini-app.md"))


def why(init_data, token=TOKEN, now=NOW):
    with pytest.raises(BadLaunch) as refused:
        check_launch(init_data, token, now)
    return refused.value.why


@pytest.mark.skipif(not NOTES.exists(), reason="MINI_APP_NOTES names no file with a published vector")
def test_a_published_vector():
    notes = NOTES.read_text("utf-8")
    token, vector = re.search(r"token `(\d+:\w+)`", notes)[1], re.search(r"auth_date=\S+", notes)[0]
    signed_at = int(dict(parse_qsl(vector))["auth_date"])
    assert str(check_launch(vector, token, signed_at)[0].id) == token.partition(":")[0]
    assert why(vector.replace("query_id=", "query_id=x"), token, signed_at) == "forged"


def test_signed_data_gives_its_visitor_and_start_parameter():
    visitor, start_param = check_launch(sign(TOKEN, FIELDS | {"start_param": "t7"}), TOKEN, NOW)
    assert (visitor.id, visitor.name, start_param) == (5, "梅 / &=+", "t7")


def test_any_change_is_a_forgery():
    good = sign(TOKEN, FIELDS)
    for place, character in enumerate(good):
        assert why(good[:place] + ("1" if character == "0" else "0") + good[place + 1 :]) == "forged"
    for bad in ("", good + "&user=%7B%22id%22%3A6%7D", "auth_date=1&" + good, good + "é", good + "\ud800", good * 20):
        assert why(bad) == "forged"
    assert why(good, token="7:another") == "forged"


@pytest.mark.parametrize("wrong", [{"user": "{}"}, {"user": '{"id":0}'}, {"user": "["}, {"auth_date": "soon"}])
def test_signed_data_that_names_nobody_is_refused(wrong):
    assert why(sign(TOKEN, FIELDS | wrong)) == "forged"


def test_it_is_good_for_a_time():
    good = sign(TOKEN, FIELDS)
    assert check_launch(good, TOKEN, NOW + GOOD_FOR - 1)
    assert check_launch(good, TOKEN, NOW - 90)
    assert why(good, now=NOW + GOOD_FOR) == why(good, now=NOW - GOOD_FOR) == "expired"


@settings(derandomize=True, max_examples=200)
@given(st.text() | st.text("hasuer=&%0f"))
def test_no_text_passes_or_breaks_it(text):
    assert why(text) == "forged"
