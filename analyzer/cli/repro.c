// Unpacks the embedded GPU programs into a temporary folder, builds and runs them one at a time, and turns their
// `key: value` lines (see rules/repro.cuh) into a table.
#include "analyzer/cli/repro.h"

#include "analyzer/base/embedded.h"
#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/console.h"
#include "analyzer/cli/options/options.h"
#include "analyzer/frontend/sources/toolkit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { TIME_LIMIT_SECONDS = 300 };

// A program's exit statuses, as in rules/repro.cuh. Any other means that it broke.
enum { PROGRAM_OBSERVED = 0, PROGRAM_FIX_FAILED = 1, PROGRAM_NOT_OBSERVED = 3, PROGRAM_NO_GPU = 77 };

enum { COLUMN_RULE, COLUMN_MEASURE, COLUMN_EXPECTED, COLUMN_BUGGY, COLUMN_FIXED, COLUMN_OUTCOME, COLUMN_COUNT };

typedef struct Row {
    const char *cells[COLUMN_COUNT]; // NULL where there is nothing to show
} Row;

// Also the keys that the programs print.
static const Row headings = {{"rule", "measure", "expected", "with the bug", "fixed", "outcome"}};

typedef struct Session {
    Arena *arena;
    const char *nvcc, *folder;
    const char *device, *no_gpu_cause; // NULL until a program says
    VECTOR(Row) rows;
    bool any_broken, any_fix_failed, any_unseen;
} Session;

static const char *source_of(Arena *arena, const char *rule) {
    return arena_format(arena, "rules/%s/repro.cu", rule);
}

static bool choose_rules(Arena *arena, const StringList *named, StringList *chosen) {
    FOR_EACH (rule, *named) {
        if (!embedded_file(source_of(arena, *rule))) {
            console_line(arena, "cusynccheck: unknown rule '%s'; `cusynccheck rules` lists them", *rule);
            return false;
        }
        if (!string_list_contains(chosen, *rule))
            PUSH(arena, *chosen, *rule);
    }
    for (size_t i = 0; named->count == 0 && i < embedded_file_count; i++)
        if (string_ends_with(embedded_files[i].path, "/repro.cu"))
            PUSH(arena, *chosen, path_name(path_directory(arena, embedded_files[i].path)));
    return true;
}

static const char *find_nvcc(Arena *arena, const char *cuda_path) {
    bool is_named = cuda_path && !string_equals(cuda_path, "builtin");
    Toolkit toolkit = {.root = cuda_path};
    if (!is_named)
        toolkit_find(arena, NULL, &toolkit);
    const char *nvcc = toolkit.root ? path_join(arena, toolkit.root, "bin/nvcc") : NULL;
    if (nvcc && file_is_regular(nvcc))
        return nvcc;
    if (is_named) {
        console_line(arena, "cusynccheck: repro needs nvcc, and there is none at %s", nvcc);
        return NULL;
    }
    // Conda and the distributions keep nvcc apart from the headers.
    nvcc = process_find_program(arena, "nvcc");
    if (!nvcc)
        console_problem(arena, "repro needs nvcc; install the CUDA Toolkit, or name its folder with --cuda-path");
    return nvcc;
}

static bool unpack_sources(const Session *session) {
    for (size_t i = 0; i < embedded_file_count; i++) {
        const EmbeddedFile *file = &embedded_files[i];
        if (!string_starts_with(file->path, "rules/"))
            continue;
        const char *path = path_join(session->arena, session->folder, file->path);
        const char *cause = file_make_directories(path_directory(session->arena, path));
        if (!cause)
            cause = file_write_atomic(path, file->bytes, file->size);
        if (cause) {
            console_line(session->arena, "cusynccheck: cannot write %s: %s", path, cause);
            return false;
        }
    }
    return true;
}

static ProcessResult run(const Session *session, const char *const *arguments) {
    return process_run(session->arena,
                       &(ProcessRequest){.arguments = arguments, .timeout_seconds = TIME_LIMIT_SECONDS});
}

static void add_bare_row(Session *session, const char *rule, const char *outcome) {
    PUSH(session->arena, session->rows, (Row){{[COLUMN_RULE] = rule, [COLUMN_OUTCOME] = outcome}});
}

static void report_broken(Session *session, const char *rule, const char *outcome, const ProcessResult *result) {
    const char *how = result->timed_out ? arena_format(session->arena, "stopped after %d s", TIME_LIMIT_SECONDS)
                                        : arena_format(session->arena, "status %d", result->status);
    fprintf(stderr, "cusynccheck: the program of %s %s (%s)\n%s", rule, outcome, how, text_string(&result->errors));
    add_bare_row(session, rule, outcome);
    session->any_broken = true;
}

// The same commands as in rules/CMakeLists.txt.
static bool build(Session *session, const char *rule, const char *program) {
    Arena *arena = session->arena;
    const char *source = path_join(arena, session->folder, source_of(arena, rule));
    ProcessResult result = run(session, ARGUMENTS(session->nvcc, "-std=c++17", "-arch=native", source, "-o", program));
    if (result.status == 0 && strstr(embedded_file(source_of(arena, rule))->bytes, "lockstep.cuh")) {
        const char *ptx = arena_format(arena, "%s.ptx", program);
        result = run(session, ARGUMENTS(session->nvcc, "-std=c++17", "-arch=compute_75", "-ptx", source, "-o", ptx));
    }
    if (result.status != 0)
        report_broken(session, rule, "did not build", &result);
    return result.status == 0;
}

// Adds a row for each demonstration that ran to its outcome.
static void read_output(Session *session, const char *rule, const Text *output) {
    Row row = {{rule}};
    char *rest = arena_strdup(session->arena, text_string(output));
    for (char *key; (key = strsep(&rest, "\n"));) {
        char *separator = strstr(key, ": ");
        if (!separator)
            continue;
        *separator = '\0';
        const char *value = separator + 2;
        if (string_equals(key, "device"))
            session->device = value;
        if (string_equals(key, "no GPU"))
            session->no_gpu_cause = value;
        for (int column = COLUMN_MEASURE; column < COLUMN_COUNT; column++)
            if (string_equals(key, headings.cells[column]))
                row.cells[column] = value;
        if (row.cells[COLUMN_OUTCOME]) {
            PUSH(session->arena, session->rows, row);
            row = (Row){{rule}};
        }
    }
}

static void demonstrate(Session *session, const char *rule) {
    const char *program = path_join(session->arena, session->folder, rule);
    if (!build(session, rule, program))
        return;
    size_t rows_before = session->rows.count;
    ProcessResult result = run(session, ARGUMENTS(program));
    read_output(session, rule, &result.output);
    if (result.status == PROGRAM_NO_GPU && session->no_gpu_cause)
        return;
    bool finished = result.status == PROGRAM_OBSERVED || result.status == PROGRAM_FIX_FAILED ||
                    result.status == PROGRAM_NOT_OBSERVED;
    if (!finished || session->rows.count == rows_before)
        report_broken(session, rule, "did not finish", &result);
    session->any_fix_failed |= result.status == PROGRAM_FIX_FAILED;
    session->any_unseen |= result.status == PROGRAM_NOT_OBSERVED;
}

static const char *cell(const Row *row, int column) {
    return row->cells[column] ? row->cells[column] : "-";
}

static bool print_table(const Session *session) {
    Text table = {.arena = session->arena};
    if (session->device)
        text_format(&table, "%s\n\n", session->device);
    if (session->no_gpu_cause)
        text_format(&table, "no GPU: %s\n\n", session->no_gpu_cause);
    int widths[COLUMN_COUNT] = {0};
    FOR_EACH (row, session->rows) {
        for (int column = 0; column < COLUMN_COUNT; column++)
            if ((int)strlen(cell(row, column)) > widths[column])
                widths[column] = (int)strlen(cell(row, column));
    }
    FOR_EACH (row, session->rows) {
        for (int column = 0; column < COLUMN_OUTCOME; column++)
            text_format(&table, "%-*s  ", widths[column], cell(row, column));
        text_format(&table, "%s\n", cell(row, COLUMN_OUTCOME));
    }
    return console_deliver(&table, NULL);
}

static ExitStatus demonstrate_all(Session *session, const StringList *rules) {
    PUSH(session->arena, session->rows, headings);
    for (size_t i = 0; i < rules->count; i++) {
        // Once one program has found no GPU, building the others would only waste a minute.
        if (!session->no_gpu_cause) {
            fprintf(stderr, "[%zu/%zu] %s\n", i + 1, rules->count, rules->items[i]);
            demonstrate(session, rules->items[i]);
        }
        if (session->no_gpu_cause)
            add_bare_row(session, rules->items[i], "no GPU");
    }
    if (!print_table(session) || session->any_broken)
        return STATUS_ERROR;
    if (session->any_fix_failed)
        return STATUS_FINDINGS;
    return session->any_unseen || session->no_gpu_cause ? STATUS_INCOMPLETE : STATUS_CLEAN;
}

int repro_command(Arena *arena, const StringList *rules, const char *cuda_path) {
    StringList chosen = {0};
    if (!choose_rules(arena, rules, &chosen))
        return STATUS_ERROR;
    Session session = {.arena = arena, .nvcc = find_nvcc(arena, cuda_path)};
    if (!session.nvcc)
        return STATUS_ERROR;
    session.folder = file_temporary_directory(arena);
    if (!session.folder) {
        console_line(arena, "cusynccheck: cannot make a temporary folder: %s", strerror(errno));
        return STATUS_ERROR;
    }
    ExitStatus status = unpack_sources(&session) ? demonstrate_all(&session, &chosen) : STATUS_ERROR;
    file_remove_tree(session.folder);
    return (int)status;
}
