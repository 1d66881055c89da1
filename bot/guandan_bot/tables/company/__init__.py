"""Spectators, table talk and a look at the partner's hand."""
