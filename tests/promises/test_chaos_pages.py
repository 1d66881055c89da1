"""The simulation notices each promise being broken at the graphical table."""

import asyncio
from random import Random

import pytest

from guandan_bot.sandbox import virtual_time
from guandan_bot.tables import counts
from guandan_bot.tables import view as table_views
from guandan_bot.web import viewers
from guandan_bot.web.table import attention, moves
from testkit import players
from testkit.chaos import town
from testkit.chaos.catching_up import STILL_FOR
from testkit.chaos.witness import witnessed


def play_a_deal():
    """Four people play a rated deal on their pages, with hidden counts. One loses their signal for a while."""

    async def main():
        async with witnessed(0, web=True) as witness, asyncio.TaskGroup() as tasks:
            club = town.Town(witness, Random(0), groups=1)
            *people, _, spectator = club.people.values()
            lobby = await players.sit_down(club.groups[0], [person.user for person in people], "/new 1")
            await people[0].tap(lobby, "opt:1:hide_counts:on")
            await people[0].tap(lobby, "start:1")
            lives = [tasks.create_task(person.live()) for person in people]
            for person in (*people, spectator):
                club.pages[person.id].open("t1" if person is spectator else "")
                lives.append(tasks.create_task(club.pages[person.id].live()))
            club.mood.moving.set()
            await asyncio.sleep(10)
            club.mood.moving.clear()
            await asyncio.sleep(STILL_FOR + 4)
            witness.check(witness.catching_up.audit_panels)
            club.pages[people[0].id].cut(400)
            club.mood.moving.set()
            while witness.record.live:  # noqa: ASYNC110
                await asyncio.sleep(5)
            for life in lives:
                life.cancel()
        return witness.outcome

    return virtual_time.run(main())


def test_a_deal_on_pages_keeps_the_promises_and_goes_on_in_the_chat():
    outcome = play_a_deal()
    assert outcome.violation is None
    assert 0 < outcome.counts["page_moves"] < outcome.counts["moves"]
    assert (outcome.counts["pages_audited"], outcome.counts.get("time_outs")) == (5, None)
    assert outcome.counts["views_to_spectators"]


def a_move_is_acknowledged_before_it_is_stored(patch):
    async def make_move(*request):
        making.append(asyncio.create_task(real(*request)))

    making, real = [], moves.make_move
    patch.setattr(moves, "make_move", make_move)


def counts_are_not_hidden(patch):
    patch.setattr(counts, "hide", lambda view: view)


def anyone_who_is_out_sees_their_partners_hand(patch):
    patch.setattr(
        table_views, "_why_partner_is_hidden", lambda table, seat: not table.in_play or table.match.hands[seat] or None
    )


def a_spectator_is_sent_a_hand(patch):
    def draw(self, room, viewer, *, step=False):
        real(self, room, viewer, step=step)
        if not viewer.at_home:
            viewer.show(0, {b"hand": b'{"piles":[{"cards":[%d]}]}' % self.services.tables.whole(1).match.hands[0][0]})

    real = viewers.ViewerRegistry._draw
    patch.setattr(viewers.ViewerRegistry, "_draw", draw)


def a_dead_page_keeps_the_chat_quiet(patch):
    patch.setattr(attention.Attention, "sweep", lambda *_: None)


def spectators_are_not_kept_up_to_date(patch):
    def draw(self, room, viewer, *, step=False):
        if viewer.at_home or not step:
            real(self, room, viewer, step=step)

    real = viewers.ViewerRegistry._draw
    patch.setattr(viewers.ViewerRegistry, "_draw", draw)


PLANTED = [
    (a_move_is_acknowledged_before_it_is_stored, 1, "is not stored"),
    (counts_are_not_hidden, 2, "a count"),
    (anyone_who_is_out_sees_their_partners_hand, 2, "partner_hand"),
    (a_spectator_is_sent_a_hand, 2, "a hand"),
    (a_dead_page_keeps_the_chat_quiet, 3, "before its prompt arrived"),
    (spectators_are_not_kept_up_to_date, 5, "has not caught up"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("plant", "promise", "words"), PLANTED, ids=[plant.__name__ for plant, *_ in PLANTED])
def test_a_planted_fault_is_caught(plant, promise, words, monkeypatch):
    plant(monkeypatch)
    broken, what = play_a_deal().violation
    assert (broken, words in what) == (promise, True), what
