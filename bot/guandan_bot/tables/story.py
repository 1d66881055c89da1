"""The news that a match's events make, and who reads it."""

from msgspec.structs import replace

from guandan_bot.tables import counts
from guandan_bot.tables.conduct import stopping
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Absence, DealNews, GiftNews, News, ResultNews, TrickNews
from guandan_engine.cards import SEATS, Seat
from guandan_engine.events import (
    CardsReturned,
    DealEnded,
    DealStarted,
    DeciderCalled,
    Event,
    MatchEnded,
    Phase,
    TributePaid,
    TrickWon,
    Turn,
)


def news_of(table: Table, events: list[Event]) -> list[News]:
    """The events have been applied to the table."""
    assert table.match is not None
    match, deal = table.match, table.match.deal
    news: list[News] = []

    def trick(number: int, turns: tuple[Turn, ...], won: TrickWon | None = None) -> TrickNews:
        shown = counts.hide_in_turns(turns, deal) if table.options.hide_counts else turns
        standing = deal.result.before if deal.result else match.standing
        return TrickNews(deal.number, number, deal.level, shown, won, standing if match.rules.climbs else None)

    for event in events:
        match event:
            case DealStarted():
                payers, leader = (deal.due, None) if deal.phase is Phase.TRIBUTE else ((), deal.due[0])
                opening = deal.drawn, payers, deal.refused_by, leader
                news.append(DealNews(deal.number, event.standing, *opening, match.rules, deal.deciding))
            case TributePaid():
                news.append(GiftNews(deal.level, event.gifts))
            case CardsReturned():
                news.append(GiftNews(deal.level, event.gifts, deal.due[0]))
            case TrickWon():
                news.append(trick(len(deal.tricks), deal.tricks[-1].turns, event))
    fresh = any(isinstance(event, DealEnded) for event in events)
    decider = events[-1] if isinstance(events[-1], DeciderCalled) else None
    if fresh or decider or isinstance(events[-1], MatchEnded):
        if deal.trick and (fresh or not deal.result):
            news.append(trick(len(deal.tricks) + 1, deal.trick))
        absences, idle = (_absences(table), idle_seats(table)) if fresh else ((), ())
        result = ResultNews(deal.number, match.standing, deal.result, match.ended, fresh, None, absences, idle)
        quitters = stopping.quitters_of(table) if match.ended and deal.result else ()
        news.append(replace(result, rules=match.rules, deciding=deal.deciding, decider=decider, quitters=quitters))
    return news


def readers(table: Table, news: News) -> list[int | None]:
    """A result reaches all whom it concerns. A player's own screen shows the rest, but for a solo game's tricks."""
    present = [player.id for player in table.players if player]
    if isinstance(news, ResultNews):
        return [table.group_id, *table.starters, *present]
    if table.options.quiet or table.origin.keeps_seats or not present:
        return []
    return [table.origin.id] if table.origin.has_company or isinstance(news, TrickNews) else []


def idle_seats(table: Table) -> tuple[Seat, ...]:
    """Those of a rated deal whose starter left most of the moves to others."""
    chairs = table.chairs
    return tuple(seat for seat in SEATS if table.rated and chairs[seat].others_moves > chairs[seat].own_moves)


def _absences(table: Table) -> tuple[Absence, ...]:
    return tuple(
        Absence(seat, chair.substitute, forfeits=chair.left and table.options.rules.afresh_on_leave)
        for seat, chair in zip(SEATS, table.chairs, strict=True)
        if chair.left or chair.substitute
    )
