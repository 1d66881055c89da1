"""Lobbies, seats and clocks. Nothing here knows Telegram."""
