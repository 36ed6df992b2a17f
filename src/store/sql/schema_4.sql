-- Settings always name the tools, and plans their repeats.
UPDATE runs SET settings = replace(settings, '}', ',"tools":"undeclared"}') WHERE settings NOT LIKE '%"tools"%';
UPDATE standings SET settings = replace(settings, '}', ',"tools":"undeclared"}') WHERE settings NOT LIKE '%"tools"%';
UPDATE board_sums SET settings = replace(settings, '}', ',"tools":"undeclared"}') WHERE settings NOT LIKE '%"tools"%';
UPDATE runs SET plan = '{"repeats":1,' || substr(plan, 2) WHERE plan NOT LIKE '%"repeats"%';

-- A horizon's row is ordered by the horizon itself.
UPDATE standings SET score = score * 17 WHERE suite = 'horizon@1';

-- The part of a row's settings that it shares with those it is ranked among.
ALTER TABLE standings ADD COLUMN bracket {BYTEWISE_TEXT} NOT NULL DEFAULT '';
UPDATE standings SET bracket = settings;
DROP INDEX standings_by_score;
CREATE INDEX standings_by_score ON standings (suite, bracket, score DESC, agent) WHERE runs > 0;

-- A local run never expires. A ranked one that passes its deadline lapses: it can be played on, unranked.
ALTER TABLE runs ADD COLUMN is_local BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN lapsed BIGINT NOT NULL DEFAULT 0;
CREATE INDEX lapsed_runs ON runs (suite) WHERE lapsed = 1;

-- A hash of the log up to the end of this row. Earlier rows have none.
ALTER TABLE log ADD COLUMN digest BIGINT;
