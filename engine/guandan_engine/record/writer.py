"""Writing a record."""

from collections.abc import Iterator

from msgspec.structs import asdict

from guandan_engine.cards import Level, Rank, in_order
from guandan_engine.combos import Play, laid_out, readings
from guandan_engine.events import (
    Asked,
    CardOffered,
    DealEnded,
    DealStarted,
    DeciderCalled,
    Event,
    MatchEnded,
    Passed,
    Phase,
    Played,
    SeatLeft,
    TrickWon,
)
from guandan_engine.notation import write_card, write_cards, write_rank
from guandan_engine.record.model import LEVEL_RULES, TEAMS, TITLE, VERSION, Record, one_line, result_text, seat_numbers
from guandan_engine.rules import PRESETS, Rules, preset_of


def write_record(record: Record) -> str:
    started = record.events[0]
    assert isinstance(started, DealStarted)
    return "\n".join([*_head(record, started), *_moves(record.events, started.standing.level)]) + "\n"


def _head(record: Record, started: DealStarted) -> Iterator[str]:
    standing = started.standing
    yield f"{TITLE} {VERSION}"
    yield f"Rules: {_rules(record.rules)}"
    yield f"Deal: {started.number}" + " deciding" * started.deciding
    yield f"Levels: {' '.join(map(write_rank, standing.levels))}"
    yield f"Owner: {'both' if standing.owner is None else TEAMS[standing.owner]}"
    yield "Points: " + " ".join(map(str, standing.totals or standing.points))
    if any(standing.failed_aces):
        yield "Failed aces: {} {}".format(*standing.failed_aces)
    if started.previous:
        yield f"Previous: {seat_numbers(started.previous)}"
    else:
        leader = next(event.seats for event in record.events if isinstance(event, Asked))
        yield f"Leader: {seat_numbers(leader)}" + (f" {write_card(started.drawn[1])}" if started.drawn else "")
    yield ""
    for seat, (name, hand) in enumerate(zip(record.names, started.hands, strict=True), 1):
        if one_line(name):
            yield f"Name {seat}: {one_line(name)}"
        yield f"Hand {seat}: {write_cards(in_order(hand, standing.level)[::-1])}"


def _rules(rules: Rules) -> str:
    preset = preset_of(rules) or "standard"
    usual = asdict(PRESETS[preset])
    return " ".join([preset, *(f"{k}={_value(k, v)}" for k, v in asdict(rules).items() if v != usual[k])])


def _value(name: str, value: object) -> str:
    if name in LEVEL_RULES and isinstance(value, int):
        return write_rank(Rank(value))
    if isinstance(value, tuple):
        return "/".join(map(str, value))
    return "on" if value is True else str(value or "off")


def _moves(events: list[Event], level: Level) -> Iterator[str]:
    phase, tricks, leading = Phase.PLAY, 0, True
    for event in events:
        match event:
            case Asked():
                phase = event.phase
                if phase is Phase.TRIBUTE:
                    yield ""
            case CardOffered():
                yield f"{event.seat + 1} {phase} {write_card(event.card)}"
            case Played():
                if leading:
                    tricks, leading = tricks + 1, False
                    yield f"\n# Trick {tricks}"
                yield f"{event.seat + 1} {_play(event.play, level)}"
            case Passed():
                yield f"{event.seat + 1} pass"
            case SeatLeft():
                yield f"{event.seat + 1} leaves"
            case TrickWon():
                leading = True
            case DealEnded():
                yield f"\nResult: {result_text(event)}"
            case MatchEnded(time_up=True) | DeciderCalled(time_up=True):
                yield "Time: up"


def _play(play: Play, level: Level) -> str:
    text = f"{play.kind.replace('_', ' ')} {write_cards(laid_out(play, level))}"
    ways = sum(way.kind is play.kind for way in readings(play.cards, level))
    return f"{text} as {write_rank(play.rank)}" if ways > 1 else text
