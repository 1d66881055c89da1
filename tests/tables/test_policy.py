"""Table policy, with no Telegram and no database."""

from random import Random

import pytest

from guandan_bot.tables import clocks, ending, lobby, pause, seats
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Away, Player, Table
from guandan_bot.tables.refusal import Refusal
from guandan_engine.events import Ending

PLAYERS = [Player(n, f"P{n}") for n in (1, 2, 3, 4)]


def seated(people=4):
    change = Change(Table(1, -1), 1000, 1, Random(0))
    for player in PLAYERS[:people]:
        seats.sit(change, player, False)
    return change


def playing(people=4):
    lobby.start(change := seated(people))
    return change


def test_the_first_to_sit_hosts_and_the_host_passes_on():
    seats.leave(change := seated(), 1)
    assert change.table.host == 2


def test_a_fifth_is_refused():
    with pytest.raises(Refusal, match="FULL"):
        seats.sit(seated(), Player(5, "P5"), False)


def test_a_leaver_gets_only_their_own_hand_back():
    seats.leave(change := playing(3), 2)
    assert seats.sit(change, PLAYERS[1], False, 3) == 1


def test_a_player_pauses_three_times_a_deal():
    change = playing()
    for _ in range(3):
        pause.pause(change, 1)
        pause.resume(change, 2)
    with pytest.raises(Refusal, match="PAUSED_TOO_OFTEN"):
        pause.pause(change, 1)


def test_a_table_of_idlers_pauses_and_then_expires():
    seats.step_away(change := playing(1), 1, Away.IDLE)
    assert clocks.next_wake(change.table, 1) == 1000 + clocks.PAUSED_LIFE


def test_voiding_takes_both_teams():
    change = playing()
    ending.ask_to_end(change, PLAYERS[0], False, now=True)
    assert not change.table.closed
    ending.ask_to_end(change, PLAYERS[1], False, now=True)
    assert change.match.ended.ending is Ending.BROKE_UP
