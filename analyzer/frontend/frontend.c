// Parses one file: reads its sources, begins with the precompiled layers, parses again while recovery has something
// new to try, and hands the last unit to lowering.
#include "analyzer/frontend/frontend.h"

#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/frontend/link.h"
#include "analyzer/frontend/lower/lower.h"
#include "analyzer/frontend/parse/late_respelling.h"
#include "analyzer/frontend/parse/lost_kernels.h"
#include "analyzer/frontend/parse/precompiled.h"
#include "analyzer/frontend/parse/sampling.h"
#include "analyzer/frontend/recovery/instantiations.h"
#include "analyzer/frontend/recovery/recovery.h"

#include <string.h>

enum { MOST_DISCOVERY_ROUNDS = 3 };

struct ParsedUnit {
    Compiler compiler;
    const char *cache_directory;
    Layers layers;
    Recovery recovery;
    const char *recovery_file;
    Neighbours neighbours;
    Instantiations instantiations;
    // The latest parse.
    CXTranslationUnit unit;
    StringList arguments;
    Reading reading;
    IrModule *module;
    Linker *linker; // NULL in a unit that only lends its functions
};

// The made-up declarations must come before the first file that needs them, and so before its layer.
static size_t usable_layers(const ParsedUnit *parsed) {
    for (size_t i = 0; i < parsed->layers.count; i++)
        FOR_EACH (source, parsed->layers.items[i].sources)
            if (!parsed->layers.items[i].is_required &&
                (parsed->recovery.guesses.ignores_execution_spaces ||
                 map_get_string(&parsed->recovery.troubled_files, (*source)->path)))
                return i;
    return parsed->layers.count;
}

static void begin_round(ParsedUnit *parsed) {
    int round = parsed->recovery.rounds;
    Sources *sources = parsed->compiler.sources;
    parsed->recovery_file = arena_format(sources->arena, VIRTUAL_ROOT "round%d/" RECOVERY_FILE_SUFFIX, round);
    sources_add_virtual(sources, parsed->recovery_file, parsed->recovery.text);
    size_t count = usable_layers(parsed);
    if (count < parsed->layers.count || round == 1)
        parsed->layers = prefix_with_libraries(sources, &parsed->layers, count, &parsed->reading.files);
}

static bool parse(ParsedUnit *parsed) {
    clang_disposeTranslationUnit(parsed->unit);
    Prefix prefix = precompiled_prefix(&parsed->compiler, parsed->cache_directory, &parsed->layers);
    if (parsed->recovery_file) {
        PUSH(parsed->compiler.sources->arena, prefix.arguments, "-include");
        PUSH(parsed->compiler.sources->arena, prefix.arguments, parsed->recovery_file);
    }
    parsed->unit = compiler_parse(&parsed->compiler, parsed->compiler.sources->entry, &prefix.arguments, 0);
    if (!parsed->unit && parsed->cache_directory) {
        // Another run may have trimmed the cache in the meantime.
        parsed->cache_directory = NULL;
        return parse(parsed);
    }
    parsed->arguments = prefix.arguments, parsed->reading = prefix.reading;
    if (parsed->unit)
        compiler_describe(&parsed->compiler, parsed->unit, &parsed->reading);
    instantiations_judge(&parsed->instantiations, &parsed->reading);
    return parsed->unit;
}

// Takes in the includes that only the preprocessor could work out. Returns true if that calls for another parse.
static bool discover_sources(ParsedUnit *parsed) {
    Sources *sources = parsed->compiler.sources;
    bool is_changed = false;
    FOR_EACH (path, parsed->reading.user_files)
        is_changed |= sources_add_file(sources, *path);
    FOR_EACH (problem, parsed->reading.problems) {
        const char *header = problem_missing_header(sources->arena, problem);
        Source *includer = header ? sources_project_file(sources, problem->path) : NULL;
        is_changed |= includer && sources_add_include(sources, includer, header);
    }
    while (is_changed && !parsed->layers.items[parsed->layers.count - 1].is_required)
        parsed->layers.count--;
    return is_changed;
}

// The project's and third parties' files count, whether or not they are precompiled, so the cache changes no result.
static size_t bytes_read(const ParsedUnit *parsed) {
    size_t bytes = 0;
    FOR_EACH (path, parsed->reading.files) {
        const Source *source = map_get_string(&parsed->compiler.sources->by_path, *path);
        bytes += source ? source->size : 0;
    }
    return bytes;
}

// Where no standard is given, a parameter of type `auto` shows that the code is C++20. Returns true if it is now read
// so.
static bool raise_standard(ParsedUnit *parsed) {
    Sources *sources = parsed->compiler.sources;
    bool is_needed = false;
    FOR_EACH (problem, parsed->reading.problems)
        is_needed |= string_starts_with(problem->message, "'auto' not allowed in function prototype");
    FOR_EACH (flag, sources->search.other_flags)
        is_needed &= !string_starts_with(*flag, "-std=");
    if (!is_needed || string_list_contains(&parsed->compiler.arguments, "-std=c++20"))
        return false;
    PUSH(sources->arena, parsed->compiler.arguments, "-std=c++20");
    return true;
}

static bool parse_with_recovery(ParsedUnit *parsed, size_t most_bytes) {
    Sources *sources = parsed->compiler.sources;
    for (size_t parses = 1, discoveries = 0; parse(parsed); parses++) {
        // Partial kernels are better than a file that is lost to the time limit.
        if ((parses + 1) * bytes_read(parsed) > most_bytes)
            return true;
        if (raise_standard(parsed))
            continue;
        if (discoveries < MOST_DISCOVERY_ROUNDS && discover_sources(parsed)) {
            discoveries++;
        } else if (recovery_learn(&parsed->recovery, &parsed->reading)) {
            begin_round(parsed);
        } else if (discoveries++ >= MOST_DISCOVERY_ROUNDS ||
                   !respell_refused_code(sources, &parsed->reading.problems)) {
            // Rewriting comes last, because an unknown name gives some of the same errors.
            return true;
        }
    }
    return false;
}

static ParseErrorList errors_left(const ParsedUnit *parsed) {
    Sources *sources = parsed->compiler.sources;
    ParseErrorList errors = {0};
    FOR_EACH (problem, parsed->reading.problems) {
        CXFile file = problem_loses_code(sources, problem) ? clang_getFile(parsed->unit, problem->path) : NULL;
        if (file)
            PUSH(sources->arena, errors,
                 (ParseError){clang_getLocationForOffset(parsed->unit, file, problem->offset), problem->message});
    }
    return errors;
}

static void add_once(Arena *arena, Map *seen, StringList *list, const char *item) {
    if (item && !map_get_string(seen, item)) {
        map_put_string(arena, seen, item, item);
        PUSH(arena, *list, item);
    }
}

static void fill_report(const ParsedUnit *parsed, ParseReport *report) {
    Sources *sources = parsed->compiler.sources;
    Arena *arena = sources->arena;
    Map project = {0}, absent = {0}, missing = {0};
    string_list_extend(arena, &report->files_read, &parsed->reading.files);
    // A header that was reached through a link changes when the link does.
    FOR_EACH (source, sources->all)
        if (!string_equals(path_absolute(arena, "/", (*source)->found_path), (*source)->path))
            PUSH(arena, report->files_read, (*source)->found_path);
    FOR_EACH (path, parsed->reading.user_files)
        add_once(arena, &project, &report->project_files, *path);
    search_path_add_shadows(arena, &sources->search, &parsed->reading.files, &sources->absent);
    FOR_EACH (path, sources->absent)
        add_once(arena, &absent, &report->files_absent, *path);
    FOR_EACH (problem, parsed->reading.problems)
        add_once(arena, &missing, &report->missing_headers, problem_missing_header(arena, problem));
    report->trouble = parsed->reading.problems.count + (parsed->recovery.text ? strlen(parsed->recovery.text) : 0);
    report->searched_names = sources->searched;
    string_list_extend(arena, &report->searched_names, &report->missing_headers);
    // Clang lists files in one order with precompiled headers and in another without.
    string_list_sort_unique(&report->files_read);
    string_list_sort_unique(&report->project_files);
    FOR_EACH (source, sources->all)
        if ((*source)->refusal && map_get_string(&project, (*source)->path))
            PUSH(arena, report->remarks,
                 arena_format(arena, "the header %s was left out: %s", path_name((*source)->path), (*source)->refusal));
}

static void lower(ParsedUnit *parsed, const ParseRequest *request) {
    Arena *arena = parsed->compiler.sources->arena;
    UnsavedFiles files = sources_for_clang(parsed->compiler.sources);
    parsed->module =
        lower_unit(arena, &(LowerRequest){parsed->unit, MODELLED_DIRECTORY, errors_left(parsed),
                                          parsed->compiler.sources->main->path, files.items, files.count,
                                          request->project_root, parsed->compiler.sources->search.project});
    parsed->module->architecture = request->architecture;
    FOR_EACH (flag, request->flags)
        parsed->module->per_thread_stream |= strstr(*flag, "CUDA_API_PER_THREAD_DEFAULT_STREAM") != NULL;
}

// Above 0 for a file over a library as large as CUTLASS.
static double mebibytes_of_heavy_headers(const Sources *sources) {
    enum { ORDINARY_MEBIBYTES = 2 };
    double mebibytes = -ORDINARY_MEBIBYTES;
    FOR_EACH (source, sources->all)
        mebibytes += *source == sources->main ? 0 : (double)(*source)->size / (1 << 20);
    return mebibytes;
}

// One kernel over CUTLASS can take clang alone longer than all of an ordinary file may.
static int allow_time_for_headers(double mebibytes) {
    enum { SECONDS_PER_MEBIBYTE = 25, MOST_SECONDS = 275 };
    double wanted = mebibytes * SECONDS_PER_MEBIBYTE, left = process_time_left();
    int seconds = wanted < 0 ? 0 : wanted < MOST_SECONDS ? (int)wanted : MOST_SECONDS;
    if (seconds && left > 0)
        process_set_time_left(left + seconds);
    return seconds;
}

static ParsedUnit *parse_and_lower(Arena *arena, const ParseRequest *request, bool is_checked, ParseReport *report,
                                   const char **error) {
    Sources *sources = sources_load(arena, request, error);
    if (!sources)
        return NULL;
    respell_class_instantiations(sources);
    double heavy_mebibytes = mebibytes_of_heavy_headers(sources);
    if (heavy_mebibytes > 0 && !request->reads_all_instances)
        sample_kernel_templates(sources);
    ParsedUnit *parsed = NEW(arena, ParsedUnit);
    *parsed = (ParsedUnit){compiler_create(sources, request),
                           request->cache_directory,
                           prefix_layers(sources),
                           {sources},
                           .neighbours = {arena, request->project_root},
                           .instantiations = {sources, &parsed->neighbours}};
    if (is_checked && request->may_take_longer)
        report->extra_seconds = allow_time_for_headers(heavy_mebibytes);
    if (is_checked)
        instantiations_add(&parsed->instantiations, &request->instantiations, report);
    bool is_parsed = parse_with_recovery(parsed, request->recovery_bytes);
    while (is_parsed && instantiations_retry(&parsed->instantiations))
        is_parsed = parse(parsed);
    if (!is_parsed) {
        frontend_close(parsed);
        *error = "libclang could not parse it with these flags";
        return NULL;
    }
    fill_report(parsed, report);
    lower(parsed, request);
    instantiations_conclude(&parsed->instantiations, parsed->module, report);
    return parsed;
}

ParsedUnit *frontend_parse_other(Arena *arena, const ParseRequest *request, ParseReport *report) {
    return parse_and_lower(arena, request, false, report, &(const char *){NULL});
}

ParsedUnit *frontend_parse(Arena *arena, const ParseRequest *request, ParseReport *report, const char **error) {
    ParsedUnit *parsed = parse_and_lower(arena, request, true, report, error);
    if (!parsed)
        return NULL;
    OtherTargets *targets = NEW(arena, OtherTargets);
    *targets = (OtherTargets){{&parsed->compiler}, {request->architecture, request->variant}, request->other_targets};
    parsed->linker = linker_create(arena, request, parsed->module, targets, &parsed->neighbours, report);
    const char *remark = find_lost_kernels(&parsed->compiler, &parsed->arguments, &parsed->reading,
                                           request->may_change_target ? targets : NULL, parsed->module);
    if (remark)
        PUSH(arena, report->remarks, remark);
    return parsed;
}

IrModule *frontend_module(ParsedUnit *unit) {
    return unit->module;
}

void frontend_finish_report(ParsedUnit *unit) {
    linker_finish_report(unit->linker);
}

void frontend_close(ParsedUnit *unit) {
    if (unit->linker)
        linker_close(unit->linker);
    clang_disposeTranslationUnit(unit->unit);
    compiler_destroy(&unit->compiler);
}

const char *frontend_version(Arena *arena) {
    return compiler_string(arena, clang_getClangVersion());
}
