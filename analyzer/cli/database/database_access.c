// Opens the database for a command, and records a checking run in it.
#include "analyzer/cli/database/database_access.h"

#include "analyzer/base/file.h"
#include "analyzer/base/map.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/console.h"
#include "reports/known.h"
#include "reports/store/store_identity.h"

#include <errno.h>
#include <unistd.h>

void database_tell(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    console_problem(arena, arena_vformat(arena, format, arguments));
    va_end(arguments);
}

int database_refuse(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    console_problem(arena, arena_vformat(arena, format, arguments));
    va_end(arguments);
    return STATUS_ERROR;
}

const char *database_path(Arena *arena, const DatabaseSettings *settings) {
    return settings->path ? settings->path : path_join(arena, settings->root, ".cusynccheck/findings.db");
}

static const char *prepare_folder(Arena *arena, const DatabaseSettings *settings) {
    const char *folder = path_directory(arena, database_path(arena, settings));
    const char *cause = file_make_directories(folder), *ignore = path_join(arena, folder, ".gitignore");
    bool is_ours = string_equals(folder, path_join(arena, settings->root, ".cusynccheck"));
    return cause || !is_ours || file_exists(ignore) ? cause : file_write_atomic(ignore, "*\n", 2);
}

Store *database_open(Arena *arena, const DatabaseSettings *settings, StoreMode mode) {
    const char *path = database_path(arena, settings);
    const char *cause = mode == STORE_READ ? NULL : prepare_folder(arena, settings);
    if (cause)
        database_tell(arena, "%s: the database cannot be written: %s", path, cause);
    else if (mode == STORE_READ && settings->path && !file_exists(path))
        database_tell(arena, "%s: no such database", path);
    else
        return store_open(arena, path, settings->root, mode);
    return NULL;
}

bool database_close(Arena *arena, Store *store) {
    const char *error = store_close(store);
    if (error)
        console_problem(arena, error);
    return !error;
}

Output database_output(const DatabaseSettings *settings) {
    return (Output){.rules = settings->catalogue,
                    .root = settings->root,
                    .directory = settings->directory,
                    .color = settings->color};
}

int database_deliver(const DatabaseSettings *settings, const Text *text) {
    const char *output = settings->output, *real = output ? path_real(text->arena, output) : NULL;
    if (real && string_equals(real, path_real(text->arena, database_path(text->arena, settings))))
        return database_refuse(text->arena, "%s: is the database itself; name another file with -o", output);
    return console_deliver(text, output) ? STATUS_CLEAN : STATUS_ERROR;
}

static NewRun describe_run(Arena *arena, const DatabaseSettings *settings, const RecordedRun *run,
                           const FindingList *shown) {
    const char *commit = process_output(arena, settings->root, ARGUMENTS("git", "rev-parse", "--verify", "-q", "HEAD"));
    NewRun described = {.files = run->files,
                        .paths = run->paths,
                        .rules = run->rules,
                        .suppressed = run->suppressed,
                        .commit = commit ? commit : "",
                        .version = CUSYNCCHECK_VERSION};
    Map is_shown = {0};
    FOR_EACH (finding, *shown)
        map_put_string(arena, &is_shown, finding->id, finding);
    FOR_EACH (finding, run->findings) {
        bool is_in_baseline = run->has_baseline && !map_get_string(&is_shown, finding->id);
        FindingList *list = is_in_baseline ? &described.in_baseline : &described.findings;
        PUSH(arena, *list, *finding);
    }
    return described;
}

// Copies of the findings, under the ids that the store knows them by.
static FindingList renamed(Arena *arena, const Map *ids, const FindingList *findings) {
    FindingList copies = {0};
    FOR_EACH (finding, *findings) {
        const char *id = map_get_string(ids, finding->id);
        PUSH(arena, copies, *finding);
        copies.items[copies.count - 1].id = id ? id : finding->id;
    }
    return copies;
}

static Map known_ids(Arena *arena, Store *store, const RecordedRun *run) {
    FindingList all = renamed(arena, &(Map){0}, &run->findings);
    FOR_EACH (finding, run->suppressed)
        PUSH(arena, all, *finding);
    return store_known_ids(store, &all);
}

// A finding that has grown since it was dismissed is shown again.
static FindingList not_dismissed(Arena *arena, Store *store, const Map *ids, const FindingList *shown) {
    StringList dismissed = store_dismissed_ids(store);
    Map is_dismissed = {0};
    FOR_EACH (id, dismissed)
        map_put_string(arena, &is_dismissed, *id, *id);
    FindingList findings = renamed(arena, ids, shown), kept = {0};
    FOR_EACH (finding, findings) {
        if (map_get_string(&is_dismissed, finding->id)) {
            store_recognise_judged(store, finding);
            if (!finding->marks.count || !finding_is_new(finding, SEVERITY_WARNING))
                continue;
            finding_point_at_news(arena, finding, SEVERITY_WARNING);
        }
        PUSH(arena, kept, *finding);
    }
    return kept;
}

// Nobody asked for a database here, there is none with verdicts to apply, and none can be made.
static bool is_read_only_checkout(Arena *arena, const DatabaseSettings *settings) {
    const char *path = database_path(arena, settings), *folder = path_directory(arena, path);
    if (settings->path || access(path, F_OK) == 0 || errno != ENOENT)
        return false;
    return access(file_exists(folder) ? folder : settings->root, W_OK) != 0 &&
           (errno == EACCES || errno == EROFS || errno == EPERM);
}

FindingList database_unjudged(Arena *arena, const DatabaseSettings *settings, const RecordedRun *run,
                              const FindingList *shown) {
    Store *store = store_open(arena, database_path(arena, settings), settings->root, STORE_READ);
    Map ids = known_ids(arena, store, run);
    FindingList kept = not_dismissed(arena, store, &ids, shown);
    store_close(store);
    return kept;
}

bool database_record(Arena *arena, const DatabaseSettings *settings, const RecordedRun *run, Results *shown,
                     size_t *triaged) {
    if (is_read_only_checkout(arena, settings)) {
        if (!run->is_quiet)
            database_tell(arena, "the project is read-only, so this run is not stored; --db FILE stores it elsewhere");
        return true;
    }
    NewRun described = describe_run(arena, settings, run, &shown->findings);
    Store *store = database_open(arena, settings, STORE_RECORD);
    FindingList kept = {0};
    if (store) {
        Map ids = known_ids(arena, store, run);
        described.findings = renamed(arena, &ids, &described.findings);
        described.suppressed = renamed(arena, &ids, &described.suppressed);
        described.in_baseline = renamed(arena, &ids, &described.in_baseline);
        store_note_marks(store, &described);
        store_record(store, &described);
        kept = not_dismissed(arena, store, &ids, &shown->findings);
    }
    bool is_stored = store && database_close(arena, store);
    if (!is_stored) {
        database_tell(arena, "this run was not stored; --no-db checks without a database");
        // A database that cannot be written may still be read, and its verdicts hold.
        kept = database_unjudged(arena, settings, run, &shown->findings);
    }
    *triaged = shown->findings.count - kept.count;
    shown->findings = kept;
    return is_stored;
}
