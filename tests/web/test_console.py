"""The organiser's console, a player's own event and the live standings, through the socket."""

import base64
import json
from datetime import datetime, timedelta
from itertools import permutations
from pathlib import Path
from zoneinfo import ZoneInfo

from guandan_bot.tournaments import setup
from guandan_bot.tournaments.lists import limits
from guandan_bot.tournaments.scoring import Format
from guandan_bot.web.acceptor import LONGEST_REQUEST
from guandan_bot.web.hall.screens import SCREENS
from guandan_bot.web.tournaments import OWN_EVENT, lists, standings
from testkit.web import Page
from tests.tournaments.night import Night
from tests.web.console import AppEvening, EventPage, labels
from tests.web.pages import on_the_web

GUESTS = "赵一 钱二\n孙三 李四\n周五 吴六\n郑七 王八"


async def opened(club, **plan):
    evening = AppEvening(club)
    await evening.open(**plan)
    return evening, await evening.console()


async def go(club, page, label, **fields):
    await page.pick(label, **fields)
    await club.settle()


def next_step(page):
    (step,) = (choice["label"] for choice in page.hall["steps"] if choice.get("style") == "primary")
    return step


@on_the_web
async def test_an_evening_is_run_from_the_console_with_one_next_step_at_each_stage(club):
    evening, desk = await opened(club, rounds=2)
    assert (desk.hall["steps"], desk.hall["status"]["lines"][-1]) == ([], "An event with real cards needs four people.")
    await desk.upload(GUESTS + "\n冯九 & 陈十 (城北)\n赵一 褚甲")
    preview = desk.hall["listing"]["preview"]
    assert (preview["title"], evening.tournament.signups) == ("Pairs: 5", ())
    assert "repeats 赵一" in preview["skipped"][0]
    await desk.pick("Add")
    assert (desk.hall["listing"]["preview"], desk.row("冯九")["detail"]) == (None, "城北 · Guests")

    for row in desk.rows()[:4]:
        await desk.hand_back(row["choice"]["action"])
    assert [row["present"] for row in desk.rows()] == [True] * 4 + [False]
    asks = desk.choice("See the draw")
    assert (next_step(desk), asks["confirm"].splitlines()[:2]) == (
        "Start",
        ["Not checked in: 1. Do they play?", "冯九 + 陈十"],
    )
    await go(club, desk, "Only those here", within=asks)
    (one, _), (other, _) = (table["entries"] for table in desk.hall["draw"]["tables"])
    swap = desk.hall["draw"]["swap"]["action"] | {"one": one["entry"], "other": other["entry"]}
    assert [(await desk.hand_back(swap))["ok"] for _ in range(2)] == [True, False]
    assert desk.hall["draw"]["tables"][0]["entries"][0]["names"] == other["names"]

    await go(club, desk, next_step(desk))
    assert desk.table(1)["card"]["sides"][0]["names"] == other["names"]
    ends, more = desk.hall["status"]["ends"], desk.choice("Add 5 minutes")["action"]
    assert [(await desk.hand_back(more))["ok"] for _ in range(2)] == [True, False]
    assert round(desk.hall["status"]["ends"] - ends) == 300
    await desk.pick("Pause")
    assert (desk.hall["status"]["ends"], next_step(desk)) == (None, "Resume")
    await desk.pick("Resume")
    await desk.pick("Let in", desk.rows("Latecomers"))
    await desk.set_result(1, (15, 9))
    assert [table["card"]["number"] for table in desk.hall["round"]["tables"]] == [2, 1]
    assert [(side["figure"], side["won"]) for side in desk.table(1)["card"]["sides"]] == [
        ("past A", True),
        ("9", False),
    ]
    await go(club, desk, "🔵 forfeits", within=desk.table(2))
    await desk.set_result(1, (5, 9))
    await club.settle()
    assert evening.tournament.pairings[0].outcome.levels == (5, 9)
    assert (next_step(desk), desk.hall["draw"]["tables"][-1]["label"]) == ("Next round", "Bye")

    again = desk.choice("Next round")["action"]
    await go(club, desk, "Next round")
    assert not (await desk.hand_back(again))["ok"]
    for number in (1, 2):
        await desk.set_result(number)
    await club.settle()
    await go(club, desk, next_step(desk))
    assert (len((await evening.stored()).final.rows), next_step(desk)) == (5, "Standings")
    await desk.pick("Erase the name 赵一", await desk.menu_of("赵一"))
    assert "赵一" not in json.dumps(desk.hall, ensure_ascii=False)


@on_the_web
async def test_players_check_in_and_report_and_the_organiser_settles_the_rest(club):
    evening, desk = await opened(club)
    await evening.enter(*"ABCDEFGHIJKL")
    pages = {name: await evening.page(name) for name in "ACEGIK"}
    for page in pages.values():
        await page.tap("arrive")
    await club.settle()
    await go(club, desk, "Start")
    await club.settle()

    def at(number):
        return [pages[side["names"][0]] for side in desk.table(number)["card"]["sides"]]

    assert at(2)[0].button("scorekeeper")["to"] == f"hj{evening.id}_1_2"
    for number in (1, 2, 3):
        assert (await at(number)[0].report((8, 5)))["ok"]
    await at(3)[1].report((5, 8))
    await club.settle()
    winners = " + ".join(desk.table(1)["card"]["sides"][0]["names"])
    assert at(1)[1].hall["questions"][0]["text"].endswith(f"Won by 🔴{winners}")
    assert at(1)[0].hall["questions"][0]["choices"] == []
    assert [table["card"]["stage"] for table in desk.hall["round"]["tables"]] == ["disputed", "reported", "reported"]
    assert next_step(desk) == "Confirm 2 reports"
    await go(club, at(1)[1], "Confirm")
    assert (at(1)[0].hall["table"]["report"], next_step(desk)) == (None, "Confirm 1 report")
    await desk.pick("Confirm 1 report")
    await go(club, desk, "Take this", within=desk.table(3)["reports"][1])
    assert [pairing.outcome.levels for pairing in evening.tournament.pairings] == [(8, 5), (8, 5), (5, 8)]
    said = json.dumps([page.received for page in pages.values()])
    assert not [word for word in ("Ready", "omputer", "will be called") if word in said]


@on_the_web
async def test_a_result_draws_only_its_own_players_pages_and_leaves_no_other_out_of_date(club, monkeypatch):
    evening, desk = await opened(club)
    await evening.enter(*"ABCDEFGHIJKL")
    pages = {name: await evening.page(name) for name in "ABCDEFGHIJKL"}
    for name in "ACEGIK":
        await pages[name].tap("arrive")
    await club.settle()
    await go(club, desk, "Start")
    await club.settle(5)
    drawn, screen = set(), SCREENS[OWN_EVENT]

    async def counted(visit):
        drawn.add(visit.user.name)
        return await screen.content(visit)

    monkeypatch.setitem(SCREENS, OWN_EVENT, screen._replace(content=counted))
    first, second = (side["names"] for side in desk.table(1)["card"]["sides"])
    steps = [
        (lambda: pages[first[0]].report((8, 5)), first + second),
        (lambda: pages[second[0]].pick("Confirm"), first + second),
        (lambda: desk.set_result(2), [name for side in desk.table(2)["card"]["sides"] for name in side["names"]]),
        (lambda: pages[first[0]].pick("Withdraw"), pages),
        (lambda: desk.set_result(3), pages),
    ]
    for step, names in steps:
        drawn.clear()
        await step()
        await club.settle(2)
        assert drawn == set(names)
        shown = [page.hall for page in pages.values()]
        for name in pages:
            club.services.people.notify(evening.users[name].id)
        await club.settle()
        assert [page.hall for page in pages.values()] == shown


@on_the_web
async def test_a_player_waits_claims_a_name_and_comes_back_with_the_same_partner(club):
    evening, desk = await opened(club, size=2, rounds=1)
    await evening.enter("A", "B")
    await desk.add("赵一 钱二")
    evening.person("Late"), evening.person("Zhao")
    late, zhao = await evening.page("Late"), await evening.page("Zhao")
    assert late.button("enter_event")["label"] == "Join the waiting list"
    assert (await late.tap("enter_event"))["text"] == "You are number 1 on the waiting list."
    await go(club, zhao, "赵一")
    assert (desk.rows("Waiting list")[0]["names"], zhao.hall["choices"]) == (["Late"], [])
    await go(club, desk, "Agree")
    assert zhao.hall["status"]["lines"][0] == "You are entered, with 钱二."
    await go(club, desk, "Start")
    await desk.pick("Let in", desk.rows("Latecomers"))
    await desk.pick("Late", desk.choice("Replace 钱二…", await desk.menu_of("钱二")))
    assert desk.row("赵一")["names"] == ["赵一", "Late"]
    await evening.play_out()

    await evening.open()
    ann, desk = await EventPage.open(club.app, evening.users["A"], f"hp{evening.id}"), await evening.console()
    assert (await ann.tap("come_back"))["text"] == "You are entered, with B."
    await club.settle()
    await desk.pick(next_step(desk))
    assert sorted(row["names"] for row in desk.rows()) == [["A", "B"], ["赵一", "Late"]]
    await desk.pick("Take B off", await desk.menu_of("B"))
    assert desk.row("A")["detail"] == "no partner yet"


@on_the_web
async def test_the_plan_is_a_form_that_offers_only_what_can_be_chosen(club):
    evening, desk = await opened(club)

    def fields():
        return {field["name"]: field for field in desk.hall["plan"]["fields"]}

    assert not {"duplicate", "fill_to", "turn_seconds", "people_only"} & fields().keys()
    for name, word in (("in_person", "off"), ("format", "knockout")):
        assert (await desk.hand_back({"type": "SetPlan", "name": name, "word": word}))["ok"]
    assert (desk.hall["listing"], "fill_to" in fields(), "rounds" in fields()) == (None, True, False)
    await desk.hand_back({"type": "SetName", "name": " <b>Spring</b>\ncup "})
    assert evening.tournament.plan.name == "<b>Spring</b> cup"
    assert "40 characters" in (await desk.hand_back({"type": "SetName", "name": "x" * 41}))["text"]

    zone = ZoneInfo("Asia/Shanghai")
    at = (datetime.fromtimestamp(club.services.tables.clock.wall(), zone) + timedelta(days=1)).replace(
        hour=19, minute=30
    )
    start = {"type": "SetStart", "at": f"{at:%Y-%m-%dT%H:%M}:00"}
    assert not (await desk.hand_back(start))["ok"]
    await desk.hand_back({"type": "SetZone", "zone": zone.key})
    await desk.hand_back(start)
    assert desk.hall["plan"]["start"]["chosen"] == f"{at:%Y-%m-%d}T19:30"
    for far in ("0001-01-01T00:00:00", "9999-12-31T23:59:00"):
        assert "has passed" in (await desk.hand_back(start | {"at": far}))["text"]


@on_the_web
async def test_only_the_organiser_and_admins_see_or_use_the_console(club):
    evening, desk = await opened(club)
    await desk.add(GUESTS)
    evening.person("Member"), evening.person("Admin")
    evening.users["Stranger"] = club.telegram.user("Stranger", "en")
    club.group.promote(evening.users["Admin"])
    guest, before = evening.named("赵一").id, evening.tournament
    actions = [
        desk.choice("Start")["action"],
        desk.rows()[0]["choice"]["action"],
        {"type": "RemoveGuest", "guest": guest},
        {"type": "SetName", "name": "Mine"},
        {"type": "SetZone", "zone": "Asia/Shanghai"},
    ]
    for name, screen in (("Member", "hd"), ("Stranger", "hd"), ("Stranger", "hp")):
        page = await evening.page(name, screen)
        for action in actions:
            assert "Only the organiser" in (await page.hand_back(action, evening.id))["text"]
        assert "Only the organiser" in (await page.ask("list", name="", size=1, at=0, data="YQ=="))["text"]
        assert page.last("nothing")
        assert not page.last("hall")
    for text in ("", "[]", '{"type": []}', '{"type": "EditPlan"}', '{"type": "Admit", "user": "x"}'):
        assert "out of date" in (await desk.ask("act", name="event", value=evening.id, text=text))["text"]
    assert evening.tournament is before

    admin = await evening.page("Admin", "hd")
    await go(club, admin, "Start")
    shown = {name: await evening.page(name, "s") for name in ("Organiser", "Admin", "Member")}
    await club.settle(standings.LEAST_GAP + 1)
    assert [name for name, page in shown.items() if "Organiser" in labels(page.last("standings")["actions"])] == [
        "Organiser",
        "Admin",
    ]
    assert (await Page.open(club.app, evening.users["Organiser"], "h")).button("console")["to"] == f"hd{evening.id}"
    club.group.leave(evening.users["Admin"])
    assert not (await admin.hand_back(admin.choice("Pause")["action"]))["ok"]
    assert admin.last("nothing")


@on_the_web
async def test_a_file_comes_in_parts_that_fit_the_socket_and_a_large_one_is_refused_at_once(club):
    evening, desk = await opened(club)
    data = base64.b64encode(bytes(lists.PART_BYTES)).decode()
    part = {"name": "\x01" * 64, "size": limits.MOST_FILE_BYTES + 1, "at": 0, "data": data}
    assert len(json.dumps({"type": "list", "id": 2**52, "table": 0} | part)) < LONGEST_REQUEST
    assert (await desk.ask("list", **part))["text"] == desk.hall["listing"]["too_large"]
    assert not (await desk.ask("list", **part | {"size": 2 * lists.PART_BYTES, "at": lists.PART_BYTES}))["ok"]
    assert "cannot read a PDF" in (await desk.upload(b"%PDF-1.4", "list.pdf"))["text"]
    workbook = Path(__file__).parents[1].joinpath("tournaments/lists/merged.xls").read_bytes()
    assert len(workbook) > lists.PART_BYTES
    await desk.upload(workbook, "名单.xls")
    read = [row["names"] for row in desk.hall["listing"]["preview"]["rows"]]
    await desk.pick("Add")
    assert read == [[player.name for player in signup.players] for signup in evening.tournament.signups] != []


@on_the_web
async def test_the_example_of_a_list_is_read_whole_in_each_language(club):
    _, desk = await opened(club)
    for language in ("zh_Hans", "zh_Hant", "en"):
        desk.send("prefer", language=language)
        await club.settle()
        await desk.upload(desk.hall["listing"]["example"])
        preview = desk.hall["listing"]["preview"]
        assert ([len(row["names"]) for row in preview["rows"]], preview["skipped"]) == ([2, 2, 1], []), language


@on_the_web
async def test_an_online_round_is_followed_and_ruled_on(club):
    night = Night(club)
    await night.start("knockout", people=8)
    desk = await EventPage.open(club.app, night.organiser, f"hd{night.id}")
    assert (desk.hall["draw"], desk.hall["listing"], desk.table(1)["card"]["note"]) == (None, None, "waiting for 4")
    await (await Page.open(club.app, night.seated_at(1)[0])).tap("join")
    await club.settle()
    assert desk.table(1)["card"]["note"] == "waiting for 3"
    assert [winner for levels, winner in desk.hall["grid"]["results"] if levels == [5, 5]] == [0, 1]
    await go(club, desk, "Set this result", within=desk.table(1), levels=(5, 5), winner=1)
    assert [side["won"] for side in desk.table(1)["card"]["sides"]] == [False, True]
    await go(club, desk, "Call it off")
    assert desk.hall["status"]["heading"] == "The tournament has ended."


@on_the_web
async def test_standings_are_drawn_once_for_a_change_and_not_at_all_without_one(club, monkeypatch):
    evening, desk = await opened(club)
    await evening.enter(*"ABCDEFGH")
    await evening.do(setup.StartTournament())
    readers = [await evening.page(name, "s") for name in "ABCDEFGH"]
    await club.settle(2 * standings.LEAST_GAP)
    drawn, card = [], standings.table_card
    monkeypatch.setattr(standings, "table_card", lambda *of: drawn.append(of) or card(*of))
    await club.settle(20)
    assert drawn == []
    await desk.set_result(2)
    await club.settle(20)
    assert len(drawn) == 2
    for name, reader in zip("ABCDEFGH", readers, strict=True):
        shown = reader.last("standings")
        tables = shown["sheets"][0]["tables"]
        assert [table["stage"] for table in tables] == ["out", "done"]
        assert any(name in side["names"] for side in tables[shown["own"][0]]["sides"])
    readers[0].send("prefer", language="zh_Hans")
    await readers[0].until(lambda: "轮" in readers[0].last("standings")["sheets"][0]["title"])


@on_the_web
async def test_the_draw_warns_of_each_swap_that_makes_a_rematch(club):
    evening = AppEvening(club)
    await evening.start("a b", "c d", "e f", "g h", "i j", "k l", "m n", rounds=2)
    met = {frozenset(pairing.entries) for pairing in evening.tournament.pairings}
    await evening.score_round()
    desk = await evening.console()
    draw = desk.hall["draw"]
    tables = [[each["entry"] for each in table["entries"]] for table in draw["tables"]]
    again = {each["entry"]: each["again"] for table in draw["tables"] for each in table["entries"]}
    for one, other in permutations(again, 2):
        swapped = {frozenset({one: other, other: one}.get(entry, entry) for entry in table) for table in tables}
        assert (other in again[one]) == bool(swapped & met)
    assert "rematch" not in str(draw["about"])
    one = tables[0][0]
    await desk.hand_back(draw["swap"]["action"] | {"one": one, "other": again[one][0]})
    assert "A rematch at table" in desk.hall["draw"]["about"][-1]


@on_the_web
async def test_starting_a_knockout_without_the_absent_says_that_they_cannot_join(club):
    _, desk = await opened(club, format=Format.KNOCKOUT)
    await desk.add(GUESTS)
    for row in desk.rows()[:3]:
        await desk.hand_back(row["choice"]["action"])
    assert "No entry can join" in desk.hall["steps"][-1]["confirm"]


@on_the_web
async def test_a_playing_organisers_request_is_answered_on_a_players_page_or_taken_back(club):
    evening = AppEvening(club)
    await evening.start_with_organiser_playing("Partner", "A", "B")
    desk, rival = await evening.console(), await evening.page("A")
    rivals = evening.tournament.entry_of(evening.users["A"].id)
    for label, page in (("Take it back", desk), ("Agree", rival)):
        assert "waits for a yes" in (await desk.hand_back({"type": "WithdrawEntry", "entry": rivals}))["text"]
        await club.settle()
        assert [labels(question["choices"]) for question in desk.hall["questions"]] == [["Take it back"]]
        assert "Organiser is playing, and asks to withdraw" in rival.hall["questions"][0]["text"]
        await go(club, page, label)
        assert (desk.hall["questions"], evening.tournament.entries[rivals].withdrawn) == ([], label == "Agree")


@on_the_web
async def test_an_organisers_own_claim_is_answered_on_a_players_page(club):
    evening, desk = await opened(club)
    await evening.enter("A", "B")
    await desk.add("赵一 钱二")
    await go(club, desk, "Start")
    await go(club, await evening.page("Organiser"), "赵一")
    desk, player = await evening.console(), await evening.page("A")
    assert player.hall["questions"] == []
    await go(club, desk, "Agree")
    assert "another player or admin must agree" in desk.hall["questions"][0]["text"]
    await go(club, player, "Agree")
    assert evening.named("赵一").id == evening.organiser.id
