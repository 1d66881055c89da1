"""With real cards the bot deals nothing and rules on nothing, keeps each result that it has acknowledged, and never
writes to a guest. `counting.py` adds up every rating and wallet from the deals alone, so none can move here."""

import json
import re
import sqlite3
from collections.abc import Iterator

from guandan_bot.sandbox import Group, Message, Request, Telegram
from guandan_bot.sandbox.virtual_time import now
from testkit.chaos.broken import CONDUCT, broken
from testkit.chaos.catching_up import STILL_FOR
from testkit.chaos.record import Record, Watcher
from testkit.chaos.sockets import Socket
from testkit.chaos.stored import Json, Snapshot, Table, has_ended, is_in_person, pairings_of

# No chat has an id as low as a guest's.
HIGHEST_GUEST = -(2**48)
LEVELS = {word: level for level, word in enumerate([*map(str, range(2, 11)), *"JQKA"], 2)}
_TYPED = re.compile(r"(\d+) (\w+):(\w+)$", re.M)
_ANSWERED = re.compile(r"^(?:✅|⏳|⚠️|✏️) \D*(\d+)\D.*[ ，](10|[2-9JQKA]):(10|[2-9JQKA])$", re.M)
_GIVES = {"tsay": "ReportResult", "tfix": "SetResult", "tscore": "SetResult"}
_RULES, _CONFIRMS = ("tfix:", "tforf:", "tscore:", "tyes:", "/score"), ("tokay:", "tsay:", "tsame:")
_ACKNOWLEDGES = ("✅", "⏳", "⚠️", "✏️")


class RealCards(Watcher):
    def __init__(self, record: Record, telegram: Telegram) -> None:
        self._record, self._telegram = record, telegram
        # (user, table, levels) and (user, tournament, round, table, side), as they were asked for.
        self._given: set[tuple[int, int, tuple[int, ...]]] = set()
        self._forfeits: set[tuple[int, ...]] = set()
        self._score_keepers: set[int] = set()
        # Each (tournament, round, table, levels) that has been stored as a report, a proposal or a result.
        self._stored: set[tuple[int, int, int, tuple[int, ...]]] = set()
        self._taps: dict[str, Json] = {}
        self._changed_at: dict[int, float] = {}
        self._request = 0, ""

    def handled(self, update_id: int) -> None:
        self._request = self._record.requests.get(update_id, (0, ""))

    def committed(self, db: sqlite3.Connection) -> None:
        self._request = 0, ""

    def fetched(self, updates: list[Json]) -> None:
        for update in updates:
            if query := update.get("callback_query"):
                self._taps[query["id"]] = action = _action_in(query["data"])
                self._asked(query["from"]["id"], action)
            elif "text" in (message := update.get("message", {})):
                for table, *words in _TYPED.findall(message["text"]):
                    self._given.add((message["from"]["id"], int(table), tuple(LEVELS.get(w, 0) for w in words)))

    def read(self, user: int, request: Json) -> None:
        self._asked(user, _action_on_a_page(request))

    def answered(self, query_id: str, text: str) -> None:
        if text.startswith(_ACKNOWLEDGES):
            self._check_stored(self._taps[query_id])

    def wrote(self, socket: Socket, message: Json) -> None:
        if message["type"] == "done" and message["ok"]:
            self._check_stored(_action_on_a_page(socket.asked[message["id"]]))

    def requested(self, request: Request) -> None:
        values = request.parameters
        ids = [values.get(name, 0) for name in ("chat_id", "user_id")]
        if min(ids) <= HIGHEST_GUEST or "user?id=-" in (values.get("text") or values.get("caption") or ""):
            broken(0, f"{request.method} was given a guest's id")

    def shown(self, message: Message) -> None:
        for table, *words in _ANSWERED.findall(message.text):
            said = int(table), sorted(LEVELS[word] for word in words)
            if not any((stored[2], sorted(stored[3])) == said for stored in self._stored):
                broken(1, f"a typed result of table {table} was acknowledged, and is not stored")
            self._record.counts["results_acknowledged"] += 1
        if "/board/" in message.text:
            self._record.counts["board_links"] += 1
            if not any(message.chat_id in self._directors(each) for each in self._record.tournaments.values()):
                broken(2, f"chat {message.chat_id} was sent the link to a board")

    def saved(self, table: Table, before: Snapshot) -> None:
        if is_in_person(self._record.tournaments.get(table.stored.origin.tournament, {})):
            broken(4, f"table {table.id} was opened for an event with real cards")

    def row(self, name: str, row: Json) -> None:
        if name != "tournament" or not is_in_person(row):
            return
        number, before = row["id"], self._record.tournaments.get(row["id"], {})
        was, pairings, round = pairings_of(before), pairings_of(row), len(row.get("rounds", ()))
        self._changed_at[number] = now()
        self._record.counts["real_evenings"] += row.get("stage") == "over" != before.get("stage")
        self._record.counts["guests_linked"] += len(row.get("linked", {}).keys() - before.get("linked", {}).keys())
        self._stored.update((number, round, table, levels) for table, _, levels in _words_in(row))
        self._stored.update((number, *at, _levels(p["outcome"])) for at, p in pairings.items() if "outcome" in p)
        for at, old in was.items():
            # Finishing at once drops the round in play.
            if at[0] <= round or not (has_ended(row) and before["stage"] == "round"):
                self._check_pairing(before, at, old, pairings.get(at))
        for pairing in (pairings[at] for at in pairings.keys() - was.keys() if "outcome" in pairings[at]):
            if not any(row["entries"][entry].get("withdrawn") for side in pairing["sides"] for entry in side):
                broken(CONDUCT, f"a round of event {number} began with a result")
        self._check_reports(before, row)

    def audit_panels(self) -> None:
        """Whoever has a table that is still out has a way to give its result, or is told that theirs waits."""
        for number, event in self._record.tournaments.items():
            if event.get("stage") != "round" or self._changed_at.get(number, now()) > now() - STILL_FOR:
                continue
            round = len(event["rounds"])
            for table, pairing in enumerate(event["rounds"][-1]["pairings"], 1):
                offers = tuple(f"{tag}:{number}:{round}:{table}:" for tag in ("trep", "tsay"))
                for user in () if "outcome" in pairing else set(seated_at(event, pairing)) & self._record.started:
                    chat = self._telegram.users[user].chat
                    shown = [(m.text, button.data or "") for m in chat.messages for button in m.buttons]
                    # A side can change its report only so often.
                    waits = str(table) in event.get("reports", {}) and any(
                        "⏳" in text and data == f"tme:{number}" for text, data in shown
                    )
                    if not (chat.deactivated or waits or any(data.startswith(offers) for _, data in shown)):
                        broken(5, f"the panel of {user} at real table {table} has not caught up")
                    self._record.counts["real_panels_audited"] += 1

    def _asked(self, user: int, action: Json) -> None:
        match action:
            case {"type": "SetResult", "table": table, "levels": [*levels]}:
                self._given.add((user, table, tuple(levels)))
            case {"type": "AwardForfeit"}:
                self._forfeits.add((user, *(action[name] for name in ("event", "round", "table", "side"))))
            case {"type": "sheet"}:
                self._score_keepers.add(user)
            case {"type": "RemoveGuest"}:
                self._record.asked_to_be_forgotten.add(action["guest"])

    def _check_stored(self, action: Json) -> None:
        if action.get("type") in _GIVES.values() and is_in_person(self._record.tournaments[action["event"]]):
            if (action["event"], action["round"], action["table"], tuple(action["levels"])) not in self._stored:
                broken(1, f"a result of event {action['event']} was acknowledged, and is not stored")
            self._record.counts["results_acknowledged"] += 1

    def _check_pairing(self, before: Json, at: tuple[int, int], old: Json, new: Json | None) -> None:
        number, (round, table) = before["id"], at
        is_settled = round < len(before["rounds"]) or has_ended(before)
        if new is None or (is_settled and new != old) or ("outcome" in old and new["sides"] != old["sides"]):
            broken(4, f"event {number} lost or changed a pairing of round {round}")
        self._record.counts["swaps"] += new["sides"] != old["sides"]
        if (outcome := new.get("outcome")) == old.get("outcome"):
            return
        if outcome is None or ("outcome" in old and not outcome.get("ruled")):
            broken(1, f"event {number} lost the result of table {table}")
        self._record.counts.update(real_results=1, real_corrections="outcome" in old)
        self._check_not_alone(before, table, old["sides"], is_ruled=bool(outcome.get("ruled")))
        directors, levels = self._directors(before), _levels(outcome)
        if outcome.get("forfeited") or outcome.get("absent"):
            asked = [{(user, number, *at, side) for user in directors} for side in outcome.get("forfeited", ())]
            was_forfeited = old.get("outcome", {}).get("absent")
            if not (was_forfeited or (asked and all(each & self._forfeits for each in asked))):
                broken(CONDUCT, f"table {table} of event {number} has a forfeit that no organiser awarded")
            self._record.counts["real_forfeits"] += 1
        elif not any((place, said) == (table, levels) for place, _, said in _words_in(before)):
            is_given = any((user, table, levels) in self._given for user in directors)
            if not (outcome.get("ruled") and (is_given or directors & self._score_keepers)):
                broken(CONDUCT, f"table {table} of event {number} has a result that nobody gave")
        elif not outcome.get("ruled") and (sender := self._record.sender) and sender not in directors:
            sides = {side for place, side, said in _words_in(before) if (place, said) == (table, levels)}
            if not any(sender in _of_side(before, old["sides"][1 - side]) for side in sides):
                broken(CONDUCT, f"a result of event {number} was confirmed by no opponent")

    def _check_not_alone(self, before: Json, table: int, sides: list[list[int]], *, is_ruled: bool) -> None:
        """A player settles their own table only on the other side's word, or if nobody else has an account."""
        accounts = {user for user in _of_side(before, list(range(len(before["entries"])))) if user > 0}
        user, words = self._request
        # A page's step can share a transaction with a request that gave no result.
        asked = words.startswith(_RULES if is_ruled else _CONFIRMS)
        own = [side for side in (0, 1) if asked and user in accounts & _of_side(before, sides[side])]
        spoke = {side for place, side, _ in _words_in(before) if place == table}
        if len(own) == 1 and 1 - own[0] not in spoke and accounts - _of_side(before, sides[own[0]]):
            broken(CONDUCT, f"a player of table {table} of event {before['id']} settled it alone")

    def _check_reports(self, before: Json, after: Json) -> None:
        """A report goes only for a result, a newer one from its side, a swap, or its maker's being forgotten."""
        reports = after.get("reports", {})
        self._record.counts["disputes"] += any(
            len(both) > 1 > len(before.get("reports", {}).get(table, ())) - 1 for table, both in reports.items()
        )
        if has_ended(after) or before.get("draw_serial") != after.get("draw_serial"):
            return
        for table, old in before.get("reports", {}).items():
            kept = {report["side"] for report in reports.get(table, ())}
            lost = {report["by"]["id"] for report in old if report["side"] not in kept}
            is_open = "outcome" not in after["rounds"][-1]["pairings"][int(table) - 1]
            if is_open and lost - self._record.asked_to_be_forgotten:
                broken(1, f"event {after['id']} lost a report of table {table}")

    def _directors(self, event: Json) -> set[int]:
        group_id: int = event["group_id"]
        group = self._telegram.chats[self._telegram.migrated.get(group_id, group_id)]
        assert isinstance(group, Group)
        return {event.get("organiser", {}).get("id", 0), *group.admins}


def seated_at(event: Json, pairing: Json) -> list[int]:
    """Return the accounts that have a seat at a real table."""
    entries = (event["entries"][entry] for side in pairing["sides"] for entry in side)
    members = (member for entry in entries if not entry.get("withdrawn") for member in entry["members"])
    players = (m.get("stand_in") or (None if m.get("gone") else m.get("player")) for m in members)
    return [player["id"] for player in players if player and player["id"] > 0]


def _of_side(event: Json, side: list[int]) -> set[int]:
    members = [member for entry in side for member in event["entries"][entry]["members"]]
    players = [m.get(name) for m in members for name in ("player", "stand_in")]
    return {p["id"] for p in (*players, *(part["player"] for m in members for part in m.get("parts", ()))) if p}


def _levels(result: Json) -> tuple[int, ...]:
    return tuple(result.get("levels", (2, 2)))


def _words_in(event: Json) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """Yield the table, the side and the levels of each report and proposal that waits."""
    proposals = {table: [proposal] for table, proposal in event.get("proposals", {}).items()}
    for table, words in (*event.get("reports", {}).items(), *proposals.items()):
        yield from ((int(table), word["side"], _levels(word["ruling"])) for word in words)


def _action_in(data: str) -> Json:
    """Return what a button asks for, as a page would put it."""
    tag, *fields = data.split(":")
    match tag, [int(field) for field in fields if re.fullmatch("-?[0-9]+", field)]:
        case (("tsay" | "tfix" | "tscore"), [event, round, table, red, blue, *_]):
            return {"type": _GIVES[tag], "event": event, "round": round, "table": table, "levels": [red, blue]}
        case "tforf", [event, round, table, side]:
            return {"type": "AwardForfeit", "event": event, "round": round, "table": table, "side": side}
        case "terase", [_, guest, 1]:
            return {"type": "RemoveGuest", "guest": guest}
    return {"type": "sheet"} if tag == "shdo" else {}


def _action_on_a_page(request: Json) -> Json:
    if request.get("name") == "event":
        return {"event": request["value"], **json.loads(request["text"])}
    return {"type": "sheet"} if request.get("name") == "mark_sheet" else {}
