"""Split each stored table into its parts, and bring unsent posts into line.

Format 5 still held some tables as format 2 had stored them, so those are first given format 5's shape.
"""

import json
import logging
from sqlite3 import Connection
from typing import Any

log = logging.getLogger(__name__)

Json = dict[str, Any]

_FORMER_PLAYER = {"id": 0, "name": ""}
_MOVES = ("Played", "Passed", "CardOffered")
# A vote's panel now says what the first three did. The others asked or told of a seat in a deal already begun.
_DROPPED_NOTICES = ("end_asked", "last_deal", "end_now_asked", "asks_to_join", "admitted", "late", "stake_ahead")
_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError)


def upgrade(db: Connection) -> None:
    for (table_id,) in db.execute("SELECT id FROM tables").fetchall():
        _upgrade_table(db, table_id)
    for post_id, body in db.execute("SELECT id, body FROM posts").fetchall():
        try:
            post = _post(json.loads(body))
        except _WRONG_SHAPE as error:
            log.error("Post %d cannot be converted (%r), and is left as it is.", post_id, error)
            continue
        if post is None:
            db.execute("DELETE FROM posts WHERE id = ?", (post_id,))
        else:
            db.execute("UPDATE posts SET body = ? WHERE id = ?", (_encoded(post), post_id))


def _upgrade_table(db: Connection, table_id: int) -> None:
    """Convert one table. Raises ValueError, which undoes the upgrade, if that fails for a table in use."""
    row = db.execute("SELECT chat_id, live, snapshot FROM tables WHERE id = ?", (table_id,))
    chat_id, live, snapshot = row.fetchone()
    try:
        old = json.loads(snapshot)
    except ValueError:
        # It is damaged or was emptied, so no release can read it.
        return
    try:
        old = old if "origin" in old else _from_format_2(db, old, chat_id or 0, live)
        table = _in_parts(db, old) if live else _remains(old)
    except _WRONG_SHAPE as error:
        # A release frees the seats of a table that it cannot read.
        if db.execute("SELECT 1 FROM seats WHERE table_id = ?", (table_id,)).fetchone():
            raise ValueError(f"table {table_id} is in play and cannot be converted: {error!r}") from error
        log.error("Table %d cannot be converted (%r), and is set aside.", table_id, error)
        # As it stands, it would be misread as a table with nobody at it.
        table = {"unconverted": old}
    db.execute("UPDATE tables SET snapshot = ? WHERE id = ?", (_encoded(table), table_id))


def _encoded(value: Json) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _only(old: Json, *names: str) -> Json:
    return {name: old[name] for name in names if name in old}


def _player(db: Connection, user_id: int) -> Json:
    row = db.execute("SELECT name FROM users WHERE id = ?", (user_id,)).fetchone()
    return {"id": user_id, "name": row[0] if row else ""}


def _deal(old: Json) -> Json:
    deal: Json = (old.get("match") or {}).get("deal", {})
    return deal


def _from_format_2(db: Connection, old: Json, chat_id: int, live: bool) -> Json:
    # That format told a solo game only by its chat's id, which Telegram makes positive for a person.
    group = {"type": "group", "id": chat_id, "topic": old.get("thread_id"), "title": old.get("title", "")}
    table = old | {"origin": {"type": "solo", "id": chat_id} if chat_id > 0 else group, "spent": {}, "arrangements": {}}
    since, deal, chairs = old.get("idle_since", 0), _deal(old), old.get("chairs", [])
    table["invited"] = {u: {"at": since, "seat": s if s >= 0 else None} for u, s in old.get("invited", {}).items()}
    table["pause"] = {"since": since} if old.get("paused") else None
    table["suspended"], table["end_decided"] = old.get("aside", False), old.get("last_deal", False)
    table["sat"] = list(map(int, old.get("seen", {})))
    for seat, chair in enumerate(chairs):
        began, user_id = chair.get("began"), (chair.get("player") or {}).get("id")
        if began is not None:
            chair["starter"] = {"type": "person", "player": _player(db, began)} if began else {"type": "forgotten"}
            chair["left"] = began != user_id and seat not in deal.get("out", ())
        if user_id:
            table["spent"][str(user_id)] = _only(chair, "pauses")
            row = db.execute("SELECT picker FROM seats WHERE user_id = ?", (user_id,)).fetchone()
            picker = json.loads(row[0]) if row and row[0] else {}
            if (picker.get("table"), picker.get("deal")) == (old["id"], deal.get("number")):
                table["arrangements"][str(user_id)] = _only(picker, "hand", "locked", "split")
    steps = "SELECT body, chosen_by FROM events WHERE table_id = ? AND deal = ?"
    for body, chosen_by in db.execute(steps, (old["id"], deal.get("number"))) if live else ():
        if (move := json.loads(body)[0])["type"] in _MOVES:
            chair = chairs[move["seat"]]
            chair["own_moves"] = chair.get("own_moves", 0) + (chosen_by is not None)
            chair["others_moves"] = chair.get("others_moves", 0) + (chosen_by is None and not chair.get("auto_pass"))
    return table


def _remains(old: Json) -> Json:
    """Return what is kept of a closed table. Its origin's id may be a person's, so only the row holds it."""
    return {"id": old["id"], "origin": old["origin"] | {"id": 0}, "terms": _only(old, "options"), "closed": True}


def _in_parts(db: Connection, old: Json) -> Json:
    table = _only(old, "id", "origin", "label", "language", "match", "page", "rematch_of", "given", "gains")
    table |= _only(old, "arrangements")
    table["terms"] = _only(old, "options", "locked", "inherits_house_rules") | {"revision": old.get("terms", 0)}
    chairs = [_chair(old, seat, chair) for seat, chair in enumerate(old["chairs"])]
    seats = {c["player"]["id"]: seat for seat, c in enumerate(chairs) if c.get("player") and "leaving" not in c}
    clocks = _only(old, "prompts", "ready_by", "next_deal_at", "idle_since", "hurried")
    clocks |= _only(old, "time_up_at", "time_called", "added_minutes")
    for user_id, seat in () if old.get("match") else old.get("reserved", {}).items():
        if not chairs[seat].get("player"):
            chairs[seat]["kept_for"], clocks["ready_by"] = _player(db, int(user_id)), old["reserved_until"]
    if pause := old.get("pause"):
        agreed = [seats[user_id] for user_id in pause.get("agreed", ()) if user_id in seats]
        by = None if old.get("suspended") else _seat_of(chairs, pause.get("by"))
        clocks["pause"] = {"since": pause["since"], "by": by, "agreed": agreed}
        clocks["pause"]["adjourned"] = old.get("suspended", False)
    invited = {
        user_id: _only(invitation, "at", "seat", "terms") for user_id, invitation in old.get("invited", {}).items()
    }
    seating = _only(old, "host", "removed") | {"chairs": chairs, "invited": invited}
    seating["sat"] = sorted({*old.get("sat", ()), *seats})
    return table | {"seating": seating, "votes": _votes(old, seats), "clocks": clocks}


def _seat_of(chairs: list[Json], user_id: int | None) -> int | None:
    """Return the seat that the user has, has left, or waits for."""
    for seat, chair in enumerate(chairs):
        people = chair.get("player"), (chair.get("latecomer") or {}).get("player")
        if any(player and player["id"] == user_id for player in people):
            return seat
    return None


def _chair(old: Json, seat: int, was: Json) -> Json:
    """Give the seat to whoever began the deal. Someone who had taken it over now waits for the next."""
    sitter, starter, places = was.get("player"), was.get("starter", {}), old.get("places")
    chair = _only(was, "clock") | {"accepted": was.get("terms", 0), "kept_for": places[seat] if places else None}
    began = _FORMER_PLAYER if starter.get("type") == "forgotten" else starter.get("player")
    if not old.get("match") or (sitter and began and sitter["id"] == began["id"]):
        chair |= _only(was, "player", "away", "auto_pass", "timeouts")
        if sitter and old.get("suspended"):
            chair |= {"absent": True, "away": None}
    else:
        chair["latecomer"] = sitter and {"player": sitter, "auto_pass": was.get("auto_pass", False), "admitted": True}
        if began:
            # Leaving costs what they were told that it would. By the break that has been paid, and the match goes on.
            over = _deal(old).get("phase", "over") == "over"
            afresh = old["match"]["rules"].get("afresh_on_leave", False)
            forfeits = not over and (was.get("cuts_short", False) or (was.get("left", False) and afresh))
            leaving = {"order": seat + 1, "forfeits": forfeits, "final": over}
            chair |= {"player": began, "leaving": leaving | _only(starter, "account")}
    spent = old.get("spent", {}).get(str((chair.get("player") or {}).get("id")), {})
    chair["usage"] = spent | _only(was, "own_moves", "others_moves") | {"seconds": was.get("seconds_used", 0)}
    return chair


def _votes(old: Json, seats: dict[int, int]) -> Json:
    """Keep each ballot. A match ends if its votes are enough by the old rule or by the new."""
    for_ending, for_voiding = old.get("end_votes", []), old.get("end_now_votes", [])
    ballots = {user_id: "void" if user_id in for_voiding else "end" for user_id in for_ending if user_id in seats}
    people = sum(bool(chair.get("player")) for chair in old["chairs"])
    both_teams = {seats[user_id] % 2 for user_id in ballots} == {0, 1}
    by_vote = both_teams or old.get("host") in for_ending or 2 * len(for_ending) > people > 0
    carried = bool(old.get("match")) and (by_vote or old.get("end_decided") or old.get("end_by_admin"))
    return {"ballots": ballots, "carried": "end" if carried else None}


def _post(post: Json) -> Json | None:
    scene, news = post["scene"], post["news"]
    starters = scene.pop("starters", None)
    if scene.get("label") and not scene.get("round"):
        scene["free"] = [seat for seat, player in enumerate(scene.get("players", ())) if not player]
    if news["type"] == "LeftNews" and not news.pop("deal_counts", False):
        # It now says that a deal counts for the leaver, and for this one none did.
        return None
    if news["type"] == "NoticeNews" and news["notice"] in _DROPPED_NOTICES:
        return None
    if news["type"] == "NoticeNews" and news["notice"] == "joined":
        news["notice"] = "joins_next"
    if news["type"] == "ResultNews":
        absences = news.pop("absences", [])
        scene["players"] = starters or scene.get("players", [])
        news["left"] = [absence["seat"] for absence in absences if not absence.get("finished_by")]
        news["forfeits"] = sorted({*(a["seat"] for a in absences if a.get("forfeits")), *news.pop("quitters", ())})
    return post
