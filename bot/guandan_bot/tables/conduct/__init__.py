"""托管, pauses, votes, and how a match ends before its time."""
