-- A question has an asker, and its `text` is the answer. An announcement has only the text.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    challenge TEXT,
    asker INTEGER REFERENCES users,
    question TEXT,
    asked_at INTEGER,
    text TEXT,
    posted_at INTEGER,
    is_public INTEGER NOT NULL
) STRICT;

-- They have read the messages that were posted up to then.
ALTER TABLE users ADD COLUMN read_until INTEGER NOT NULL DEFAULT 0;

-- A ruling holds for every entry of a player's with the same source, so each entry that is read looks for one.
CREATE INDEX rulings ON submissions (user, challenge) WHERE disqualified IS NOT NULL;
