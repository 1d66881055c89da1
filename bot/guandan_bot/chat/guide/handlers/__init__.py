"""The handlers of this feature's commands and buttons."""
