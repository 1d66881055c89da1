"""Talking to Telegram: fetching updates, and sending within its limits."""
