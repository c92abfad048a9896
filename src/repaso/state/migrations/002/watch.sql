-- The private history of files that other programs write: each as it was last seen.
CREATE TABLE watched (
    path TEXT PRIMARY KEY,
    signature TEXT NOT NULL,               -- size and times
    digest TEXT NOT NULL,                  -- in versions
    seq INTEGER NOT NULL                   -- of repaso's own latest write to any file by then
) WITHOUT ROWID;

-- A version from which another program took much or all, until it has been offered back.
CREATE TABLE losses (seq INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, digest TEXT NOT NULL);
