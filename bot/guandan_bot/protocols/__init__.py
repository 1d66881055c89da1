"""JSON-lines programs that let other software use our referee and our computer players."""
