"""The text record of a deal."""

import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from guandan_bot.cli import replay
from guandan_bot.cli.replay import CAUSES
from guandan_engine.moves import Fault
from guandan_engine.record import LARGEST, Problem, Record, RecordError, read_record, write_record
from guandan_engine.rules import PRESETS, Rules
from guandan_engine.state import Match
from tests.records.books import random_deal

NAMES = ("小梅", "Jon: <b>#1", "", "🤖Bot 4")
CUSTOM = Rules(points=(4, 2, 1), multipliers=True, multiplier_cap=4, three_tries_at_ace=True, deals=9)


def records_of(rules, deals):
    match, chance = Match(rules), Random(3)
    while not match.ended and match.deal.number < deals:
        match, events = random_deal(match, chance, leaver=1 if match.deal.number == 2 else None)
        yield Record(rules, NAMES, events)


*_, SAMPLE = records_of(PRESETS["standard"], 2)
TEXT = write_record(SAMPLE)


def refusal(content):
    with pytest.raises(RecordError) as caught:
        read_record(content if isinstance(content, bytes) else content.encode())
    return caught.value


@pytest.mark.parametrize("rules", [*PRESETS.values(), CUSTOM])
def test_a_record_reads_back_as_the_same_events(rules):
    for record in records_of(rules, 9):
        assert read_record(write_record(record).encode()) == record


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "\ufeff" + TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").rstrip().encode(),
        ("\n" + TEXT.replace("\n", " \t\n\n  ")).encode(),
        TEXT.upper().encode(),
        TEXT.lower().encode(),
        TEXT.replace(" ", "\u3000").replace(":", "：").replace(",", "，").replace("1", "１").encode(),
        re.sub("([♠♥♣♦])", "\\1\ufe0f ", TEXT).encode(),
        re.sub(" ([♠♥♣♦])", "\\1", TEXT).encode(),
    ],
    ids=range(13),
)
def test_a_resaved_or_retyped_record_reads_the_same(content):
    assert replace(read_record(content), names=NAMES) == SAMPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "name", ["A", "梅", "小梅", "小梅子", "Zoë Müller", "🀄🀄", "👨\u200d👩\u200d👧", "علی\u200cرضا"]
)
def test_a_name_survives_every_encoding(name, encoding):
    record = replace(SAMPLE, names=(name, *NAMES[1:]))
    assert read_record(write_record(record).encode(encoding)) == record


@pytest.mark.parametrize(
    ("pattern", "wrong", "cause"),
    [
        ("^Guandan record 1", "Shopping list", Problem.NOT_A_RECORD),
        ("^Guandan record 1", "Guandan record 2", Problem.NEWER),
        ("^Rules: .*", "Rules: standard ace_gain=7", Problem.BAD_VALUE),
        ("^Rules: .*", "Rules: standard wings=on", Problem.BAD_VALUE),
        ("^Levels: .*", "Levels: 2 15", Problem.BAD_VALUE),
        ("^Previous: .*", "Previous: 1 2", Problem.BAD_VALUE),
        ("^Owner: .*", "Deal: 2", Problem.REPEATED),
        ("^Owner: .*", "Onwer: red", Problem.UNREADABLE),
        (r"^Hand 2: \S+", "Hand 2: ♠1", Problem.BAD_CARD),
        (r"^Hand 2: \S+", "Hand 2:", Problem.HAND_SIZE),
        (r"^Hand 1: \S+ \S+ \S+", "Hand 1: sj sj sj", Problem.THIRD_COPY),
        (r"^(\d) tribute .*", r"\1 pass", Fault.WRONG_PHASE),
        (r"(?<=# Trick 1\n)(\d) .*", r"\1 pass", Fault.LEADER_MUST_PLAY),
        (r"(?<=# Trick 1\n)(\d) .*", r"\1 triple bj bj bj", Fault.NOT_HELD),
        (r"(?<=# Trick 1\n)(\d) .*", lambda found: f"{int(found[1]) % 4 + 1} pass", Problem.WHOSE_TURN),
        (r"^(\d) pair", r"\1 triple", Fault.NO_COMBINATION),
        (r"^(\d) pass", r"\1 shrugs", Problem.UNREADABLE),
        (r"^(Result.*)\+\d", r"\1+9", Problem.WRONG_RESULT),
        (r"^Result.*", "1 pass", Problem.ALREADY_OVER),
    ],
)
def test_a_wrong_record_is_refused_with_its_line_and_cause(pattern, wrong, cause):
    line = TEXT[: re.search(pattern, TEXT, re.M).start()].count("\n") + 1
    error = refusal(re.sub(pattern, wrong, TEXT, count=1, flags=re.M))
    assert (error.line, error.cause) == (line, cause)


def test_cards_that_read_two_ways_must_say_which():
    text = next(text for text in map(write_record, records_of(PRESETS["standard"], 9)) if " as " in text)
    assert refusal(re.sub(r" as \w+", "", text)).cause is Problem.AMBIGUOUS


def test_a_file_that_is_cut_short_too_large_or_not_text_is_refused():
    assert refusal(TEXT[: TEXT.index("# Trick 3")]).cause is Problem.UNFINISHED
    assert refusal(TEXT[: TEXT.index("Result")]).detail == "Result"
    assert refusal(re.sub("Hand 3.*", "", TEXT)).detail == "Hand 3"
    assert refusal(b"").cause is Problem.NOT_A_RECORD
    assert refusal(b"#" * (LARGEST + 1)).cause is Problem.TOO_LARGE
    assert refusal(b"Guandan record 1\n\xff\n").cause is Problem.ENCODING


def test_a_mangled_record_is_refused_or_leads_to_the_same_result():
    chance, pieces = Random(0), re.split(r"(\s)", TEXT)
    for _ in range(150):
        changed = list(pieces)
        changed[int(len(pieces) * chance.random() ** 3)] = chance.choice([*pieces[:60], "", ":", "as", "=", "²"])
        with suppress(RecordError):
            assert read_record("".join(changed).encode()).events[-1].out == SAMPLE.events[-1].out


def test_every_cause_has_words():
    assert CAUSES.keys() == {*Problem, *Fault}


def test_the_command_prints_a_good_record_and_names_the_line_of_a_bad_one(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    path = tmp_path / "deal.txt"
    assert replay.run(path) == 1
    path.write_text(TEXT, "utf-8")
    assert replay.run(path) == 0
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("Jon: <b>#1", "Seat 3", "trick 1 of", "the result is right"))
    path.write_text(TEXT.replace("Deal: 2", "Deal: two"), "utf-8")
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert replay.run(path) == 1
    assert "第 3 行：“Deal: two”" in capsys.readouterr().err


FIXTURES = Path(__file__).parents[1] / "fixtures"
HOUSE = (FIXTURES / "record1-house.txt").read_text("utf-8")


@pytest.mark.parametrize("name", ["record1.txt", "record1-house.txt"])
def test_an_earlier_export_still_opens_and_is_written_as_it_was(name):
    assert write_record(read_record((FIXTURES / name).read_bytes())) == (FIXTURES / name).read_text("utf-8")
    assert replay.run(FIXTURES / name) == 0


@pytest.mark.parametrize(
    ("old", "new", "heading"),
    [
        ("fixed_level=J", "fixed_level=1", "Rules"),
        ("fixed_level=J", "goal=drawn", "Rules"),
        ("fixed_level=J", "goal=off", "Rules"),
        ("minutes=40", "tries=4", "Rules"),
        ("Levels: J J", "Levels: 2 2", "Levels"),
        ("Points: ", "Points: 0 ", "Points"),
        ("minutes=40 ", "", "Time"),
    ],
)
def test_a_record_that_breaks_its_house_rules_is_refused_at_that_line(old, new, heading):
    text = HOUSE.replace(old, new)
    error = refusal(text)
    assert error.cause is Problem.BAD_VALUE
    assert text.splitlines()[error.line - 1].startswith(heading)
