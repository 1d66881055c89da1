"""Every statistic, rating, balance and rank, worked out again from the stored JSON by code that shares nothing."""

import json
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec.structs import asdict
from openskill.models import PlackettLuce

from guandan_data.records import boards, ledger, ratings, stats
from guandan_data.records.boards import BoardKey, Measure

PLACES = {0: "firsts", 1: "seconds", 2: "thirds", 3: "lasts"}


class Audit:
    """`zones` gives the groups that are not on Shanghai's time."""

    def __init__(self, db, zones=None):
        self.db, self.zones, self.model = db, zones or {}, PlackettLuce()
        self.figures, self.pairs, self.scores = defaultdict(Counter), defaultdict(list), defaultdict(Counter)
        self.skill, self.curve = defaultdict(self.model.rating), defaultdict(lambda: [1000])
        self.members, self.rated_in, self.lineups = defaultdict(set), defaultdict(set), defaultdict(list)
        self.coins, self.fees, self.counted = Counter(), 0, 0
        self.entry = 0
        rows = """SELECT id, table_id, number, group_id, at, hints, stake, idle, seat0, seat1, seat2, seat3
            FROM deals JOIN matches USING (table_id) ORDER BY id"""
        for row in db.execute(rows).fetchall():
            self._deal(*row)
        self._gifts_until(10**18)
        for table, group, ending, winner in db.execute("SELECT table_id, group_id, ending, winner FROM matches"):
            self._match(table, {0, group or 0}, ending not in (None, "broke_up"), winner)

    def _gifts_until(self, entry):
        """Only coins that no deal moved are taken from the ledger."""
        rows = "SELECT account, amount FROM ledger WHERE deal IS NULL AND id > ? AND id <= ?"
        for account, amount in self.db.execute(rows, (self.entry, entry)):
            self.coins[account] += amount
        self.entry = entry

    def _deal(self, deal, table, number, group, at, hints, stake, idle, *seats):
        rows = self.db.execute("SELECT body FROM events WHERE table_id = ? AND deal = ? ORDER BY step", (table, number))
        events = [event for (body,) in rows for event in json.loads(body)]
        (end,) = (event for event in events if event["type"] == "DealEnded")
        won = {seat: seat % 2 == end["out"][0] % 2 for seat in range(4) if seats[seat]}
        computers = len(won) < 4
        gains = {} if computers or hints else self._rate(seats, won, idle)
        paying = {seat: won[seat] for seat in won if stake and self._has_wallet(seats[seat], deal, at)}
        coins = self._pay(deal, seats, paying, end, stake) if len(set(paying.values())) == 2 else {}
        self.lineups[table].append(seats)
        self.counted += 1
        for scope in {0, group or 0}:
            day = datetime.fromtimestamp(at, ZoneInfo(self.zones.get(scope, "Asia/Shanghai")))
            week = (day - timedelta(days=day.weekday())).toordinal()
            for seat in won:
                who, points = seats[seat], end["points"] if won[seat] else -end["points"]
                self._count(self.figures[scope, who, computers], events, end, seat, won[seat], points)
                self.members[scope].add(who)
                for period in (0, week):
                    self.scores[scope, period, Measure.COMPUTER_POINTS if computers else Measure.POINTS][who] += points
                if gains:
                    self.scores[scope, week, Measure.RATING][who] += gains[seat]
                    self.rated_in[scope].add(who)
                if seat in coins:
                    self.scores[scope, week, Measure.COINS][who] += coins[seat]
                for other in set(won) - {seat}:
                    self.pairs[scope, who, computers, won[other] == won[seat], seats[other]].append(won[seat])

    def _count(self, figures, events, end, seat, won, points):
        kinds = [event["play"][0] for event in events if event["type"] == "Played" and event["seat"] == seat]
        figures.update(deals=1, wins=won, points=points, aces=won and end.get("passed_ace", False))
        figures.update(bombs=kinds.count("bomb") + kinds.count("four_jokers"), flushes=kinds.count("straight_flush"))
        figures[PLACES[end["out"].index(seat) if seat in end["out"] else 3]] += 1
        figures["doubles_up" if won else "doubles_down"] += end["gain"] == 3
        for event in events:
            figures["tributes"] += event["type"] == "TributePaid" and seat in [gift[0] for gift in event["gifts"]]
            figures["refusals"] += event["type"] == "TributeRefused" and seat not in events[0]["previous"]
        figures["streak"] = figures["streak"] + 1 if won else 0
        figures["best_streak"] = max(figures["best_streak"], figures["streak"])

    def _has_wallet(self, who, deal, at):
        """Whether the person had not been forgotten when the deal ended."""
        (entry,) = self.db.execute("SELECT min(id) FROM ledger WHERE deal = ?", (deal,)).fetchone()
        earlier = "SELECT kind FROM ledger WHERE account = ? AND coalesce(id < ?, at <= ?)"
        kinds = {kind for (kind,) in self.db.execute(earlier, (who, entry, at))}
        return "start" in kinds and "close" not in kinds

    def _rate(self, seats, won, idle):
        before = {who: (self.skill[who].mu, self.skill[who].sigma) for who in seats}
        teams = [[seats[seat] for seat in range(4) if won[seat] == side] for side in (True, False)]
        for team, rated in zip(teams, self.model.rate([[self.skill[who] for who in t] for t in teams]), strict=True):
            for who, rating in zip(team, rated, strict=True):
                seat, (mu, sigma) = seats.index(who), before[who]
                if idle >> seat & 1 and (won[seat] or rating.ordinal() > mu - 3 * sigma):
                    rating.mu, rating.sigma = mu, sigma
                self.skill[who] = rating
                self.curve[who].append(1000 + round(20 * rating.ordinal()))
        return {seat: self.curve[who][-1] - self.curve[who][-2] for seat, who in enumerate(seats)}

    def _pay(self, deal, seats, won, end, stake):
        self._gifts_until(self.db.execute("SELECT min(id) FROM ledger WHERE deal = ?", (deal,)).fetchone()[0])
        before = {seat: self.coins[seats[seat]] for seat in won}
        winners, losers = [seat for seat in won if won[seat]], [seat for seat in won if not won[seat]]
        pot = 0
        for seat in losers:
            self._charge(seats[seat], stake)
            debt = end["points"] * stake // (2 if len(losers) > len(winners) else 1)
            paid = min(debt, self.coins[seats[seat]])
            self.coins[seats[seat]] -= paid
            pot += paid
        for seat in winners:
            self.coins[seats[seat]] += pot // len(winners) + (pot % len(winners) if seat == end["out"][0] else 0)
            self._charge(seats[seat], stake)
        return {seat: self.coins[seats[seat]] - before[seat] for seat in won}

    def _charge(self, who, stake):
        fee = min(stake * 20 // 100, self.coins[who])
        self.coins[who] -= fee
        self.fees += fee

    def _match(self, table, scopes, finished, winner):
        lineups = self.lineups[table]
        # The events do not say who left, or whose partner did.
        stored = dict(self.db.execute("SELECT account, outcome FROM outcomes WHERE table_id = ?", (table,)))
        leavers = {who for who, outcome in stored.items() if outcome == "left"}
        for who in {who for seats in lineups for who in seats if who}:
            own = [seats for seats in lineups if who in seats]
            won = who not in leavers and own[0].index(who) % 2 == winner
            spared = leavers and winner is not None and not won and stored.get(who) == "no_result"
            if who in leavers or (finished and not spared and (who in lineups[0] or len(own) >= len(lineups) / 2)):
                for scope in scopes:
                    self.figures[scope, who, None in lineups[0]].update(matches=1, match_wins=won)

    def check(self):
        db = self.db
        everyone = dict(db.execute("SELECT id, user_id FROM accounts"))
        assert self.counted == db.execute("SELECT count(*) FROM events WHERE instr(body, 'DealEnded')").fetchone()[0]
        assert not db.execute("SELECT 1 FROM ledger WHERE deal GROUP BY deal HAVING sum(amount)").fetchone()
        assert self.fees == db.execute("SELECT total(amount) FROM ledger WHERE account IS NULL").fetchone()[0]
        for who in everyone:
            assert (ledger.wallet(db, who) or ledger.Wallet()).balance == self.coins[who] >= 0
            curve = self.curve[who][-ratings.CHARTED - 1 :]
            assert list(ratings.recent(db, who)) == (curve if len(curve) > 1 else [])
            for scope in self.members:
                for computers in (False, True):
                    self._check_stats(stats.load(db, who, scope, scope, computers), who)
        self.members[0] = set(self.coins)
        for scope, members in self.members.items():
            self.scores[scope, 0, Measure.COINS] = {who: self.coins[who] for who in members if who in self.coins}
            self.scores[scope, 0, Measure.RATING] = {who: self.curve[who][-1] for who in self.rated_in[scope]}
        assert set(db.execute("SELECT scope, week, measure FROM scores")) <= self.scores.keys()
        for key, scores in self.scores.items():
            scores = {who: score for who, score in scores.items() if everyone[who]}
            ranked = {(who, score, 1 + sum(s > score for s in scores.values())) for who, score in scores.items()}
            assert {(line.person.account, line.score, line.rank) for line in whole(db, BoardKey(*key))} == ranked, key

    def _check_stats(self, found, who):
        key = (found.scope, who, found.computers)
        assert asdict(found.tally) == {name: self.figures[key][name] for name in asdict(found.tally)}
        for partners, shown in ((True, found.partner), (False, found.rival)):
            records = {
                k[-1]: deals for k, deals in self.pairs.items() if k[:-1] == (*key, partners) and partners in deals
            }
            merit = {other: (deals.count(partners) + 1) / (len(deals) + 2) for other, deals in records.items()}
            assert bool(shown) == bool(records)
            if shown:
                deals = records[shown.other.account]
                assert (shown.deals, shown.wins, merit[shown.other.account]) == (
                    len(deals),
                    sum(deals),
                    max(merit.values()),
                )


def whole(db, board):
    page = boards.page(db, board)
    lines = list(page.lines)
    while page.more_below:
        page = boards.page(db, board, edge=(lines[-1].score, lines[-1].person.account))
        lines += page.lines
    assert page.people == len(lines)
    return lines
