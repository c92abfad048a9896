"""The private state: one SQLite database, its migrations, and the lock that lets one run write at a time."""
