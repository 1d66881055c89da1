"""The chat front end: Telegram messages and keyboards."""
