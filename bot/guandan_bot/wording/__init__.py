"""Cards, names, options and refusals in words, for both front ends. The text is Telegram's HTML."""
