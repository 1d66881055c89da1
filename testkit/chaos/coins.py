"""Every wallet, worked out from the rules in docs/players/records.md. No amount is taken from the bot."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

PRICES = {"night": 500, "porcelain": 1000, "ink": 2000, "festival": 3000}
_WELCOME = 1000
_REWARDS = (50, 60, 70, 80, 90, 100, 150)
_BROKE_UNDER, _TOPPED_UP_TO = 100, 200


def day_of(at: float) -> int:
    """In Asia/Shanghai, which keeps no summer time."""
    return int(at + 8 * 3600) // 86400


@dataclass
class Gifts:
    """The days on which each was had."""

    check_ins: set[int] = field(default_factory=set)
    top_ups: set[int] = field(default_factory=set)


@dataclass
class Wallet:
    balance: int
    gifts: Gifts = field(default_factory=Gifts)
    themes: set[str] = field(default_factory=set)


class Coins:
    def __init__(self) -> None:
        self.wallets: dict[int, Wallet] = {}
        self.house = 0
        # By user, so that they outlast a forgotten account.
        self._welcomed: set[int] = set()
        self._before_forgetting: dict[int, Gifts] = defaultdict(Gifts)

    def open(self, account: int, user: int) -> None:
        if account not in self.wallets:
            self.wallets[account] = Wallet(0 if user in self._welcomed else _WELCOME)
            self._welcomed.add(user)

    def check_in(self, account: int, user: int, day: int) -> None:
        self.open(account, user)
        wallet, earlier = self.wallets[account], self._before_forgetting[user]
        if day not in wallet.gifts.check_ins | earlier.check_ins:
            streak = next(days for days in count() if day - days - 1 not in wallet.gifts.check_ins)
            wallet.gifts.check_ins.add(day)
            wallet.balance += _REWARDS[min(streak, len(_REWARDS) - 1)]
        if wallet.balance < _BROKE_UNDER and day not in wallet.gifts.top_ups | earlier.top_ups:
            wallet.gifts.top_ups.add(day)
            wallet.balance = _TOPPED_UP_TO

    def covers(self, account: int, stake: int) -> bool:
        return not stake or self.wallets[account].balance >= 10 * stake

    def buy(self, account: int, theme: str) -> None:
        wallet = self.wallets[account]
        if theme not in wallet.themes and wallet.balance >= PRICES[theme]:
            wallet.themes.add(theme)
            wallet.balance -= PRICES[theme]

    def close(self, account: int, user: int, today: int) -> None:
        wallet, earlier = self.wallets[account], self._before_forgetting[user]
        wallet.balance = 0
        earlier.check_ins |= {day for day in wallet.gifts.check_ins if day >= today}
        earlier.top_ups |= {day for day in wallet.gifts.top_ups if day >= today}

    def settle(self, winners: list[int], losers: list[int], points: int, stake: int) -> dict[int, tuple[int, int]]:
        """Each account's (movement, fee). Only people are listed, and the winners in the order they went out."""
        if not (stake and winners and losers):
            return {}
        fee, owed = stake // 5, points * stake
        if len(losers) > len(winners):
            owed //= 2
        moved, pot = {}, 0
        for account in losers:
            balance = self.wallets[account].balance
            fee_paid = min(fee, balance)
            paid = min(owed, balance - fee_paid)
            moved[account] = -paid, fee_paid
            pot += paid
        for account in winners:
            share = pot // len(winners)
            if account == winners[0]:
                share += pot % len(winners)
            moved[account] = share, min(fee, self.wallets[account].balance + share)
        for account, (amount, fee_paid) in moved.items():
            self.wallets[account].balance += amount - fee_paid
            self.house += fee_paid
        return moved
