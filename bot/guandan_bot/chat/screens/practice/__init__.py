"""Puzzles and Try again."""
