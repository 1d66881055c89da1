import json

import pytest

from guandan_bot.sandbox import Request
from tests.sandbox.schema import check_requests


@pytest.fixture
def path(tmp_path):
    method = {
        "to": {"type": "Integer or String", "required": True},
        "rows": {"type": "Array of Key", "required": False},
    }
    types = {"Key": {}, "KeyBigOne": {"type": {"type": "String", "required": True}}}
    path = tmp_path / "schema.json"
    path.write_text(json.dumps({"methods": {"send": method}, "types": types}))
    return path


@pytest.mark.parametrize(
    ("method", "values", "problem"),
    [
        ("post", {}, "post: unknown method"),
        ("send", {}, "send.to: missing"),
        ("send", {"to": True}, "send.to: expected"),
        ("send", {"to": 1, "rows": [{"type": "big_one", "size": 2}]}, "size: unknown field"),
        ("send", {"to": 1, "rows": [{"type": "small"}]}, "expected Key"),
    ],
)
def test_a_wrong_request_is_named_unless_there_is_no_schema(path, method, values, problem):
    check_requests([Request(0, "send", {"to": "a", "rows": [{"type": "big_one"}]})], path)
    with pytest.raises(AssertionError, match=problem):
        check_requests([Request(0, method, values)], path)
    check_requests([Request(0, method, values)], path.with_name("absent.json"))
