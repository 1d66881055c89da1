"""A tournament loses and doubles nothing: each pairing gets one table and one outcome, and each round one post."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from guandan_bot.sandbox import Group, Message, Telegram
from guandan_bot.sandbox.virtual_time import now
from testkit.chaos import reading
from testkit.chaos.broken import CONDUCT, broken
from testkit.chaos.record import Record, Watcher
from testkit.chaos.stored import Json, Snapshot, Table, has_ended, is_in_person, pairings_of
from testkit.players import labels

FIRST_LEVEL = 2
# The least time that someone whom the bot can reach has to say that they are ready.
LEAST_TO_GET_READY = 110
_ROUND_TITLES = labels("🏆 Standings after round {n}")
_RULINGS, _YES = ("tfix:", "tforf:", "tscore:"), "tyes:"
# (tournament, round, table)
_Place = tuple[int, int, int]


@dataclass
class _Match:
    """What a table's events add up to."""

    table: Table
    levels: list[int] = field(default_factory=lambda: [FIRST_LEVEL] * 2)
    gains: list[int] = field(default_factory=list)
    winner: int | None = None
    # The seats whose person has at some time since the first deal been away from the table.
    missed: set[int] = field(default_factory=set)

    def may_forfeit(self, side: int) -> bool:
        """Whether none of the side's people has stayed throughout."""
        return all(seat in self.missed for seat in self.table.stored.kept.values() if seat % 2 == side)


class Rounds(Watcher):
    def __init__(self, record: Record, telegram: Telegram) -> None:
        self._record, self._telegram = record, telegram
        self._matches: dict[_Place, _Match] = {}
        # The hands of each (tournament, round, deal) of duplicate play.
        self._boards: dict[tuple[int, int, int], list[list[int]]] = {}
        # By (tournament, kind, round): posts stored for the group.
        self._posted: Counter[tuple[int, str, int]] = Counter()
        # By tournament: the lines of each post with its Standings button that the group was shown.
        self._shown: dict[int, set[str]] = defaultdict(set)
        self._podiums: set[int] = set()
        # By (user, table).
        self._invited_at: dict[tuple[int, int], float] = {}
        self._request = 0, ""
        self._changed: set[int] = set()

    def handled(self, update_id: int) -> None:
        self._request = self._record.requests.get(update_id, (0, ""))

    def shown(self, message: Message) -> None:
        for tag, _, number in (button.data.partition(":") for button in message.buttons if button.data):
            if tag in reading.READY:
                self.invited(message.chat_id, int(number))
            elif tag == "topen" and message.chat_id < 0:
                self._shown[int(number)].update(message.text.split("\n"))
            elif tag == "tagain":
                self._podiums.add(int(number))

    def invited(self, user: int, table_id: int) -> None:
        self._invited_at.setdefault((user, table_id), now())

    def step(self, table: Table, events: list[Json], chosen_by: int | None) -> None:
        if not table.stored.origin.tournament:
            return
        origin, match = table.stored.origin, self._match_at(table)
        for event in events:
            if event["type"] == "DealStarted" and origin.duplicate:
                hands = [sorted(hand) for hand in event["hands"]]
                if self._boards.setdefault((origin.tournament, origin.round, event["number"]), hands) != hands:
                    broken(4, f"table {table.id} of a duplicate round got other cards than the rest")
            elif event["type"] == "DealEnded" and origin.duplicate:
                match.gains.append(-event["gain"] if event["out"][0] % 2 else event["gain"])
            elif event["type"] == "DealEnded":
                match.levels = list(event["after"]["levels"])
                match.levels[event["out"][0] % 2] += event.get("passed_ace", False)
            elif event["type"] == "MatchEnded":
                match.winner = event["winner"]
                self._check_ending(match, event["ending"])

    def saved(self, table: Table, before: Snapshot) -> None:
        origin = table.stored.origin
        if not origin.tournament:
            return
        away = {seat for user, seat in table.stored.kept.items() if table.deal and user not in table.seated}
        self._match_at(table).missed |= away
        if table.seated.items() - table.stored.kept.items():
            broken(CONDUCT, f"someone sits at table {table.id} in a seat that is not kept for them")
        if table.closed and not (table.deal or self._conceded(table) or self._is_called_off(table)):
            self._check_no_show(table)

    def row(self, name: str, row: Json) -> None:
        if name == "news" and row["chat"] < 0:
            news = row["post"]["news"]
            self._posted[news["tournament"], news["kind"], news.get("round", 0)] += 1
        elif name == "tournament":
            self._changed.add(row["id"])
            self._check_step(self._record.tournaments.get(row["id"], {}), row)

    def committed(self, db: sqlite3.Connection) -> None:
        for tournament in (self._record.tournaments[number] for number in self._changed):
            self._check_posts(tournament)
            # Forgetting takes a name from the snapshot one transaction before it takes the placing.
            self._check_placings(db, tournament, may_linger=self._record.asked_to_be_forgotten)
        self._changed.clear()
        self._request = 0, ""

    def finish(self, db: sqlite3.Connection) -> None:
        # Nobody can stop the repeat of a deleted group, which goes on until three of its weeks have passed unplayed.
        gone = ", ".join(str(group.id) for group in self._telegram.groups if group.deleted)
        live = "tournaments WHERE live AND NOT EXISTS (SELECT 1 FROM repeats WHERE tournament = tournaments.id"
        live += f" AND group_id IN ({gone}))"
        for what in (live, "held_results", "round_deals", "round_tables WHERE report IS NULL"):
            if db.execute(f"SELECT 1 FROM {what}").fetchone():
                broken(5, f"rows of {what} are left over after every table has closed")
        for number, tournament in self._record.tournaments.items():
            self._record.counts["titles"] += self._check_placings(db, tournament, may_linger=set())
            if self._group(tournament).deleted:
                continue
            for round in range(1, _rounds_over(tournament) + 1):
                if not self._shown[number] & {title.format(n=round) for title in _ROUND_TITLES}:
                    broken(5, f"the group of tournament {number} was not told the standings after round {round}")
            if tournament["stage"] == "over" and number not in self._podiums:
                broken(5, f"the group of tournament {number} was not shown its podium")

    def _match_at(self, table: Table) -> _Match:
        origin = table.stored.origin
        match = self._matches.setdefault((origin.tournament, origin.round, origin.number), _Match(table))
        if match.table is not table:
            broken(4, f"a pairing of tournament {origin.tournament} got a second table")
        return match

    def _conceded(self, table: Table) -> list[int]:
        origin = table.stored.origin
        return list(self._record.tournaments[origin.tournament].get("conceded", {}).get(str(origin.number), ()))

    def _check_ending(self, match: _Match, ending: str) -> None:
        """A match ends early only by the organiser, or for a side that has withdrawn or has nobody left."""
        table = match.table
        losers = [side for side in (0, 1) if side != match.winner]
        there = {seat % 2 for seat in table.seated.values()}
        if ending == "resigned":
            is_due = self._conceded(table) == losers
        elif ending in ("forfeited", "broke_up"):
            is_due = len(self._conceded(table)) == len(losers) or there.isdisjoint(losers) or self._is_called_off(table)
        else:
            return
        if not is_due:
            broken(CONDUCT, f"the tournament's table {table.id} ended early ({ending}) without the organiser")

    def _is_called_off(self, table: Table) -> bool:
        origin = table.stored.origin
        tournament = self._record.tournaments[origin.tournament]
        return has_ended(tournament) or "outcome" in pairings_of(tournament)[origin.round, origin.number]

    def _check_no_show(self, table: Table) -> None:
        self._record.counts["no_shows"] += 1
        for user in table.stored.kept.keys() - table.seated.keys():
            invited_at = self._invited_at.get((user, table.id), now())
            if invited_at > now() - LEAST_TO_GET_READY and user not in self._record.ever_blocked:
                broken(3, f"table {table.id} was forfeited before {user} had time to get ready")

    def _check_step(self, before: Json, after: Json) -> None:
        number, was, pairings = after["id"], pairings_of(before), pairings_of(after)
        # A round in play counts for nothing when the organiser finishes at once.
        kept = _rounds_over(before) if has_ended(after) else len(before.get("rounds", ()))
        # `real_cards.py` follows real tables.
        for (round, table), old in () if is_in_person(after) else was.items():
            new = pairings.get((round, table))
            if round <= kept and not (new and new["sides"] == old["sides"]):
                broken(4, f"tournament {number} lost or changed a pairing of round {round}")
            if new and new.get("outcome") != old.get("outcome"):
                self._check_outcome(before, (number, round, table), old.get("outcome"), new.get("outcome"))
        for round in after.get("rounds", ()):
            playing = [entry for pairing in round["pairings"] for side in pairing["sides"] for entry in side]
            if len({*playing, *round.get("byes", ())}) < len(playing) + len(round.get("byes", ())):
                broken(4, f"an entry of tournament {number} is in one round twice")
        if any("outcome" not in pairing for (round, _), pairing in pairings.items() if round <= _rounds_over(after)):
            broken(4, f"a round of tournament {number} ended without one of its outcomes")
        self._record.counts["rounds"] += _rounds_over(after) - _rounds_over(before)
        self._record.counts["tournaments"] += after.get("stage") == "over" != before.get("stage")

    def _check_outcome(self, tournament: Json, place: _Place, old: Json | None, new: Json | None) -> None:
        user, words = self._request
        if new and new.get("ruled") and words.startswith((*_RULINGS, _YES)) and place[1] == len(tournament["rounds"]):
            self._check_ruling(tournament, place, user, is_a_yes=words.startswith(_YES))
            return
        match = self._matches.get(place)
        if old is not None or new is None or new.get("ruled") or not (match and match.table.closed):
            broken(4, f"an outcome of tournament {place[0]} was changed, or taken before its table closed")
        stored = new.get("levels", [FIRST_LEVEL] * 2), new.get("gains", []), new.get("winner")
        if stored != (match.levels, match.gains, match.winner):
            broken(4, f"the outcome of table {match.table.id} is not what its events add up to")
        forfeited, conceded = set(new.get("forfeited", ())), set(tournament.get("conceded", {}).get(str(place[2]), ()))
        lacks_one = conceded - forfeited or not (forfeited or match.table.deal)
        if lacks_one or (match.table.deal and not all(map(match.may_forfeit, forfeited - conceded))):
            broken(4, f"table {match.table.id} has a forfeit that it should not, or lacks one")

    def _check_ruling(self, tournament: Json, place: _Place, user: int, *, is_a_yes: bool) -> None:
        """Nobody rules on their own table, but with a yes from a player or an admin who is not on their side."""
        sides = pairings_of(tournament)[place[1:]]["sides"]
        people = [{person for entry in side for person in _people(tournament["entries"][entry])} for side in sides]
        directs = user == tournament.get("organiser", {}).get("id") or user in self._group(tournament).admins
        everyone = {person for entry in tournament["entries"] for person in _people(entry)}
        if is_a_yes:
            proposal = tournament.get("proposals", {}).get(str(place[2]))
            is_in = user in everyone or any(reserve["id"] == user for reserve in tournament.get("reserves", ()))
            allowed = proposal and (user in people[1 - proposal["side"]] or user not in people[proposal["side"]])
            allowed = allowed and (is_in or directs)
        else:
            allowed = directs and (user not in people[0] | people[1] or any(user in own >= everyone for own in people))
        if not allowed:
            broken(CONDUCT, f"a player set a result of tournament {place[0]}")
        self._record.counts.update(rulings=1, rulings_agreed=is_a_yes)

    def _check_posts(self, tournament: Json) -> None:
        number, over = tournament["id"], _rounds_over(tournament)
        due = Counter((number, "round_over", round) for round in range(1, over + 1))
        due[number, "over", over] += tournament.get("stage") == "over"
        stored = {key: n for key, n in self._posted.items() if key[0] == number and key[1] in ("round_over", "over")}
        if Counter(stored) != +due:
            broken(4, f"tournament {number} did not store one post for each round, and one for its end")

    def _check_placings(self, db: sqlite3.Connection, tournament: Json, may_linger: set[int]) -> int:
        """Return how many were ranked. How ranks follow from outcomes is left to the tests of the standings."""
        ranks = dict(db.execute("SELECT user_id, rank FROM placings WHERE tournament = ?", (tournament["id"],)))
        entries = list(map(_people, tournament["entries"])) if tournament.get("stage") == "over" else []
        people = {user for entry in entries for user in entry}
        # Rank 0 only says that someone took part, or organised it.
        titled = {user for user, rank in ranks.items() if rank}
        if people - self._record.asked_to_be_forgotten - ranks.keys() or titled - people - may_linger:
            broken(4, f"the placings of tournament {tournament['id']} are not of those who finished it")
        # Someone who played for two entries has the place of one.
        once = {user for user in ranks if sum(user in entry for entry in entries) == 1}
        if any(len({ranks[user] for user in entry & once}) > 1 for entry in entries):
            broken(4, f"partners in tournament {tournament['id']} were given different places")
        return len(titled)

    def _group(self, tournament: Json) -> Group:
        group_id: int = tournament["group_id"]
        group = self._telegram.chats[self._telegram.migrated.get(group_id, group_id)]
        assert isinstance(group, Group)
        return group


def _rounds_over(tournament: Json) -> int:
    return len(tournament.get("rounds", ())) - (tournament.get("stage") == "round")


def _people(entry: Json) -> set[int]:
    """Return everyone who has, or has had, a place in an entry."""
    players = (
        player
        for member in entry["members"]
        for player in (
            member.get("player"),
            member.get("stand_in"),
            *(part["player"] for part in member.get("parts", ())),
        )
    )
    return {player["id"] for player in players if player and player["id"]}
