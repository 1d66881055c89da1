"""The way from the chat to the graphical table."""
