"""Find players."""
