-- Schema 1 of the findings database. The views at the end are public (docs/database.md); the tables are not.
-- A released schema is never edited: a change is a new script in the list in store.c.
--
-- Rows are keyed by a hash of their content, so runs that saw the same share them, and merging is a union.
-- Times are microseconds since 1970. Paths are relative to the project root, unless they lie outside it.

CREATE TABLE file (id INTEGER PRIMARY KEY, path TEXT NOT NULL);

-- What runs saw. These tables only grow.

CREATE TABLE run (
    id INTEGER PRIMARY KEY,
    token INTEGER NOT NULL UNIQUE, -- random; names the run in every database that it is merged into
    time INTEGER NOT NULL,
    commit_id TEXT NOT NULL,
    version TEXT NOT NULL,
    scan INTEGER NOT NULL
);
CREATE INDEX run_by_time ON run (time);
CREATE INDEX run_by_scan ON run (scan, time);

-- A scan is all of a run but its time.
CREATE TABLE scan (id INTEGER PRIMARY KEY, files INTEGER NOT NULL, failed INTEGER NOT NULL, findings INTEGER NOT NULL);
CREATE TABLE scan_rule (scan INTEGER, rule TEXT, PRIMARY KEY (scan, rule)) WITHOUT ROWID;
CREATE TABLE scan_analysis (scan INTEGER, analysis INTEGER, PRIMARY KEY (scan, analysis)) WITHOUT ROWID;
CREATE TABLE scan_source (scan INTEGER, file INTEGER, digest INTEGER NOT NULL, PRIMARY KEY (scan, file)) WITHOUT ROWID;
-- A deleted file was looked for if it would have been checked or read. Else it once included a header that was read.
CREATE TABLE scan_deleted_file (
    scan INTEGER, file INTEGER, was_looked_for INTEGER NOT NULL, PRIMARY KEY (scan, file)
) WITHOUT ROWID;
-- Kernels that are still in the text of a file, but were not compiled.
CREATE TABLE scan_inactive_kernel (scan INTEGER, file INTEGER, name TEXT, PRIMARY KEY (scan, file, name)) WITHOUT ROWID;

-- The outcome for one checked file. The variant stands for its macros and architectures.
CREATE TABLE analysis (
    id INTEGER PRIMARY KEY, file INTEGER NOT NULL, variant INTEGER NOT NULL, failed INTEGER NOT NULL
);
CREATE TABLE analysis_read (analysis INTEGER, file INTEGER, PRIMARY KEY (analysis, file)) WITHOUT ROWID;
CREATE TABLE analysis_kernel (
    analysis INTEGER, name TEXT, file INTEGER, line INTEGER,
    coverage INTEGER, -- 0 full, 1 partial, 2 skipped
    reason TEXT NOT NULL,
    PRIMARY KEY (analysis, name, file, line, coverage)
) WITHOUT ROWID;
CREATE TABLE sighting (
    analysis INTEGER, finding TEXT, kernel TEXT NOT NULL, PRIMARY KEY (analysis, finding)
) WITHOUT ROWID;

CREATE TABLE verdict (
    finding TEXT, time INTEGER,
    verdict TEXT CHECK (verdict IN ('unreviewed', 'confirmed', 'false-positive', 'intended')),
    note TEXT,
    PRIMARY KEY (finding, time, verdict, note)
) WITHOUT ROWID;

-- Each finding as it was last seen.

CREATE TABLE finding (
    id TEXT PRIMARY KEY NOT NULL,
    digest INTEGER NOT NULL, -- of this row and its places and steps
    rule TEXT NOT NULL,
    severity TEXT NOT NULL CHECK (severity IN ('note', 'warning', 'error')),
    file INTEGER NOT NULL, line INTEGER NOT NULL, "column" INTEGER NOT NULL,
    function TEXT NOT NULL, kernel TEXT NOT NULL,
    message TEXT NOT NULL, witness TEXT NOT NULL, fix TEXT NOT NULL,
    first_actor TEXT NOT NULL, second_actor TEXT NOT NULL,
    silenced_by TEXT CHECK (silenced_by IN ('comment', 'baseline'))
);
CREATE INDEX finding_by_file ON finding (file);

-- Position 0 is the finding's own place. `source` holds the lines around the place, from `source_line` on.
CREATE TABLE place (
    finding TEXT NOT NULL, position INTEGER NOT NULL,
    file INTEGER NOT NULL, line INTEGER NOT NULL, "column" INTEGER NOT NULL,
    end_line INTEGER NOT NULL, end_column INTEGER NOT NULL,
    note TEXT NOT NULL, is_call INTEGER NOT NULL,
    source_line INTEGER NOT NULL, source TEXT NOT NULL,
    PRIMARY KEY (finding, position)
);
CREATE TABLE step (
    finding TEXT, position INTEGER, actor INTEGER NOT NULL, action TEXT NOT NULL, line INTEGER NOT NULL,
    PRIMARY KEY (finding, position)
) WITHOUT ROWID;

-- What follows from the runs, taken in the order of their times. Only track.sql writes these.

CREATE TABLE event (finding TEXT, run INTEGER, kind TEXT NOT NULL, PRIMARY KEY (finding, run)) WITHOUT ROWID;
CREATE INDEX event_by_run ON event (run, kind);

-- `kind` and `run` are those of the latest event.
CREATE TABLE state (
    finding TEXT PRIMARY KEY, kind TEXT NOT NULL, run INTEGER NOT NULL,
    first_run INTEGER NOT NULL, last_scan INTEGER NOT NULL
) WITHOUT ROWID;

-- The checked files that showed a finding and have not been seen without it since.
CREATE TABLE origin (
    file INTEGER, finding TEXT, analysis INTEGER NOT NULL, scan INTEGER NOT NULL, PRIMARY KEY (file, finding)
) WITHOUT ROWID;
CREATE INDEX origin_by_finding ON origin (finding);

CREATE TABLE latest_analysis (file INTEGER PRIMARY KEY, analysis INTEGER NOT NULL, time INTEGER NOT NULL);

-- The public views. Later schemas may add columns to them, and never remove one.

CREATE VIEW findings AS
SELECT finding.id, rule, severity, path, line, "column", function, kernel, message, witness, fix,
       CASE WHEN state.kind = 'fixed' OR state.run = last_run.id THEN state.kind ELSE 'open' END AS status,
       coalesce(verdict.verdict, 'unreviewed') AS verdict, coalesce(verdict.note, '') AS note, silenced_by,
       first_run, last_run.id AS last_run
FROM finding
JOIN file ON file.id = finding.file
JOIN state ON state.finding = finding.id
JOIN run AS last_run
  ON last_run.id = (SELECT id FROM run WHERE scan = state.last_scan ORDER BY time DESC, id DESC LIMIT 1)
LEFT JOIN verdict
  ON verdict.finding = finding.id AND (verdict.time, verdict.verdict, verdict.note) = (
     SELECT time, verdict, note FROM verdict AS later WHERE later.finding = finding.id
     ORDER BY time DESC, verdict DESC, note DESC LIMIT 1);

CREATE VIEW locations AS
SELECT finding, position, path, line, "column", end_line, end_column, note, is_call
FROM place JOIN file ON file.id = place.file;

CREATE VIEW runs AS
SELECT run.id, strftime('%Y-%m-%dT%H:%M:%SZ', time / 1000000, 'unixepoch') AS time, commit_id, version,
       files, failed, findings,
       (SELECT count(*) FROM event WHERE event.run = run.id AND kind <> 'fixed') AS appeared,
       (SELECT count(*) FROM event WHERE event.run = run.id AND kind = 'fixed') AS fixed
FROM run JOIN scan ON scan.id = run.scan;

CREATE VIEW run_files AS
SELECT run.id AS run, path, failed
FROM run JOIN scan_analysis USING (scan)
JOIN analysis ON analysis.id = scan_analysis.analysis
JOIN file ON file.id = analysis.file;

CREATE VIEW history AS
SELECT finding, run, strftime('%Y-%m-%dT%H:%M:%SZ', time / 1000000, 'unixepoch') AS time, commit_id, kind AS status
FROM event JOIN run ON run.id = event.run;

CREATE VIEW verdicts AS
SELECT finding, strftime('%Y-%m-%dT%H:%M:%SZ', time / 1000000, 'unixepoch') AS time, verdict, note FROM verdict;

-- A header's kernels come from the latest run that listed any. As in that run's output, each has the worst coverage
-- that it had in a file that includes the header, or failing that the coverage that it had in the header alone.
CREATE VIEW kernels AS
SELECT name, path, line,
       CASE coverage WHEN 0 THEN 'full' WHEN 1 THEN 'partial' ELSE 'skipped' END AS coverage, reason
FROM (SELECT kernel.*, time, max(time) OVER (PARTITION BY kernel.file) AS latest_time,
             row_number() OVER (PARTITION BY kernel.file, line, name
                                ORDER BY time DESC, kernel.file = latest_analysis.file, coverage DESC, reason) AS rank
      FROM latest_analysis JOIN analysis_kernel AS kernel USING (analysis)) AS kernel
JOIN file ON file.id = kernel.file
WHERE time = latest_time AND rank = 1;
