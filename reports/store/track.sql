-- Applies one run to the status of the findings: ?1 is the run, ?2 its scan and ?3 its time. It uses nothing but what
-- the run stored, so a merge can replay runs that were made elsewhere. Applying a scan twice in a row changes nothing.
-- It must run on SQLite 3.31: no iif, UPDATE FROM, MATERIALIZED or ON CONFLICT without a target.

CREATE TEMP TABLE IF NOT EXISTS seen (finding TEXT PRIMARY KEY) WITHOUT ROWID;
-- Origins that end with this run. `is_proof` says that the finding's code was looked at, or is gone.
CREATE TEMP TABLE IF NOT EXISTS ended (
    finding TEXT, file INTEGER, analysis INTEGER, scan INTEGER, is_proof INTEGER, PRIMARY KEY (finding, file)
) WITHOUT ROWID;
-- The files that an analysis read, and whose text is the same in two scans.
CREATE TEMP VIEW IF NOT EXISTS unchanged AS
SELECT before.scan, now.scan AS later_scan, analysis, now.file
FROM scan_source AS now
JOIN scan_source AS before ON before.file = now.file AND before.digest = now.digest
JOIN analysis_read ON analysis_read.file = now.file;
DELETE FROM seen;
DELETE FROM ended;

-- What the run saw is new, reopened or still there.

INSERT OR IGNORE INTO seen SELECT finding FROM scan_analysis JOIN sighting USING (analysis) WHERE scan = ?2;

INSERT INTO event
SELECT finding, ?1, CASE WHEN kind IS NULL THEN 'new' ELSE 'reopened' END FROM seen LEFT JOIN state USING (finding)
WHERE kind IS NULL OR kind = 'fixed';

INSERT INTO state SELECT finding, 'new', ?1, ?1, ?2 FROM seen WHERE true
ON CONFLICT (finding) DO UPDATE SET last_scan = ?2;

INSERT OR REPLACE INTO origin
SELECT analysis.file, finding, analysis.id, ?2
FROM scan_analysis JOIN analysis ON analysis.id = scan_analysis.analysis
JOIN sighting ON sighting.analysis = analysis.id
WHERE scan = ?2;

-- A file that was checked again with the rule on, and no longer shows the finding, stops being its origin, unless
-- something else explains the silence.

WITH silent AS (
    SELECT origin.finding, origin.file AS checked_file, finding.file, finding.function, sighting.kernel,
           origin.analysis AS old, origin.scan AS old_scan, now.id AS new,
           now.variant <> before.variant AS is_other_variant
    FROM scan_analysis
    CROSS JOIN analysis AS now ON now.id = scan_analysis.analysis AND NOT now.failed
    CROSS JOIN origin ON origin.file = now.file AND origin.analysis <> now.id
    JOIN analysis AS before ON before.id = origin.analysis
    JOIN sighting ON sighting.analysis = origin.analysis AND sighting.finding = origin.finding
    JOIN finding ON finding.id = origin.finding
    JOIN scan_rule ON scan_rule.scan = ?2 AND scan_rule.rule = finding.rule
    WHERE scan_analysis.scan = ?2
)
INSERT INTO ended
SELECT finding, checked_file, old, old_scan,
       EXISTS (SELECT 1 FROM analysis_read WHERE analysis = new AND file = silent.file)
FROM silent
-- Its kernel was not understood in full.
WHERE NOT EXISTS (SELECT 1 FROM analysis_kernel WHERE analysis = new AND name IN (kernel, function) AND coverage > 0)
-- The same text was compiled with other macros, or for other architectures.
AND NOT (is_other_variant AND EXISTS (
    SELECT 1 FROM unchanged WHERE scan = old_scan AND later_scan = ?2 AND analysis = new AND file = silent.file))
AND (EXISTS (SELECT 1 FROM analysis_kernel WHERE analysis = new AND name = kernel) OR (
    -- Its kernel is still written there, but was not compiled.
    NOT EXISTS (
        SELECT 1 FROM analysis_kernel AS was WHERE was.analysis = old AND was.name = kernel AND (
            EXISTS (SELECT 1 FROM scan_inactive_kernel WHERE scan = ?2 AND file = was.file AND name = kernel) OR
            EXISTS (SELECT 1 FROM unchanged
                    WHERE scan = old_scan AND later_scan = ?2 AND analysis = new AND file = was.file)))
    -- No kernel has its name, and some code that was understood no longer is: it may have moved there.
    AND NOT EXISTS (
        SELECT 1 FROM analysis_kernel AS now WHERE now.analysis = new AND now.coverage > 0 AND NOT EXISTS (
            SELECT 1 FROM analysis_kernel WHERE analysis = old AND name = now.name AND coverage > 0))));

-- A deleted file is the origin of nothing, and if the run looked for it, its own findings are gone with it.

INSERT OR IGNORE INTO ended
SELECT finding, file, analysis, origin.scan, false
FROM scan_deleted_file CROSS JOIN origin USING (file) WHERE scan_deleted_file.scan = ?2;

INSERT OR REPLACE INTO ended
SELECT origin.finding, origin.file, analysis, origin.scan, true
FROM scan_deleted_file
CROSS JOIN finding ON finding.file = scan_deleted_file.file
JOIN scan_rule ON scan_rule.scan = ?2 AND scan_rule.rule = finding.rule
JOIN origin ON origin.finding = finding.id
WHERE scan_deleted_file.scan = ?2 AND was_looked_for AND finding.id NOT IN seen;

DELETE FROM origin WHERE (finding, file) IN (SELECT finding, file FROM ended);

INSERT INTO event
SELECT DISTINCT finding, ?1, 'fixed' FROM ended WHERE is_proof AND finding NOT IN (SELECT finding FROM origin);

UPDATE state SET run = ?1, kind = (SELECT kind FROM event WHERE event.finding = state.finding AND event.run = ?1)
WHERE finding IN (SELECT finding FROM event WHERE run = ?1);

-- A finding in a header that nothing includes any more waits for the header itself to be checked.
INSERT OR IGNORE INTO origin
SELECT finding.file, finding.id, analysis, scan
FROM ended JOIN finding ON finding.id = ended.finding JOIN state ON state.finding = ended.finding
WHERE kind <> 'fixed' AND NOT EXISTS (SELECT 1 FROM origin WHERE origin.finding = ended.finding);

INSERT OR REPLACE INTO latest_analysis
SELECT file, id, ?3 FROM scan_analysis JOIN analysis ON analysis.id = scan_analysis.analysis WHERE scan = ?2;

DELETE FROM latest_analysis WHERE file IN (SELECT file FROM scan_deleted_file WHERE scan = ?2 AND was_looked_for);
