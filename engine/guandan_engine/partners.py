"""Changing partners (团团转). Seat 0 stays and the others move round, so three deals pair everyone with everyone."""

from collections.abc import Sequence
from typing import TypeVar

from guandan_engine.cards import SEATS, Seat
from guandan_engine.events import DealEnded
from guandan_engine.rules import Rules

T = TypeVar("T")
CYCLE = 3


def next_seat(seat: Seat) -> Seat:
    """Where a player sits in the next deal."""
    return SEATS[seat % CYCLE + 1] if seat else seat


def moved(by_seat: Sequence[T]) -> tuple[T, ...]:
    """What belongs to each player, by their seats in the next deal."""
    return tuple(by_seat[seat] for seat in sorted(SEATS, key=next_seat))


def first_seats(rules: Rules, number: int) -> tuple[Seat, ...]:
    """Where each player of this deal sat in the first."""
    seats: tuple[Seat, ...] = SEATS
    for _ in range(max(0, number - 1) % CYCLE if rules.changing_partners else 0):
        seats = moved(seats)
    return seats


def leaders(totals: Sequence[int]) -> tuple[Seat, ...]:
    return tuple(seat for seat, total in zip(SEATS, totals, strict=True) if total == max(totals))


def first_leader_out(result: DealEnded) -> Seat:
    """Return who wins a deciding deal. If they are both last, it is the one with fewer cards, then the next to play."""

    def order(seat: Seat) -> tuple[int, int, int]:
        return result.place(seat), len(result.left[seat]), (seat - result.out[-1]) % len(SEATS)

    return min(leaders(result.before.totals), key=order)
