"""Ending a match early. A deal is voided only when both teams agree."""

from guandan_bot.tables import pause, play
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Player
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.match import stop


def ask_to_end(change: Change, player: Player, is_admin: bool, *, now: bool) -> bool:
    """The host, an admin or a majority makes this deal the last; `now` is also a vote to void it.

    Returns whether the group is told of it.
    """
    table = change.table
    seated = player.id in table.seated
    if not (seated or is_admin):
        raise Refusal(Why.NOT_SEATED)
    before = table.last_deal, table.end_votes, table.end_now_votes
    if seated:
        table.end_votes |= {player.id}
        table.end_now_votes |= {player.id} if now else set()
    table.last_deal |= is_admin or player.id == table.host or 2 * len(table.end_votes) > len(table.seated)
    if not table.match:
        table.closed = table.last_deal
    elif table.last_deal and table.end_now_votes and _both_teams_agree(change):
        change.emit(stop(table.match))
    elif table.last_deal:
        pause.restart(change)
        play.stop_if_done(change)
    if table.closed or not table.match or before == (table.last_deal, table.end_votes, table.end_now_votes):
        return False
    if not table.last_deal:
        change.notice(Notice.END_ASKED, player)
    else:
        change.notice(Notice.END_NOW_ASKED if now and seated else Notice.LAST_DEAL, player)
    return True


def play_on(change: Change, player: Player, is_admin: bool) -> bool:
    """Take back one's own vote; the host or an admin takes back the decision. Returns whether play goes on."""
    table = change.table
    if not (is_admin or player.id == table.host or player.id in table.end_votes):
        raise Refusal(Why.HOST_ONLY)
    if not (table.last_deal or table.end_votes):
        raise Refusal(Why.STALE)
    table.end_votes -= {player.id}
    table.end_now_votes -= {player.id}
    if (is_admin or player.id == table.host) and 2 * len(table.end_votes) <= len(table.seated):
        table.last_deal, table.end_votes, table.end_now_votes = False, frozenset(), frozenset()
        change.notice(Notice.PLAYS_ON, player)
    return not table.last_deal


def expire(change: Change) -> None:
    if change.table.match:
        change.notice(Notice.EXPIRED)
        change.emit(stop(change.match))
    change.table.closed = True


def _both_teams_agree(change: Change) -> bool:
    """A team speaks through those who began the deal for it; one of computers alone has no objection."""
    table = change.table
    teams = [{chair.began for chair in table.chairs[team::2] if chair.began} for team in (0, 1)]
    return all(not team or team & table.end_now_votes for team in teams)
