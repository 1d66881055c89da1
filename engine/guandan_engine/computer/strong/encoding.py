"""Where each feature lies in the network's inputs.

Weights are stored with the names of their inputs. A feature may be added anywhere: older weights then ignore it, and
play as before. A feature whose meaning changes gets a new name.
"""

from typing import Any, NamedTuple, TypeVar

from guandan_engine.computer.strong.bits import KINDS, RANKS

# Raised with each change to the classes below.
ENCODING = 1


# Each class lists a part's features in order, with their widths. Three wide is one for each other seat, in turn.
class HandFeatures(NamedTuple):
    groups: int = 3 * RANKS - 2  # Singles, pairs and triples by power. Jokers make no triple.
    bombs_by_kind: int = 5
    bombs: int = 1
    safest_bomb: int = 1
    runs: int = 3
    shapes: int = 20  # A `ShapeFeatures` each for singles, pairs, triples and runs.
    plays_at_most: int = 8
    losers_at_most: int = 3
    uncovered_losers: int = 1
    cost: int = 1
    cards: int = 1
    wilds: int = 1
    one_play: int = 1
    two_plays: int = 1
    winners_but_one: int = 1
    plays: int = 1
    bombs_cover_losers: int = 1
    bomb_safety: int = 1


class ShapeFeatures(NamedTuple):
    plays: int = 1
    weakness: int = 1
    best: int = 1
    worst: int = 1
    second_worst: int = 1


class TrickFeatures(NamedTuple):
    top_kind: int = KINDS - 1
    top_key: int = 1
    holder_is_out: int = 1
    holder: int = 3
    first_out: int = 3
    giving_to: int = 3
    stakes: int = 4
    passed: int = 3
    same_size: int = 3


class OtherFeatures(NamedTuple):
    """Another seat. Six wide is bombs or none, then singles, pairs, triples, full houses and runs."""

    exact_cards: int = 11
    cards: int = 1
    played: int = RANKS
    known: int = 4
    passed_key: int = 6
    last_key: int = 6
    bombs: int = 1
    leads: int = 5
    last_lead: int = 6
    ceiling: int = 3
    gave: int = 1
    gave_power: int = 1
    has_no_bomb: int = 1
    has_no_answer: int = 1
    five_or_fewer: int = 1
    ten_or_fewer: int = 1


class OwnFeatures(NamedTuple):
    unseen: int = RANKS
    held: int = RANKS
    unseen_wilds: int = 1
    level: int = 13
    leads: int = 5
    last_lead: int = 6
    bombs: int = 1


class PlayFeatures(NamedTuple):
    kind: int = KINDS
    exact_key: int = RANKS
    key: int = 1
    size: int = 1
    wilds: int = 1
    loss: int = 1
    spoils: int = 1
    pair: int = 1
    safety: int = 3
    same_size: int = 3
    too_long: int = 3
    unbeatable: int = 1
    margin: int = 1
    regain: int = 1
    lower_left: int = 1


Part = TypeVar("Part", bound=tuple[int, ...])


def offsets(widths: Part) -> tuple[Part, int]:
    """Where each of a part's features starts, and the part's whole width."""
    part: Any = type(widths)
    return part(*(sum(widths[:place]) for place in range(len(widths)))), sum(widths)


def _names(**parts: NamedTuple) -> list[str]:
    return [
        f"{part}.{feature}.{place}"
        for part, widths in parts.items()
        for feature, width in widths._asdict().items()
        for place in range(width)
    ]


IN_HAND, HAND = offsets(HandFeatures())
IN_SHAPE, SHAPE = offsets(ShapeFeatures())
IN_TRICK, TRICK = offsets(TrickFeatures())
IN_OTHER, OTHER = offsets(OtherFeatures())
IN_OWN, OWN = offsets(OwnFeatures())
IN_PLAY, PLAY = offsets(PlayFeatures())
# For each layer that reads features, the name of each of its rows.
INPUTS = {
    "trunk": _names(
        hand=HandFeatures(),
        trick=TrickFeatures(),
        next=OtherFeatures(),
        partner=OtherFeatures(),
        last=OtherFeatures(),
        own=OwnFeatures(),
    ),
    "move": _names(rest=HandFeatures(), play=PlayFeatures()),
}
POSITION, MOVE = len(INPUTS["trunk"]), len(INPUTS["move"])
STAKES = slice(HAND + IN_TRICK.stakes, HAND + IN_TRICK.stakes + TrickFeatures().stakes)
