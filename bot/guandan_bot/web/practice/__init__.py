"""Puzzles and Try again on the page. They are drawn as a table is."""
