"""Everything the bot stores, in SQLite. All SQL lives here."""
