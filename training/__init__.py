"""Self-play training of the strong computer player. Run `python -m training --help`."""
