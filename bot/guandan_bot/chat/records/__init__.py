"""Statistics, boards, coins, themes, history and privacy."""
