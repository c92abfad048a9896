-- All of this is made from the archive and the files. Any change to it raises VERSION in storage.py.

-- Messages under their seq, and passages under their negative id, so that both are scored by the same statistics.
CREATE TABLE entries (id INTEGER PRIMARY KEY, length INTEGER NOT NULL, terms TEXT NOT NULL);
CREATE VIRTUAL TABLE words USING fts5 (
    terms, content = entries, content_rowid = id, tokenize = "ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row);

-- One row. The last message's id tells whether this is still the archive that was indexed.
CREATE TABLE totals (entries INTEGER NOT NULL, length INTEGER NOT NULL, seq INTEGER NOT NULL, message TEXT NOT NULL);
INSERT INTO totals VALUES (0, 0, 0, '');

-- Who spoke, and where. A project's name holds until a cycle has given it one.
CREATE TABLE folders (folder TEXT PRIMARY KEY, root TEXT NOT NULL, name TEXT NOT NULL);
CREATE TABLE speakers (name TEXT PRIMARY KEY);

CREATE TABLE files (path TEXT PRIMARY KEY, signature TEXT NOT NULL);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    area TEXT NOT NULL,
    project TEXT NOT NULL,
    day TEXT,
    line INTEGER NOT NULL,
    section TEXT NOT NULL,
    text TEXT NOT NULL,
    superseded INTEGER NOT NULL,
    successor TEXT NOT NULL                 -- of a decision record: the number of the one that took its place
);
CREATE INDEX passages_by_path ON passages (path);

CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
