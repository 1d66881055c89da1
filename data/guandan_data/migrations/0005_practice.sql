-- The puzzle or Try again that each person played last.
CREATE TABLE attempts (
    user_id INTEGER PRIMARY KEY,
    body BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE solvers (
    user_id INTEGER PRIMARY KEY,
    rating REAL NOT NULL
) WITHOUT ROWID;

-- `solved` is the outcome of the first go, which alone counts. `at` is when the last go ended.
CREATE TABLE puzzle_results (
    user_id INTEGER NOT NULL,
    puzzle TEXT NOT NULL,
    solved INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (user_id, puzzle)
) WITHOUT ROWID;

-- How far each person got with a day's puzzle. `day` is a day number, as in `weeks`.
CREATE TABLE daily_results (
    user_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (user_id, day)
) WITHOUT ROWID;

-- Who has asked for the day's puzzle in a group, and so is listed there when they solve it.
CREATE TABLE group_solvers (
    group_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    PRIMARY KEY (group_id, user_id)
) WITHOUT ROWID;

-- A person's accuracy in a deal, kept from the first time it was worked out. NULL: they made too few choices.
CREATE TABLE accuracies (
    account INTEGER NOT NULL,
    deal INTEGER NOT NULL,
    percent INTEGER,
    PRIMARY KEY (account, deal)
) WITHOUT ROWID;
