-- A bit for each seat whose person left most of their moves to others. Earlier deals keep their ratings.
ALTER TABLE deals ADD COLUMN idle INTEGER NOT NULL DEFAULT 0;

-- Who takes a lost match, whatever its result, for making the table start afresh.
CREATE TABLE forfeits (
    table_id INTEGER NOT NULL,
    account INTEGER NOT NULL,
    PRIMARY KEY (table_id, account)
) WITHOUT ROWID;

-- A group's `options` are its defaults, which an admin can lock.
ALTER TABLE groups ADD COLUMN locked INTEGER NOT NULL DEFAULT 0;

-- The options of the last table that a person hosted in a group.
CREATE TABLE host_options (
    group_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    options BLOB NOT NULL,
    PRIMARY KEY (group_id, user_id)
) WITHOUT ROWID;

CREATE INDEX last_seats_of_table ON last_seats (table_id);

-- Check-ins and top-ups are looked up by day, because a wall clock can jump either way.
CREATE INDEX ledger_outside_deals ON ledger (account, kind, at) WHERE deal IS NULL;

-- Where it is not 0, `announced` becomes the instant at which the week ended. A week closed by a clock that was ahead
-- is then open again once the clock is right. Earlier weeks get their end in UTC+14; 719163 is 1 January 1970.
UPDATE weeks SET announced = (week + 7 - 719163) * 86400 - 14 * 3600 WHERE announced;

-- Where a person is in the lesson, until they finish or close it.
CREATE TABLE lessons (
    user_id INTEGER PRIMARY KEY,
    progress BLOB NOT NULL
) WITHOUT ROWID;

-- Chats that chose a language, and so have a command menu of their own. `sent` is a digest of the one Telegram has.
CREATE TABLE menus (
    chat_id INTEGER PRIMARY KEY,
    language TEXT NOT NULL,
    sent TEXT
) WITHOUT ROWID;
INSERT INTO menus (chat_id, language) SELECT id, language FROM users WHERE language IS NOT NULL;

-- Basic groups, and the supergroups that they became. `stayed` is 1 until the bot is removed from the supergroup.
CREATE TABLE basic_groups (
    id INTEGER PRIMARY KEY,
    title TEXT,
    supergroup_id INTEGER,
    stayed INTEGER NOT NULL DEFAULT 1
) WITHOUT ROWID;
CREATE INDEX basic_groups_by_supergroup ON basic_groups (supergroup_id, title);
