-- Turns schema 1 into schema 2. Every finding, run and verdict stays as it is.

-- The name that reports/causes.c gives it; empty for a kernel in full, and in the rows of schema 1.
ALTER TABLE analysis_kernel ADD COLUMN cause TEXT NOT NULL DEFAULT '';

-- What the summary said of a checked file, beside its kernels.
CREATE TABLE analysis_remark (
    analysis INTEGER, kind TEXT CHECK (kind IN ('failure', 'missing-header', 'remark')), text TEXT,
    PRIMARY KEY (analysis, kind, text)
) WITHOUT ROWID;

-- The file is null for a step that has no line, and in the rows of schema 1.
ALTER TABLE step ADD COLUMN file INTEGER;
ALTER TABLE step ADD COLUMN is_blocked INTEGER NOT NULL DEFAULT 0;

CREATE TABLE edit (
    finding TEXT, position INTEGER,
    file INTEGER NOT NULL, line INTEGER NOT NULL, "column" INTEGER NOT NULL,
    end_line INTEGER NOT NULL, end_column INTEGER NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (finding, position)
) WITHOUT ROWID;

-- Lines that a finding's steps, fix or edits name, and that the source of its places lacks.
CREATE TABLE quote (
    finding TEXT, file INTEGER, line INTEGER, source TEXT NOT NULL, PRIMARY KEY (finding, file, line)
) WITHOUT ROWID;

-- What a finding consisted of when it was last seen, and when it was given its verdict.
CREATE TABLE evidence (
    finding TEXT PRIMARY KEY, seen TEXT NOT NULL, judged TEXT NOT NULL, judged_at INTEGER NOT NULL,
    predates INTEGER NOT NULL
) WITHOUT ROWID;

-- With these, a query for some files, functions or rules reads only their rows.
DROP INDEX finding_by_file;
CREATE INDEX finding_by_file ON finding (file, function);
CREATE INDEX finding_by_rule ON finding (rule);
CREATE INDEX analysis_kernel_by_file ON analysis_kernel (file);

CREATE VIEW edits AS
SELECT finding, position, path, line, "column", end_line, end_column, text FROM edit JOIN file ON file.id = edit.file;

-- As in schema 1, with the cause. store_kernels in store_coverage.c must pick the same rows.
DROP VIEW kernels;
CREATE VIEW kernels AS
SELECT name, path, line,
       CASE coverage WHEN 0 THEN 'full' WHEN 1 THEN 'partial' ELSE 'skipped' END AS coverage, reason,
       CASE WHEN coverage > 0 AND cause = '' THEN 'unrecorded' ELSE cause END AS cause
FROM (SELECT kernel.*, time, max(time) OVER (PARTITION BY kernel.file) AS latest_time,
             row_number() OVER (PARTITION BY kernel.file, line, name
                                ORDER BY time DESC, kernel.file = latest_analysis.file, coverage DESC, reason) AS rank
      FROM latest_analysis JOIN analysis_kernel AS kernel USING (analysis)) AS kernel
JOIN file ON file.id = kernel.file
WHERE time = latest_time AND rank = 1;
