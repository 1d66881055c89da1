"""The conduct rules, checked after every step from the referee's own notes rather than the table's."""

from collections import Counter

from guandan_bot.tables.posts import LeftNews, Notice, ResultNews, Scene
from guandan_engine.events import CardOffered, DealStarted, Ending, Passed, Played
from tests.tables.bench import ADMIN, GROUP, Bench


def seats_of(table):
    """Closed tables included."""
    return {player.id: seat for seat, player in enumerate(table.players) if player}


def side(table, seat):
    """Whose points a seat plays for."""
    return table.first_seats[seat] if table.options.rules.changing_partners else seat % 2


def worst_cost(options):
    rules = options.rules
    multiplier = (rules.multiplier_cap or 10**6) if rules.multipliers else 1
    return [options.stake * points * multiplier for points in rules.points]


class Referee(Bench):
    def __init__(self, *args, **kwargs):
        # Who is asking for what; None for the table's own clocks.
        self.asking = (None, None, (), {})
        self.agreed_to, self.barred, self.admitted = {}, set(), set()
        self.last_step_at, self.exercised = 1000.0, set()
        self.teams = {}
        self.new_deal({})
        super().__init__(*args, **kwargs)

    def new_deal(self, starters):
        self.starters, self.hands_seen = starters, dict(starters)
        self.teams |= {user: side(self.table, seat) for user, seat in starters.items()}
        self.gone, self.void_votes, self.waiting_gladly = set(), set(), set()
        self.pauser, self.paused_for = None, Counter()
        self.own_moves, self.all_moves = Counter(), Counter()
        self.clocks = {}

    def act(self, user, policy, *args, **kwargs):
        self.asking = (user, policy.__name__, args, kwargs)
        try:
            return super().act(user, policy, *args, **kwargs)
        finally:
            self.asking = (None, None, (), {})

    def must_finish(self, table):
        rated = len(self.starters) == 4 and not table.options.hints
        coins = table.options.stake and {seat % 2 for seat in self.starters.values()} == {0, 1}
        return table.in_play and bool(rated or coins or self.starters.keys() - seats_of(table))

    def stepped(self, before, change):
        after, events = change.table, [event for step in change.steps for event in step.events]
        self.check_clocks(before, after)
        self.check_pauses(before, after)
        self.check_seats(before, after, change)
        self.check_stake(before, after, events, change)
        self.check_votes(before, after)
        self.count_moves(before, events)
        for news, readers in change.news:
            if isinstance(news, ResultNews) and news.fresh:
                self.check_result(after, news, readers)
        if any(isinstance(event, DealStarted) for event in events):
            assert not after.end_votes | after.end_now_votes, "a vote ends with its lobby or deal"
            self.new_deal(seats_of(after))

    def check_pauses(self, before, after):
        user, what, _, _ = self.asking
        elapsed, self.last_step_at = self.now - self.last_step_at, self.now
        others = {*self.starters, *seats_of(before)} - {self.pauser}
        if (
            before.paused
            and self.pauser
            and self.must_finish(before)
            and not (others and others <= self.waiting_gladly)
        ):
            self.paused_for[self.pauser] += elapsed
            assert self.paused_for[self.pauser] <= 600.001, "one player's pauses total at most ten minutes"
            self.exercised.add("limited pause")
        if after.pause != before.pause and what != "agree_to_wait":
            self.pauser = user if what == "pause" and user != ADMIN else None
            self.waiting_gladly = set()
        self.waiting_gladly = (self.waiting_gladly | ({user} if what == "agree_to_wait" else set())) & {
            *seats_of(after)
        }

    def check_clocks(self, before, after):
        """`clocks` holds, for each person who is due, the seconds that they have left and their taps."""
        user, what, _, _ = self.asking
        for seat, (left, taps) in self.clocks.items():
            left -= 0 if before.paused else self.now - self.last_step_at
            if what == "arrange" and seats_of(before)[user] == seat and before.chairs[seat].prompt and taps < 6:
                left, taps = left + 5, taps + 1
            self.clocks[seat] = (max(left, 10) if after.paused else left), taps
        if before.match and before.match.decision != after.match.decision:
            self.clocks = {}
        for seat, chair in enumerate(after.chairs):
            if clock := chair.prompt:
                left, _ = self.clocks.setdefault(seat, (after.options.turn_seconds, 0))
                given = clock.deadline - self.now if clock.deadline else clock.seconds or after.options.turn_seconds
                assert abs(given - left) <= 2, "one decision has one clock"

    def check_seats(self, before, after, change):
        user, what, args, _ = self.asking
        was, now = seats_of(before), seats_of(after)
        for other, seat in was.items():
            if other != user and (other not in now or after.first_seats[now[other]] != before.first_seats[seat]):
                assert user in (before.host, ADMIN), "only the host moves other people"
        for newcomer in now.keys() - was.keys():
            assert newcomer == user
            assert newcomer not in self.barred, "someone removed, or who forfeited, stays out"
            if after.match and after.options.people_only and newcomer not in self.starters:
                assert newcomer in self.admitted, "the host admits a latecomer"
            if after.in_play:
                assert self.hands_seen.setdefault(newcomer, now[newcomer]) == now[newcomer], "one hand a deal"
                if newcomer in after.starters.keys() - self.starters.keys():
                    assert newcomer in self.teams, "only someone who left in the break takes up a deal as theirs"
                    assert not after.match.deal.tricks
                    self.starters[newcomer], self.all_moves[now[newcomer]] = now[newcomer], 0
            if after.match:
                taken = side(after, now[newcomer])
                assert self.teams.setdefault(newcomer, taken) == taken, "nobody changes sides"
            self.gone.discard(newcomer)
        if what == "remove":
            self.barred.add(args[0])
            assert any(args[0] in readers and news.notice is Notice.REMOVED for news, readers in change.news)
        if what == "answer_latecomer":
            assert user in (before.host, ADMIN)
            (self.admitted if args[1] else self.barred).add(args[0])
        if what == "leave" and after.in_play:
            (cost,) = [news for news, readers in change.news if isinstance(news, LeftNews) and readers == (user,)]
            assert cost.deal_counts == (user in self.starters), "leaving says what it costs"
            if user in self.starters and was[user] not in after.match.deal.out:
                assert cost.forfeits == after.options.rules.afresh_on_leave
                self.gone.add(user)

    def check_stake(self, before, after, events, change):
        user, what, _, _ = self.asking
        if what in ("sit", "accept", "set_option") and user in seats_of(after):
            rose = worst_cost(after.options) > worst_cost(before.options)
            if what != "set_option" or rose:
                self.agreed_to[user] = worst_cost(after.options)
        if not any(isinstance(event, DealStarted) for event in events):
            return
        for seated in seats_of(after):
            assert self.balances.get(seated, 10_000) >= 10 * after.options.stake, "everyone covers their seat"
            if not before.match and seated != before.host:
                costs = zip(worst_cost(after.options), self.agreed_to[seated], strict=True)
                assert all(cost <= agreed for cost, agreed in costs), "a stake needs consent"
        if before.options.stake != after.options.stake:
            assert GROUP in change.news[0].readers
            assert change.news[0].news.notice is Notice.STAKE_DROPPED

    def check_votes(self, before, after):
        user, what, _, words = self.asking
        self.void_votes &= {*seats_of(after)}
        if what in ("vote", "play_on"):
            self.void_votes.discard(user)
            if words.get("now") and user in seats_of(after):
                self.void_votes.add(user)
            if before.paused and not after.closed and not all(chair.by_computer for chair in before.chairs):
                assert after.paused, "a vote does not unpause"
        if not (after.match and after.match.ended and after.match.ended.ending is Ending.BROKE_UP):
            return
        if user is None:
            assert not self.must_finish(before), "a deal with something at stake is always finished"
            return
        assert words.get("now"), "only End now voids a deal"
        teams = {self.starters[voter] % 2 for voter in self.void_votes if voter in self.starters}
        assert teams == {seat % 2 for seat in self.starters.values()}, "both teams' starters agree"

    def count_moves(self, before, events):
        user, what, _, _ = self.asking
        for event in events:
            if isinstance(event, Played | Passed | CardOffered):
                self.all_moves[event.seat] += 1
                self.own_moves[event.seat] += what == "choose" and self.starters.get(user) == event.seat

    def check_result(self, table, news, readers):
        scene = Scene.of(table)
        named = {player.id: seat for seat, player in enumerate(scene.starters or scene.players) if player}
        assert named == self.starters, "a result names the four who began the deal"
        assert {GROUP, *self.starters} <= set(readers), "and reaches them"
        left = {self.starters[user] for user in self.gone}
        assert left <= {absence.seat for absence in news.absences}, "and says who finished a leaver's cards"
        forfeits = left if table.options.rules.afresh_on_leave else set()
        assert forfeits == {absence.seat for absence in news.absences if absence.forfeits}
        assert news.result.afresh == (bool(forfeits) and not news.result.passed_ace)
        if forfeits:
            self.barred |= self.gone
            self.exercised.add("forfeit")
        rated = len(self.starters) == 4 and not table.options.hints
        idle = {seat for seat in range(4) if rated and 2 * self.own_moves[seat] < self.all_moves[seat]}
        assert set(news.idle) == idle, "idling earns nothing"
        if idle:
            self.exercised.add("idle")
