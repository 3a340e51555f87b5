-- Never edit a released migration: add the next one. Times are milliseconds since 1970, UTC.
PRAGMA application_id = 0x55504152;

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    handle TEXT NOT NULL,
    folded_handle TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    is_organiser INTEGER NOT NULL,
    disqualified TEXT
) STRICT;

CREATE TABLE tokens (
    digest BLOB PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_by_user ON tokens (user);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user INTEGER NOT NULL REFERENCES users,
    challenge TEXT NOT NULL,
    language TEXT NOT NULL,
    style TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    fingerprint BLOB NOT NULL,
    submitted_at INTEGER NOT NULL,
    disqualified TEXT
) STRICT;
CREATE INDEX submissions_by_challenge ON submissions (challenge, user);
CREATE INDEX submissions_by_user ON submissions (user);

CREATE TABLE sources (submission INTEGER PRIMARY KEY REFERENCES submissions, content BLOB NOT NULL) STRICT;

-- A proposal is a rejudge's result, which counts only once it is applied.
CREATE TABLE results (
    submission INTEGER NOT NULL REFERENCES submissions,
    is_proposal INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    digest TEXT NOT NULL,
    recipe TEXT NOT NULL,
    -- The scorecard as JSON. Its cases come last, so that a board never reads them.
    card TEXT NOT NULL,
    cases TEXT NOT NULL,
    PRIMARY KEY (submission, is_proposal)
) STRICT;
CREATE INDEX faults ON results (submission) WHERE verdict IN ('judge-error', 'unavailable');

-- A row leaves in the transaction that stores its result, so each is counted once.
CREATE TABLE queue (
    submission INTEGER NOT NULL REFERENCES submissions,
    is_proposal INTEGER NOT NULL,
    PRIMARY KEY (submission, is_proposal)
) STRICT;
