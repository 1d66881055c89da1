"""Find players: the queue, and the quick matches that it opens."""
