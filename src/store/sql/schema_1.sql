CREATE TABLE sessions (
    replay  {ROW_KEY} PRIMARY KEY,
    session TEXT NOT NULL UNIQUE,
    agent   TEXT NOT NULL,
    keep    BIGINT NOT NULL,
    created BIGINT NOT NULL,
    seen    BIGINT NOT NULL
);
CREATE INDEX sessions_by_age ON sessions (keep, seen);

-- A row is one write: whole lines that continue a log at byte `at`. The key decides races.
CREATE TABLE log (
    replay BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    at     BIGINT NOT NULL,
    lines  TEXT NOT NULL,
    PRIMARY KEY (replay, at)
) {CLUSTERED};

-- `number` counts the names, so that their limit is checked without a scan.
CREATE TABLE names (
    name   TEXT PRIMARY KEY,
    number BIGINT NOT NULL
) {CLUSTERED};
CREATE INDEX names_by_number ON names (number);

-- Running sums, so that they outlast the sessions and cost the same however many there were.
CREATE TABLE tallies (
    agent      {BYTEWISE_TEXT} NOT NULL,
    game       TEXT NOT NULL,
    games      BIGINT NOT NULL,
    wins       BIGINT NOT NULL,
    efficiency DOUBLE PRECISION NOT NULL,
    accepted   BIGINT NOT NULL,
    refused    BIGINT NOT NULL,
    PRIMARY KEY (agent, game)
) {CLUSTERED};
