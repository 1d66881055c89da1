-- AUTOINCREMENT, because an old button must never match a new tournament.
CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    group_id INTEGER NOT NULL,
    live INTEGER NOT NULL,
    -- When it reached its podium; NULL before, and for one that was called off.
    ended_at REAL,
    snapshot BLOB NOT NULL
);
CREATE INDEX tournaments_live ON tournaments (id) WHERE live;
CREATE INDEX tournaments_of_group ON tournaments (group_id, id);

-- The key is the rule that a pairing gets one table. `report` is written in that table's last step.
CREATE TABLE round_tables (
    tournament INTEGER NOT NULL,
    round INTEGER NOT NULL,
    number INTEGER NOT NULL,
    table_id INTEGER NOT NULL UNIQUE,
    report BLOB,
    PRIMARY KEY (tournament, round, number)
) WITHOUT ROWID;

-- The cards of a duplicate round that is in play.
CREATE TABLE round_deals (
    tournament INTEGER PRIMARY KEY,
    deals BLOB NOT NULL
);

-- Results of duplicate deals. They enter the records when their round is over, or statistics would give them away.
CREATE TABLE held_results (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX held_results_of_table ON held_results (table_id);

CREATE TABLE placings (
    user_id INTEGER NOT NULL,
    tournament INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    PRIMARY KEY (user_id, tournament)
) WITHOUT ROWID;

-- Who is waiting for a quick match. `invite` is set while they wait for a partner.
CREATE TABLE seekers (
    user_id INTEGER PRIMARY KEY,
    partner_id INTEGER,
    since REAL NOT NULL,
    invite TEXT NOT NULL
);
