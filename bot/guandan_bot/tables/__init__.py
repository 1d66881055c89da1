"""Seats, clocks, conduct, and who may do what. Nothing here knows a chat or a socket."""
