"""This feature's messages, as pure functions of a view and a language."""
