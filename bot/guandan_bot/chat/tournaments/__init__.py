"""Tournaments in the chat."""
