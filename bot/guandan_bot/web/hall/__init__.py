"""The page of a visitor who has no table."""
