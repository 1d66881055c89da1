-- A table keyed by a person has no rowid, as its inner pages would go on holding an id that was deleted.
CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    client_language TEXT NOT NULL,
    language TEXT,
    reachable INTEGER NOT NULL,
    preferences BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE groups (
    id INTEGER PRIMARY KEY,
    language TEXT,
    timezone TEXT NOT NULL,
    options BLOB
) WITHOUT ROWID;

-- AUTOINCREMENT, because an old button must never match a new table.
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat_id INTEGER,
    live INTEGER NOT NULL,
    snapshot BLOB NOT NULL
);
CREATE INDEX tables_live ON tables (id) WHERE live;
CREATE INDEX tables_of_chat ON tables (chat_id);

-- The key is the rule that a person sits at one table.
CREATE TABLE seats (
    user_id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables,
    picker BLOB
) WITHOUT ROWID;

-- Who sat where when a match ended, for its rematch.
CREATE TABLE last_seats (
    user_id INTEGER NOT NULL,
    table_id INTEGER NOT NULL REFERENCES tables,
    seat INTEGER NOT NULL,
    PRIMARY KEY (user_id, table_id)
) WITHOUT ROWID;

-- A row holds the events of one step. `chosen_by` is the seat, when whoever began the deal there chose the move.
CREATE TABLE events (
    table_id INTEGER NOT NULL,
    deal INTEGER NOT NULL,
    step INTEGER NOT NULL,
    chosen_by INTEGER,
    body BLOB NOT NULL,
    PRIMARY KEY (table_id, deal, step)
) WITHOUT ROWID;

-- History that has not reached its chat yet.
CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat_id INTEGER NOT NULL,
    body BLOB NOT NULL
);

-- The messages that are still being edited.
CREATE TABLE panels (
    chat_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    shown BLOB NOT NULL,
    -- A digest of what it shows. Only a clean stop leaves one, as a crash can fall between an edit and its note.
    content TEXT,
    PRIMARY KEY (chat_id, name)
) WITHOUT ROWID;

-- Updates fetched from Telegram. The body goes once it is handled; the id stays a while to catch repeats.
CREATE TABLE inbox (
    arrival INTEGER PRIMARY KEY,
    update_id INTEGER NOT NULL UNIQUE,
    at REAL NOT NULL,
    body BLOB
);
