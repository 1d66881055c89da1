"""Loopholes that the bot once had, each put back by a function of pytest's `monkeypatch`."""

from msgspec.structs import replace

from guandan_bot.tables import play
from guandan_bot.tables.clocks.timers import Timers
from guandan_bot.tables.conduct import ending, leavers, votes
from guandan_bot.tables.model import Usage
from guandan_bot.tables.presence import Presence
from guandan_bot.tables.seating import latecomers, seats
from guandan_bot.web.table.attention import Attention
from guandan_data.records import results
from guandan_engine import match, scoring
from guandan_engine.cards import SEATS


def _wrap(monkeypatch, owner, name):
    """Return a decorator that puts a function in the place of another, which it gets as its first argument."""
    real = getattr(owner, name)
    return lambda planted: monkeypatch.setattr(owner, name, lambda *args, **kwargs: planted(real, *args, **kwargs))


def the_host_ends_it_alone(monkeypatch):
    @_wrap(monkeypatch, votes, "_carries")
    def _(real, table, motion, backers):
        return table.seated.get(table.seating.host, -1) in backers or real(table, motion, backers)


def leaving_in_the_break_owes_nothing(monkeypatch):
    excused = set()

    @_wrap(monkeypatch, seats, "stand_up")
    def _(real, change, seat, *, forfeits):
        if not change.table.in_play:
            excused.add((change.table.deal_number + 1, seat))
        real(change, seat, forfeits=forfeits)

    @_wrap(monkeypatch, results, "record_deal")
    def _(real, db, sitting, number, at):
        players = tuple(None if (number, seat) in excused else sitting.players[seat] for seat in SEATS)
        excused.difference_update((number, seat) for seat in SEATS)
        return real(db, replace(sitting, players=players), number, at)


def a_leaver_resets_the_levels_and_may_join_again(monkeypatch):
    monkeypatch.setattr(leavers, "_needs_everyone", lambda table: False)
    monkeypatch.setattr(latecomers, "has_yes", lambda table, seat: table.chairs[seat].latecomer is not None)

    @_wrap(monkeypatch, ending, "finish_deal")
    def _(real, change, *args):
        gone = [seat for seat in SEATS if change.table.chairs[seat].leaving]
        change.emit([event for seat in gone for event in match.leave(change.match, seat)])
        real(change, *args)


def a_deal_that_was_left_does_not_count_for_the_match(monkeypatch):
    @_wrap(monkeypatch, leavers, "verdict")
    def _(real, table):
        return real(table) and scoring.verdict(table.match.rules, table.match.standing)


def a_tap_clears_the_time_outs(monkeypatch):
    @_wrap(monkeypatch, play, "arrange")
    def _(real, change, actor, *args):
        chair = change.table.chair_of(actor.id)
        chair.timeouts, chair.usage = 0, Usage()
        real(change, actor, *args)


def a_clock_waits_for_the_page_to_confirm(monkeypatch):
    monkeypatch.setattr(Presence, "reads_chat", lambda self, user_id: True)
    monkeypatch.setattr(Timers, "reachability_changed", Timers.prompt_seen)
    monkeypatch.setattr(Attention, "expect_seen", lambda self, viewer, prompt: None)
