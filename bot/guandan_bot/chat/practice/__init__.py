"""Puzzles, the coach's review of a deal, and Try again."""
