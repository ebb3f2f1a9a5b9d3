// The table `evidence`. Marks are stored as one line for each kernel: its marks, its name and its path between tabs.
//
//     seen        the finding's marks, each kernel's as of the last run that read its file
//     judged      what `seen` held when the verdict of the time `judged_at` was given
//     predates    for a finding that release 0.1 stored, the last run before it was first seen with marks; else 0
#include "reports/store/store_identity.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "reports/known.h"
#include "reports/store/store_source.h"
#include "reports/store/store_sql.h"

typedef struct Evidence {
    MarkList seen, judged;
    int64_t judged_at, predates;
} Evidence;

static MarkList parse_marks(Store *store, const char *text) {
    MarkList marks = {0};
    StringList lines = string_split(store->row_arena, text, "\n");
    FOR_EACH (line, lines) {
        StringList fields = string_split(store->row_arena, *line, "\t");
        if (fields.count == 3)
            marks_parse(store->row_arena, fields.items[0],
                        (Mark){fields.items[1], path_absolute(store->row_arena, store->root, fields.items[2])}, &marks);
    }
    return marks;
}

static SqlValue marks_value(Store *store, MarkList *marks) {
    marks_sort_unique(marks);
    Text text = {.arena = store->row_arena};
    for (const Mark *next = marks->items; next && next < marks->items + marks->count;) {
        const Mark *first = next;
        text_format(&text, "%s\t%s\t%s\n", marks_format(store->row_arena, &next, marks->items + marks->count),
                    first->kernel, path_inside(store->root, first->kernel_path));
    }
    return sql_text(text_string(&text));
}

static Evidence read_evidence(Store *store, const char *id) {
    Evidence evidence = {0};
    sqlite3_stmt *row = sql_query(store, "SELECT seen, judged, judged_at, predates FROM evidence WHERE finding = ?1",
                                  VALUES(sql_text(id)));
    while (sql_next(store, row))
        evidence = (Evidence){parse_marks(store, sql_column_text(store, row, 0)),
                              parse_marks(store, sql_column_text(store, row, 1)), sqlite3_column_int64(row, 2),
                              sqlite3_column_int64(row, 3)};
    return evidence;
}

MarkList store_seen_marks(Store *store, const char *id) {
    return read_evidence(store, id).seen;
}

// With `judged` as of the latest verdict, which may have been given since the last run.
static Evidence current_evidence(Store *store, const char *id) {
    Evidence evidence = read_evidence(store, id);
    SqlValue key = sql_text(id);
    int64_t judged_at = sql_number(store, "SELECT max(time) FROM verdict WHERE finding = ?1", VALUES(key));
    if (judged_at != evidence.judged_at) {
        evidence.judged = evidence.seen;
        evidence.judged.capacity = evidence.judged.count;
        evidence.judged_at = judged_at;
    }
    if (!evidence.seen.count)
        evidence.predates =
            sql_number(store, "SELECT max(run.id) FROM run, finding WHERE finding.id = ?1", VALUES(key));
    return evidence;
}

// A verdict from release 0.1 is for all that its finding holds in a file, when that is first read again.
static bool is_covered_by_old_verdict(Store *store, const Evidence *evidence, const char *path) {
    return evidence->predates && evidence->judged_at &&
           (!evidence->seen.count ||
            sql_number(store,
                       "SELECT max(id) <= ?2 FROM run WHERE EXISTS ("
                       "SELECT 1 FROM scan_source WHERE scan_source.scan = run.scan AND file = ?1)",
                       VALUES(sql_integer(store_file_id(store->root, path)), sql_integer(evidence->predates))));
}

// That release had one finding for all the calls of a PTX wrapper, so each of them gets its verdict.
static void inherit_verdict(Store *store, const Finding *finding) {
    if (!finding->follows_at_source ||
        sql_number(store, "SELECT 1 FROM finding WHERE id = ?1", VALUES(sql_text(finding->id))))
        return;
    Evidence source = current_evidence(store, finding->source_id);
    if (is_covered_by_old_verdict(store, &source, finding->place.path))
        sql_change(store,
                   "INSERT OR IGNORE INTO verdict SELECT ?1, time, verdict, note FROM verdict WHERE finding = ?2",
                   VALUES(sql_text(finding->id), sql_text(finding->source_id)));
}

static void note_marks(Store *store, const Map *was_read, const Finding *finding) {
    Evidence evidence = current_evidence(store, finding->id);
    MarkList seen = {0};
    FOR_EACH (mark, evidence.seen)
        if (!map_get_string(was_read, mark->kernel_path))
            PUSH(store->row_arena, seen, *mark);
    FOR_EACH (mark, finding->marks) {
        PUSH(store->row_arena, seen, *mark);
        if (evidence.judged_at &&
            (!evidence.seen.count || is_covered_by_old_verdict(store, &evidence, mark->kernel_path)))
            PUSH(store->row_arena, evidence.judged, *mark);
    }
    sql_change(store,
               "INSERT OR REPLACE INTO evidence SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT EXISTS ("
               "SELECT 1 FROM evidence WHERE finding = ?1 AND seen = ?2 AND judged = ?3 AND judged_at = ?4)",
               VALUES(sql_text(finding->id), marks_value(store, &seen), marks_value(store, &evidence.judged),
                      sql_integer(evidence.judged_at), sql_integer(evidence.predates)));
}

void store_note_marks(Store *store, const NewRun *run) {
    Map was_read = {0};
    FOR_EACH (file, run->files) {
        map_put_string(store->arena, &was_read, file->path, file);
        FOR_EACH (path, file->project_files)
            map_put_string(store->arena, &was_read, *path, file);
    }
    const FindingList *lists[] = {&run->findings, &run->suppressed, &run->in_baseline};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (finding, *lists[i])
            inherit_verdict(store, finding);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (finding, *lists[i]) {
            store_begin_scratch(store);
            note_marks(store, &was_read, finding);
            store_end_scratch(store);
        }
}

static bool has_left(void *sources, const Mark *mark) {
    return !source_names_kernel(sources, mark->kernel_path, mark_bare_name(mark->kernel));
}

void store_recognise_judged(Store *store, const Finding *finding) {
    SourceFiles sources = {.arena = store->row_arena};
    KnownFindings known = {current_evidence(store, finding->id).judged, .has_left = has_left, .context = &sources};
    Finding copy = *finding;
    findings_recognise(store->root, &(FindingList){&copy, 1, 1}, &known);
    FOR_EACH (mark, finding->marks)
        mark->is_known |= !known.marks.count;
}

bool store_outgrew_verdict(Store *store, const Finding *stored) {
    if (!sql_number(store, "SELECT seen <> judged FROM evidence WHERE finding = ?1", VALUES(sql_text(stored->id))))
        return false;
    Finding finding = *stored;
    finding.marks = (MarkList){0};
    MarkList seen = store_seen_marks(store, stored->id);
    // No run reads a deleted file, so its marks linger.
    FOR_EACH (mark, seen)
        if (file_exists(mark->kernel_path))
            PUSH(store->row_arena, finding.marks, *mark);
    store_recognise_judged(store, &finding);
    return finding.marks.count && finding_is_new(&finding, SEVERITY_WARNING);
}
