from tests.harness import simulated


@simulated
async def test_the_panel_says_that_the_computer_may_break_a_lock(club, rig):
    rig("♠3 ♠4 | ♣3 ♦3 ♣9 | ♦5 ♦6 | ♥5 ♥6")
    await club.start()
    south = club.users[1]
    for label in ("3♣", "3♦", "Lock"):
        await club.tap(south, label)
    await club.say(south, "/auto")
    assert "It may break your locked groups" in club.panel(south).text
