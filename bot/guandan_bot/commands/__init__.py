"""What each `guandan` command does."""
