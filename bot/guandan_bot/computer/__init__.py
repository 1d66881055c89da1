"""Computer players, run in processes of their own."""
