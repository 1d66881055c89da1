"""Puzzles and Try again: one person plays a position, with no table and no clock."""
