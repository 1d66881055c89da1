"""Lists, guests, the waiting list, and coming back next week."""

import sqlite3
from contextlib import closing
from unittest.mock import patch

import pytest

from guandan_bot.tables.actor import Role
from guandan_bot.tournaments import claims, entries, guests, leaving, organiser, rulings, setup
from guandan_bot.tournaments.lists import Flaw
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_data import tournaments
from tests.tournaments.evening import at_real_tables


def names(signups):
    return [" ".join(player.name for player in signup.players) for signup in signups]


def stored_bytes(evening):
    with closing(sqlite3.connect(evening.club.stage.settings.db)) as db:
        return b"".join(snapshot for (snapshot,) in db.execute("SELECT snapshot FROM tournaments"))


@at_real_tables
async def test_a_list_waits_for_add_and_names_whoever_it_repeats(evening):
    await evening.open(size=3)
    await evening.do(entries.Enter(), member := evening.person("赵一"))
    preview = await evening.read("赵一 钱二", "孙三 李四", "孫三 周五", "吴六 吴六", "郑七 王八", "冯九 陈十")
    assert names(preview.signups) == ["赵一 钱二", "孙三 李四", "郑七 王八", "冯九 陈十"]
    assert names(preview.unplaced) == ["冯九 陈十"]
    assert [(s.line, s.flaw, s.name) for s in preview.skipped] == [(3, Flaw.REPEATS, "孙三"), (4, Flaw.REPEATS, "吴六")]
    assert names(evening.tournament.signups) == ["赵一"]
    await evening.do(preview.add)
    assert await evening.refused(preview.add) is Cause.LIST_REPLACED
    assert evening.tournament.signup_of(member.id).partner_of(member.id).name == "钱二"
    assert (await evening.read("孙三 李四")).add is None
    assert await evening.refused(setup.SetPlan("in_person", "off")) is Cause.HAS_GUESTS


@at_real_tables
async def test_a_freed_place_goes_to_whoever_has_waited_longest(evening):
    await evening.open(size=2, in_person=False)
    people = [evening.person(f"P{n}") for n in range(6)]
    for person in people:
        await evening.do(entries.Enter(), person)
    assert names(evening.tournament.waiting) == ["P4", "P5"]
    await evening.do(entries.Withdraw(), people[0])
    assert (names(evening.tournament.signups)[-1], names(evening.tournament.waiting)) == ("P4", ["P5"])
    await evening.do(setup.StartTournament())
    assert evening.tournament.is_reserve(people[5].id)


@at_real_tables
async def test_last_times_pairs_come_back_but_for_anyone_who_has_withdrawn(evening):
    await evening.open()
    people = [evening.person(name) for name in "abcd"]
    for person in people:
        await evening.do(entries.Enter(), person)
    await evening.add("a b", "c d", "e f/East")
    await evening.do(setup.StartTournament())
    guest = evening.named("e")
    await evening.play_out()
    await evening.open()
    await evening.do(entries.ComeBack(), people[0])
    await evening.do(entries.Withdraw(), people[1])
    assert await evening.refused(entries.ComeBack(), people[0]) is Cause.NO_LAST_PARTNER
    await evening.do(setup.BringBack())
    assert sorted(names(evening.tournament.signups)) == ["a", "c d", "e f"]
    assert evening.tournament.signup_of(guest.id).club == "East"


@at_real_tables
async def test_a_linked_guest_has_their_past_and_is_known_by_the_listed_name(evening):
    await evening.start("张三 b", "c d")
    guest, first = evening.named("张三"), (await evening.play_out()).id
    await evening.open()
    await evening.add("张三 b")
    assert evening.named("张三") == guest
    await evening.do(claims.ClaimGuest(guest.id), member := evening.person("Sam"))
    assert not evening.tournament.involves(member.id)
    with pytest.raises(TournamentRefusal, match="ORGANISER_ONLY"):
        await guests.answer_claim(evening.registry, member, evening.id, member.id, guest.id, True)
    await guests.answer_claim(evening.registry, evening.organiser, evening.id, member.id, guest.id, True)
    assert evening.named("张三").id == member.id
    assert (await evening.registry.find(first)).places_of(member.id)
    assert (await evening.registry.tables.db.read(lambda db: tournaments.titles(db, member.id))).played == 1
    assert (await evening.read("张三 e")).skipped[0].flaw is Flaw.REPEATS


async def claim_own(evening, name):
    """Have the organiser claim a name and say yes, and return a way for others to answer."""
    guest, user_id = evening.named(name), evening.organiser.id
    await evening.do(claims.ClaimGuest(guest.id))

    async def answer(by, accept=True):
        await guests.answer_claim(evening.registry, by, evening.id, user_id, guest.id, accept)

    await answer(evening.organiser)
    return answer


@at_real_tables
async def test_an_organisers_own_claim_to_results_takes_another_players_yes(evening):
    await evening.open()
    await evening.do(entries.Enter(), player := evening.person("Sam"))
    await evening.add("张三 b", "Sam d")
    await evening.do(setup.StartTournament())
    first, own = (await evening.play_out()).id, evening.organiser.id
    # A new event with nobody else in it is no way round.
    await evening.open()
    await evening.add("张三 b")
    answer = await claim_own(evening, "张三")
    for user in (evening.organiser, evening.person("Onlooker")):
        with pytest.raises(TournamentRefusal, match="OTHERS_ANSWER"):
            await answer(user)
    assert not (await evening.registry.find(first)).places_of(own)
    await evening.club.settle(5)
    assert "another player or admin must" in evening.club.group.find(button="Yes").text
    await answer(player)
    assert (await evening.registry.find(first)).places_of(own)
    assert (evening.named("张三").id, evening.tournament.claims) == (own, ())


@at_real_tables
async def test_an_organiser_alone_takes_a_listed_name_that_has_not_played(evening):
    await evening.open()
    await evening.do(entries.Enter(), evening.person("Sam"))
    await evening.add("张三 b", "Sam d")
    await claim_own(evening, "张三")
    assert evening.named("张三").id == evening.organiser.id


@at_real_tables
async def test_a_namesake_claims_the_listed_place_and_enters_if_told_no(evening):
    await evening.open()
    await evening.add("张三 b")
    await evening.do(entries.Enter(), member := evening.person("张 三"))
    assert await evening.refused(entries.Enter(), member) is Cause.CLAIM_WAITS
    await guests.answer_claim(
        evening.registry, evening.organiser, evening.id, member.id, evening.named("张三").id, False
    )
    await evening.do(entries.Enter(), member)
    assert names(evening.tournament.signups) == ["张三 b", "张 三"]


@at_real_tables
async def test_a_guests_name_is_removed_everywhere_but_not_by_whoever_merely_lists_it(evening):
    await evening.start("张三 b", "c d")
    guest, rows = evening.named("张三"), (await evening.play_out()).standings()
    first, stranger = evening.id, evening.person("Stranger")
    await evening.open(stranger)
    await evening.add("张三 b", by=stranger)
    await evening.add("e f", by=stranger)
    await evening.do(setup.StartTournament(), stranger)
    await evening.do(rulings.SetResult(1, 1, (8, 5), 0), stranger)
    await evening.do(organiser.FinishEarly(1, True), stranger)
    remove = evening.club.services.privacy.remove_guest
    with pytest.raises(TournamentRefusal, match="NOT_THEIR_ORGANISER"):
        await remove(stranger, evening.id, guest.id)
    await remove(evening.person("Admin", Role.ADMIN), evening.id, guest.id)
    assert "张三".encode() not in stored_bytes(evening)
    assert str(guest.id).encode() not in stored_bytes(evening)
    assert (await evening.registry.find(first)).standings() == rows


@at_real_tables
async def test_someone_who_has_left_the_group_is_not_brought_back(evening):
    await evening.open()
    people = [evening.person(name) for name in "abcd"]
    for person in people:
        await evening.do(entries.Enter(), person)
    await evening.add("a b", "c d")
    await evening.do(setup.StartTournament())
    during, after = (evening.club.telegram.users[person.id] for person in people[::2])
    evening.club.group.leave(during)
    await evening.play_out()
    evening.club.group.leave(after)
    await evening.club.settle()
    await evening.open()
    assert await evening.refused(entries.ComeBack(), people[1]) is Cause.NO_LAST_PARTNER
    await evening.do(setup.BringBack())
    assert sorted(names(evening.tournament.signups)) == ["b", "d"]
    await evening.club.services.privacy.forget_in_copy(after.id)
    assert str(after.id).encode() not in stored_bytes(evening)


@at_real_tables
async def test_a_removal_that_was_cut_short_can_be_asked_for_again(evening):
    await evening.start("张三 b", "c d")
    guest, first = evening.named("张三"), (await evening.play_out()).id
    await evening.open()
    await evening.add("张三 b")
    remove, forget = evening.club.services.privacy.remove_guest, leaving.forget

    def fail_in_the_first(step, user_id):
        if step.tournament.id == first:
            raise InterruptedError
        forget(step, user_id)

    with patch.object(leaving, "forget", fail_in_the_first), pytest.raises(InterruptedError):
        await remove(evening.organiser, evening.id, guest.id)
    await remove(evening.organiser, evening.id, guest.id)
    assert (await evening.registry.find(first)).find(guest.id) is None
