#include "analyzer/cli/run/unit.h"

#include "analyzer/cli/run/kernel_cache.h"
#include "analyzer/model/kernel.h"
#include "analyzer/model/trace/print.h"
#include "analyzer/model/verdict/why.h"
#include "rules/registry.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

// For each second of the time limit. It is a count, so that which instantiations are run depends on no clock.
enum { SPARE_STEPS_PER_SECOND = 100000 };

typedef struct Watch {
    Arena *arena;
    const Unit *unit;
    const Limits *limits;
    UnitResult *result;
} Watch;

static int64_t processor_microseconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

static void print_traces(const Selection *selection, IrModule *module, FILE *out) {
    Program *program = program_build(module, selection);
    FOR_EACH (kernel, program->kernels)
        trace_print((*kernel)->trace, out);
    FOR_EACH (host, program->hosts)
        trace_print(*host, out);
    program_destroy(program);
}

static const char *printed_module(Arena *arena, const Options *options, const Selection *selection, IrModule *module) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return "";
    if (options->why_path) {
        Program *program = program_build(module, selection);
        print_why(program, options->why_path, options->why_line, stream);
        program_destroy(program);
    } else if (options->dump_trace)
        print_traces(selection, module, stream);
    else
        ir_print_module(module, stream);
    (void)fclose(stream);
    const char *text = arena_strndup(arena, bytes, size);
    free(bytes);
    return text;
}

static bool may_go_on(void *context) {
    const Watch *watch = context;
    watch->result->is_cut_short = watch->limits && !limits_allow_more(watch->limits);
    return !watch->result->is_cut_short;
}

static bool defers(void *context, KernelPlace kernel, const char *target) {
    const Watch *watch = context;
    if (watch->unit->request.may_change_target)
        PUSH(watch->arena, watch->result->deferrals, (Deferral){kernel, target_parse(target)});
    return watch->unit->request.may_change_target;
}

static Selection selection_for(const Options *options, Watch *watch) {
    Selection selection = {.only = watch->unit->only,
                           .spare_steps = (int64_t)options->time_limit * SPARE_STEPS_PER_SECOND,
                           .context = watch,
                           .may_go_on = may_go_on,
                           .defers = defers};
    memcpy(selection.block, options->block_dim, sizeof selection.block);
    memcpy(selection.grid, options->grid_dim, sizeof selection.grid);
    return selection;
}

ParsedUnit *unit_analyse(Arena *arena, const Options *options, const Unit *unit, const Limits *limits,
                         UnitResult *result) {
    CheckSettings settings = {options->rules, selection_for(options, &(Watch){arena, unit, limits, result})};
    KernelCache kernels = {0};
    if (unit->tools && unit->request.cache_directory) {
        kernels = kernel_cache_open(arena, unit->request.cache_directory, unit->tools);
        settings.selection.memo = &kernels.memo;
    }
    int64_t started = processor_microseconds();
    const char *error = NULL;
    ParsedUnit *parsed = frontend_parse(arena, &unit->request, &result->report, &error);
    result->parse_microseconds = processor_microseconds() - started;
    settings.selection.spare_steps += (int64_t)result->report.extra_seconds * SPARE_STEPS_PER_SECOND;
    if (!parsed)
        result->failure = error;
    else if (options->dump_ir)
        result->ir = printed_module(arena, options, &settings.selection, frontend_module(parsed));
    else
        rules_check_module(arena, frontend_module(parsed), &settings, &result->results);
    if (parsed)
        frontend_finish_report(parsed);
    result->analysis_microseconds = processor_microseconds() - started - result->parse_microseconds;
    result->kernels_recalled = kernels.memo.recalled;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    result->peak_kibibytes = usage.ru_maxrss;
    return parsed;
}
