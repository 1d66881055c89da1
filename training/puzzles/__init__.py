"""Mine puzzles from self-play. docs/contributors/puzzles.md gives the method."""
