"""A table on the page: live, watched, replayed or reviewed."""
