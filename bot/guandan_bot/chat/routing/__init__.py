"""From Telegram's updates to the handler that answers each."""
