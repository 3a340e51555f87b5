-- A contest of format 1: a wrong entry, a disqualified one, and one still queued.
PRAGMA application_id = 0x55504152;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO facts VALUES('seed','7809375500540375');
INSERT INTO facts VALUES('timing class','example');
CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    handle TEXT NOT NULL,
    folded_handle TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    is_organiser INTEGER NOT NULL,
    disqualified TEXT
) STRICT;
INSERT INTO users VALUES(1,'ann','ann','$argon2id$v=19$m=19456,t=2,p=1$WIcRqbx6CBfzsPDQqI0vZw$CgepdY9JSKTa7Uw63NRhelzbxy2dDGqIjJYiv/a0jsY',0,NULL);
CREATE TABLE tokens (
    digest BLOB PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users,
    created_at INTEGER NOT NULL
) STRICT;
INSERT INTO tokens VALUES(X'2a6dd6adf306c18d8869b6fbd73f832f44979bfb0219da86c6f8017b9babe215',1,1798190545723);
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
INSERT INTO submissions VALUES(1,1,'trial','bash','stdin',3,X'ec95d08b70b63dd40bce75533669077a',1798190545738,NULL);
INSERT INTO submissions VALUES(2,1,'trial','bash','stdin',3,X'b4e426833ee065f2ce0c9ef02a095702',1798190546355,'too short');
INSERT INTO submissions VALUES(3,1,'trial','bash','stdin',5,X'2dbfa476dfdfbf29ff459f676bfa0e83',1798190546973,NULL);
CREATE TABLE sources (submission INTEGER PRIMARY KEY REFERENCES submissions, content BLOB NOT NULL) STRICT;
INSERT INTO sources VALUES(1,X'726576');
INSERT INTO sources VALUES(2,X'636174');
INSERT INTO sources VALUES(3,X'6361742023');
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
INSERT INTO results VALUES(1,0,0,'wrong-answer','17180307f7f09747fdea1a3bb777cdf7','7fcc53e94d100c54','{"author":"ann","path":"submissions/trial/ann/000001.sh","language":"bash","style":"stdin","verdict":"wrong-answer","passed":0,"total":2,"score":0.0,"max_score":100.0,"groups":[{"name":"all cases","points":100.0,"earned":0.0,"passed":0,"total":2}],"bytes":3,"chars":3,"cpu_ms":6.767,"wall_ms":7.709,"memory_kib":3204,"isolation":"full","toolchain":"Bash 5.2.15(1)-release","class":"example","confirmed":0,"cases":[]}','[{"name":"case 1","verdict":"wrong-answer","hidden":false,"cpu_ms":3.463,"wall_ms":4.23,"memory_kib":3200,"message":"expected `par`, got `rap`","evidence":{"input":"par\n","expected":"par\n","stdout":"rap\n","stderr":"","diff":["- par","+ rap"]}},{"name":"case 2","verdict":"wrong-answer","hidden":true,"cpu_ms":3.304,"wall_ms":3.479,"memory_kib":3204,"message":"expected `albatross-7431`, got `1347-ssortabla`","evidence":{"input":"albatross-7431\n","expected":"albatross-7431\n","stdout":"1347-ssortabla\n","stderr":"","diff":["- albatross-7431","+ 1347-ssortabla"]}}]');
INSERT INTO results VALUES(2,0,2,'accepted','17180307f7f09747fdea1a3bb777cdf7','7fcc53e94d100c54','{"author":"ann","path":"submissions/trial/ann/000002.sh","language":"bash","style":"stdin","verdict":"accepted","passed":2,"total":2,"score":100.0,"max_score":100.0,"groups":[{"name":"all cases","points":100.0,"earned":100.0,"passed":2,"total":2}],"bytes":3,"chars":3,"cpu_ms":6.706,"wall_ms":7.425,"memory_kib":3232,"isolation":"full","toolchain":"Bash 5.2.15(1)-release","class":"example","confirmed":3,"samples":[{"cpu_ms":6.706,"wall_ms":7.425,"memory_kib":3232}],"startup_ms":1.665,"cases":[]}','[{"name":"case 1","verdict":"accepted","hidden":false,"cpu_ms":3.325,"wall_ms":3.685,"memory_kib":3204},{"name":"case 2","verdict":"accepted","hidden":true,"cpu_ms":3.065,"wall_ms":3.414,"memory_kib":3192}]');
CREATE TABLE queue (
    submission INTEGER NOT NULL REFERENCES submissions,
    is_proposal INTEGER NOT NULL,
    PRIMARY KEY (submission, is_proposal)
) STRICT;
INSERT INTO queue VALUES(3,0);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('submissions',3);
CREATE INDEX tokens_by_user ON tokens (user);
CREATE INDEX submissions_by_challenge ON submissions (challenge, user);
CREATE INDEX submissions_by_user ON submissions (user);
CREATE INDEX faults ON results (submission) WHERE verdict IN ('judge-error', 'unavailable');
COMMIT;
