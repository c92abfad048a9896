-- Both indexes hold word stems, and can be rebuilt from the files and the archive.
CREATE TABLE indexed_files (seq INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, digest TEXT NOT NULL);
CREATE VIRTUAL TABLE file_words USING fts5 (name, body);
CREATE VIRTUAL TABLE file_vocabulary USING fts5vocab (file_words, row);
CREATE VIRTUAL TABLE typed_words USING fts5 (body, content = '');
