"""What people type in place of a tournament's buttons."""

from tests.tournaments.night import at_a_club


@at_a_club
async def test_typing_ready_or_join_takes_ones_seat(night):
    await night.start("1 round", people=4)
    first, second, third, fourth = night.seated_at(1)
    await night.club.say(first, "准备好了！")
    await night.club.say(second, "Ready")
    await night.club.say(third, "/join")
    await night.club.say(fourth, "/join", night.group)
    assert night.tables()[1].match


@at_a_club
async def test_an_entrant_at_no_table_is_led_to_the_tournament_and_not_to_a_new_table(night):
    await night.open("no tribute", people=4)
    user, say = night.people[0], night.club.say
    assert "/hand shows your tournament" in (await say(user, "/leave")).text
    assert "Withdraw" in [button.label for button in (await say(user, "退赛")).buttons]
    assert "4" in (await say(user, "/rules")).text.split("\n")[1]
    await night.start()
    for text in ("/auto", "hello?"):
        assert "/hand brings up Ready" in (await say(user, text)).text
    assert "Open one" in (await say(night.club.users[1], "/leave")).text


@at_a_club
async def test_a_word_for_a_button_leads_to_it(night):
    await night.start("2 rounds", people=4)
    organiser, player, say = night.organiser, night.people[0], night.club.say
    await say(player, "/tournament 暂停", night.group)
    assert not night.tournament.paused
    await say(organiser, "/tournament 暂停比赛", night.group)
    assert night.tournament.paused
    await say(organiser, "/tournament Resume")
    assert not night.tournament.paused
    assert "Call the tournament off?" in (await say(organiser, "/tournament 取消")).text
    await say(player, "/tournament 退赛", night.group)
    await night.club.settle(10)
    assert night.group.last.buttons[0].url.endswith(f"entry_{night.id}")


@at_a_club(kind="forum")
async def test_the_command_finds_it_from_another_topic_even_when_its_own_is_deleted(night):
    club, group, topic = night.club, night.group, night.group.open_topic("Club night")
    club.expects_no_refusal = False
    await club.say(night.organiser, "/tournament", group, topic=topic)
    night.id = night.services.tournaments.of_group(group.id).id
    await club.say(club.users[1], "/tournament", group)
    await club.settle(10)
    assert night.panel.topic == topic
    assert group.find("another topic").buttons[0].url.endswith(f"/{topic}")
    group.delete_topic(topic)
    await club.say(club.users[1], "/tournament", group)
    await club.settle(10)
    assert night.panel.topic is None
    await night.enter()
    assert len(night.tournament.entrants) == 1
