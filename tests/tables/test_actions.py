"""Over random tables: what is offered can be done, what is not is refused, and an update says what a step did."""

from collections import Counter
from random import Random
from typing import get_args

import msgspec
import pytest

from guandan_bot.tables import actions, play, updates
from guandan_bot.tables.actions import Join, Leave, MoveTo, Start, StepAction, Vote
from guandan_bot.tables.change import Change
from guandan_bot.tables.conduct import directing
from guandan_bot.tables.model import Motion, Table
from guandan_bot.tables.origin import Group, Quick, Round
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import kept_seats, lobby
from tests.harness import slow
from tests.tables.bench import ADMIN, BLUE, GROUP, RED, Bench, player

PEOPLE = (1, 2, 3, 4, 5, 6)
# 0 is an anonymous admin.
USERS = (*PEOPLE, ADMIN, 0)
ORIGINS = [Group(GROUP)] * 4 + [Quick(0), Round(GROUP, 1, 1, 1)]
OPTIONS = [
    {"stake": 10},
    {"preset": "doubling"},
    {"changing_partners": "on"},
    {"minutes": 3, "no_draws": "on"},
    {"turn_seconds": 0},
    {"hints": "on"},
    {"no_shuffle": "on"},
    {"deals_": 2},
]


def every_action(table):
    revision, deal = table.terms.revision, table.deal_number
    yield from (actions.PauseTable(), actions.Resume(), actions.WaitLonger(), Join(None, revision))
    yield from (kind(on) for kind in (Leave, Start, actions.StepAway) for on in (False, True))
    yield from (action for seat in range(4) for action in (Join(seat, revision), MoveTo(seat)))
    yield from map(actions.AcceptStake, (revision, revision - 1))
    yield from map(actions.Remove, (*PEOPLE, ADMIN))
    yield from (actions.MovePlayer(user, seat) for user in (*table.seated, 99) for seat in range(5))
    yield from (actions.GiveHints(user, on) for user in (*table.seated, 99) for on in (False, True))
    yield from (actions.AnswerLatecomer(user, admit) for user in (*PEOPLE, ADMIN) for admit in (False, True))
    yield from (Vote(motion, number) for motion in Motion for number in (deal, deal + 1))


def outcome_of(bench, user, action):
    """Return the table and news after the action, or the refusal, leaving the bench as it is."""
    change = Change(bench.table.draft(), bench.now, 1, Random(0), bench.presence)
    try:
        action.apply(change, bench.actor(user))
    except Refusal as refusal:
        assert (change.table, change.news, change.steps) == (bench.table, [], []), "a refusal changes nothing"
        return refusal.why
    return change.table, change.news


def check_offers(bench, user):
    offered = bench.offered(user)
    outcomes = {action: outcome_of(bench, user, action) for action in every_action(bench.table)}
    assert len(set(offered)) == len(offered)
    for action, outcome in outcomes.items():
        if action in offered:
            assert not isinstance(outcome, Why), f"{user} is offered {action}, and it is refused"
        elif not isinstance(outcome, Why) and action != MoveTo(bench.table.seated.get(user)):
            same = [other for other in offered if type(other) is type(action) and outcomes[other] == outcome]
            assert same, f"{user} can {action}, which is no form of anything offered"
    assert set(offered) <= outcomes.keys()
    if user in PEOPLE and bench.table.group_id:
        assert set(offered) <= set(actions.available_to_any(bench.table)), "a shared message offers it too"


class Watched(Bench):
    """It keeps a watcher's picture of the table up to date from the updates alone, and compares the two."""

    def __init__(self, *args, seen, **words):
        self.seen, self.picture = seen, {name: set() for name in ("seated", "waiting", "called")}
        super().__init__(*args, **words)

    def stepped(self, before, change):
        table, picture = change.table, self.picture
        first = not hasattr(self, "stored")
        update = updates.describe(None if first else before, table, [])
        update.rearranged = updates.rearranged(before, table)
        self.stored = msgspec.json.encode(table)
        assert msgspec.json.decode(self.stored, type=Table) == table, "a table is stored whole"
        self.seen.update(name for name in update.__struct_fields__ if getattr(update, name))
        for name, came, went, truth in (
            ("seated", update.sat, update.stood, table.seated),
            ("waiting", update.queued, update.unqueued, table.latecomers),
            ("called", update.called, update.released, [called.id for called in table.awaited]),
        ):
            assert went <= picture[name]
            assert not came & picture[name]
            picture[name] = picture[name] - went | came
            assert picture[name] == set(truth)
        assert (update.moved, update.started) == (bool(change.steps), bool(table.match and not before.match))
        if not update.setting_changed:
            assert self.setting(before) == self.setting(table)
        if before.votes != table.votes:
            assert update.vote_changed
        if before.votes.carried != table.votes.carried or before.votes.is_open != table.votes.is_open:
            assert update.vote_renewed
        for user in table.seated.keys() & before.seated.keys():
            self.check_turn(user, before.chair_of(user), table.chair_of(user), update)
            old, new = (each.arrangement_at(each.seat_of(user)) for each in (before, table))
            assert old == new or user in update.rearranged
        for user in table.seated.keys() - before.seated.keys():
            assert (user in update.prompted) == bool(table.chair_of(user).prompt)

    def setting(self, table):
        seats = table.players, table.seated, table.holders, table.latecomers, [chair.away for chair in table.chairs]
        return (
            seats,
            table.options,
            table.paused,
            table.adjourned,
            table.has_next_deal and table.last_deal,
            table.closed,
        )

    def check_turn(self, user, old, new, update):
        was, now = old.prompt, new.prompt
        same_turn = bool(was and now and was.serial == now.serial)
        assert (user in update.prompted) == bool(now and not same_turn)
        assert (user in update.answered) == bool(old.clock and not new.clock)
        assert (user in update.extended) == bool(same_turn and was.deadline and was.deadline != now.deadline)
        assert (user in update.switched) == (old.away != new.away)
        assert (user in update.timed_out) == (new.usage.timeouts > old.usage.timeouts)
        assert (user in update.warned) == (bool(was and was.warned) != bool(now and now.warned))


def random_table(rng, seen):
    origin = rng.choice(ORIGINS)
    people = 4 if isinstance(origin, Quick) else rng.choice([1, 2, 3, 4, 4])
    words = {"deals_": 4} | rng.choice(OPTIONS) | rng.choice(OPTIONS)
    bench = Watched(people, rng.choices([RED, BLUE], k=8), origin, seen=seen, **words)

    def keep_the_last_seat(change):
        change.table.chairs[3].kept_for = player(4)
        kept_seats.wait(change)

    if isinstance(origin, Group) and people < 4 and rng.random() < 0.4:
        bench.step(keep_the_last_seat)
    elif rng.random() < 0.5:
        bench.start()
    return bench


def take_a_step(bench, rng):
    table, roll = bench.table, rng.random()
    offers = [(user, action) for user in (*PEOPLE, ADMIN) for action in bench.offered(user)]
    if roll < 0.55 and offers:
        # Each kind is as likely as the next, however many forms it has.
        kind = type(rng.choice(list({type(action): action for _, action in offers}.values())))
        user, action = rng.choice([offer for offer in offers if type(offer[1]) is kind])
        bench.do(user, action)
        bench.seen[kind] += 1
    elif roll < 0.6 and table.origin.has_organiser:
        people = tuple(map(player, rng.choice([(1, 2, 3, 4), (1, 5, 3, 4)])))
        bench.step(lambda change: directing.keep_seats_for(change, people))
    elif roll < 0.58 and table.seated and not table.options.stake:
        bench.forget(rng.choice(list(table.seated)))
    elif not table.match and not table.origin.keeps_seats and not table.hinted and roll < 0.7:
        bench.act(ADMIN, lobby.set_option, "stake", rng.choice(["10", "50"]), "")
    elif roll < 0.65 and table.in_play and table.seated:
        bench.act(rng.choice(list(table.seated)), play.arrange)
    elif roll < 0.85 and table.in_play and not table.paused:
        bench.move()
    else:
        bench.wait(rng.choice([1, 8, 8, 50, 130]))


@pytest.mark.parametrize("seeds", [range(14), slow(range(14, 150))], ids=str)
def test_what_is_offered_is_what_can_be_done_and_updates_tell_the_truth(seeds):
    seen = Counter()
    for seed in seeds:
        bench = random_table(rng := Random(seed), seen)
        for _ in range(50):
            if bench.table.closed:
                break
            for user in rng.sample(USERS, 2):
                check_offers(bench, user)
            take_a_step(bench, rng)
    # A run must not pass by never reaching a case. None of these tables is a room, so none has guests.
    assert seen.keys() >= {*get_args(StepAction), *updates.TableUpdate.__struct_fields__} - {"posts", "guests_changed"}
