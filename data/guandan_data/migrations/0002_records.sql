-- What happened. Records name people only by account number, so forgetting a person changes one row.

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    user_id INTEGER UNIQUE,
    -- Named on the board for everywhere.
    listed INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE secret (key BLOB NOT NULL);
INSERT INTO secret (key) VALUES (randomblob(32));

-- Keyed hashes of what forgotten people had collected.
CREATE TABLE forgotten (hash BLOB PRIMARY KEY) WITHOUT ROWID;

-- A match appears with its first finished deal. `ending` is NULL until it ends.
CREATE TABLE matches (
    table_id INTEGER PRIMARY KEY,
    group_id INTEGER,
    rules BLOB NOT NULL,
    ending TEXT,
    winner INTEGER,
    ended_at REAL
);
CREATE INDEX matches_of_group ON matches (group_id);

-- A seat holds the account that began the deal there, or NULL for a computer.
CREATE TABLE deals (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES matches,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    -- The group's week, as its Monday's day number.
    week INTEGER NOT NULL,
    hints INTEGER NOT NULL,
    stake INTEGER NOT NULL,
    seat0 INTEGER,
    seat1 INTEGER,
    seat2 INTEGER,
    seat3 INTEGER,
    UNIQUE (table_id, number)
);

-- A NULL account is the house, which takes the fees.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    account INTEGER,
    kind TEXT NOT NULL,
    amount INTEGER NOT NULL,
    deal INTEGER,
    theme TEXT
);
CREATE INDEX ledger_of_deal ON ledger (deal) WHERE deal IS NOT NULL;
CREATE UNIQUE INDEX ledger_themes ON ledger (account, theme) WHERE theme IS NOT NULL;
CREATE TRIGGER ledger_keeps_values BEFORE UPDATE ON ledger BEGIN SELECT raise(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER ledger_keeps_rows BEFORE DELETE ON ledger BEGIN SELECT raise(ABORT, 'the ledger is append-only'); END;

-- Each week in which a group played.
CREATE TABLE weeks (
    group_id INTEGER NOT NULL,
    week INTEGER NOT NULL,
    announced INTEGER NOT NULL,
    PRIMARY KEY (group_id, week)
) WITHOUT ROWID;
CREATE INDEX weeks_open ON weeks (week) WHERE NOT announced;

-- Who asked for a match's replay in its group, and so may step through it in private.
CREATE TABLE viewers (
    account INTEGER NOT NULL,
    table_id INTEGER NOT NULL,
    PRIMARY KEY (account, table_id)
) WITHOUT ROWID;

-- The rest is derived from the tables above and the events. A scope is a group's id, or 0 for everywhere.

CREATE TABLE wallets (
    account INTEGER PRIMARY KEY,
    balance INTEGER NOT NULL CHECK (balance >= 0),
    checked_in INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    relieved INTEGER NOT NULL
);

CREATE TABLE ratings (
    account INTEGER PRIMARY KEY,
    mu REAL NOT NULL,
    sigma REAL NOT NULL
);

-- `rating` is the shown rating afterwards; it and `change` are NULL for an unrated deal.
CREATE TABLE results (
    account INTEGER NOT NULL,
    deal INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    place INTEGER NOT NULL,
    points INTEGER NOT NULL,
    rating INTEGER,
    change INTEGER,
    PRIMARY KEY (account, deal)
) WITHOUT ROWID;
CREATE INDEX results_rated ON results (account, deal, rating, change) WHERE rating IS NOT NULL;

-- A person's part in a match. `team` is the side on which they began their first deal.
CREATE TABLE parts (
    account INTEGER NOT NULL,
    table_id INTEGER NOT NULL,
    team INTEGER NOT NULL,
    deals INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (account, table_id)
) WITHOUT ROWID;

CREATE TABLE tallies (
    scope INTEGER NOT NULL,
    account INTEGER NOT NULL,
    computers INTEGER NOT NULL,
    deals INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    points INTEGER NOT NULL,
    firsts INTEGER NOT NULL,
    seconds INTEGER NOT NULL,
    thirds INTEGER NOT NULL,
    lasts INTEGER NOT NULL,
    doubles_up INTEGER NOT NULL,
    doubles_down INTEGER NOT NULL,
    aces INTEGER NOT NULL,
    bombs INTEGER NOT NULL,
    flushes INTEGER NOT NULL,
    tributes INTEGER NOT NULL,
    refusals INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    match_wins INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    PRIMARY KEY (scope, account, computers)
) WITHOUT ROWID;

-- `wins` are the account's, beside or against the other.
CREATE TABLE pairs (
    scope INTEGER NOT NULL,
    account INTEGER NOT NULL,
    computers INTEGER NOT NULL,
    partners INTEGER NOT NULL,
    other INTEGER NOT NULL,
    deals INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    PRIMARY KEY (scope, account, computers, partners, other)
) WITHOUT ROWID;

-- Week 0 is all time.
CREATE TABLE scores (
    account INTEGER NOT NULL,
    week INTEGER NOT NULL,
    measure INTEGER NOT NULL,
    scope INTEGER NOT NULL,
    score INTEGER NOT NULL,
    PRIMARY KEY (account, week, measure, scope)
) WITHOUT ROWID;
CREATE INDEX scores_in_order ON scores (scope, week, measure, score, account);

-- How many of a board's scores have `score >> shift = bucket`, so that a rank needs no walk down the board.
CREATE TABLE buckets (
    scope INTEGER NOT NULL,
    week INTEGER NOT NULL,
    measure INTEGER NOT NULL,
    shift INTEGER NOT NULL,
    bucket INTEGER NOT NULL,
    people INTEGER NOT NULL,
    PRIMARY KEY (scope, week, measure, shift, bucket)
) WITHOUT ROWID;
