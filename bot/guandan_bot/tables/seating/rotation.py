"""Changing partners (团团转) at a table. All that belongs to a player's place moves with them."""

from msgspec.structs import replace

from guandan_bot.tables.model import Table
from guandan_engine import partners
from guandan_engine.cards import SEATS


def move_round(table: Table) -> None:
    """Just before a deal. The engine moves the points in the same way when it deals."""
    if not (table.options.rules.changing_partners and table.deal_number):
        return
    table.chairs = list(partners.moved(table.chairs))
    table.places = table.places and partners.moved(table.places)
    table.played = {user_id: partners.next_seat(seat) for user_id, seat in table.played.items()}
    for user_id, invitation in table.invited.items():
        if invitation.seat is not None and 0 <= invitation.seat < len(SEATS):
            table.invited[user_id] = replace(invitation, seat=partners.next_seat(SEATS[invitation.seat]))
