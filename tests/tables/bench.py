"""A table stepped directly, with no Telegram and no database."""

from dataclasses import replace
from random import Random

from guandan_bot.tables import actions, play
from guandan_bot.tables.actor import Actor, Role, RoleNeeded
from guandan_bot.tables.change import BREAK, Change
from guandan_bot.tables.clocks import turns
from guandan_bot.tables.model import Chair, Clocks, Player, Seating, Table, Terms
from guandan_bot.tables.options import Options, choose
from guandan_bot.tables.origin import Group
from guandan_bot.tables.posts import ResultNews
from guandan_bot.tables.presence import Presence, Prompt, Sighting
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.seating import forgetting, kept_seats, lobby, seats, stakes
from guandan_bot.tables.wire import to_wire
from guandan_engine.computer.steady import timeout_move
from guandan_engine.deal import legal_moves
from guandan_engine.match import GivenDeal
from guandan_engine.notation import read_cards, read_level
from guandan_engine.view import seat_view

GROUP, ADMIN = -1, 9
# Seats 0 and 2 go out first and second, unless someone is careless.
RED_WINS = "♠K ♠A | ♣3 ♣4 ♣6 | ♦K ♦A | ♥3 ♥4 ♥6"
# Seats 1 and 3 do, when seat 1 leads.
BLUE_WINS = "♣3 ♣4 ♣6 | ♠K ♠A | ♥3 ♥4 ♥6 | ♦K ♦A"


def given(hands, level="2", leader=0):
    level = read_level(level) if isinstance(level, str) else level
    return GivenDeal(tuple(map(read_cards, hands.split("|"))), level, leader)


# Deals that go on from the match's levels.
RED, BLUE = given(RED_WINS, None), given(BLUE_WINS, None, leader=1)


def player(user):
    return Player(user, f"P{user}")


class Bench:
    """Users are numbers; the first `people` sit in order, and 1 hosts. Prompts are seen at once.

    A table whose origin keeps seats keeps them for those people, and starts as the last sits down.
    """

    def __init__(self, people=4, deals=(), origin=None, **words):
        options, origin, users = Options(), origin or Group(GROUP), range(1, people + 1)
        for name, word in words.items():
            options = choose(options, name.removesuffix("_"), str(word))
        self.table = Table(1, origin, terms=Terms(options), clocks=Clocks(idle_since=1000), given=tuple(deals))
        self.now, self.rng, self.presence = 1000.0, Random(0), Presence()
        self.news, self.steps, self.balances, self.outsiders = [], [], {}, set()
        # The table that this one's people go on with, once it has started afresh.
        self.sequel = None
        if origin.keeps_seats:
            self.table.seating = Seating([Chair(kept_for=player(u) if u in users else None) for u in (1, 2, 3, 4)])
            self.step(kept_seats.wait)
        for user in users:
            self.act(user, seats.Join().apply)

    def start(self):
        if not self.table.match:
            self.act(1, lobby.Start().apply)
        return self

    def step(self, work):
        change = Change(self.table.draft(), self.now, 1, self.rng, self.presence)
        result = work(change)
        stakes.check_balances(change, lambda user: self.balances.get(user, 10_000))
        before, self.table = self.table, change.table
        self.news += change.news
        self.steps += change.steps
        self.sequel = change.sequel or self.sequel
        self.stepped(before, change)
        self._show_prompts()
        return result

    def stepped(self, before, change):
        """For a subclass that watches every step."""

    def follow_sequel(self):
        """Go on at the table that this one opened when it started afresh."""
        self.table, self.sequel = self.sequel, None
        self.table.id = self.table.rematch_of + 1
        return self

    def actor(self, user, private=False):
        """Return the user as an actor whose role in the group is known."""
        role = Role.ADMIN if user in (ADMIN, 0) else Role.OUTSIDER if user in self.outsiders else Role.MEMBER
        return Actor(player(user), None if private else GROUP, role=role)

    def act(self, user, policy, *args, private=False, **kwargs):
        actor = self.actor(user, private)
        try:
            return self.step(lambda change: policy(change, replace(actor, role=None), *args, **kwargs))
        except RoleNeeded:
            return self.step(lambda change: policy(change, actor, *args, **kwargs))

    def do(self, user, action, private=False):
        """Perform one of `tables.actions`, and return its receipt."""
        return self.act(user, action.apply, private=private)

    def offered(self, user, private=False):
        return actions.available(self.table, self.actor(user, private))

    def refusal(self, user, action, private=False):
        """Try an action, and return why it was refused, or None if it was done."""
        try:
            self.do(user, action, private)
        except Refusal as refusal:
            return refusal.why
        return None

    def vote(self, motion, *users):
        for user in users:
            self.do(user, actions.Vote(motion))
        return self

    def forfeit(self, *users):
        """These users leave, whatever it costs."""
        for user in users:
            self.do(user, actions.Leave(forfeit=True))
        return self

    def forget(self, user, account=None):
        self.step(lambda change: forgetting.erase(change, user, account))

    def wait(self, seconds, until=lambda: False):
        """Let clocks and computers run."""
        end = self.now + seconds
        while not self.table.closed and not until():
            wake = turns.next_wake(self.table, 1, self.presence)
            if wake is None or wake > end:
                self.now = end
                return
            self.now = max(self.now, wake)
            seat = turns.computer_due(self.table, self.now, 1, self.presence)
            self.step(turns.tick if seat is None else lambda change: play.make(change, seat, self.best(seat)))  # noqa: B023

    def best(self, seat):
        view = seat_view(self.table.match, seat)
        return legal_moves(view)[-1] if view.over else timeout_move(view)

    def move(self):
        """Whoever is due moves: the person, or else the computer."""
        seat = self.table.match.deal.due[0]
        chair, move = self.table.chairs[seat], self.best(seat)
        if chair.by_computer:
            self.step(lambda change: play.make(change, seat, move))
        else:
            self.act(chair.player.id, play.choose, to_wire(move, self.table.match.decision))

    def finish_deal(self):
        while self.table.in_play:
            self.move()
        return self.results[-1]

    def to_the_break(self):
        self.finish_deal()
        return self

    def next_deal(self):
        """Finish any deal in play, and wait out the break."""
        self.finish_deal()
        self.wait(BREAK, until=lambda: self.table.in_play)
        return self

    @property
    def ids(self):
        """The user in each seat, or None."""
        return [player and player.id for player in self.table.players]

    @property
    def ended(self):
        """The match's (ending, winner), or None."""
        ended = self.table.match.ended
        return ended and (ended.ending, ended.winner)

    @property
    def results(self):
        return [addressed for addressed in self.news if isinstance(addressed.news, ResultNews)]

    def told(self, reader):
        """The notices and other news that this reader has been sent."""
        return [getattr(news, "notice", news) for news, readers in self.news if reader in readers]

    def _show_prompts(self):
        for user in self.table.seated:
            if (clock := self.table.chair_of(user).prompt) and self.presence.is_reachable(user):
                self.presence.report_seen(user, Sighting(Prompt(self.table.id, clock.serial), self.now, self.now))
