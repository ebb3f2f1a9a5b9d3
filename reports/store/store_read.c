// Reads findings and runs back, through the public views wherever they suffice.
#include "reports/store/store_identity.h"
#include "reports/store/store_sql.h"

#define SELECT_FINDINGS                                                                                                \
    "SELECT id, findings.rule, findings.severity, findings.function, findings.kernel, findings.message,"               \
    "  findings.witness, findings.fix, first_actor, second_actor, status, verdict, note, findings.silenced_by,"        \
    "  first_run, last_run FROM finding CROSS JOIN findings USING (id) "
#define IN_ORDER_OF_PLACE " ORDER BY path, findings.line, findings.\"column\", findings.rule, id"
// Whether the finding's latest event up to a run leaves it there.
#define THERE_AFTER(run)                                                                                               \
    "coalesce((SELECT kind <> 'fixed' FROM event JOIN run ON run.id = event.run WHERE event.finding = finding.id"      \
    "  AND (time, run.id) <= (SELECT time, id FROM run WHERE id = " run ")"                                            \
    "  ORDER BY time DESC, run.id DESC LIMIT 1), false)"

static void read_places(Store *store, StoredFinding *stored) {
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT path, line, \"column\", end_line, end_column, note, is_call, source_line,"
                                  "  source FROM place JOIN file ON file.id = place.file WHERE finding = ?1 "
                                  "ORDER BY position",
                                  VALUES(sql_text(stored->finding.id)));
    while (sql_next(store, row)) {
        Place place = {sql_column_path(store, row, 0), sql_column_position(row, 1), sql_column_position(row, 2),
                       sql_column_position(row, 3),    sql_column_position(row, 4), sql_column_text(store, row, 5),
                       sqlite3_column_int(row, 6)};
        if (stored->excerpts.count)
            PUSH(store->row_arena, stored->finding.related, place);
        else
            stored->finding.place = place;
        PUSH(store->row_arena, stored->excerpts,
             (Excerpt){place.path, sql_column_position(row, 7),
                       string_lines(store->row_arena, sql_column_text(store, row, 8))});
    }
    if (!stored->excerpts.count)
        store_fail(store, "is corrupt (a finding has no place) and was left untouched");
}

static void read_quotes(Store *store, StoredFinding *stored) {
    sqlite3_stmt *row = sql_query(
        store,
        "SELECT path, line, source FROM quote JOIN file ON file.id = file WHERE finding = ?1 ORDER BY path, line",
        VALUES(sql_text(stored->finding.id)));
    while (sql_next(store, row))
        PUSH(store->row_arena, stored->excerpts,
             (Excerpt){sql_column_path(store, row, 0), sql_column_position(row, 1),
                       string_lines(store->row_arena, sql_column_text(store, row, 2))});
}

static void read_steps(Store *store, Finding *finding) {
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT actor, action, line, path, is_blocked FROM step "
                                  "LEFT JOIN file ON file.id = file WHERE finding = ?1 ORDER BY position",
                                  VALUES(sql_text(finding->id)));
    while (sql_next(store, row))
        PUSH(store->row_arena, finding->steps,
             (Step){.actor = sqlite3_column_int(row, 0) != 0,
                    .action = sql_column_text(store, row, 1),
                    .line = sql_column_position(row, 2),
                    .path = sqlite3_column_type(row, 3) == SQLITE_NULL ? NULL : sql_column_path(store, row, 3),
                    .is_blocked = sqlite3_column_int(row, 4)});
}

static void read_edits(Store *store, Finding *finding) {
    sqlite3_stmt *row = sql_query(
        store,
        "SELECT path, line, \"column\", end_line, end_column, text FROM edits WHERE finding = ?1 ORDER BY position",
        VALUES(sql_text(finding->id)));
    while (sql_next(store, row))
        PUSH(store->row_arena, finding->edits,
             (Edit){sql_column_path(store, row, 0), sql_column_position(row, 1), sql_column_position(row, 2),
                    sql_column_position(row, 3), sql_column_position(row, 4), sql_column_text(store, row, 5)});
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
        PUSH(store->row_arena, stored->history,
             (HistoryEntry){sql_column_text(store, row, 0), sqlite3_column_int64(row, 1),
                            sql_column_text(store, row, 2), sql_column_text(store, row, 3)});
}

static Severity severity_named(const char *name) {
    Severity severity = SEVERITY_ERROR;
    while (severity > SEVERITY_NOTE && !string_equals(name, severity_name(severity)))
        severity--;
    return severity;
}

static bool verdict_dismisses(const char *verdict) {
    return string_equals(verdict, "false-positive") || string_equals(verdict, "intended");
}

// What a row of SELECT_FINDINGS holds. read_details adds the rest.
static StoredFinding read_row(Store *store, sqlite3_stmt *row) {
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
    stored.outgrew_verdict = verdict_dismisses(stored.verdict) && !string_equals(stored.status, "fixed") &&
                             store_outgrew_verdict(store, finding);
    return stored;
}

static void read_details(Store *store, StoredFinding *stored) {
    read_places(store, stored);
    read_quotes(store, stored);
    read_steps(store, &stored->finding);
    read_edits(store, &stored->finding);
    read_history(store, stored);
}

// If `hidden` is not NULL, the hidden findings are counted there and left out.
static StoredFindingList read_findings(Store *store, sqlite3_stmt *row, size_t *hidden) {
    StoredFindingList list = {0};
    while (sql_next(store, row)) {
        StoredFinding stored = read_row(store, row);
        bool is_dismissed = verdict_dismisses(stored.verdict) && !stored.outgrew_verdict;
        if (hidden && (is_dismissed || string_equals(stored.silenced_by, "comment"))) {
            ++*hidden;
            continue;
        }
        read_details(store, &stored);
        PUSH(store->arena, list, stored);
    }
    return store->error ? (StoredFindingList){0} : list;
}

void store_choose_files(Store *store, PathFilter paths) {
    sql_script(store, "CREATE TEMP TABLE IF NOT EXISTS chosen_file (id INTEGER PRIMARY KEY); DELETE FROM chosen_file",
               NULL);
    sqlite3_stmt *row = sql_query(store, "SELECT id, path FROM file", NULL);
    while (sql_next(store, row))
        if (!paths.passes || paths.passes(paths.context, sql_column_path(store, row, 1)))
            sql_change(store, "INSERT INTO chosen_file VALUES (?)", VALUES(sql_integer(sqlite3_column_int64(row, 0))));
}

// Adds "AND column IN (?, ?)" and its values, unless the list is empty.
static void require_one_of(Text *sql, SqlValue **next_value, const char *column, const StringList *list) {
    FOR_EACH (item, *list) {
        text_append(sql, item == list->items ? arena_format(sql->arena, " AND %s IN (?", column) : ", ?");
        *(*next_value)++ = sql_text(*item);
    }
    text_append(sql, list->count ? ")" : "");
}

StoredFindingList store_select(Store *store, const FindingQuery *query, size_t *hidden) {
    Text sql = {.arena = store->arena};
    text_append(&sql, SELECT_FINDINGS "WHERE true");
    if (query->paths.passes) {
        store_choose_files(store, query->paths);
        text_append(&sql, " AND finding.file IN chosen_file");
    }
    // Most findings of an old project are open. Their states rule them out far sooner than the view does.
    if (query->statuses.count && !string_list_contains(&query->statuses, "open") && !query->paths.passes)
        text_append(&sql, " AND id IN (SELECT finding FROM state WHERE kind = 'fixed' OR (run, last_scan) IN ("
                          "  SELECT id, scan FROM run WHERE time = (SELECT max(time) FROM run AS same"
                          "                                         WHERE same.scan = run.scan)))");
    SqlValue *values = NEW_ARRAY(store->arena, SqlValue, query->rules.count + query->statuses.count + 1);
    SqlValue *next_value = values;
    // The plus keeps SQLite from the index of rules, where that of files narrows more.
    require_one_of(&sql, &next_value, query->paths.passes ? "+finding.rule" : "finding.rule", &query->rules);
    require_one_of(&sql, &next_value, "status", &query->statuses);
    text_append(&sql, IN_ORDER_OF_PLACE);
    return read_findings(store, sql_query(store, text_string(&sql), values), query->with_hidden ? NULL : hidden);
}

void store_visit(Store *store, FindingVisitor *visit, void *context) {
    store_verify(store);
    // Sorting only the ids keeps the findings' texts out of memory.
    sqlite3_stmt *ids = sql_query(
        store,
        "SELECT finding.id FROM finding JOIN file ON file.id = file ORDER BY path, line, \"column\", rule, finding.id",
        NULL);
    while (sql_next(store, ids)) {
        store_begin_scratch(store);
        sqlite3_stmt *row =
            sql_query(store, SELECT_FINDINGS "WHERE id = ?1", VALUES(sql_text(sql_column_text(store, ids, 0))));
        if (sql_next(store, row)) {
            StoredFinding stored = read_row(store, row);
            read_details(store, &stored);
            if (!store->error)
                visit(context, store->row_arena, &stored);
        }
        store_end_scratch(store);
    }
}

StoredFindingList store_findings(Store *store, const char *prefix) {
    // An id has only hex digits, and "g" sorts after them all.
    const char *sql = SELECT_FINDINGS "WHERE id >= ?1 AND id < ?1 || 'g'" IN_ORDER_OF_PLACE;
    return read_findings(store, sql_query(store, sql, VALUES(sql_text(prefix))), NULL);
}

StoredFindingList store_findings_gained(Store *store, int64_t from, int64_t to) {
    // Only a finding with an event between the two runs can differ.
    const char *sql = SELECT_FINDINGS
        "WHERE id IN (SELECT finding FROM run CROSS JOIN event ON event.run = run.id"
        "  WHERE (time, run.id) > (SELECT time, id FROM run WHERE id IN (?1, ?2) ORDER BY time, id LIMIT 1)"
        "  AND time <= (SELECT max(time) FROM run WHERE id IN (?1, ?2))) "
        "AND " THERE_AFTER("?2") " AND NOT " THERE_AFTER("?1") IN_ORDER_OF_PLACE;
    size_t hidden = 0;
    return read_findings(store, sql_query(store, sql, VALUES(sql_integer(from), sql_integer(to))), &hidden);
}

const char *stored_source_line(void *stored_finding, const char *path, int line) {
    const StoredFinding *stored = stored_finding;
    FOR_EACH (excerpt, stored->excerpts)
        if (line >= excerpt->first_line && (size_t)(line - excerpt->first_line) < excerpt->lines.count &&
            string_equals(excerpt->path, path))
            return excerpt->lines.items[line - excerpt->first_line];
    return NULL;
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
