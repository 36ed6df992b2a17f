-- The waves of an adaptive run after its first. The key decides races. No tasks mean that the run has expired.
CREATE TABLE waves (
    run   BIGINT NOT NULL REFERENCES runs,
    wave  BIGINT NOT NULL,
    tasks TEXT NOT NULL,
    PRIMARY KEY (run, wave)
) {CLUSTERED};

-- A row of the leaderboard holds running sums, so that counting a run costs the same however many came before.
CREATE TABLE board_sums (
    suite    TEXT NOT NULL,
    settings {BYTEWISE_TEXT} NOT NULL,
    agent    {BYTEWISE_TEXT} NOT NULL,
    board    BIGINT NOT NULL,
    points   DOUBLE PRECISION NOT NULL,
    tasks    BIGINT NOT NULL,
    PRIMARY KEY (suite, settings, agent, board)
) {CLUSTERED};
INSERT INTO board_sums
    SELECT suite, settings, agent, board, sum(score), count(*) FROM runs JOIN scores USING (run)
    WHERE withdrawn = 0 GROUP BY suite, settings, agent, board;
-- Each run's card has its scores.
DROP TABLE scores;

ALTER TABLE standings ADD COLUMN points DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE standings ADD COLUMN tasks BIGINT NOT NULL DEFAULT 0;
-- Wins and losses per rung.
ALTER TABLE standings ADD COLUMN rungs TEXT NOT NULL DEFAULT '[]';
-- `verified` turns from a flag into a count of runs.
UPDATE standings SET
    (points, tasks) = (
        SELECT coalesce(sum(points), 0), coalesce(sum(tasks), 0) FROM board_sums AS part
        WHERE (part.suite, part.settings, part.agent) = (standings.suite, standings.settings, standings.agent)
    ),
    verified = (
        SELECT coalesce(sum(verified), 0) FROM runs
        WHERE (runs.suite, runs.settings, runs.agent) = (standings.suite, standings.settings, standings.agent)
        AND ranked = 1 AND withdrawn = 0 AND card <> ''
    );

-- When a ranked run expires, however busy it is.
ALTER TABLE runs ADD COLUMN deadline BIGINT;
-- Whether a server's solver was on at any time during the run. Of earlier runs, only the verified ones rule it out.
ALTER TABLE runs ADD COLUMN solver BIGINT NOT NULL DEFAULT 1;
UPDATE runs SET solver = 0 WHERE verified = 1;
ALTER TABLE standings ADD COLUMN solver BIGINT NOT NULL DEFAULT 0;
UPDATE standings SET solver = runs - verified;

-- The names that the server has keys for, so that other processes on this database leave them alone.
CREATE TABLE reserved_names (likeness TEXT PRIMARY KEY) {CLUSTERED};
