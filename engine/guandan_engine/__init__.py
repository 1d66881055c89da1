"""The game of Guandan: no I/O, clock, global randomness or Telegram."""
