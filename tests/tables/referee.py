"""The conduct rules, checked after every step from the referee's own notes rather than the table's."""

from collections import Counter

from guandan_bot.tables import actions
from guandan_bot.tables.model import Motion
from guandan_bot.tables.posts import LeftNews, Notice, ResultNews, Scene
from guandan_engine.events import CardOffered, DealStarted, Ending, Passed, Played
from tests.tables.bench import ADMIN, GROUP, Bench


def seats_of(table):
    """Return the seat of each user who is at the table, even if it has just closed."""
    return {chair.sitter.id: seat for seat, chair in enumerate(table.chairs) if chair.sitter}


def worst_cost(options):
    rules = options.rules
    multiplier = (rules.multiplier_cap or 10**6) if rules.multipliers else 1
    return [options.stake * points * multiplier for points in rules.points]


class Referee(Bench):
    def __init__(self, *args, **kwargs):
        # Who is asking, and an action or the name of another request. None for the table's own clocks.
        self.user = self.request = None
        self.last_step_at, self.exercised = 1000.0, set()
        self.agreed_to, self.barred, self.admitted = {}, set(), set()
        # Those who have got up and are not back, in order, with whether it costs them the match.
        self.gone = {}
        self.ballots, self.agreed, self.resigned = {}, None, None
        self.new_deal({})
        super().__init__(*args, **kwargs)

    def new_deal(self, starters):
        self.starters, self.lost_seat = starters, set()
        self.pauser, self.paused_for, self.waiting_gladly = None, Counter(), set()
        self.own_moves, self.all_moves, self.timeouts, self.seconds = Counter(), Counter(), Counter(), Counter()
        self.clocks = {}

    def act(self, user, policy, *args, **kwargs):
        self.user, self.request = user, getattr(policy, "__self__", policy.__name__)
        try:
            return super().act(user, policy, *args, **kwargs)
        finally:
            self.user = self.request = None

    def asks(self, kind):
        return isinstance(self.request, kind)

    @property
    def people(self):
        """The starters who have not lost their seat."""
        return self.starters.keys() - self.lost_seat

    def is_rated(self, table):
        return len(self.starters) == 4 and not table.options.hints

    def is_for_coins(self, table):
        return bool(table.options.stake) and {seat % 2 for seat in self.starters.values()} == {0, 1}

    def at_stake(self, table):
        return self.is_rated(table) or self.is_for_coins(table) or bool(self.gone.keys() & self.people)

    def stepped(self, before, change):
        after, events = change.table, [event for step in change.steps for event in step.events]
        elapsed, self.last_step_at = self.now - self.last_step_at, self.now
        dealt = any(isinstance(event, DealStarted) for event in events)
        self.owed = before.in_play and self.at_stake(before)
        self.check_pauses(before, after, elapsed)
        self.check_clocks(before, after, elapsed, events)
        self.check_stake(before, after, dealt, change)
        self.check_votes(before, after)
        self.note_comings_and_goings(before, change)
        self.check_seats(before, after, dealt)
        for news, readers in change.news:
            if isinstance(news, ResultNews):
                self.check_result(before, after, news, readers)
        if after.adjourned and not before.adjourned:
            assert self.agreed is Motion.ADJOURN, "adjourning takes both teams"
            assert not after.in_play
            self.agreed, self.ballots = None, {}
            self.exercised.add("adjourned")
        if dealt:
            self.gone = {user: costs for user, costs in self.gone.items() if user in self.people}
            if not before.match or after.options.rules.changing_partners:
                self.ballots = {}
            self.new_deal({player.id: seat for seat, player in enumerate(after.players) if player})

    def check_pauses(self, before, after, elapsed):
        all_agree = self.people - {self.pauser} <= self.waiting_gladly - self.gone.keys()
        if before.paused and self.pauser and self.at_stake(before) and not all_agree:
            self.paused_for[self.pauser] += elapsed
            assert self.paused_for[self.pauser] <= 600.001, "one player's pauses total at most ten minutes"
            self.exercised.add("limited pause")
        if self.asks(actions.WaitLonger):
            self.waiting_gladly.add(self.user)
        elif after.clocks.pause != before.clocks.pause:
            self.pauser = self.user if self.asks(actions.PauseTable) and self.user != ADMIN else None
            self.waiting_gladly = set()

    def is_slow(self, table, seat):
        matters = self.is_rated(table) or self.is_for_coins(table) or table.options.rules.minutes
        return len(self.people) > 1 and (self.timeouts[seat] >= 2 or (matters and self.seconds[seat] >= 420))

    def check_clocks(self, before, after, elapsed, events):
        """Check each turn's length. `clocks` holds, for each person who is due, the seconds left and their taps."""
        for seat, (left, taps) in self.clocks.items():
            if not before.paused:
                self.seconds[seat] += min(elapsed, max(left, 0))
                left -= elapsed
            tapped = self.request == "arrange" and self.starters[self.user] == seat and before.chairs[seat].prompt
            if tapped and taps < 6 and not self.is_slow(before, seat):
                left, taps = left + 5, taps + 1
            self.clocks[seat] = (max(left, 10) if after.paused else left), taps
        for event in events:
            if isinstance(event, Played | Passed | CardOffered):
                self.all_moves[event.seat] += 1
                self.own_moves[event.seat] += self.request == "choose"
                assert self.request != "choose" or self.starters.get(self.user) == event.seat, "starters play the deal"
                self.timeouts[event.seat] += self.user is None and not before.chairs[event.seat].by_computer
                self.clocks.pop(event.seat, None)
        for seat, chair in enumerate(after.chairs if after.deal_number == before.deal_number else ()):
            if clock := chair.prompt:
                whole = 15 if self.is_slow(after, seat) else 60
                left, _ = self.clocks.setdefault(seat, (whole, 0))
                if clock.deadline:
                    assert abs(clock.deadline - self.now - left) <= 2, "one decision has one clock, of the right length"
                    self.exercised |= {"short turn"} if whole == 15 else set()

    def check_stake(self, before, after, dealt, change):
        rose = worst_cost(after.options) > worst_cost(before.options)
        if self.asks(actions.Join | actions.AcceptStake) or self.request == "sit" or rose:
            self.agreed_to[self.user] = worst_cost(after.options)
        if not dealt:
            return
        for user in (player.id for player in after.players if player):
            assert self.balances.get(user, 10_000) >= 10 * after.options.stake, "everyone covers their seat"
            costs = zip(worst_cost(after.options), self.agreed_to[user], strict=True)
            assert all(cost <= agreed for cost, agreed in costs), "a stake needs consent"
        if before.options.stake != after.options.stake:
            assert GROUP in change.news[0].readers
            assert change.news[0].news.notice is Notice.STAKE_DROPPED

    def both_teams(self, *motions):
        voters = [user for user, motion in self.ballots.items() if motion in motions]
        teams = {self.starters[user] % 2 for user in voters} == {self.starters[user] % 2 for user in self.people}
        return teams and len(voters) >= min(2, len(self.people))

    def check_votes(self, before, after):
        """Keep `agreed`, the motion that has carried by the referee's count, and hold the table to it."""
        if self.user is None and before.paused and after.clocks.hurried and self.agreed in (None, Motion.ADJOURN):
            # It has expired, and the computers finish its deal.
            self.agreed, self.ballots = Motion.VOID, {}
        if not (before.match and self.asks(actions.Vote)):
            return
        motion, by_admin = self.request.motion, self.user == ADMIN
        if not by_admin:
            self.ballots[self.user] = motion
        if motion is Motion.RESIGN:
            team = [user for user in self.people if self.starters[user] % 2 == self.starters[self.user] % 2]
            carries = all(self.ballots.get(user) is motion for user in team)
            self.resigned = self.starters[self.user] % 2 if carries else self.resigned
        else:
            carries = by_admin or self.both_teams(motion)
        if not carries and (motion is Motion.END or (motion is Motion.VOID and not self.agreed)):
            motion, carries = Motion.END, self.both_teams(Motion.END, Motion.VOID)
        if carries:
            self.agreed = None if motion is Motion.PLAY_ON else motion
            kept = (motion, Motion.VOID) if motion is Motion.END else (self.agreed,)
            self.ballots = {user: ballot for user, ballot in self.ballots.items() if ballot in kept}
        if not (after.closed or (after.adjourned and not before.adjourned)):
            assert after.votes.carried is self.agreed, "carrying a vote, or undoing it, takes both teams"
            self.ballots = self.ballots if after.votes.is_open else {}
        if before.paused and not after.closed and not all(chair.by_computer for chair in before.chairs):
            assert after.paused, "a vote does not unpause"

    def note_comings_and_goings(self, before, change):
        user, after = self.user, change.table
        if self.asks(actions.Remove):
            self.barred.add(self.request.user)
            assert any(self.request.user in to and news.notice is Notice.REMOVED for news, to in change.news)
        if self.asks(actions.AnswerLatecomer):
            seat = before.latecomers[self.request.user]
            assert before.options.rules.changing_partners or self.starters[user] % 2 != seat % 2, "an opponent answers"
            (self.admitted if self.request.admit else self.barred).add(self.request.user)
        if self.asks(actions.Join):
            assert user not in self.barred, "someone removed stays out"
            if user in self.people:
                self.gone.pop(user, None)
            elif before.match:
                self.admitted -= {user}
                self.admitted |= set() if self.rivals(after, after.latecomers[user]) else {user}
        if self.asks(actions.Leave) and before.match and user in seats_of(before) and not before.adjourned:
            costs = actions.Leave(forfeit=True) in actions.available(before, self.actor(user))
            assert self.request.forfeit or not costs, "leaving asks first"
            last = before.in_play or self.agreed in (Motion.RESIGN, Motion.VOID)
            assert costs or last or len(self.people) == 1, "leaving costs the match"
            told = [news for news, readers in change.news if isinstance(news, LeftNews) and readers == (user,)]
            assert after.closed or [(news.forfeits, news.next_deal) for news in told] == [(costs, not before.in_play)]
            self.gone[user] = costs
            self.lost_seat |= set() if costs or before.in_play else {user}
            self.ballots.pop(user, None)
            self.ballots = self.ballots if after.votes.is_open else {}

    def rivals(self, table, seat):
        alone = table.options.rules.changing_partners
        return [
            user for user in self.people if (self.starters[user] != seat if alone else (self.starters[user] - seat) % 2)
        ]

    def check_seats(self, before, after, dealt):
        now = {player.id: seat for seat, player in enumerate(after.players) if player}
        if not before.match:
            moved = [user for user, seat in seats_of(before).items() if user != self.user and now.get(user) != seat]
            assert not moved or self.user in (before.seating.host, ADMIN), "only the host moves other people"
        elif not dealt:
            assert now == self.starters, "a deal belongs to the four who began it"
        else:
            for user in self.people:
                assert after.first_seats[now[user]] == before.first_seats[self.starters[user]], "a seat is its holder's"
            for user in now.keys() - self.people:
                assert user in self.admitted or not self.rivals(before, before.latecomers[user]), (
                    "a latecomer has a yes"
                )
                self.exercised.add("latecomer")

    def check_result(self, before, table, news, readers):
        assert {p.id: seat for seat, p in enumerate(Scene.of(table).players) if p} == self.starters, "a result names"
        assert {GROUP, *self.starters} <= set(readers), "and reaches those who began the deal"
        if news.fresh:
            self.check_deal(table, news)
        if not (news.fresh or news.ended):
            return
        owing = [self.starters[user] for user, costs in self.gone.items() if costs and user not in self.lost_seat]
        self.lost_seat |= self.gone.keys()
        quitters = [self.starters[user] for user, costs in self.gone.items() if costs]
        cut_short = owing and (table.options.rules.afresh_on_leave or not self.people)
        losers = [seat for seat in quitters if not (cut_short and seat in owing[1:])]
        assert list(news.forfeits) == losers, "a leaver loses the match"
        assert news.ended or not cut_short, "a table that cannot play on ends with that deal"
        if news.ended:
            self.check_ending(before, news, owing[0] if cut_short else None, owing)

    def check_deal(self, table, news):
        assert set(news.left) == {self.starters[user] for user in self.gone}, "a result says who left"
        idle = {seat for seat in range(4) if self.is_rated(table) and 2 * self.own_moves[seat] < self.all_moves[seat]}
        assert set(news.idle) == idle, "idling earns nothing"
        self.exercised |= {"idle"} if idle else set()
        self.ballots = {}

    def check_ending(self, before, news, quitter, owing):
        ending, winner, rules = news.ended.ending, news.ended.winner, news.rules
        self.exercised.add(ending.value)
        if ending is Ending.BROKE_UP:
            expired = self.user is None and before.paused
            assert expired or self.agreed is Motion.VOID, "only both teams void a deal"
            unfinished = news.result is None and self.owed
            assert not (expired and unfinished), "a deal with something at stake is always finished"
        elif self.agreed is Motion.RESIGN:
            assert winner == 1 - self.resigned, "a team that resigns loses"
        elif quitter is not None and rules.changing_partners:
            assert set(news.ended.winners) == {0, 1, 2, 3} - {quitter}, "nobody else pays for a leaver"
        elif quitter is not None:
            assert winner == 1 - quitter % 2, "the other team wins"
            partner = {(quitter + 2) % 4} & {*self.starters.values()}
            assert set(news.spared) == partner, "the leaver's partner takes no loss"
        else:
            ran_its_length = ending is Ending.PASSED_ACE or news.ended.time_up or news.deciding
            deserted = not self.people and not owing
            early = not (ran_its_length or news.number == rules.deals or deserted)
            assert not early or self.agreed is Motion.END, "ending early takes both teams"
