"""Computer players. Each sees only one seat's view."""
