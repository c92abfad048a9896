CREATE TABLE messages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,  -- order of arrival; breaks ties in time
    id TEXT NOT NULL UNIQUE,
    source_id TEXT,
    agent TEXT NOT NULL,
    conversation TEXT NOT NULL,
    project TEXT,
    time TEXT NOT NULL,
    speaker TEXT NOT NULL,
    text TEXT NOT NULL,
    name TEXT,
    withdrawn INTEGER NOT NULL DEFAULT 0,   -- the person rewound past it
    ordinal INTEGER                         -- its place, where the agent numbers its records
);
CREATE INDEX messages_by_time ON messages (time);
CREATE INDEX messages_by_conversation ON messages (conversation, time);

-- Files that an agent read, one row per call and file.
CREATE TABLE reads (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    agent TEXT NOT NULL,
    conversation TEXT NOT NULL,
    time TEXT NOT NULL,
    path TEXT NOT NULL
);

-- A rewind that is recorded in another file than the messages it withdraws. Either file may be read first.
CREATE TABLE reverts (
    conversation TEXT NOT NULL,
    ordinal INTEGER NOT NULL,               -- the first record that was taken back
    time TEXT NOT NULL,
    PRIMARY KEY (conversation, ordinal, time)
);

-- How far each file has been read. Only a cache: reading a file again adds nothing twice.
CREATE TABLE cursors (
    path BLOB PRIMARY KEY,                  -- bytes, as a file's name need not be UTF-8
    signature TEXT NOT NULL,                -- size and times when it was read; empty until its end was reached
    exclusions TEXT NOT NULL,               -- fingerprint of the exclusions, if they kept something out
    warning TEXT NOT NULL,
    agent TEXT NOT NULL,
    bookmark BLOB NOT NULL                  -- the reader's own
);
