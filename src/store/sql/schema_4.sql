-- Settings always name the tools, and plans their repeats.
UPDATE runs SET settings = replace(settings, '}', ',"tools":"undeclared"}') WHERE settings NOT LIKE '%"tools"%';
UPDATE standings SET settings = replace(settings, '}', ',"tools":"undeclared"}') WHERE settings NOT LIKE '%"tools"%';
UPDATE board_sums SET settings = replace(settings, '}', ',"tools":"undeclared"}') WHERE settings NOT LIKE '%"tools"%';
UPDATE runs SET plan = '{"repeats":1,' || substr(plan, 2) WHERE plan NOT LIKE '%"repeats"%';

-- A horizon's row is ordered by the horizon itself.
UPDATE standings SET score = score * 17 WHERE suite = 'horizon@1';
