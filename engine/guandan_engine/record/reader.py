"""Reading a record: every move is judged again by the rules, and the result must follow from them."""

from itertools import takewhile

from msgspec.structs import replace

from guandan_engine.cards import holds
from guandan_engine.combos import Kind, Play, readings
from guandan_engine.deal import decide
from guandan_engine.events import Event, Phase
from guandan_engine.match import call_time, leave
from guandan_engine.moves import Fault, IllegalMove, Move, Pass, PayTribute, ReturnCard
from guandan_engine.notation import write_rank
from guandan_engine.record.head import read_head
from guandan_engine.record.lines import Line, read_lines, words_of
from guandan_engine.record.model import TITLE, VERSION, Problem, Record, RecordError, result_text, seat_numbers
from guandan_engine.state import Match, fold

# Longest first, so that a straight flush is not taken for a straight.
_KINDS = sorted(((kind.split("_"), kind) for kind in Kind), key=lambda named: -len(named[0]))


def read_record(content: bytes | str) -> Record:
    """Takes the text, or a file's bytes in UTF-8 or UTF-16. Raises RecordError."""
    title, *lines = read_lines(content) or [Line(1, "", "", [])]
    if [*title.key.split(), *title.words][:-1] != words_of(TITLE):
        raise title.error(Problem.NOT_A_RECORD, f"{TITLE} {VERSION}")
    if title.words[-1:] != [VERSION]:
        raise title.error(Problem.NEWER)
    head = list(takewhile(lambda line: line.key not in ("", "result"), lines))
    rest, last = lines[len(head) :], (lines or [title])[-1]
    if rest and not rest[0].key:
        rest[0].seat("".join(rest[0].words[:1]), Problem.UNREADABLE)
    record = read_head(head, (rest or [last])[0].number)
    events, match, stated = list(record.events), fold(Match(record.rules), record.events), False
    for line in rest:
        if stated and line.key == "time" and line is last:
            events += _time_up(match, line)
        elif stated or (match.deal.result and line.key != "result"):
            raise line.error(Problem.ALREADY_OVER)
        elif line.key == "result":
            _check_result(match, line)
            stated = True
        else:
            step = _step(match, line)
            events += step
            match = fold(match, step)
    if not stated:
        raise RecordError(
            last.number, *((Problem.MISSING, "Result") if match.deal.result else (Problem.UNFINISHED, ""))
        )
    return replace(record, events=events)


def _check_result(match: Match, line: Line) -> None:
    if not match.deal.result:
        raise line.error(Problem.UNFINISHED)
    expected = result_text(match.deal.result)
    if [word.removeprefix("+") for word in line.words if word != "+"] != words_of(expected.replace("+", "")):
        raise line.error(Problem.WRONG_RESULT, expected)


def _time_up(match: Match, line: Line) -> list[Event]:
    if line.words != ["up"] or not match.rules.minutes:
        raise line.error(Problem.BAD_VALUE)
    if match.ended or match.deciding:
        raise line.error(Problem.ALREADY_OVER)
    return call_time(match)


def _step(match: Match, line: Line) -> list[Event]:
    if line.key or len(line.words) < 2:
        raise line.error(Problem.UNREADABLE)
    seat, words = line.seat(line.words[0], Problem.UNREADABLE), line.words[1:]
    if words == ["leaves"]:
        return leave(match, seat)
    if seat not in match.deal.due:
        raise line.error(Problem.WHOSE_TURN, seat_numbers(match.deal.due))
    try:
        return decide(match, seat, _move(match, line, seat, words))
    except IllegalMove as error:
        raise line.error(error.fault) from None


def _move(match: Match, line: Line, seat: int, words: list[str]) -> Move:
    if words == ["pass"]:
        return Pass()
    if words[0] in (Phase.TRIBUTE, Phase.RETURN) and len(words) == 2:
        return (PayTribute if words[0] == Phase.TRIBUTE else ReturnCard)(*line.cards(words[1:]))
    name, kind = next((named for named in _KINDS if words[: len(named[0])] == named[0]), ([], None))
    if kind is None:
        raise line.error(Problem.UNREADABLE)
    words, rank = (words[:-2], words[-1]) if words[-2:-1] == ["as"] else (words, None)
    cards = line.cards(words[len(name) :])
    if not holds(match.hands[seat], cards):
        raise IllegalMove(Fault.NOT_HELD)
    ways: dict[str, Play] = {write_rank(w.rank).lower(): w for w in readings(cards, match.deal.level) if w.kind is kind}
    if rank is None and len(ways) > 1:
        raise line.error(Problem.AMBIGUOUS, " / ".join(f"as {way.upper()}" for way in ways))
    if (play := ways.get(rank or next(iter(ways), ""))) is None:
        raise IllegalMove(Fault.NO_COMBINATION)
    return play
