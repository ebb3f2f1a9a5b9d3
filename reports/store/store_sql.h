// What the files of the store share: its connection, and statements that stop at the first error.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/base/text.h"
#include "reports/store/store.h"

#include <sqlite3.h>

struct Store {
    Arena *arena;
    Arena *row_arena; // for what is read: `arena`, or one that lasts for a single finding
    const char *path, *root;
    sqlite3 *connection;
    Map statements; // by the address of their SQL
    bool is_verified, is_imported;
    const char *error;
};

typedef struct SqlValue {
    int type; // SQLITE_INTEGER, SQLITE_TEXT, or 0 after the last value
    int64_t integer;
    const char *text; // NULL is SQL's NULL
} SqlValue;

static inline SqlValue sql_integer(int64_t integer) {
    return (SqlValue){.type = SQLITE_INTEGER, .integer = integer};
}

static inline SqlValue sql_text(const char *text) {
    return (SqlValue){.type = SQLITE_TEXT, .text = text};
}

// The values of ?1, ?2 and so on. Where there are none, pass NULL.
#define VALUES(...) ((const SqlValue[]){__VA_ARGS__, {0}})

// `sql` is one statement, which is prepared once and must outlive the store. Returns NULL after an error.
sqlite3_stmt *sql_query(Store *store, const char *sql, const SqlValue *values);
// Moves to the next row, if there is one. Accepts NULL.
bool sql_next(Store *store, sqlite3_stmt *query);
// Runs a statement to its end, and returns whether it changed a row.
bool sql_change(Store *store, const char *sql, const SqlValue *values);
// The first column of the first row, or 0.
int64_t sql_number(Store *store, const char *sql, const SqlValue *values);
// Runs any number of statements.
void sql_script(Store *store, const char *script, const SqlValue *values);
// A copy, with "" for NULL.
const char *sql_column_text(Store *store, sqlite3_stmt *query, int column);
// A line or a column. A merged file may hold anything, and the writers do arithmetic on these.
int sql_column_position(sqlite3_stmt *query, int column);
// A stored path, made absolute.
const char *sql_column_path(Store *store, sqlite3_stmt *query, int column);

// Between these, `row_arena` is a new one, so that a pass over all findings does not keep what it reads of each.
void store_begin_scratch(Store *store);
void store_end_scratch(Store *store);

// Fails the store, unless it has failed already. The cause follows the database's name: "is corrupt".
void store_fail(Store *store, const char *cause);
// The same for a file that cannot be used. The advice is for the user's own database, so an imported one gets none.
void store_refuse(Store *store, const char *fault, const char *advice);
#define START_AFRESH "move it away to start afresh"
// Fails the store with SQLite's last error, unless `result` is a success. Returns whether the store is still good.
bool store_check(Store *store, int result);
// Searches the whole file for damage, once.
void store_verify(Store *store);

// The key of a file, whether or not it is stored.
int64_t store_file_id(const char *root, const char *path);
// Fills the temporary table chosen_file with the ids of the files that pass.
void store_choose_files(Store *store, PathFilter paths);
// Microseconds since 1970, but later than `previous` even if the clock went back.
int64_t store_time_after(int64_t previous);
// Applies the runs later than `time` to the status of the findings.
void store_track_after(Store *store, int64_t time);
// Removes a finding's description, so that another can be added. Its history and verdicts stay.
void store_forget_description(Store *store, const char *id);
