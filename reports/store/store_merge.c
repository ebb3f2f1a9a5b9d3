// Folds other databases into this one. What runs saw is keyed by content and simply united; the status of the findings
// is then worked out again from all runs in the order of their times, so the order of merging does not matter.
#include "reports/store/store_sql.h"

#include <sys/stat.h>

static const char *const UNITED_TABLES[] = {
    "file",
    "scan",
    "scan_rule",
    "scan_analysis",
    "scan_source",
    "scan_deleted_file",
    "analysis",
    "analysis_read",
    "analysis_kernel",
    "sighting",
    "verdict",
    "scan_inactive_kernel",
    "analysis_remark",
    "evidence",
};

static const char LAST_SEEN[] = "SELECT max(time) FROM state JOIN run ON scan = last_scan WHERE finding = ?1";

typedef struct Merge {
    Store *into;
    Map last_seen; // by finding id, for the descriptions that this merge has copied
} Merge;

typedef struct Copy {
    const char *select, *insert;
} Copy;

// Returns the number of rows that were new.
static size_t copy_rows(Store *into, Store *from, Copy copy, const SqlValue *values) {
    size_t count = 0;
    sqlite3_stmt *row = sql_query(from, copy.select, values);
    while (!into->error && sql_next(from, row)) {
        sqlite3_stmt *insert = sql_query(into, copy.insert, NULL);
        for (int i = 0; insert && i < sqlite3_column_count(row); i++)
            store_check(into, sqlite3_bind_value(insert, i + 1, sqlite3_column_value(row, i)));
        sql_next(into, insert);
        count += sqlite3_changes(into->connection);
    }
    return count;
}

static Copy copy_of_table(Store *store, const char *table, const char *condition) {
    Text insert = {.arena = store->arena};
    text_format(&insert, "INSERT OR IGNORE INTO %s VALUES (?", table);
    for (int64_t left = sql_number(store, "SELECT count(*) FROM pragma_table_info(?1)", VALUES(sql_text(table)));
         left > 1; left--)
        text_append(&insert, ", ?");
    text_append_char(&insert, ')');
    return (Copy){arena_format(store->arena, "SELECT * FROM %s WHERE %s", table, condition), text_string(&insert)};
}

// A finding is described by the database that saw it last.
static void copy_descriptions(Merge *merge, Store *from) {
    Store *into = merge->into;
    const Copy copies[] = {copy_of_table(into, "finding", "id = ?1"), copy_of_table(into, "place", "finding = ?1"),
                           copy_of_table(into, "step", "finding = ?1"), copy_of_table(into, "edit", "finding = ?1"),
                           copy_of_table(into, "quote", "finding = ?1")};
    sqlite3_stmt *findings = sql_query(from, "SELECT id FROM finding", NULL);
    while (sql_next(from, findings)) {
        const char *id = sql_column_text(from, findings, 0);
        const SqlValue *key = VALUES(sql_text(id));
        const int64_t *copied = map_get_string(&merge->last_seen, id);
        int64_t theirs = sql_number(from, LAST_SEEN, key);
        if (theirs <= (copied ? *copied : sql_number(into, LAST_SEEN, key)))
            continue;
        map_put_string(into->arena, &merge->last_seen, id, arena_copy(into->arena, &theirs, sizeof theirs));
        store_forget_description(into, id);
        for (size_t i = 0; i < COUNT_OF(copies); i++)
            copy_rows(into, from, copies[i], key);
    }
}

static bool is_same_file(const char *left, const char *right) {
    struct stat first, second;
    return stat(left, &first) == 0 && stat(right, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static void merge_database(Merge *merge, const char *path) {
    Store *into = merge->into, *from = store_open(into->arena, path, into->root, STORE_IMPORT);
    store_verify(from);
    copy_descriptions(merge, from);
    for (size_t i = 0; i < COUNT_OF(UNITED_TABLES); i++)
        copy_rows(into, from, copy_of_table(into, UNITED_TABLES[i], "true"), NULL);
    // Runs wait in a table of their own, to be numbered in the order of their times.
    copy_rows(into, from,
              (Copy){"SELECT token, time, commit_id, version, scan FROM run",
                     "INSERT OR IGNORE INTO arriving VALUES (?, ?, ?, ?, ?)"},
              NULL);
    const char *error = store_close(from);
    if (!into->error)
        into->error = error;
}

size_t store_merge(Store *store, const StringList *paths) {
    Merge merge = {.into = store};
    sql_script(store, "CREATE TEMP TABLE arriving (token INTEGER PRIMARY KEY, time, commit_id, version, scan)", NULL);
    FOR_EACH (path, *paths)
        if (!store->error && !is_same_file(*path, store->path))
            merge_database(&merge, *path);
    sql_script(store, "DELETE FROM arriving WHERE token IN (SELECT token FROM run)", NULL);
    size_t count = sql_number(store, "SELECT count(*) FROM arriving", NULL);
    int64_t tracked_until = sql_number(store, "SELECT max(time) FROM run", NULL);
    if (count && sql_number(store, "SELECT min(time) FROM arriving", NULL) <= tracked_until) {
        sql_script(store, "DELETE FROM event; DELETE FROM state; DELETE FROM origin; DELETE FROM latest_analysis",
                   NULL);
        tracked_until = INT64_MIN;
    }
    sql_script(store, "INSERT INTO run SELECT NULL, * FROM arriving ORDER BY time, token; DROP TABLE arriving", NULL);
    store_track_after(store, tracked_until);
    return count;
}
