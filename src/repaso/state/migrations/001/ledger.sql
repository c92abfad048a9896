-- Anything that may change memory is a cycle: the four scheduled ones, and apply, approve, reject and undo.
CREATE TABLE cycles (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    time TEXT NOT NULL,
    week TEXT NOT NULL,              -- names its proposal file
    phase TEXT NOT NULL,             -- asking, applying or closed
    status TEXT NOT NULL,            -- waiting, done or failed
    backend TEXT NOT NULL,
    input TEXT NOT NULL,             -- how far its messages go; for apply the file's digest; for undo its target
    problem TEXT NOT NULL DEFAULT ''
);

-- A cycle's requests, kept while it is paused so that it resumes unchanged.
CREATE TABLE batches (
    seq INTEGER PRIMARY KEY,
    cycle TEXT NOT NULL REFERENCES cycles (id) ON DELETE CASCADE,
    step TEXT NOT NULL,
    body TEXT NOT NULL
);

-- How far each stage has come with each message or journal entry.
CREATE TABLE progress (
    stage TEXT NOT NULL,
    subject TEXT NOT NULL,
    settled INTEGER NOT NULL DEFAULT 0,  -- answered, or set aside
    failures INTEGER NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (stage, subject)
) WITHOUT ROWID;

CREATE TABLE items (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    cycle TEXT NOT NULL REFERENCES cycles (id),
    path TEXT NOT NULL,
    role TEXT NOT NULL,
    status TEXT NOT NULL,
    body TEXT NOT NULL,
    dismissed TEXT,                  -- when it was rejected by the person or undone, or its text left the file
    dismissed_by TEXT,               -- person or repaso
    shown TEXT,                      -- a queued item as the proposal file shows it; a tick counts for this text only
    tick TEXT                        -- approve or reject, read from the file and not yet acted on
);
CREATE INDEX items_by_path ON items (path);
CREATE INDEX items_by_status ON items (status, role);

CREATE TABLE citations (
    item TEXT NOT NULL REFERENCES items (id),
    source TEXT NOT NULL,            -- a message's id or a file's path
    PRIMARY KEY (source, item)
) WITHOUT ROWID;

-- What each cycle did with each item.
CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    cycle TEXT NOT NULL REFERENCES cycles (id),
    item TEXT NOT NULL REFERENCES items (id),
    status TEXT NOT NULL,
    verdict TEXT NOT NULL,
    UNIQUE (cycle, item)
);
CREATE INDEX events_by_item ON events (item);

-- Every write, recorded before it is made. Undo and the log's diffs come from here, not from Git.
CREATE TABLE changes (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    cycle TEXT NOT NULL REFERENCES cycles (id),
    item TEXT NOT NULL REFERENCES items (id),
    path TEXT NOT NULL,
    before TEXT REFERENCES versions (digest),  -- NULL: no file
    after TEXT REFERENCES versions (digest),
    essential INTEGER NOT NULL,
    mode INTEGER
);
CREATE INDEX changes_by_cycle ON changes (cycle);
CREATE INDEX changes_by_item ON changes (item);
CREATE INDEX changes_by_path ON changes (path);

CREATE TABLE versions (digest TEXT PRIMARY KEY, zlib BLOB NOT NULL);

CREATE TABLE proposal_files (week TEXT PRIMARY KEY, has_boxes INTEGER NOT NULL);

-- Every proposal file that repaso wrote, to tell the person's edits from an editor saving an earlier version.
CREATE TABLE proposal_versions (digest TEXT PRIMARY KEY) WITHOUT ROWID;

-- The periods for which a scheduled cycle has succeeded.
CREATE TABLE successes (kind TEXT NOT NULL, period TEXT NOT NULL, time TEXT NOT NULL, PRIMARY KEY (kind, period));

-- The size of what an agent loads at its start, after each week's last cycle.
CREATE TABLE start_sizes (week TEXT PRIMARY KEY, characters INTEGER NOT NULL);

-- When repaso first saw each note that has no dates of its own. A file's mtime says nothing about its use.
CREATE TABLE first_seen (path TEXT PRIMARY KEY, day TEXT NOT NULL);

-- Working folders, and the project that each belongs to. A name is given once, and names the project's card.
CREATE TABLE projects (folder TEXT PRIMARY KEY, root TEXT NOT NULL, name TEXT NOT NULL);
