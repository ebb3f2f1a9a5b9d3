// Writes a run. One that saw just what the run before it saw adds a single row.
#include "reports/store/store_scan.h"
#include "reports/store/store_sql.h"

#include "analyzer/base/path.h"
#include "reports/causes.h"
#include "reports/named_lines.h"

#include <errno.h>
#include <unistd.h>

static bool is_deleted(const char *path) {
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static bool is_in_given_folder(const Scan *scan, const char *path) {
    FOR_EACH (folder, scan->run->paths)
        if (path_is_under(*folder, path) && !is_deleted(*folder))
            return true;
    return false;
}

static void add_deleted_file(Scan *scan, Map *listed, DeletedFile file) {
    if (map_get_string(listed, file.path) || !is_deleted(file.path))
        return;
    map_put_string(scan->arena, listed, file.path, file.path);
    PUSH(scan->arena, scan->deleted_files, file);
}

static void find_deleted_files(Store *store, Scan *scan) {
    Map checked = {0}, read = {0}, listed = {0};
    FOR_EACH (analysis, scan->analyses)
        map_put_string(store->arena, &checked, analysis->path, analysis->failed ? NULL : analysis);
    FOR_EACH (path, scan->reads)
        map_put_string(store->arena, &read, *path, *path);
    // Each file that the database knows, with a checked file through which it does.
    sqlite3_stmt *query = sql_query(store,
                                    "SELECT file.path, checked.path FROM ("
                                    "  SELECT file, file AS through FROM latest_analysis UNION"
                                    "  SELECT finding.file, origin.file FROM origin JOIN finding ON id = finding"
                                    ") JOIN file ON file.id = file JOIN file AS checked ON checked.id = through",
                                    NULL);
    StringList includers = {0};
    while (sql_next(store, query)) {
        const char *path = sql_column_path(store, query, 0), *through = sql_column_path(store, query, 1);
        if (!map_get_string(&read, path) && (map_get_string(&checked, through) || is_in_given_folder(scan, path)))
            add_deleted_file(scan, &listed, (DeletedFile){path, true});
        else if (map_get_string(&read, path) && !map_get_string(&read, through))
            PUSH(store->arena, includers, through);
    }
    FOR_EACH (path, includers)
        add_deleted_file(scan, &listed, (DeletedFile){*path, false});
}

static bool lists_kernel(const CoverageList *kernels, const char *path, const char *name) {
    FOR_EACH (kernel, *kernels)
        if (string_equals(kernel->name, name) && string_equals(kernel->path, path))
            return true;
    return false;
}

static void find_inactive_kernels(Store *store, Scan *scan, const Analysis *analysis) {
    sqlite3_stmt *query =
        sql_query(store,
                  "SELECT DISTINCT path, name FROM analysis_kernel JOIN file ON file.id = analysis_kernel.file "
                  "WHERE analysis IN (SELECT analysis FROM origin WHERE file = ?1 AND analysis <> ?2)",
                  VALUES(sql_integer(scan_file_id(scan, analysis->path)), sql_integer(analysis->id)));
    while (sql_next(store, query)) {
        const char *path = sql_column_path(store, query, 0), *name = sql_column_text(store, query, 1);
        if (!lists_kernel(&analysis->kernels, path, name) && string_list_contains(&analysis->reads, path) &&
            source_names_kernel(&scan->sources, path, name))
            PUSH(store->arena, scan->inactive_kernels, (KernelCoverage){.name = name, .path = path});
    }
}

static SqlValue stored_file(Store *store, const Scan *scan, const char *path) {
    SqlValue id = sql_integer(scan_file_id(scan, path));
    sql_change(store, "INSERT OR IGNORE INTO file VALUES (?1, ?2)",
               VALUES(id, sql_text(path_inside(store->root, path))));
    return id;
}

static void write_place(Store *store, Scan *scan, const char *id, int64_t position, const Place *place) {
    int first_line;
    const char *source = source_around(&scan->sources, place, &first_line);
    sql_change(store, "INSERT INTO place VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               VALUES(sql_text(id), sql_integer(position), stored_file(store, scan, place->path),
                      sql_integer(place->line), sql_integer(place->column), sql_integer(place->end_line),
                      sql_integer(place->end_column), sql_text(place->note), sql_integer(place->is_call),
                      sql_integer(first_line), sql_text(source)));
}

// Keeps a line that the finding names, unless it is near one of its places and so kept already.
static void write_quote(Store *store, Scan *scan, const Finding *finding, const char *path, int line) {
    bool is_kept = source_around_holds(&finding->place, path, line);
    FOR_EACH (place, finding->related)
        is_kept |= source_around_holds(place, path, line);
    if (!is_kept)
        sql_change(store, "INSERT OR IGNORE INTO quote VALUES (?, ?, ?, ?)",
                   VALUES(sql_text(finding->id), stored_file(store, scan, path), sql_integer(line),
                          sql_text(source_line(&scan->sources, path, line))));
}

static void write_steps(Store *store, Scan *scan, const Finding *finding) {
    FOR_EACH (step, finding->steps) {
        sql_change(store, "INSERT INTO step VALUES (?, ?, ?, ?, ?, ?, ?)",
                   VALUES(sql_text(finding->id), sql_integer(step - finding->steps.items), sql_integer(step->actor),
                          sql_text(step->action), sql_integer(step->line),
                          step->path ? stored_file(store, scan, step->path) : sql_text(NULL),
                          sql_integer(step->is_blocked)));
        if (step->path)
            write_quote(store, scan, finding, step->path, step->line);
    }
}

static void write_fix(Store *store, Scan *scan, const Finding *finding) {
    FOR_EACH (edit, finding->edits) {
        sql_change(store, "INSERT INTO edit VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                   VALUES(sql_text(finding->id), sql_integer(edit - finding->edits.items),
                          stored_file(store, scan, edit->path), sql_integer(edit->line), sql_integer(edit->column),
                          sql_integer(edit->end_line), sql_integer(edit->end_column), sql_text(edit->text)));
        for (int line = edit->line - 1; line <= edit->end_line + 1; line++)
            write_quote(store, scan, finding, edit->path, line);
    }
    PlaceList named = lines_named_by_fix(store->arena, finding);
    FOR_EACH (place, named)
        write_quote(store, scan, finding, place->path, place->line);
}

static void write_finding(Store *store, Scan *scan, const ScanFinding *entry) {
    const Finding *finding = entry->finding;
    SqlValue id = sql_text(finding->id), digest = sql_integer(entry->digest);
    if (sql_number(store, "SELECT 1 FROM finding WHERE id = ?1 AND digest = ?2", VALUES(id, digest)))
        return;
    store_forget_description(store, finding->id);
    sql_change(store, "INSERT INTO finding VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               VALUES(id, digest, sql_text(finding->rule), sql_text(severity_name(finding->severity)),
                      stored_file(store, scan, finding->place.path), sql_integer(finding->place.line),
                      sql_integer(finding->place.column), sql_text(finding->function), sql_text(finding->kernel),
                      sql_text(finding->message), sql_text(finding->witness), sql_text(finding->fix),
                      sql_text(finding->actors[0]), sql_text(finding->actors[1]), sql_text(entry->silenced_by)));
    write_place(store, scan, finding->id, 0, &finding->place);
    FOR_EACH (place, finding->related)
        write_place(store, scan, finding->id, place - finding->related.items + 1, place);
    write_steps(store, scan, finding);
    write_fix(store, scan, finding);
}

static void write_analysis(Store *store, const Scan *scan, const Analysis *analysis) {
    SqlValue id = sql_integer(analysis->id);
    if (!sql_change(store, "INSERT OR IGNORE INTO analysis VALUES (?, ?, ?, ?)",
                    VALUES(id, stored_file(store, scan, analysis->path), sql_integer(analysis->variant),
                           sql_integer(analysis->failed))))
        return;
    FOR_EACH (path, analysis->reads)
        sql_change(store, "INSERT OR IGNORE INTO analysis_read VALUES (?, ?)",
                   VALUES(id, stored_file(store, scan, *path)));
    FOR_EACH (kernel, analysis->kernels)
        sql_change(store, "INSERT OR IGNORE INTO analysis_kernel VALUES (?, ?, ?, ?, ?, ?, ?)",
                   VALUES(id, sql_text(kernel->name), stored_file(store, scan, kernel->path), sql_integer(kernel->line),
                          sql_integer(kernel->coverage), sql_text(kernel->reason), sql_text(cause_name_of(kernel))));
    FOR_EACH (remark, analysis->remarks)
        sql_change(store, "INSERT OR IGNORE INTO analysis_remark VALUES (?, ?, ?)",
                   VALUES(id, sql_text(remark->kind), sql_text(remark->text)));
    FOR_EACH (sighting, analysis->sightings)
        sql_change(store, "INSERT OR IGNORE INTO sighting VALUES (?, ?, ?)",
                   VALUES(id, sql_text(sighting->id), sql_text(sighting->kernel)));
}

static void write_scan(Store *store, Scan *scan, SqlValue id) {
    int64_t failed = 0;
    FOR_EACH (analysis, scan->analyses)
        failed += analysis->failed;
    if (!sql_change(
            store, "INSERT OR IGNORE INTO scan VALUES (?, ?, ?, ?)",
            VALUES(id, sql_integer(scan->analyses.count), sql_integer(failed), sql_integer(scan->findings.count))))
        return;
    FOR_EACH (rule, scan->run->rules)
        sql_change(store, "INSERT OR IGNORE INTO scan_rule VALUES (?, ?)", VALUES(id, sql_text(*rule)));
    FOR_EACH (analysis, scan->analyses) {
        write_analysis(store, scan, analysis);
        sql_change(store, "INSERT INTO scan_analysis VALUES (?, ?)", VALUES(id, sql_integer(analysis->id)));
    }
    FOR_EACH (path, scan->reads)
        sql_change(
            store, "INSERT OR IGNORE INTO scan_source VALUES (?, ?, ?)",
            VALUES(id, sql_integer(scan_file_id(scan, *path)), sql_integer(source_digest(&scan->sources, *path))));
    FOR_EACH (file, scan->deleted_files)
        sql_change(store, "INSERT OR IGNORE INTO scan_deleted_file VALUES (?, ?, ?)",
                   VALUES(id, sql_integer(scan_file_id(scan, file->path)), sql_integer(file->was_looked_for)));
    FOR_EACH (kernel, scan->inactive_kernels)
        sql_change(store, "INSERT OR IGNORE INTO scan_inactive_kernel VALUES (?, ?, ?)",
                   VALUES(id, sql_integer(scan_file_id(scan, kernel->path)), sql_text(kernel->name)));
}

void store_record(Store *store, const NewRun *run) {
    if (store->error)
        return;
    Scan scan = scan_of_run(store->arena, store->root, run);
    find_deleted_files(store, &scan);
    FOR_EACH (analysis, scan.analyses)
        find_inactive_kernels(store, &scan, analysis);
    SqlValue id = sql_integer(scan_id(&scan));
    int64_t previous_time = sql_number(store, "SELECT max(time) FROM run", NULL);
    bool has_news = !sql_number(store, "SELECT scan = ?1 FROM run ORDER BY time DESC, id DESC LIMIT 1", VALUES(id));
    if (has_news) {
        store_verify(store);
        FOR_EACH (finding, scan.findings)
            write_finding(store, &scan, finding);
        write_scan(store, &scan, id);
    }
    sql_change(store, "INSERT INTO run VALUES (NULL, random(), ?, ?, ?, ?)",
               VALUES(sql_integer(store_time_after(previous_time)), sql_text(run->commit), sql_text(run->version), id));
    if (has_news)
        store_track_after(store, previous_time);
}
