"""The commands and buttons of the records."""
