-- Single values that outlive a run, such as the day from which conversations are learned.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
