-- What migrations have asked to have worked out again. The upgrade itself does 'records', and the bot's start the rest.
CREATE TABLE rebuilds (name TEXT PRIMARY KEY) WITHOUT ROWID;
