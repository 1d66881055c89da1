"""The gallery's scene of an evening with real cards: thirty pairs at the console, and a player's own table."""

from itertools import cycle

from tests.web.console import AppEvening

SURNAMES = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许何吕施张孔曹严华"
LONGEST = {"en": ("Wolfeschlegelstein", "Montgomery Featherstone"), "zh": ("欧阳铁柱", "慕容小雨")}


def entry_list(language):
    clubs = zip(SURNAMES[1:], cycle(("城北", "城南")))
    lines = [f"{name}建国 & {name}秀英 ({club}掼蛋俱乐部)" for name, club in clubs]
    return "\n".join([" & ".join(LONGEST[language[:2]]), *lines, "赵建国 & 钱建国"])


def tab(name):
    return f'[data-tab="{name}"]'


async def an_evening_with_real_cards(studio):
    evening, names = AppEvening(studio.club, studio.language), [user.name for user in studio.users]
    await evening.open(name=names[0] * 2, size=32)
    await evening.enter(*names)
    desk = await evening.console()
    await studio.look("a list to paste", desk, tab("list"))
    await desk.upload(entry_list(studio.language))
    await studio.look("a list as read", desk, tab("list"))
    await desk.hand_back(desk.hall["listing"]["preview"]["choices"][-1]["action"])
    for row in desk.rows()[1:5]:
        await desk.hand_back(row["choice"]["action"])
    evening.person("Newcomer")
    newcomer = await evening.page("Newcomer")
    await studio.look("I am on the list", newcomer, studio.label("I am on the list"))
    await newcomer.hand_back(newcomer.hall["choices"][0]["options"][0]["action"])
    await studio.look("the plan", desk, tab("plan"))
    await studio.look("check-in", desk, tab("entries"))
    await studio.look("who plays?", desk, ".event-card .primary")
    await desk.hand_back(desk.hall["questions"][0]["choices"][0]["action"])
    await desk.hand_back(desk.hall["steps"][0]["options"][0]["action"])
    await studio.club.settle(1)

    # The two pairs with accounts meet.
    tournament, draw = evening.tournament, desk.hall["draw"]
    one, other = (tournament.entry_of(evening.users[name].id) for name in names[::2])
    (opponent,) = (e for p in tournament.draw.pairings if one in p.entries for e in p.entries if e != one)
    await desk.hand_back(draw["swap"]["action"] | {"one": opponent, "other": other})
    await studio.look("the first draw", desk, tab("draw"), ".drawn .match-side")
    await desk.hand_back(desk.hall["steps"][-1]["action"])
    await studio.club.settle(1)
    ann, cy = await evening.page(names[0]), await evening.page(names[2])
    levels = (".team-0 .levels-grid :last-child", ".team-1 .levels-grid :nth-child(9)")
    await studio.look("my result", ann, *levels)
    await ann.report((15, 10))
    await studio.look("their report", cy)
    own = ann.hall["table"]["card"]["number"]
    for number in (number for number in range(1, 12) if number != own):
        await desk.set_result(number, (2 + number, 7))
    await studio.look("a round's console", desk, tab("round"))
    await cy.report((14, 10))
    await studio.look("a dispute", desk, "button.match", *levels)
    await desk.menu_of(LONGEST[studio.language[:2]][0])
    row = next(at for at, each in enumerate(desk.rows()) if each["key"] == desk.hall["opened"]["key"])
    await studio.look("an entry's menu", desk, tab("entries"), f".roster-row:nth-child({row + 2}) .about")
    await studio.look("real tables", await evening.page(names[0], "s"))


async def an_organiser_who_plays(studio):
    evening, names = AppEvening(studio.club, studio.language), [user.name for user in studio.users]
    await evening.start_with_organiser_playing(*names[:3])
    desk, rival = await evening.console(), await evening.page(names[1])
    await desk.set_result(1)
    await desk.hand_back({"type": "WithdrawEntry", "entry": evening.tournament.entry_of(evening.users[names[1]].id)})
    await studio.look("requests that wait", desk, tab("round"))
    await studio.look("requests to answer", rival)


SCENES = [an_evening_with_real_cards, an_organiser_who_plays]
