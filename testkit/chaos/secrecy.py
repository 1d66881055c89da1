"""Promise 2: each card in a message, button, picture, log line or question to a computer is one its reader may see."""

from collections import defaultdict
from dataclasses import dataclass, field

from guandan_bot.computer.questions import Question
from guandan_bot.sandbox import Message, Telegram
from guandan_engine.view import SeatView
from testkit.chaos import reading
from testkit.chaos.record import Cards, Json, Record, Snapshot, Table, Watcher, broken, cards_of

_REPLAY_STEP = "rp"


@dataclass
class _Deal:
    # Each play, gift and drawn card.
    face_up: set[Cards] = field(default_factory=set)
    seats: dict[int, int] = field(default_factory=dict)
    left: list[list[int]] | None = None


@dataclass
class _Sitting:
    deal: _Deal
    # All that the person has held in it.
    held: list[int] = field(default_factory=list)
    hand: list[int] = field(default_factory=list)

    def shows(self, cards: Cards) -> bool:
        return cards in self.deal.face_up or all(cards.count(card) <= self.held.count(card) for card in cards)


class Secrets(Watcher):
    def __init__(self, record: Record, telegram: Telegram) -> None:
        self._record, self._telegram = record, telegram
        self._deals: dict[tuple[int, int], _Deal] = defaultdict(_Deal)
        self._sittings: dict[int, list[_Sitting]] = defaultdict(list)
        self._history: dict[int, set[Cards]] = defaultdict(set)

    def step(self, table: Table, events: list[Json], chosen_by: int | None) -> None:
        deal = self._deals[table.id, events[0].get("number", table.deal)]
        for event in events:
            face_up: list[Cards] = [(card,) for _, _, card in event.get("gifts", ())]
            face_up += [(event["drawn"][1],)] if "drawn" in event else []
            face_up += [cards_of(event)] if event["type"] == "Played" else []
            # A pair of jokers may be named as one.
            face_up += [(card,) for cards in face_up for card in cards if card in reading.JOKERS.values()]
            deal.face_up.update(face_up)
            self._history[self._first_id(table.chat_id)].update(face_up)
            if event["type"] == "DealEnded":
                deal.left = event["left"]

    def saved(self, table: Table, before: Snapshot) -> None:
        if not table.deal or table.stored.suspended:
            return
        deal = self._deals[table.id, table.deal]
        for user, seat in table.seated.items():
            if table.in_play and deal.seats.setdefault(user, seat) != seat:
                broken(2, f"one person got two hands in a deal at table {table.id}")
            sittings, hand = self._sittings[user], table.hands[seat]
            if not sittings or sittings[-1].deal is not deal:
                sittings.append(next((s for s in sittings if s.deal is deal), _Sitting(deal)))
            held = sittings[-1].held
            if hand != sittings[-1].hand:
                sittings[-1].hand = list(hand)
                held += [card for card in set(hand) for _ in range(hand.count(card) - held.count(card))]

    def shown(self, message: Message) -> None:
        data = [button.data for row in message.rows for button in row if button.data]
        if replay := next((d.split(":") for d in data if reading.tag_of(d) == _REPLAY_STEP), None):
            if self._deals[int(replay[1]), int(replay[2])].left is None:
                broken(2, "a deal was replayed before its end")
            return
        groups = set(map(reading.cards_in, message.html.replace("</blockquote>", "\n").split("\n")))
        groups.update(map(reading.cards_in_data, data))
        if picture := reading.picture_in(message):
            if picture[0] == "HandPicture":
                groups.add(reading.hand_in(message))
            elif picture[0] == "ResultPicture":
                left = picture[1]["result"]["left"]
                if all(deal.left != left for deal in self._deals.values()):
                    broken(2, "a picture shows hands that no finished deal left")
        groups.discard(())
        if message.chat_id > 0 and reading.is_panel(message):
            # The deal before counts too, as a panel may be on its way when the next is dealt.
            self._check_own(message.chat_id, groups | {reading.hand_in(message)}, message.text, deals=2)
        else:
            for cards in groups - self._history[self._first_id(message.chat_id)]:
                self._check_own(message.chat_id, {cards}, message.text, deals=999)

    def answered(self, user_id: int, text: str) -> None:
        if cards := reading.cards_in(text):
            self._check_own(user_id, {(card,) for card in cards}, text, deals=2)

    def logged(self, line: str) -> None:
        if reading.cards_in(line) or "hand=" in line or "hands=" in line or self._telegram.token in line:
            broken(2, "a log line holds cards or the token")

    def asked(self, question: Question) -> None:
        view = question.view
        if type(view) is not SeatView:
            broken(2, "a computer was given more than a seat's view")
        if not question.ranked and not any(
            (table.decision == view.decision and table.deal and table.hands[view.seat] == list(view.hand))
            # A person may have moved just as the computer was asked.
            or (
                table.decision == view.decision + 1
                and table.deal == view.deal.number
                and table.changed_at > self._telegram.now() - 2
            )
            for table in self._record.tables.values()
        ):
            broken(2, "a computer was given a hand that is not its seat's")

    def _check_own(self, reader: int, groups: set[Cards], text: str, *, deals: int) -> None:
        groups.discard(())
        sittings = self._sittings.get(reader, [])[-deals:]
        if groups and not any(all(map(sitting.shows, groups)) for sitting in reversed(sittings)):
            broken(2, f"chat {reader} was shown cards that it may not see: {text!r}")

    def _first_id(self, chat_id: int) -> int:
        return next((old for old, new in self._telegram.migrated.items() if new == chat_id), chat_id)
