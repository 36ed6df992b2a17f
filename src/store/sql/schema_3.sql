-- ARC's scorecards. A card takes no new play once it is `closed`, and has its `result` once its plays are closed too.
CREATE TABLE cards (
    card    TEXT PRIMARY KEY,
    owner   TEXT NOT NULL, -- a hash of the key that opened it
    agent   TEXT NOT NULL,
    opening TEXT NOT NULL,
    plays   BIGINT NOT NULL,
    seen    BIGINT NOT NULL,
    closed  BIGINT NOT NULL,
    result  TEXT NOT NULL
);
CREATE INDEX open_cards ON cards (owner) WHERE result = '';
CREATE INDEX closed_cards ON cards (seen) WHERE result <> '';

CREATE TABLE plays (
    card   TEXT NOT NULL REFERENCES cards ON DELETE CASCADE,
    number BIGINT NOT NULL,
    game   TEXT NOT NULL,
    replay BIGINT NOT NULL,
    PRIMARY KEY (card, number)
) {CLUSTERED};
