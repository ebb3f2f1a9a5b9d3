// Opens and closes the findings database: refuses what is not ours, brings an older schema up to date, and holds the
// transaction. The rollback journal is used rather than a write-ahead log, so that the database is always one file,
// which can be copied as a CI artifact and read where nothing can be written.
#include "reports/store/store_sql.h"

#include "analyzer/base/embedded.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Script N turns schema N into schema N + 1, and 0 is an empty file. Each released schema has a fixture in
// testdata/databases/.
static const char *const MIGRATIONS[] = {"reports/store/schema.sql", "reports/store/schema_2.sql"};

enum {
    SCHEMA_VERSION = COUNT_OF(MIGRATIONS),
    APPLICATION_ID = 0x43755379, // "CuSy"
    OLDEST_SQLITE = 3031000,
    LOCK_WAIT_MILLISECONDS = 60 * 1000,
    ALWAYS_VERIFIED_PAGES = 512,
    // From SQLite's file format.
    HEADER_SIZE = 100,
    USER_VERSION_OFFSET = 60,
    APPLICATION_ID_OFFSET = 68,
};

static int64_t header_field(const unsigned char *field) {
    return (int64_t)field[0] << 24 | field[1] << 16 | field[2] << 8 | field[3];
}

static void refuse_unless_ours(Store *store, int64_t application, int64_t version) {
    if (application != APPLICATION_ID || version < 1)
        store_refuse(store, "belongs to another program", "name another with --db");
    else if (version > SCHEMA_VERSION)
        store_fail(store, arena_format(store->arena,
                                       "was written by a newer cusynccheck (schema %lld; this one reads up to %d) "
                                       "and was left untouched",
                                       (long long)version, SCHEMA_VERSION));
}

// Looks at the header before SQLite does, since merely opening a file may make SQLite recover its journal.
// Returns whether the file exists.
static bool inspect_file(Store *store) {
    int descriptor = open(store->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        if (errno != ENOENT)
            store_fail(store, arena_format(store->arena, "cannot be opened: %s", strerror(errno)));
        return false;
    }
    struct stat status;
    unsigned char header[HEADER_SIZE];
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        store_fail(store, "is not a regular file");
    else if (status.st_size > 0 &&
             (read(descriptor, header, sizeof header) != HEADER_SIZE || memcmp(header, "SQLite format 3", 16) != 0))
        store_refuse(store, "is corrupt or no SQLite file", START_AFRESH);
    else if (status.st_size > 0)
        refuse_unless_ours(store, header_field(header + APPLICATION_ID_OFFSET),
                           header_field(header + USER_VERSION_OFFSET));
    close(descriptor);
    return true;
}

static void disconnect(Store *store) {
    if (!store->connection)
        return;
    for (sqlite3_stmt *query; (query = sqlite3_next_stmt(store->connection, NULL));)
        sqlite3_finalize(query);
    sqlite3_close(store->connection);
    store->connection = NULL;
    store->statements = (Map){0};
}

// Even a reader asks for write access, which SQLite drops if it must: rolling back a killed run needs it.
static void connect_to(Store *store, const char *path, int extra_flags) {
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | extra_flags;
    if (store->error || !store_check(store, sqlite3_open_v2(path, &store->connection, flags, NULL)))
        return;
    sqlite3_busy_timeout(store->connection, LOCK_WAIT_MILLISECONDS);
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    // Without spilling, nothing reaches the file before the commit.
    sql_script(store, "PRAGMA cache_spill = OFF; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -65536", NULL);
}

// A reader leaves an older file as it is, and migrates a copy.
static void move_to_memory(Store *store) {
    Store file = *store;
    store->connection = NULL;
    store->statements = (Map){0};
    connect_to(store, ":memory:", 0);
    if (!store->error) {
        sqlite3_backup *copy = sqlite3_backup_init(store->connection, "main", file.connection, "main");
        sqlite3_backup_step(copy, -1);
        store_check(store, sqlite3_backup_finish(copy));
    }
    disconnect(&file);
    sql_script(store, "BEGIN", NULL);
}

static void migrate(Store *store, int64_t version) {
    for (; version < SCHEMA_VERSION; version++)
        sql_script(store, embedded_file(MIGRATIONS[version])->bytes, NULL);
    sql_script(store,
               arena_format(store->arena, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                            SCHEMA_VERSION),
               NULL);
}

void store_verify(Store *store) {
    if (store->is_verified)
        return;
    store->is_verified = true;
    if (!sql_number(store, "SELECT quick_check = 'ok' FROM pragma_quick_check LIMIT 1", NULL))
        store_refuse(store, "is corrupt", START_AFRESH);
}

Store *store_open(Arena *arena, const char *path, const char *root, StoreMode mode) {
    Store *store = NEW(arena, Store);
    *store =
        (Store){.arena = arena, .row_arena = arena, .path = path, .root = root, .is_imported = mode == STORE_IMPORT};
    mode = store->is_imported ? STORE_READ : mode;
    // An older library would take our SQL for damage to the file.
    if (sqlite3_libversion_number() < OLDEST_SQLITE)
        store_fail(store, arena_format(arena, "needs SQLite 3.31 or later, and this is %s", sqlite3_libversion()));
    bool exists = inspect_file(store);
    if (mode == STORE_READ)
        connect_to(store, exists ? path : ":memory:", 0);
    else
        connect_to(store, path, SQLITE_OPEN_CREATE);
    sql_script(store, mode == STORE_READ ? "BEGIN" : "BEGIN IMMEDIATE", NULL);

    // Another run may have created or migrated the file since its header was read.
    int64_t version = sql_number(store, "PRAGMA user_version", NULL);
    if (version != 0 || sql_number(store, "SELECT count(*) FROM sqlite_master", NULL))
        refuse_unless_ours(store, sql_number(store, "PRAGMA application_id", NULL), version);
    if (mode == STORE_WRITE || (mode == STORE_RECORD && version < SCHEMA_VERSION) ||
        sql_number(store, "PRAGMA page_count", NULL) <= ALWAYS_VERIFIED_PAGES)
        store_verify(store);
    if (!store->error && version < SCHEMA_VERSION) {
        if (mode == STORE_READ)
            move_to_memory(store);
        migrate(store, version);
    }
    return store;
}

const char *store_close(Store *store) {
    sql_script(store, "COMMIT", NULL);
    disconnect(store);
    return store->error;
}

int64_t store_time_after(int64_t previous) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t microseconds = (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
    return microseconds > previous || previous == INT64_MAX ? microseconds : previous + 1;
}

void store_track_after(Store *store, int64_t time) {
    typedef struct {
        int64_t id, scan, time;
    } Run;
    VECTOR(Run) runs = {0};
    sqlite3_stmt *query =
        sql_query(store, "SELECT id, scan, time FROM run WHERE time > ?1 ORDER BY time, id", VALUES(sql_integer(time)));
    while (sql_next(store, query))
        PUSH(store->arena, runs,
             (Run){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1), sqlite3_column_int64(query, 2)});
    FOR_EACH (run, runs)
        if (run == runs.items || run->scan != run[-1].scan)
            sql_script(store, embedded_file("reports/store/track.sql")->bytes,
                       VALUES(sql_integer(run->id), sql_integer(run->scan), sql_integer(run->time)));
}

void store_forget_description(Store *store, const char *id) {
    sql_change(store, "DELETE FROM finding WHERE id = ?1", VALUES(sql_text(id)));
    sql_change(store, "DELETE FROM place WHERE finding = ?1", VALUES(sql_text(id)));
    sql_change(store, "DELETE FROM step WHERE finding = ?1", VALUES(sql_text(id)));
    sql_change(store, "DELETE FROM edit WHERE finding = ?1", VALUES(sql_text(id)));
    sql_change(store, "DELETE FROM quote WHERE finding = ?1", VALUES(sql_text(id)));
}

void store_triage(Store *store, const char *id, const char *verdict, const char *note) {
    int64_t previous = sql_number(store, "SELECT max(time) FROM verdict WHERE finding = ?1", VALUES(sql_text(id)));
    sql_change(store, "INSERT INTO verdict VALUES (?1, ?2, ?3, ?4)",
               VALUES(sql_text(id), sql_integer(store_time_after(previous)), sql_text(verdict), sql_text(note)));
}
