"""The coach's review of a deal."""
