"""Statistics, boards, replays, themes and privacy, for both front ends: what a person may see of them, and do."""
