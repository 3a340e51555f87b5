-- Each has a user of its own, with no password. `challenges` is a JSON list of ids.
CREATE TABLE invitations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user INTEGER UNIQUE REFERENCES users,
    name TEXT NOT NULL,
    code_digest BLOB NOT NULL UNIQUE,
    challenges TEXT NOT NULL,
    duration INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    started_at INTEGER,
    ends_at INTEGER,
    is_revoked INTEGER NOT NULL DEFAULT 0,
    -- Its drafts have been entered, after its end.
    is_closed INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The last row of a user and challenge is what their editor shows.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user INTEGER NOT NULL REFERENCES users,
    challenge TEXT NOT NULL,
    language TEXT NOT NULL,
    style TEXT NOT NULL,
    file_name TEXT,
    saved_at INTEGER NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (user, challenge, language)
) STRICT;

-- What a timeline has besides what the candidate submitted. `submission` is a draft that was entered at the end.
CREATE TABLE attempts (
    user INTEGER NOT NULL REFERENCES users,
    challenge TEXT NOT NULL,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    language TEXT NOT NULL,
    outcome TEXT NOT NULL,
    submission INTEGER REFERENCES submissions
) STRICT;
CREATE INDEX attempts_by_user ON attempts (user, challenge);

-- An answer's growth and own tests, as JSON. `digest` is that of the result that they go with.
CREATE TABLE findings (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    digest TEXT NOT NULL,
    findings TEXT NOT NULL
) STRICT;
