"""Computer players, run in a process of their own."""
