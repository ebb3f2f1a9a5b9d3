// The `doctor` command: what a check in this folder would use, proven by analysing a small kernel with it.
#include "analyzer/base/file.h"
#include "analyzer/base/lazy_libraries.h"
#include "analyzer/base/path.h"
#include "analyzer/cli/commands.h"
#include "analyzer/cli/console.h"
#include "analyzer/cli/database/database_access.h"
#include "analyzer/cli/run/cache_folder.h"
#include "analyzer/cli/run/check.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct Diagnosis {
    Arena *arena;
    const Options *options;
    Text text;
    bool has_fault;
} Diagnosis;

static void add_row(Diagnosis *diagnosis, const char *subject, const char *state) {
    text_format(&diagnosis->text, "%-18s%s\n", arena_format(diagnosis->arena, "%s:", subject),
                output_printable(diagnosis->arena, state));
}

static const char *fault(Diagnosis *diagnosis, const char *message) {
    diagnosis->has_fault = true;
    return arena_format(diagnosis->arena, "PROBLEM: %s", message);
}

static const char *describe_libclang(Diagnosis *diagnosis) {
    Arena *arena = diagnosis->arena;
    const char *error = libclang_load(arena);
    if (error)
        return fault(diagnosis, error);
    return arena_format(arena, "%s (%s)", frontend_version(arena), libclang_path() ? libclang_path() : "built in");
}

static const char *describe_toolkit(Arena *arena, const Toolkit *toolkit) {
    if (!toolkit->root)
        return arena_format(arena, "builtin declarations (%s)", toolkit->source);
    const char *version = toolkit_version(arena, toolkit->root);
    return arena_format(arena, "CUDA %s in %s (%s)", version ? version : "Toolkit", toolkit->root, toolkit->source);
}

static const char *describe_compile_database(Diagnosis *diagnosis) {
    const char *path = diagnosis->options->compile_database, *error = NULL;
    if (!path)
        return "none";
    const CompileDatabase *database = compile_database_load(diagnosis->arena, path, &error);
    return database ? arena_format(diagnosis->arena, "%s (%zu listed)", path, compile_database_size(database))
                    : fault(diagnosis, error);
}

static const char *describe_architectures(Arena *arena, const Options *options) {
    StringList names = {0};
    FOR_EACH (architecture, options->compiler.architectures)
        PUSH(arena, names, target_name(arena, *architecture));
    if (names.count)
        return string_join(arena, &names, ", ");
    return options->compile_database ? "those of each compile command, else sm_90" : "sm_90";
}

static const char *describe_database(Arena *arena, const Options *options) {
    DatabaseSettings settings = database_settings(options);
    const char *path = database_path(arena, &settings);
    return options->no_database ? "off" : arena_format(arena, "%s%s", path, file_exists(path) ? "" : " (none yet)");
}

static const char *describe_cache(Arena *arena, const Options *options) {
    const char *folder = cache_folder(arena);
    if (options->no_cache || !folder)
        return options->no_cache ? "off" : "off: neither XDG_CACHE_HOME nor HOME is set";
    if (file_make_directories(folder) || access(folder, W_OK) != 0)
        return arena_format(arena, "%s cannot be written, so runs are slower", folder);
    return arena_format(arena, "%s (%ld of %d MiB)", folder, (long)(cache_folder_size(arena, folder) >> 20),
                        options->cache_size);
}

static const char *judge_trial(Diagnosis *diagnosis, const CheckOutcome *outcome) {
    FOR_EACH (unit, outcome->units) {
        const StringList *missing = &unit->result.report.missing_headers;
        if (unit->result.failure)
            return fault(diagnosis, unit->result.failure);
        if (missing->count)
            return arena_format(diagnosis->arena, "<%s> is not found: host code needs the C++ library (libstdc++-dev)",
                                missing->items[0]);
    }
    FOR_EACH (kernel, outcome->results.kernels)
        if (kernel->coverage != COVERAGE_FULL)
            return fault(diagnosis, kernel->reason);
    return outcome->results.kernels.count ? "a sample kernel is analysed in full"
                                          : fault(diagnosis, "a sample kernel is not seen");
}

static const char *run_trial(Diagnosis *diagnosis) {
    static const char sample[] = "#include <cstdio>\n#include <cuda_runtime.h>\n"
                                 "__global__ void count(int *total) { atomicAdd(total, threadIdx.x); }\n";
    Arena *arena = diagnosis->arena;
    const char *folder = file_temporary_directory(arena);
    if (!folder)
        return fault(diagnosis, arena_format(arena, "no temporary folder: %s", strerror(errno)));
    Options options = *diagnosis->options;
    options.excludes = (StringList){0};
    options.dump_ir = false;
    CheckRequest request = {.options = &options, .root = folder};
    PUSH(arena, request.files, path_join(arena, folder, "sample.cu"));
    file_write_atomic(request.files.items[0], sample, sizeof sample - 1);
    CheckOutcome outcome = check_files(arena, &request);
    file_remove_tree(folder);
    return judge_trial(diagnosis, &outcome);
}

ExitStatus command_doctor(Arena *arena, const Options *options) {
    Diagnosis diagnosis = {arena, options, {.arena = arena}};
    const StringList *flags = &options->compiler.flags;
    add_row(&diagnosis, "cusynccheck", CUSYNCCHECK_VERSION);
    add_row(&diagnosis, "libclang", describe_libclang(&diagnosis));
    add_row(&diagnosis, "toolkit", describe_toolkit(arena, &options->toolkit));
    add_row(&diagnosis, "project root", options->project_root);
    add_row(&diagnosis, "configuration", options->configuration_path ? options->configuration_path : "none");
    add_row(&diagnosis, "compile database", describe_compile_database(&diagnosis));
    add_row(&diagnosis, "flags", flags->count ? string_join(arena, flags, " ") : "none");
    add_row(&diagnosis, "architectures", describe_architectures(arena, options));
    add_row(&diagnosis, "rules", arena_format(arena, "%zu of %zu", options->rules.count, options->catalogue.count));
    add_row(&diagnosis, "database", describe_database(arena, options));
    add_row(&diagnosis, "cache", describe_cache(arena, options));
    add_row(&diagnosis, "workers",
            arena_format(arena, "%d, each with %d s and %d MiB for a file", options->jobs, options->time_limit,
                         options->memory_limit));
    add_row(&diagnosis, "trial", run_trial(&diagnosis));
    return console_deliver(&diagnosis.text, options->output) && !diagnosis.has_fault ? STATUS_CLEAN : STATUS_ERROR;
}
