from testkit.players import greens
from testkit.stage import InlineWorker
from tests.bot.reading import bare, green
from tests.harness import simulated

# South pays ♠A to East, who holds one spare card and a bomb of low ones.
RETURNING = "♠3 ♦3 ♣3 ♥3 ♦8 ♠K ♦K | ♠A ♣4 ♣6 ♠9 ♦9 ♣J | ♦4 ♦6 ♥7 ♥9 ♥J ♥Q | ♥4 ♥5 ♠7 ♠10 ♠J ♠Q"


async def at_the_return(club, rig):
    club.stage.worker = InlineWorker()
    await club.restart()
    rig(RETURNING, previous=(0, 3, 2))
    await club.start("/new 1", people=1)
    await club.settle(5)
    return club.users[0]


@simulated
async def test_hints_select_a_move_with_a_reason_and_are_off_among_four_people(club, rig):
    await club.start()
    user = club.due
    assert "Hint" not in [button.label for button in club.panel(user).buttons]
    assert "off" in (await user.tap(club.panel(user), data=f"hint:{club.table.id}:{club.table.match.decision}")).text
    for voter in club.users[:2]:
        await club.say(voter, "/end now")
    club.stage.worker = InlineWorker()
    await club.restart()
    rig("♠9 ♣9 | ♣3 ♣4 | ♦3 ♦4 | ♥3 ♥4")
    await club.start(people=1)
    east = club.users[0]
    assert bare(await club.tap(east, "Hint")) == "💡 pair 9♠9♣: it takes you out."
    assert "Play" in green(club.panel(east))
    assert "Choice 2, single" in await club.tap(east, "Hint")


@simulated
async def test_review_shows_the_costliest_choices_as_estimates(club, rig):
    east = club.users[0]
    assert "needs a finished deal" in (await club.say(east, "/review")).text
    await club.start("/new 1", people=1)
    await club.play_out()
    assert "warming up" in (await club.say(east, "/review")).text
    club.stage.worker = InlineWorker()
    await club.restart()
    await club.start("/new 1", people=2)
    await club.play_until(lambda: not club.table, choose=wasteful)
    review = (await club.say(east, "/review")).text
    assert 1 <= review.count("Estimated cost") <= 3
    rig("♠9 ♣9 | ♣3 ♣4 | ♦3 ♦4 | ♥3 ♥4")
    await club.start("/new 1", people=1)
    await club.tap(east, "99")
    await club.tap(east, "Review")
    assert "Nothing stood out" in east.chat.last.text


@simulated
async def test_a_hinted_return_card_is_marked_and_is_not_left_selected(club, rig):
    east = await at_the_return(club, rig)
    assert bare(await club.tap(east, "Hint")).startswith("💡 8♦")
    assert [bare(button.label) for button in club.panel(east).buttons if button.style == "primary"] == ["✓8♦"]
    await club.tap(east, "3♠")
    assert not [button for button in club.panel(east).buttons if "✓" in button.label]


@simulated
async def test_a_review_names_the_level_and_who_got_a_costly_return(club, rig):
    east = await at_the_return(club, rig)
    await club.tap(east, "3♠")
    await club.play_out()
    review = bare((await club.say(east, "/review")).text)
    assert review.startswith("🎓 Review of deal 1 · level 2\n")
    assert "\nReturn to the next player\n" in review
    assert "\nYou: 3♠\nComputer: 8♦\n" in review


def wasteful(message, rng):
    """The last green button, which is a bomb when there is one."""
    return (greens(message) or [message.button("Pass")])[-1]
