-- One row per request sent to a model.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    cycle TEXT NOT NULL,
    task TEXT NOT NULL,
    time TEXT NOT NULL,
    day TEXT NOT NULL,                      -- local
    backend TEXT NOT NULL,
    model TEXT NOT NULL,
    paid INTEGER NOT NULL,                  -- counts against the daily budget
    characters INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    dollars REAL NOT NULL,
    settled INTEGER NOT NULL DEFAULT 0      -- until then, tokens and dollars are the worst case
);
CREATE INDEX calls_by_day ON calls (day);

-- Valid replies, redacted, so that none is paid for twice.
CREATE TABLE replies (
    backend TEXT NOT NULL,
    request TEXT NOT NULL,                  -- the request's key
    task TEXT NOT NULL,
    time TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (backend, request)
);
