// Runs SQL for the store, and turns SQLite's errors into causes that a user can act on.
#include "reports/store/store_sql.h"

#include "analyzer/base/path.h"

#include <errno.h>
#include <string.h>

void store_fail(Store *store, const char *cause) {
    if (!store->error)
        store->error = arena_format(store->arena, "%s: the database %s", store->path, cause);
}

void store_begin_scratch(Store *store) {
    store->row_arena = arena_create();
}

void store_end_scratch(Store *store) {
    arena_destroy(store->row_arena);
    store->row_arena = store->arena;
}

bool store_failed(const Store *store) {
    return store->error != NULL;
}

// SQLite does not pass on the errno of a failed commit, but the file remembers it.
static int system_error_of(sqlite3 *connection) {
    int number = sqlite3_system_errno(connection);
    if (!number)
        sqlite3_file_control(connection, "main", SQLITE_FCNTL_LAST_ERRNO, &number);
    return number;
}

static const char *refusal(const Store *store, const char *fault, const char *advice) {
    return store->is_imported ? fault : arena_format(store->arena, "%s and was left untouched; %s", fault, advice);
}

void store_refuse(Store *store, const char *fault, const char *advice) {
    store_fail(store, refusal(store, fault, advice));
}

static const char *cause_of(Store *store, int result) {
    const char *message = store->connection ? sqlite3_errmsg(store->connection) : sqlite3_errstr(result);
    int system_error = store->connection ? system_error_of(store->connection) : 0;
    switch (result & 0xff) {
    case SQLITE_FULL:
        return "cannot be written: the disk is full";
    case SQLITE_READONLY:
        return "cannot be written: it or its folder is read-only";
    case SQLITE_BUSY:
        return "is locked by another program; try again when that has finished";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_CONSTRAINT:
    case SQLITE_ERROR: // our own SQL is valid, so a table is missing or was altered
        return refusal(store, arena_format(store->arena, "is corrupt (%s)", message), START_AFRESH);
    default:
        return arena_format(store->arena, "cannot be used: %s", system_error ? strerror(system_error) : message);
    }
}

bool store_check(Store *store, int result) {
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        store_fail(store, cause_of(store, result));
    return !store->error;
}

static void bind_values(Store *store, sqlite3_stmt *query, const SqlValue *values) {
    int count = sqlite3_bind_parameter_count(query);
    for (int i = 0; values && i < count && values[i].type; i++)
        store_check(store, values[i].type == SQLITE_INTEGER
                               ? sqlite3_bind_int64(query, i + 1, values[i].integer)
                               : sqlite3_bind_text(query, i + 1, values[i].text, -1, SQLITE_STATIC));
}

sqlite3_stmt *sql_query(Store *store, const char *sql, const SqlValue *values) {
    if (store->error)
        return NULL;
    sqlite3_stmt *query = map_get_pointer(&store->statements, sql);
    if (query)
        sqlite3_reset(query);
    else if (store_check(store, sqlite3_prepare_v2(store->connection, sql, -1, &query, NULL)))
        map_put_pointer(store->arena, &store->statements, sql, query);
    else
        return NULL;
    bind_values(store, query, values);
    return query;
}

bool sql_next(Store *store, sqlite3_stmt *query) {
    if (store->error || !query)
        return false;
    int result = sqlite3_step(query);
    return store_check(store, result) && result == SQLITE_ROW;
}

bool sql_change(Store *store, const char *sql, const SqlValue *values) {
    sql_next(store, sql_query(store, sql, values));
    return !store->error && sqlite3_changes(store->connection) > 0;
}

int64_t sql_number(Store *store, const char *sql, const SqlValue *values) {
    sqlite3_stmt *query = sql_query(store, sql, values);
    int64_t number = sql_next(store, query) ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_reset(query);
    return number;
}

void sql_script(Store *store, const char *script, const SqlValue *values) {
    while (!store->error && *script) {
        sqlite3_stmt *query = NULL;
        if (store_check(store, sqlite3_prepare_v2(store->connection, script, -1, &query, &script)) && query) {
            bind_values(store, query, values);
            sql_next(store, query);
        }
        sqlite3_finalize(query);
    }
}

const char *sql_column_text(Store *store, sqlite3_stmt *query, int column) {
    const unsigned char *text = sqlite3_column_text(query, column);
    return text && *text ? arena_strdup(store->row_arena, (const char *)text) : "";
}

int sql_column_position(sqlite3_stmt *query, int column) {
    enum { LARGEST_POSITION = 1 << 30 };
    int64_t position = sqlite3_column_int64(query, column);
    return position < 0 || position > LARGEST_POSITION ? 0 : (int)position;
}

const char *sql_column_path(Store *store, sqlite3_stmt *query, int column) {
    return path_join(store->row_arena, store->root, sql_column_text(store, query, column));
}
