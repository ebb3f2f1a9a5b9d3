#include "analyzer/cli/run/check.h"

#include "analyzer/base/file.h"
#include "analyzer/base/lazy_libraries.h"
#include "analyzer/base/map.h"
#include "analyzer/base/path.h"
#include "analyzer/cli/run/cache_folder.h"
#include "analyzer/cli/run/deferrals.h"
#include "analyzer/cli/run/inputs.h"
#include "analyzer/cli/run/merge.h"
#include "analyzer/cli/run/workers.h"

#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_ARCHITECTURE = 90, LONGEST_DEFAULT_SECONDS = 300 };
// Of heavily templated code on a slow machine, with time left over for the analysis.
enum { BYTES_PARSED_PER_SECOND = 600000 };

static bool is_copy(const CheckRequest *request) {
    return !string_equals(request->root, request->options->project_root);
}

static const char *path_in_project(Arena *arena, const CheckRequest *request, const char *path) {
    return is_copy(request) ? path_join(arena, request->options->project_root, path_inside(request->root, path)) : path;
}

static void plan_units(Arena *arena, const CheckRequest *request, const char *path, UnitList *units) {
    const Options *options = request->options;
    CompileCommandList commands = {0};
    if (request->compile_database)
        commands = compile_database_commands(request->compile_database, path_in_project(arena, request, path));
    if (!commands.count)
        PUSH(arena, commands, (CompileCommand){0});
    FOR_EACH (command, commands) {
        StringList flags = flags_combine(arena, &options->compiler.flags, &command->flags.flags);
        if (is_copy(request))
            flags = flags_relocate(arena, &flags, options->project_root, request->root);
        TargetList architectures =
            options->compiler.architectures.count ? options->compiler.architectures : command->flags.architectures;
        bool is_open = !architectures.count;
        if (is_open)
            PUSH(arena, architectures, (Target){DEFAULT_ARCHITECTURE});
        FOR_EACH (architecture, architectures)
            PUSH(arena, *units,
                 (Unit){.request = {.path = path,
                                    .flags = flags,
                                    .architecture = architecture->number,
                                    .variant = architecture->variant,
                                    .other_targets = architectures,
                                    .may_change_target = is_open,
                                    .may_take_longer = !options->has_time_limit,
                                    .reads_all_instances =
                                        options->time_limit > LONGEST_DEFAULT_SECONDS || options->instantiations.count,
                                    .instantiations = options->instantiations,
                                    .recovery_bytes = (size_t)options->time_limit * BYTES_PARSED_PER_SECOND,
                                    .toolkit = options->toolkit.root,
                                    .project_root = request->root},
                        .flags_fault = command->fault});
    }
}

typedef struct SizedUnit {
    Unit *unit;
    off_t size;
} SizedUnit;

static int compare_largest_first(const void *left_unit, const void *right_unit) {
    const SizedUnit *left = left_unit, *right = right_unit;
    if (left->size != right->size)
        return left->size > right->size ? -1 : 1;
    return (left->unit > right->unit) - (left->unit < right->unit);
}

// The largest go first, so that no core is left with a long file at the end.
static void sort_largest_first(Arena *arena, UnitQueue *queue) {
    VECTOR(SizedUnit) sized = {0};
    FOR_EACH (unit, *queue) {
        struct stat status;
        PUSH(arena, sized, (SizedUnit){*unit, stat((*unit)->request.path, &status) == 0 ? status.st_size : 0});
    }
    SORT(sized, compare_largest_first);
    for (size_t i = 0; i < sized.count; i++)
        queue->items[i] = sized.items[i].unit;
}

typedef struct Batch {
    Arena *arena;
    Cache *cache;
    UnitQueue queue; // those that the cache does not have
} Batch;

static void take_up(Batch *batch, Unit *unit);

static void take_up_deferrals(Batch *batch, Unit *unit) {
    deferrals_plan(batch->arena, unit);
    FOR_EACH (later, unit->later)
        take_up(batch, later);
}

static void take_up(Batch *batch, Unit *unit) {
    unit->is_cached = batch->cache && cache_load(batch->cache, unit);
    if (unit->is_cached)
        take_up_deferrals(batch, unit);
    else
        PUSH(batch->arena, batch->queue, unit);
}

static void take_result(void *context, Unit *unit) {
    Batch *batch = context;
    if (batch->cache)
        cache_store(batch->cache, unit);
    take_up_deferrals(batch, unit);
}

// Without a cache folder, a temporary one lets the run's files share precompiled headers all the same.
static void analyse(Batch *batch, const Options *options) {
    Arena *arena = batch->arena;
    const char *error = libclang_load(arena);
    if (error) {
        FOR_EACH (unit, batch->queue)
            (*unit)->result.failure = error;
        return;
    }
    // Many workers inherit it, and a lone one loads it if it must. Without it, what needs a solver is unreached.
    bool is_lone = batch->queue.count == 1;
    if (!is_lone || !libz3_path())
        libz3_load(arena);
    const char *folder = options->no_cache ? NULL : cache_folder(arena);
    int lock = folder ? cache_folder_enter(arena, folder) : -1;
    sigset_t signals = signals_hold();
    if (lock < 0) {
        batch->cache = NULL;
        folder = file_temporary_directory(arena);
    }
    if (batch->cache)
        cache_start_storing(batch->cache);
    sort_largest_first(arena, &batch->queue);
    uint64_t tools = batch->cache ? cache_digest_of_tools(batch->cache) : 0;
    workers_run(arena, &(WorkOrder){options, &batch->queue, folder, tools, take_result, batch});
    if (lock >= 0)
        cache_folder_leave(folder, lock, (int64_t)options->cache_size << 20, is_lone);
    else if (folder)
        file_remove_tree(folder);
    signals_release(&signals);
}

static void load_or_analyse(Arena *arena, const Options *options, UnitList *units, Cache *cache) {
    Batch batch = {arena, cache};
    FOR_EACH (unit, *units)
        take_up(&batch, unit);
    if (batch.queue.count)
        analyse(&batch, options);
    FOR_EACH (unit, *units)
        deferrals_fold(arena, unit);
}

void check_units(Arena *arena, const Options *options, UnitList *units, Cache *cache) {
    if (cache)
        cache_change_options(cache, options);
    load_or_analyse(arena, options, units, cache);
}

typedef struct Exclusions {
    Arena *arena;
    const CheckRequest *request;
    Map verdicts; // a path -> "excluded" or ""
} Exclusions;

static bool is_kept(Exclusions *exclusions, const char *path) {
    const char *verdict = map_get_string(&exclusions->verdicts, path);
    if (!verdict) {
        const char *original = path_in_project(exclusions->arena, exclusions->request, path);
        verdict = inputs_is_excluded(exclusions->arena, exclusions->request->options, original) ? "excluded" : "";
        map_put_string(exclusions->arena, &exclusions->verdicts, path, verdict);
    }
    return !*verdict;
}

// An excluded header is still read, for the sake of the files that include it.
static void drop_excluded(Exclusions *exclusions, UnitResult *result) {
    Results kept = {0};
    StringList kept_files = {0};
    FOR_EACH (finding, result->results.findings)
        if (is_kept(exclusions, finding->place.path))
            PUSH(exclusions->arena, kept.findings, *finding);
    FOR_EACH (kernel, result->results.kernels)
        if (is_kept(exclusions, kernel->path))
            PUSH(exclusions->arena, kept.kernels, *kernel);
    FOR_EACH (gap, result->results.host_gaps)
        if (is_kept(exclusions, gap->path))
            PUSH(exclusions->arena, kept.host_gaps, *gap);
    FOR_EACH (path, result->report.project_files)
        if (is_kept(exclusions, *path))
            PUSH(exclusions->arena, kept_files, *path);
    result->results = kept;
    result->report.project_files = kept_files;
}

static void list_files(Arena *arena, const CheckRequest *request, CheckOutcome *outcome) {
    Map failed = {0}, listed = {0};
    FOR_EACH (unit, outcome->units) {
        if (unit->result.failure) {
            map_put_string(arena, &failed, unit->request.path, unit);
            continue;
        }
        PUSH(arena, outcome->project_files, unit->request.path);
        FOR_EACH (path, unit->result.report.project_files) {
            if (!map_get_string(&listed, *path))
                PUSH(arena, outcome->project_files, *path);
            map_put_string(arena, &listed, *path, unit);
        }
    }
    string_list_sort_unique(&outcome->project_files);
    FOR_EACH (path, request->files)
        if (!map_get_string(&failed, *path))
            PUSH(arena, outcome->files, *path);
}

CheckOutcome check_files(Arena *arena, const CheckRequest *request) {
    const Options *options = request->options;
    CheckOutcome outcome = {0};
    FOR_EACH (path, request->files)
        plan_units(arena, request, *path, &outcome.units);
    // A copy is gone after the run, so its results could never be used again.
    outcome.cache = options->no_cache || options->dump_ir || is_copy(request) ? NULL : cache_open(arena, options);
    load_or_analyse(arena, options, &outcome.units, outcome.cache);
    Exclusions exclusions = {arena, request};
    if (options->excludes.count)
        FOR_EACH (unit, outcome.units)
            drop_excluded(&exclusions, &unit->result);
    outcome.results = merge_results(arena, &outcome.units);
    list_files(arena, request, &outcome);
    return outcome;
}
