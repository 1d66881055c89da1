"""Statistics, boards, coins, themes, history and privacy, as messages."""
