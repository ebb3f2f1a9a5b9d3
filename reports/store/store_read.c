// Reads findings, runs and coverage back, through the public views wherever they suffice.
#include "reports/store/store_sql.h"

#include <string.h>

#define SELECT_FINDINGS                                                                                                \
    "SELECT id, findings.rule, findings.severity, findings.function, findings.kernel, findings.message,"               \
    "  findings.witness, findings.fix, first_actor, second_actor, status, verdict, note, findings.silenced_by,"        \
    "  first_run, last_run FROM findings JOIN finding USING (id) "
#define IN_ORDER_OF_PLACE " ORDER BY path, findings.line, findings.\"column\", findings.rule, id"
// Whether the finding's latest event up to a run leaves it there.
#define THERE_AFTER(run)                                                                                               \
    "coalesce((SELECT kind <> 'fixed' FROM event JOIN run ON run.id = event.run WHERE event.finding = findings.id"     \
    "  AND (time, run.id) <= (SELECT time, id FROM run WHERE id = " run ")"                                            \
    "  ORDER BY time DESC, run.id DESC LIMIT 1), false)"

enum { LARGEST_POSITION = 1 << 30 };

// A merged file may hold anything, and the writers do arithmetic on lines and columns.
static int column_position(sqlite3_stmt *row, int column) {
    int64_t position = sqlite3_column_int64(row, column);
    return position < 0 || position > LARGEST_POSITION ? 0 : (int)position;
}

static StringList split_lines(Arena *arena, const char *text) {
    StringList lines = {0};
    while (*text) {
        const char *end = strchrnul(text, '\n');
        PUSH(arena, lines, arena_strndup(arena, text, end - text));
        text = end + (*end == '\n');
    }
    return lines;
}

static void read_places(Store *store, StoredFinding *stored) {
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT path, line, \"column\", end_line, end_column, note, is_call, source_line,"
                                  "  source FROM place JOIN file ON file.id = place.file WHERE finding = ?1 "
                                  "ORDER BY position",
                                  VALUES(sql_text(stored->finding.id)));
    while (sql_next(store, row)) {
        Place place = {sql_column_path(store, row, 0), column_position(row, 1), column_position(row, 2),
                       column_position(row, 3),        column_position(row, 4), sql_column_text(store, row, 5),
                       sqlite3_column_int(row, 6)};
        if (stored->excerpts.count)
            PUSH(store->arena, stored->finding.related, place);
        else
            stored->finding.place = place;
        PUSH(store->arena, stored->excerpts,
             (Excerpt){place.path, column_position(row, 7), split_lines(store->arena, sql_column_text(store, row, 8))});
    }
    if (!stored->excerpts.count)
        store_fail(store, "is corrupt (a finding has no place) and was left untouched");
}

static void read_steps(Store *store, Finding *finding) {
    sqlite3_stmt *row = sql_query(store, "SELECT actor, action, line FROM step WHERE finding = ?1 ORDER BY position",
                                  VALUES(sql_text(finding->id)));
    while (sql_next(store, row))
        PUSH(store->arena, finding->steps,
             (Step){sqlite3_column_int(row, 0) != 0, sql_column_text(store, row, 1), column_position(row, 2)});
}

static void read_history(Store *store, StoredFinding *stored) {
    sqlite3_stmt *row =
        sql_query(store,
                  "SELECT strftime('%Y-%m-%dT%H:%M:%SZ', time / 1000000, 'unixepoch'), run, kind, commit_id FROM ("
                  "  SELECT time, run, kind, commit_id FROM event JOIN run ON run.id = event.run WHERE finding = ?1"
                  "  UNION ALL SELECT time, 0, verdict, note FROM verdict WHERE finding = ?1"
                  ") ORDER BY time, run, kind, commit_id",
                  VALUES(sql_text(stored->finding.id)));
    while (sql_next(store, row))
        PUSH(store->arena, stored->history,
             (HistoryEntry){sql_column_text(store, row, 0), sqlite3_column_int64(row, 1),
                            sql_column_text(store, row, 2), sql_column_text(store, row, 3)});
}

static Severity severity_named(const char *name) {
    Severity severity = SEVERITY_ERROR;
    while (severity > SEVERITY_NOTE && !string_equals(name, severity_name(severity)))
        severity--;
    return severity;
}

static StoredFindingList read_findings(Store *store, sqlite3_stmt *row) {
    StoredFindingList list = {0};
    while (sql_next(store, row)) {
        StoredFinding stored = {.finding = {.anchor = ""}};
        Finding *finding = &stored.finding;
        const char *severity;
        const char **texts[] = {&finding->id,        &finding->rule,      &severity,         &finding->function,
                                &finding->kernel,    &finding->message,   &finding->witness, &finding->fix,
                                &finding->actors[0], &finding->actors[1], &stored.status,    &stored.verdict,
                                &stored.note,        &stored.silenced_by};
        int column = 0;
        for (; column < (int)COUNT_OF(texts); column++)
            *texts[column] = sql_column_text(store, row, column);
        stored.first_run = sqlite3_column_int64(row, column);
        stored.last_run = sqlite3_column_int64(row, column + 1);
        finding->severity = severity_named(severity);
        read_places(store, &stored);
        read_steps(store, finding);
        read_history(store, &stored);
        PUSH(store->arena, list, stored);
    }
    return store->error ? (StoredFindingList){0} : list;
}

StoredFindingList store_findings(Store *store, const char *prefix) {
    return read_findings(store,
                         sql_query(store, SELECT_FINDINGS "WHERE substr(id, 1, length(?1)) = ?1" IN_ORDER_OF_PLACE,
                                   VALUES(sql_text(prefix))));
}

StoredFindingList store_findings_gained(Store *store, int64_t from, int64_t to) {
    const char *sql = SELECT_FINDINGS "WHERE " THERE_AFTER("?2") " AND NOT " THERE_AFTER("?1") IN_ORDER_OF_PLACE;
    return read_findings(store, sql_query(store, sql, VALUES(sql_integer(from), sql_integer(to))));
}

const char *stored_source_line(const StoredFinding *stored, const char *path, int line) {
    FOR_EACH (excerpt, stored->excerpts)
        if (line >= excerpt->first_line && (size_t)(line - excerpt->first_line) < excerpt->lines.count &&
            string_equals(excerpt->path, path))
            return excerpt->lines.items[line - excerpt->first_line];
    return NULL;
}

static bool verdict_dismisses(const char *verdict) {
    return string_equals(verdict, "false-positive") || string_equals(verdict, "intended");
}

bool stored_finding_is_hidden(const StoredFinding *stored) {
    return verdict_dismisses(stored->verdict) || string_equals(stored->silenced_by, "comment");
}

StringList store_dismissed_ids(Store *store) {
    StringList ids = {0};
    sqlite3_stmt *row =
        sql_query(store, "SELECT id, verdict FROM findings WHERE id IN (SELECT finding FROM verdict)", NULL);
    while (sql_next(store, row))
        if (verdict_dismisses(sql_column_text(store, row, 1)))
            PUSH(store->arena, ids, sql_column_text(store, row, 0));
    return ids;
}

StoredRunList store_runs(Store *store) {
    StoredRunList runs = {0};
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT id, runs.time, runs.commit_id, runs.version, files, failed, findings,"
                                  "  appeared, fixed FROM runs JOIN run USING (id) ORDER BY run.time, id",
                                  NULL);
    while (sql_next(store, row))
        PUSH(store->arena, runs,
             (StoredRun){sqlite3_column_int64(row, 0), sql_column_text(store, row, 1), sql_column_text(store, row, 2),
                         sql_column_text(store, row, 3), sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5),
                         sqlite3_column_int64(row, 6), sqlite3_column_int64(row, 7), sqlite3_column_int64(row, 8)});
    return runs;
}

CoverageList store_kernels(Store *store) {
    CoverageList kernels = {0};
    sqlite3_stmt *row =
        sql_query(store, "SELECT name, path, line, coverage, reason FROM kernels ORDER BY path, line, name", NULL);
    while (sql_next(store, row)) {
        Coverage coverage = COVERAGE_FULL;
        while (coverage < COVERAGE_SKIPPED && !string_equals(sql_column_text(store, row, 3), coverage_name(coverage)))
            coverage++;
        PUSH(store->arena, kernels,
             (KernelCoverage){sql_column_text(store, row, 0), sql_column_path(store, row, 1), column_position(row, 2),
                              coverage, sql_column_text(store, row, 4)});
    }
    return kernels;
}

StringList store_failed_files(Store *store) {
    StringList paths = {0};
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT path FROM latest_analysis JOIN analysis ON analysis.id = analysis "
                                  "JOIN file ON file.id = analysis.file WHERE failed ORDER BY path",
                                  NULL);
    while (sql_next(store, row))
        PUSH(store->arena, paths, sql_column_path(store, row, 0));
    return paths;
}
