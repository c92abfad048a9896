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
    withdrawn INTEGER NOT NULL DEFAULT 0    -- the person rewound past it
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
