"""Mine puzzles from self-play. docs/puzzles.md gives the method."""
