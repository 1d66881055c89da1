"""Watching a table from a private chat."""
